#include "tools/barman/config.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/input/text_file.hpp"
#include "core/input/words.hpp"
#include "tools/barman/config_fields.hpp"

#include <gharial/parse.hpp>
#include <gharial/pmu/names.hpp>

#include <algorithm>

namespace gharial::tools::barman {
namespace {

struct NumberSetting {
    const char* group;
    const char* field;
    const char* macro;
    std::uint64_t least, most;
};

constexpr NumberSetting number_settings[] = {
    {"runtime-config-defaults", "max-processors", "MAX_CORES", 1, 1024},
    {"runtime-config-defaults", "max-task-entries", "MAX_TASK_INFOS", 0, 65535},
    {"runtime-config-defaults", "max-mmap-layout-entries", "MAX_MMAP_LAYOUTS", 0, 65535},
    {"runtime-config-defaults", "min-sample-period", "MIN_SAMPLE_PERIOD", 0, UINT32_MAX},
    {"runtime-config-defaults", "string-table-size", "STRING_TABLE_SIZE", 4, 1U << 24U},
    {"stm-storage-backend-config", "starting-channel-number", "STM_MIN_CHANNEL_NUMBER", 0, 65535},
    {"itm-config", "port-number", "ITM_MIN_PORT_NUMBER", 0, 31},
    {"dwt-config", "pc-sampling-period", "DWT_SAMPLE_PERIOD", 0, 16384},
    {"streaming-config", "header-every-n-records", "RECORDS_PER_HEADER_SENT", 1, INT32_MAX},
};

void read_settings(ConfigFields& root, const std::string& group, Config& config) {
    auto fields = root.child(group);
    if (!fields) {
        return;
    }
    for (const NumberSetting& setting : number_settings) {
        const auto value =
            group == setting.group ? fields->number(setting.field, setting.least, setting.most) : std::nullopt;
        if (!value) {
            continue;
        }
        if (group == "dwt-config" && *value % (*value > 1024 ? 1024 : 64) != 0) {
            throw fields->error("pc-sampling-period must be 0, a multiple of 64 up to 1024, or a multiple of 1024",
                                setting.field);
        }
        const bool is_aligned = std::string_view(setting.macro) == "STRING_TABLE_SIZE";
        config.settings[setting.macro] = is_aligned ? (*value + 3) / 4 * 4 : *value;
    }
    fields->warn_of_others(config.warnings);
}

void read_clock_info(ConfigFields& fields, Config& config) {
    const auto multiplier = fields.number("timestamp-multiplier", 1, UINT64_MAX);
    const auto divisor = fields.number("timestamp-divisor", 1, UINT64_MAX);
    if (!multiplier || !divisor) {
        throw fields.error(
            "<clock-info> needs a timestamp-multiplier and a timestamp-divisor, which turn ticks into ns");
    }
    config.clock = {fields.number("timestamp-base", 0, UINT64_MAX).value_or(0), *multiplier, *divisor,
                    fields.number("unix-base", 0, UINT64_MAX).value_or(0)};
    fields.warn_of_others(config.warnings);
}

/// From a part of Arm's (0xd03), an implementer and a part (0x41d03), or a whole MIDR.
std::uint32_t midr_of(std::uint32_t cpuid) {
    constexpr std::uint32_t arm = 0x41;
    const std::uint32_t implementer = cpuid > 0xfff ? cpuid >> 12U : arm;
    return cpuid > 0xfffff ? cpuid & 0xff00fff0 : implementer << 24U | (cpuid & 0xfffU) << 4U;
}

void read_processor(ConfigFields& fields, Config& config) {
    constexpr std::size_t most_events = 31;
    fields.text("name");
    fields.needed_text("cpuid");
    Config::Processor processor{midr_of(static_cast<std::uint32_t>(*fields.number("cpuid", 1, UINT32_MAX)))};
    for (ConfigFields& event : fields.children("event")) {
        // Cycles are always counted.
        if (event.needed_text("type") == "-1" || event.number("type", 0, UINT32_MAX) == UINT32_MAX) {
            continue;
        }
        const auto type = static_cast<std::uint32_t>(*event.number("type", 0, 0xffff));
        if (std::count(processor.events.begin(), processor.events.end(), type) != 0) {
            throw event.error(core::formatted("event {:#x} is given twice; remove one", type));
        }
        if (processor.events.size() == most_events) {
            throw event.error("a processor counts at most 31 events; remove some");
        }
        processor.events.push_back(type);
        event.warn_of_others(config.warnings);
    }
    if (std::any_of(config.processors.begin(), config.processors.end(),
                    [&](const Config::Processor& other) { return other.midr == processor.midr; })) {
        throw fields.error("an earlier processor has this cpuid; put their events together");
    }
    config.processors.push_back(std::move(processor));
    fields.warn_of_others(config.warnings);
}

std::uint32_t read_colour(ConfigFields& fields) {
    const std::string given = fields.text("colour").value_or("0xffffffff");
    const auto colour = given.starts_with('#') ? to_unsigned(given.substr(1), 16) : to_unsigned(given, 0);
    if (!colour || *colour > UINT32_MAX) {
        throw fields.error(core::formatted("colour is {}; give #RRGGBB", core::in_quotes(given)), "colour");
    }
    return static_cast<std::uint32_t>(*colour);
}

Config::Series read_series(ConfigFields& fields, const std::string& chart) {
    constexpr int delta = 1;
    constexpr int absolute = 3;
    constexpr int accumulate = 1;
    constexpr int average = 2;
    Config::Series series;
    series.name = fields.needed_text("name");
    series.identifier = core::lower_case(pmu::to_name(chart + "_" + series.name));
    series.units = fields.text("units").value_or("");
    series.description = fields.text("description").value_or("");
    series.colour = read_colour(fields);
    const std::string multiplier = fields.text("multiplier").value_or("1");
    series.multiplier = to_real(multiplier).value_or(0);
    if (series.multiplier == 0) {
        throw fields.error(
            core::formatted("multiplier is {}; give a number other than 0, such as 0.001", core::in_quotes(multiplier)),
            "multiplier");
    }
    series.value_class = fields.choice("class", {"delta", "incident", "absolute"}).value_or(delta);
    series.display = fields.choice("display", {"accumulate", "average", "hertz", "maximum", "minimum"})
                         .value_or(series.value_class == absolute ? average : accumulate);
    series.is_sampled = fields.is_set("sample");
    return series;
}

void read_chart(ConfigFields& fields, std::set<std::string>& identifiers, Config& config) {
    Config::Chart chart{fields.needed_text("name")};
    chart.composition = fields.choice("series-composition", {"stacked", "overlay", "log10"}).value_or(1);
    chart.rendering = fields.choice("rendering-type", {"filled", "line", "bar"}).value_or(1);
    int flag = 1;
    for (const char* name : {"average-selection", "average-cores", "percentage", "per-cpu"}) {
        chart.flags |= fields.is_set(name) ? flag : 0;
        flag *= 2;
    }
    for (ConfigFields& series : fields.children("series")) {
        const std::string& identifier = chart.series.emplace_back(read_series(series, chart.name)).identifier;
        if (!identifiers.insert(identifier).second) {
            throw series.error(core::formatted("an earlier series is barman_cc_{} in C too; rename one", identifier));
        }
        series.warn_of_others(config.warnings);
    }
    if (chart.series.empty()) {
        throw fields.error("<chart> needs a <series>");
    }
    config.charts.push_back(std::move(chart));
    fields.warn_of_others(config.warnings);
}

/// So that the agent reserves what this file needs, and no more.
void size_tables(Config& config) {
    if (!config.processors.empty()) {
        std::size_t most_events = 0;
        for (const Config::Processor& processor : config.processors) {
            most_events = std::max(most_events, processor.events.size());
        }
        config.settings["MAX_COUNTERS"] = most_events + 1;
        config.settings["MAX_PMU_FAMILIES"] = config.processors.size() + 1;
    }
    std::size_t text = 256 + 32 * config.settings.at("MAX_TASK_INFOS") + 64 * config.settings.at("MAX_MMAP_LAYOUTS");
    for (const Config::Chart& chart : config.charts) {
        text += chart.name.size() + 1;
        for (const Config::Series& series : chart.series) {
            text += series.name.size() + series.units.size() + series.description.size() + 3;
        }
    }
    if (text > 1024) {
        config.settings.try_emplace("STRING_TABLE_SIZE", (text + 7) / 8 * 8);
    }
}

} // namespace

Config read_config(const std::string& path) {
    const core::XmlElement document = core::parse_xml(core::read_text_file(path), path);
    ConfigFields root(document, path);
    Config config;
    root.text("version");
    config.target_name = root.text("target-name");
    const auto store = root.choice("data-store", {"user_supplied", "linear", "circular", "stm_interface",
                                                  "streaming_user_supplied", "itm_interface"});
    if (!store) {
        throw root.error(core::formatted("<{}> needs a <data-store>, such as linear or circular", document.name));
    }
    // The file has defaults of its own, which are not those of barman_settings.h.
    config.settings = {
        {"MAX_CORES", 1}, {"MAX_TASK_INFOS", 0}, {"MAX_MMAP_LAYOUTS", 0}, {"STM_MIN_CHANNEL_NUMBER", 50000}};
    config.settings["USE_DATASTORE"] = *store - 1;
    for (const char* group :
         {"runtime-config-defaults", "stm-storage-backend-config", "itm-config", "dwt-config", "streaming-config"}) {
        read_settings(root, group, config);
    }
    if (auto clock = root.child("clock-info")) {
        read_clock_info(*clock, config);
    }
    for (ConfigFields& processors : root.children("processors")) {
        for (ConfigFields& processor : processors.children("processor")) {
            read_processor(processor, config);
        }
        processors.warn_of_others(config.warnings);
    }
    std::set<std::string> identifiers;
    for (ConfigFields& charts : root.children("custom-charts")) {
        for (ConfigFields& chart : charts.children("chart")) {
            read_chart(chart, identifiers, config);
        }
        charts.warn_of_others(config.warnings);
    }
    root.warn_of_others(config.warnings);
    size_tables(config);
    return config;
}

} // namespace gharial::tools::barman
