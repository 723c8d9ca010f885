#pragma once

// What barman.xml says.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gharial::tools::barman {

struct Config {
    struct Processor {
        std::uint32_t midr = 0;
        std::vector<std::uint32_t> events;
    };

    /// Styles are numbered as in the dump.
    struct Series {
        std::string identifier;
        std::string name, units, description;
        std::uint32_t colour = 0;
        double multiplier = 1;
        int value_class = 0, display = 0;
        bool is_sampled = false;
    };

    struct Chart {
        std::string name;
        int composition = 0, rendering = 0, flags = 0;
        std::vector<Series> series;
    };

    std::map<std::string, std::uint64_t> settings; ///< by the name after BM_CONFIG_
    std::optional<std::string> target_name;
    std::optional<std::array<std::uint64_t, 4>> clock; ///< base, multiplier, divisor and date
    std::vector<Processor> processors;
    std::vector<Chart> charts;
    std::vector<std::string> warnings;
};

constexpr int per_cpu_chart = 8;

/// Throws an Error with the line and the fix.
Config read_config(const std::string& path);

} // namespace gharial::tools::barman
