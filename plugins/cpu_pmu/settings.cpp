#include "plugins/cpu_pmu/settings.hpp"

#include <gharial/perf/ring.hpp>
#include <gharial/pmu/tables.hpp>

#include <algorithm>
#include <bit>

namespace gharial::cpu {
namespace {

Wish wish_option(const Host& host, const char* name) {
    const std::string_view value = host.option(name);
    return value == "yes" ? Wish::yes : value == "no" ? Wish::no : Wish::automatic;
}

SpeSettings read_spe_settings(const Host& host) {
    const auto number = [&](const char* name) { return static_cast<std::uint64_t>(host.integer_option(name)); };
    return {.is_wanted = host.boolean_option("spe"),
            .period = number("spe_period"),
            .branches = host.boolean_option("spe_branches"),
            .loads = host.boolean_option("spe_loads"),
            .stores = host.boolean_option("spe_stores"),
            .events = number("spe_events"),
            .excluded_events = number("spe_excluded_events"),
            .min_latency = number("spe_min_latency"),
            .buffer_size = std::bit_ceil(static_cast<std::size_t>(number("spe_buffer_kib")) * 1024)};
}

std::size_t read_ring_size(const Host& host) {
    constexpr std::uint64_t largest = 1 << 30;
    const auto pages = static_cast<std::uint64_t>(host.integer_option("ring_pages"));
    const auto kib = static_cast<std::uint64_t>(host.integer_option("ring_kib"));
    return std::min(pages != 0 ? pages * perf::page_size() : kib * 1024, largest);
}

} // namespace

std::vector<Option> declared_options() {
    return {
        {.type = GHARIAL_OPTION_INTEGER,
         .maximum = 1'000'000'000,
         .name = "sample_rate",
         .description = "Samples for each second of CPU time; 0 takes none",
         .default_value = "1009",
         .flags = GHARIAL_OPTION_SHARED},
        {.type = GHARIAL_OPTION_CHOICE,
         .name = "call_graph",
         .description =
             "How each sample's callers are found: by frame pointers, from a copy of its stack, or not at all",
         .default_value = "fp",
         .choices = "fp,dwarf,none",
         .flags = GHARIAL_OPTION_SHARED},
        {.type = GHARIAL_OPTION_CHOICE,
         .name = "kernel",
         .description = "Sample the kernel too; auto does where that is allowed",
         .default_value = "auto",
         .choices = "auto,yes,no",
         .flags = GHARIAL_OPTION_SHARED},
        {.type = GHARIAL_OPTION_CHOICE,
         .name = "context_switches",
         .description = "Record each context switch; auto does whenever samples are taken",
         .default_value = "auto",
         .choices = "auto,yes,no"},
        {.type = GHARIAL_OPTION_INTEGER,
         .maximum = 1 << 20,
         .name = "ring_kib",
         .description = "KiB of the kernel's buffer on each CPU, rounded up to a power of two; 0 suits the sample rate",
         .default_value = "0",
         .flags = GHARIAL_OPTION_SIZES_MEMORY},
        {.type = GHARIAL_OPTION_INTEGER,
         .maximum = 1 << 30,
         .name = "ring_pages",
         .description = "The same in pages; unless it is 0, it goes before ring_kib",
         .default_value = "0",
         .flags = GHARIAL_OPTION_SHARED | GHARIAL_OPTION_SIZES_MEMORY},
        {.type = GHARIAL_OPTION_BOOLEAN,
         .name = "inherit",
         .description = "Follow a target's other threads and its children",
         .default_value = "true",
         .flags = GHARIAL_OPTION_SHARED},
        {.type = GHARIAL_OPTION_INTEGER,
         .minimum = 256,
         .maximum = 65528,
         .name = "stack_bytes",
         .description = "Bytes of the user's stack that each sample copies, with call_graph=dwarf",
         .default_value = "8192"},
        {.type = GHARIAL_OPTION_BOOLEAN,
         .name = "off_cpu",
         .description = "Take a stack whenever a thread leaves its CPU",
         .default_value = "false",
         .flags = GHARIAL_OPTION_SHARED},
        {.type = GHARIAL_OPTION_BOOLEAN,
         .name = "per_thread",
         .description = "Count for each thread as well as for each CPU",
         .default_value = "false",
         .flags = GHARIAL_OPTION_SHARED},
        {.type = GHARIAL_OPTION_TEXT,
         .name = "cgroup",
         .description = "Record only this control group, and those below it",
         .default_value = "",
         .flags = GHARIAL_OPTION_SHARED | GHARIAL_OPTION_REMOTE},
        {.type = GHARIAL_OPTION_INTEGER,
         .maximum = 1 << 20,
         .name = "keep_mib",
         .description = "MiB of containers' binaries and JIT maps that the capture may keep; 0 keeps none",
         .default_value = "256"},
        {.type = GHARIAL_OPTION_TEXT,
         .name = "groups",
         .description = "Hardware counters that must be on the PMU together, as in A+B,C+D",
         .default_value = "",
         .flags = GHARIAL_OPTION_REMOTE},
        {.type = GHARIAL_OPTION_INTEGER,
         .maximum = 256,
         .name = "pmu_counters",
         .description = "How many counters each core's PMU has besides its cycle counter; 0 finds out",
         .default_value = "0",
         .flags = GHARIAL_OPTION_SHARED},
        {.type = GHARIAL_OPTION_BOOLEAN,
         .name = "multiplex",
         .description = "Let events take turns when the PMU has too few counters; otherwise the last are refused",
         .default_value = "true"},
        {.type = GHARIAL_OPTION_CHOICE,
         .name = "power_source",
         .description = "Where frequencies and idle states come from; auto uses tracepoints where they work",
         .default_value = "auto",
         .choices = "auto,tracepoint,sysfs"},
        pmu::tables_option,
        pmu::pmus_xml_option,
        {.type = GHARIAL_OPTION_BOOLEAN,
         .name = "spe",
         .description = "Record Arm's Statistical Profiling Extension",
         .default_value = "false",
         .flags = GHARIAL_OPTION_SHARED},
        {.type = GHARIAL_OPTION_INTEGER,
         .minimum = 1,
         .maximum = 1'000'000'000,
         .name = "spe_period",
         .description = "Operations between SPE samples",
         .default_value = "100000",
         .flags = GHARIAL_OPTION_SHARED},
        {.type = GHARIAL_OPTION_BOOLEAN,
         .name = "spe_branches",
         .description = "Keep branches; with none of the three kinds chosen, all operations are kept",
         .default_value = "false",
         .flags = GHARIAL_OPTION_SHARED},
        {.type = GHARIAL_OPTION_BOOLEAN,
         .name = "spe_loads",
         .description = "Keep loads",
         .default_value = "false",
         .flags = GHARIAL_OPTION_SHARED},
        {.type = GHARIAL_OPTION_BOOLEAN,
         .name = "spe_stores",
         .description = "Keep stores",
         .default_value = "false",
         .flags = GHARIAL_OPTION_SHARED},
        {.type = GHARIAL_OPTION_INTEGER,
         .maximum = INT64_MAX,
         .name = "spe_events",
         .description = "Keep only samples with all of these bits of the events packet",
         .default_value = "0",
         .flags = GHARIAL_OPTION_SHARED},
        {.type = GHARIAL_OPTION_INTEGER,
         .maximum = INT64_MAX,
         .name = "spe_excluded_events",
         .description = "Keep only samples with none of these bits; needs SPE 1.2",
         .default_value = "0",
         .flags = GHARIAL_OPTION_SHARED},
        {.type = GHARIAL_OPTION_INTEGER,
         .maximum = 4095,
         .name = "spe_min_latency",
         .description = "Keep only operations that took at least this many cycles",
         .default_value = "0",
         .flags = GHARIAL_OPTION_SHARED},
        {.type = GHARIAL_OPTION_INTEGER,
         .minimum = 128,
         .maximum = 1 << 20,
         .name = "spe_buffer_kib",
         .description = "KiB of SPE's buffer on each CPU, rounded up to a power of two",
         .default_value = "4096",
         .flags = GHARIAL_OPTION_SIZES_MEMORY},
    };
}

Settings read_settings(const Host& host, bool is_plain_apc) {
    const std::string_view method = host.option("call_graph");
    const CallGraph call_graph = method == "fp"      ? CallGraph::frame_pointers
                                 : method == "dwarf" ? CallGraph::dwarf
                                                     : CallGraph::none;
    const auto stack_size = static_cast<std::uint32_t>(host.integer_option("stack_bytes")) / 8 * 8;
    const std::string_view source = host.option("power_source");
    const Wish switches = wish_option(host, "context_switches");
    return {.sample_rate = static_cast<std::uint32_t>(host.integer_option("sample_rate")),
            .call_graph = call_graph,
            .kernel = wish_option(host, "kernel"),
            // Every capture of gatord's has the schedule.
            .context_switches = is_plain_apc && switches == Wish::automatic ? Wish::yes : switches,
            .ring_size = read_ring_size(host),
            .stack_size = call_graph == CallGraph::dwarf ? stack_size : 0,
            .inherit = host.boolean_option("inherit"),
            .off_cpu = host.boolean_option("off_cpu"),
            .per_thread = host.boolean_option("per_thread"),
            .cgroup = std::string(host.option("cgroup")),
            .keep_size = is_plain_apc ? 0 : static_cast<std::uint64_t>(host.integer_option("keep_mib")) << 20,
            .groups = std::string(host.option("groups")),
            .multiplex = host.boolean_option("multiplex"),
            .pmu_counters = static_cast<std::size_t>(host.integer_option("pmu_counters")),
            .power_source = source == "auto"    ? LevelSource::automatic
                            : source == "sysfs" ? LevelSource::sysfs
                                                : LevelSource::tracepoint,
            .spe = read_spe_settings(host),
            .plain_apc = is_plain_apc};
}

} // namespace gharial::cpu
