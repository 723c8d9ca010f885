#include "tools/live/metric_names.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <zlib.h>

namespace gharial::tools {
namespace {

struct UnitRule {
    std::string_view symbol;
    std::string_view base;
    double scale = 1;
};

constexpr UnitRule prefixed_units[] = {
    {"s", "seconds"}, {"Hz", "hertz"}, {"B", "bytes"},         {"V", "volts"},          {"A", "amperes"},
    {"W", "watts"},   {"J", "joules"}, {"Wh", "joules", 3600}, {"bit", "bytes", 0.125}, {"°C", "celsius"}};
constexpr UnitRule plain_units[] = {{"%", "ratio", 0.01},
                                    {"percent", "ratio", 0.01},
                                    {"C", "celsius"},
                                    {"bits", "bytes", 0.125},
                                    {"min", "seconds", 60},
                                    {"minutes", "seconds", 60},
                                    {"h", "seconds", 3600},
                                    {"hours", "seconds", 3600},
                                    {"milliseconds", "seconds", 1e-3},
                                    {"microseconds", "seconds", 1e-6},
                                    {"nanoseconds", "seconds", 1e-9}};
constexpr std::pair<std::string_view, double> unit_prefixes[] = {
    {"", 1},    {"n", 1e-9}, {"u", 1e-6}, {"µ", 1e-6},    {"μ", 1e-6},    {"m", 1e-3},   {"k", 1e3},
    {"K", 1e3}, {"M", 1e6},  {"G", 1e9},  {"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30}};

/// Lower-case letters and digits, with one underscore for each run of anything else.
std::string snake_case(std::string_view text) {
    std::string words;
    bool is_between = false;
    for (const char letter : core::lower_case(text)) {
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
            words.append(std::exchange(is_between, false) && !words.empty() ? "_" : "").push_back(letter);
        } else {
            is_between = true;
        }
    }
    return words;
}

MetricName base_unit(std::string_view units) {
    const bool is_rate = units.ends_with("/s");
    units.remove_suffix(is_rate ? 2 : 0);
    const auto named = [&](std::string_view base, double scale) {
        return MetricName{snake_case(std::string(base) + (is_rate ? " per second" : "")), scale};
    };
    for (const UnitRule& unit : plain_units) {
        if (units == unit.symbol) {
            return named(unit.base, unit.scale);
        }
    }
    for (const UnitRule& unit : prefixed_units) {
        for (const auto& [prefix, factor] : unit_prefixes) {
            if (units.starts_with(prefix) && units.substr(prefix.size()) == unit.symbol) {
                return named(unit.base, unit.scale * factor);
            }
        }
    }
    return named(units, 1);
}

MetricName name_for(const LiveCounter& counter, std::string_view mark) {
    const MetricName unit = base_unit(counter.label.units);
    std::string name = snake_case(core::formatted("gharial {} {}", counter.label.name, mark));
    if (counter.is_increase() && name.ends_with("_total")) {
        name.erase(name.rfind('_'));
    }
    if (!unit.text.empty() && !name.ends_with("_" + unit.text)) {
        name += "_" + unit.text;
    }
    if (counter.is_increase()) {
        return {name + "_total", unit.scale};
    }
    // Prometheus gives these endings to other types.
    for (const std::string_view ending : {"_total", "_count", "_sum", "_bucket", "_created", "_info"}) {
        if (name.ends_with(ending)) {
            return {name + "_value", unit.scale};
        }
    }
    return {name, unit.scale};
}

} // namespace

std::map<std::int32_t, MetricName> metric_names(const std::map<std::int32_t, LiveCounter>& counters,
                                                std::set<std::string> reserved) {
    std::map<std::string, int> uses;
    for (const auto& [key, counter] : counters) {
        ++uses[name_for(counter, "").text];
    }
    std::map<std::int32_t, MetricName> names;
    for (const auto& [key, counter] : counters) {
        if (MetricName name = name_for(counter, ""); uses[name.text] == 1 && reserved.insert(name.text).second) {
            names[key] = std::move(name);
        }
    }
    // All that clash are marked, and by their own names, so that none takes over another's history.
    for (const auto& [key, counter] : counters) {
        const std::string& own = counter.label.name;
        for (auto sum = ::crc32_z(0, reinterpret_cast<const Bytef*>(own.data()), own.size()); !names.contains(key);
             ++sum) {
            if (MetricName name = name_for(counter, core::formatted("{:08x}", sum));
                reserved.insert(name.text).second) {
                names[key] = std::move(name);
            }
        }
    }
    return names;
}

} // namespace gharial::tools
