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
         .description = "How each sample's callers are found: by frame pointers, or not at all",
         .default_value = "fp",
         .choices = "fp,none",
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
    };
}

Settings read_settings(const Host& host) {
    return {.sample_rate = static_cast<std::uint32_t>(host.integer_option("sample_rate")),
            .call_graph = host.option("call_graph") == "fp" ? CallGraph::frame_pointers : CallGraph::none,
            .kernel = wish_option(host, "kernel"),
            .context_switches = wish_option(host, "context_switches"),
            .ring_size = static_cast<std::size_t>(host.integer_option("ring_kib")) * 1024};
}

} // namespace gharial::cpu
