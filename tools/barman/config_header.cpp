#include "tools/barman/config_header.hpp"

#include "core/base/format.hpp"

namespace gharial::tools::barman {
namespace {

/// Octal, because a hexadecimal escape would swallow the letters after it. `?` could begin a trigraph.
std::string c_string(std::string_view text) {
    std::string literal = "\"";
    for (const char letter : text) {
        const bool is_plain = letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\' && letter != '?';
        literal += is_plain ? std::string(1, letter) : core::formatted("\\{:03o}", static_cast<unsigned char>(letter));
    }
    return literal + '"';
}

/// -D on the compiler's command line wins.
std::string default_of(std::string_view name, std::string_view value) {
    return core::formatted("#ifndef BM_CONFIG_{0}\n#define BM_CONFIG_{0} {1}\n#endif\n", name, value);
}

std::string processor_macros(const Config& config) {
    std::string text = "\n#define BM_CONFIG_PROCESSORS(PROCESSOR)";
    for (const Config::Processor& processor : config.processors) {
        text += core::formatted(" \\\n    PROCESSOR({:#x}U, {}", processor.midr, processor.events.size());
        for (const std::uint32_t event : processor.events) {
            text += core::formatted(", {:#x}", event);
        }
        text += processor.events.empty() ? ", 0)" : ")";
    }
    return text + '\n';
}

std::string functions_of(const std::string& identifier, std::string_view kind) {
    if (kind == "SAMPLED") {
        return core::formatted(" *   bm_bool barman_cc_{}_sample_now(bm_uint64* value_out), which you write\n",
                               identifier);
    }
    return core::formatted(" *   barman_cc_{0}_update_value(timestamp, {1}value)\n"
                           " *   barman_cc_{0}_update_value_now(value)\n",
                           identifier, kind == "PER_CPU" ? "core, " : "");
}

std::string chart_macros(const Config& config) {
    std::string functions;
    std::string charts;
    std::string all_series;
    std::size_t number = 0;
    for (const Config::Chart& chart : config.charts) {
        charts += core::formatted(" \\\n    CHART({}, {}, {}, {})", c_string(chart.name), chart.composition,
                                  chart.rendering, chart.flags);
        const char* updated = (chart.flags & per_cpu_chart) != 0 ? "PER_CPU" : "GLOBAL";
        for (const Config::Series& series : chart.series) {
            const char* kind = series.is_sampled ? "SAMPLED" : updated;
            functions += functions_of(series.identifier, kind);
            all_series += core::formatted(" \\\n    SERIES({}, {}, {}, {}, {}, {}, {}, {:#x}U, {}, {}, {})", number++,
                                          series.identifier, kind, &chart - config.charts.data(), c_string(series.name),
                                          c_string(series.units), c_string(series.description), series.colour,
                                          series.multiplier, series.value_class, series.display);
        }
    }
    return core::formatted("\n/* The custom counters:\n{} */\n"
                           "#define BM_CONFIG_NUM_CUSTOM_CHARTS {}\n#define BM_CONFIG_NUM_CUSTOM_COUNTERS {}\n"
                           "#define BM_CONFIG_CHARTS(CHART){}\n#define BM_CONFIG_SERIES(SERIES){}\n",
                           functions, config.charts.size(), number, charts, all_series);
}

} // namespace

std::string config_header(const Config& config) {
    std::string text = "/* Made by `gharial barman-config`. Change barman.xml, and not this file. */\n"
                       "#ifndef BARMAN_CONFIG_H\n#define BARMAN_CONFIG_H\n\n";
    for (const auto& [name, value] : config.settings) {
        text += default_of(name, std::to_string(value));
    }
    if (config.target_name) {
        text += default_of("TARGET_NAME", c_string(*config.target_name));
    }
    if (const auto& clock = config.clock) {
        text += default_of("CLOCK_INFO", core::formatted("{}ULL, {}ULL, {}ULL, {}ULL", (*clock)[0], (*clock)[1],
                                                         (*clock)[2], (*clock)[3]));
    }
    text += config.processors.empty() ? "" : processor_macros(config);
    text += config.charts.empty() ? "" : chart_macros(config);
    return text + "\n#endif\n";
}

} // namespace gharial::tools::barman
