#pragma once

#include <gtest/gtest.h>

#include <random>

namespace gharial::test {

/// Random choices that are the same on every machine, which the standard's distributions are not.
class Chance {
public:
    explicit Chance(std::uint64_t seed) : engine_(seed) {}

    std::uint64_t below(std::uint64_t limit) { return engine_() % limit; }
    bool one_in(std::uint64_t count) { return below(count) == 0; }

    /// Every width is as likely, so that short encodings are met as often as long ones.
    std::int64_t number() {
        const auto bits = static_cast<std::int64_t>(engine_());
        return bits >> below(64);
    }

    /// Any bytes from `least` up.
    std::string bytes(std::size_t longest, int least = 0) {
        std::string text(below(longest + 1), '\0');
        for (char& byte : text) {
            byte = static_cast<char>(least + below(256 - least));
        }
        return text;
    }

    /// Removes one byte or more from the front; mostly a few.
    std::string_view take_piece(std::string_view& rest) {
        const std::string_view piece = rest.substr(0, piece_size());
        rest.remove_prefix(piece.size());
        return piece;
    }
    std::size_t piece_size() { return 1 + below(one_in(4) ? 300 : 6); }

private:
    std::mt19937_64 engine_;
};

/// Stops at the first seed that fails, and names it.
template <typename Check>
void for_seeds(std::uint64_t count, Check check) {
    for (std::uint64_t seed = 0; seed < count && !::testing::Test::HasFailure(); ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Chance chance(seed);
        check(chance);
    }
}

} // namespace gharial::test
