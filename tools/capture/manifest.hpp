#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace gharial::tools {

struct CounterLabel {
    std::string name;
    std::string title;
    std::string label; ///< the XML's `name`
    std::string units;
    std::string value_class = "delta";
    double multiplier = 1;
    std::string formula; ///< not empty: derived
    std::string description;
    bool per_cpu = false;

    /// How its values follow from a kernel event.
    std::string tracepoint;
    std::string enable;
    std::string arg;
    std::string regex;

    bool is_increase() const { return value_class == "delta" || value_class == "incident"; }
    /// A cluster's `_freq`, or ftrace's counter for all CPUs.
    bool is_cpu_frequency() const;
};

/// What a capture's XML files say.
struct Manifest {
    std::map<std::int32_t, CounterLabel> counters;                     ///< the recorded ones, by key
    std::map<std::string, std::string, std::less<>> tracepoint_groups; ///< "sched_switch": "sched"
};

/// Throws an Error, with the file and line, if either document is missing or malformed.
Manifest read_manifest(const std::string& directory);

/// The same, from the texts of captured.xml and events.xml.
Manifest parse_manifest(std::string_view captured, std::string_view events);

} // namespace gharial::tools
