#include "tools/report/distribution.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace gharial::tools {
namespace {

std::int64_t leading_bits_of(std::int64_t value) {
    constexpr int kept = 11;
    const auto bits = static_cast<std::uint64_t>(value);
    const int dropped = std::max(static_cast<int>(std::bit_width(value < 0 ? ~bits : bits)) - kept, 0);
    return static_cast<std::int64_t>(bits >> dropped << dropped);
}

} // namespace

void Distribution::add(std::int64_t value) {
    least_ = count_ == 0 ? value : std::min(least_, value);
    exact_.push_back(value);
    if (++count_ > most_exact) {
        for (const std::int64_t each : exact_) {
            ++rounded_[leading_bits_of(each)];
        }
        exact_.clear();
    }
}

Percentiles Distribution::percentiles() const {
    std::map<std::int64_t, std::uint64_t> counts = rounded_;
    for (const std::int64_t value : exact_) {
        ++counts[value];
    }
    const auto at = [&](std::uint64_t percent) {
        std::uint64_t passed = 0;
        for (const auto& [value, count] : counts) {
            if ((passed += count) * 100 >= count_ * percent) {
                return std::max(value, least_);
            }
        }
        return least_;
    };
    return {at(50), at(90), at(95), at(99)};
}

} // namespace gharial::tools
