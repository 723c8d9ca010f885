#include "plugins/cpu_pmu/settings.hpp"

namespace gharial::cpu {
namespace {

Wish wish_option(const Host& host, const char* name) {
    const std::string_view value = host.option(name);
    return value == "yes" ? Wish::yes : value == "no" ? Wish::no : Wish::automatic;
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
         .default_value = "0"},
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
         .flags = GHARIAL_OPTION_SHARED},
        {.type = GHARIAL_OPTION_INTEGER,
         .maximum = 1 << 20,
         .name = "keep_mib",
         .description = "MiB of containers' binaries and JIT maps that the capture may keep; 0 keeps none",
         .default_value = "256"},
    };
}

Settings read_settings(const Host& host) {
    const std::string_view method = host.option("call_graph");
    const CallGraph call_graph = method == "fp"      ? CallGraph::frame_pointers
                                 : method == "dwarf" ? CallGraph::dwarf
                                                     : CallGraph::none;
    const auto stack_size = static_cast<std::uint32_t>(host.integer_option("stack_bytes")) / 8 * 8;
    return {.sample_rate = static_cast<std::uint32_t>(host.integer_option("sample_rate")),
            .call_graph = call_graph,
            .kernel = wish_option(host, "kernel"),
            .context_switches = wish_option(host, "context_switches"),
            .ring_size = static_cast<std::size_t>(host.integer_option("ring_kib")) * 1024,
            .stack_size = call_graph == CallGraph::dwarf ? stack_size : 0,
            .off_cpu = host.boolean_option("off_cpu"),
            .per_thread = host.boolean_option("per_thread"),
            .cgroup = std::string(host.option("cgroup")),
            .keep_size = static_cast<std::uint64_t>(host.integer_option("keep_mib")) << 20};
}

} // namespace gharial::cpu
