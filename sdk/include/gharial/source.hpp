#pragma once

// Things that give one number for each poll, and may be slow to. See gharial/source_poller.hpp.

#include <gharial/host.hpp>
#include <gharial/values.hpp>

#include <span>
#include <string>
#include <string_view>

namespace gharial {

/// A number, or why there is none.
struct Reading {
    gharial_value value = missing_value(0); ///< the poller fills in the counter
    const char* trouble = "";               ///< a string literal that follows the source's name: "is empty"
    int error_number = 0;

    static Reading integer(std::int64_t number) { return {integer_value(0, number)}; }
    static Reading real(double number) { return {real_value(0, number)}; }
    static Reading gap(const char* why, int error = 0) { return {missing_value(0), why, error}; }
    /// Decimal, hexadecimal after 0x, or a float, with nothing but space around it. Anything else is a gap.
    static Reading number_in(std::string_view text);

    bool has_value() const { return value.type != GHARIAL_VALUE_MISSING; }
    std::string explanation() const;
};

/// It is read and destroyed on other threads than the provider's, and one that blocks outlives the provider. So it
/// must own all that it uses.
class Source {
public:
    static constexpr std::size_t scratch_size = std::size_t{64} << 10;

    Source() = default;
    Source(const Source&) = delete;
    Source& operator=(const Source&) = delete;
    virtual ~Source() = default;

    /// One call at a time. `host` lives as long as the source, and serves only gharial/files.hpp and `now`.
    /// `now` is the time of the call, and `scratch` is the source's until it returns.
    virtual Reading read(const Host& host, std::uint64_t now, std::span<char> scratch) = 0;
};

} // namespace gharial
