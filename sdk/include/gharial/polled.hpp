#pragma once

// A provider of counters that are read on the timer, in a few lines: see sdk/examples/entropy.

#include <gharial/files.hpp>
#include <gharial/provider.hpp>

#include <functional>
#include <type_traits>

namespace gharial {

enum class Kind {
    level,    ///< a temperature
    increase, ///< since the last read
    total     ///< a running total, whose increases the host records
};

struct PolledCounter {
    std::string name{};  ///< what users give to -C
    std::string title{}; ///< of its chart
    std::string label{}; ///< of its series; the name if empty
    std::string description{};
    std::string units{};
    Kind kind = Kind::level;
    std::uint32_t total_bits = 64; ///< where a total wraps
    bool is_default = true;        ///< recorded when the user chooses no counters
};

class Polled : public Provider {
public:
    using Provider::host;
    using Provider::Provider;

    /// `reader` returns an integer, a float, or a std::optional of either, where nothing is a gap. So is an exception.
    template <typename Reader>
    void add(PolledCounter counter, Reader reader) {
        using Result = decltype(*std::optional(reader()));
        const Kind kind = counter.kind;
        sources_.push_back({std::move(counter), std::is_floating_point_v<std::remove_reference_t<Result>>,
                            [kind, reader = std::move(reader)](std::uint32_t index) mutable {
                                return value_of(index, kind, std::optional(reader()));
                            }});
    }

    /// This machine cannot have the provider.
    void set_unavailable(std::string reason) { state_ = Status::unavailable(std::move(reason)); }

    Status probe() override;
    Status describe() override;
    Status open(Request& request) override;
    Status read() override;

protected:
    virtual void add_counters() = 0;

private:
    struct Source {
        PolledCounter counter;
        bool is_real;
        std::function<gharial_value(std::uint32_t)> read;
    };

    template <typename Number>
    static gharial_value value_of(std::uint32_t index, Kind kind, const std::optional<Number>& number) {
        if (!number) {
            return missing_value(index);
        }
        if constexpr (std::is_floating_point_v<Number>) {
            return real_value(index, *number);
        } else {
            // As a level it would turn negative; a running total that high has wrapped, and its increases are right.
            if (kind == Kind::level && *number > 0 && static_cast<std::int64_t>(*number) < 0) {
                return real_value(index, static_cast<double>(*number));
            }
            return integer_value(index, static_cast<std::int64_t>(*number));
        }
    }

    Status state_;
    std::vector<Source> sources_;
    std::vector<std::pair<std::uint32_t, Source*>> chosen_;
    std::vector<gharial_value> values_;
};

} // namespace gharial

/// Follow it with a block that calls Polled::add for each counter. `host` is in scope there, and in a [this] lambda.
#define GHARIAL_POLLED_PROVIDER(...)                                                                                   \
    namespace {                                                                                                        \
    struct GharialPolled final : gharial::Polled {                                                                     \
        using Polled::Polled;                                                                                          \
        void add_counters() override;                                                                                  \
    };                                                                                                                 \
    }                                                                                                                  \
    GHARIAL_PROVIDER(GharialPolled, __VA_ARGS__)                                                                       \
    void GharialPolled::add_counters()
