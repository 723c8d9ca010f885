#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace gharial::tools {

/// Each is the least value that so many in a hundred do not exceed.
struct Percentiles {
    std::int64_t p50 = 0;
    std::int64_t p90 = 0;
    std::int64_t p95 = 0;
    std::int64_t p99 = 0;
};

/// Percentiles in bounded memory: exact for up to `most_exact` values, and after that low by less than 0.1%.
class Distribution {
public:
    static constexpr std::size_t most_exact = 100'000;

    void add(std::int64_t value);
    Percentiles percentiles() const;

private:
    std::vector<std::int64_t> exact_;
    std::map<std::int64_t, std::uint64_t> rounded_; ///< how many of each
    std::uint64_t count_ = 0;
    std::int64_t least_ = 0;
};

} // namespace gharial::tools
