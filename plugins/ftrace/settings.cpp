#include "plugins/ftrace/settings.hpp"

#include <gharial/parse.hpp>

#include <algorithm>

namespace gharial::ftrace {
namespace {

Option remote_text(const char* name, const char* description, std::uint32_t flags = 0) {
    return {.name = name, .description = description, .default_value = "", .flags = flags | GHARIAL_OPTION_REMOTE};
}

Option yes_or_no(const char* name, const char* description, const char* usual, std::uint32_t flags = 0) {
    return {.type = GHARIAL_OPTION_BOOLEAN,
            .name = name,
            .description = description,
            .default_value = usual,
            .flags = flags};
}

Option up_to(std::int64_t maximum, const char* name, const char* description, const char* usual,
             std::uint32_t flags = 0) {
    return {.type = GHARIAL_OPTION_INTEGER,
            .maximum = maximum,
            .name = name,
            .description = description,
            .default_value = usual,
            .flags = flags};
}

Option one_of(const char* choices, const char* name, const char* description, const char* usual) {
    return {.type = GHARIAL_OPTION_CHOICE,
            .name = name,
            .description = description,
            .default_value = usual,
            .choices = choices};
}

/// At commas, but not those in a filter's quotes or in its lists, such as CPUS{0,2}.
Words split_items(std::string_view text) {
    Words items(1);
    char closing = 0;
    for (std::size_t place = 0; place < text.size(); ++place) {
        const char letter = text[place];
        if (letter == ',' && closing == 0) {
            items.emplace_back();
            continue;
        }
        if (closing != 0) {
            closing = letter == closing ? '\0' : closing;
        } else if (letter == '"' || letter == '\'' || letter == '{') {
            closing = letter == '{' ? '}' : letter;
            // One that is never closed must not swallow the items after it.
            closing = text.find(closing, place + 1) == std::string_view::npos ? '\0' : closing;
        }
        items.back() += letter;
    }
    for (std::string& item : items) {
        item = std::string(trim(item));
    }
    std::erase(items, "");
    return items;
}

/// False if any was left out.
bool take_names(const Host& host, const char* option, std::string_view others, Words& names) {
    names = split_items(host.option(option));
    return 0 == std::erase_if(names, [&](const std::string& name) {
               const bool is_bad = !is_plain_name(name, others);
               if (is_bad) {
                   host.warn(std::string(option) + ": '" + name +
                             "' is left out: a name has only letters, digits and _" + std::string(others));
               }
               return is_bad;
           });
}

} // namespace

std::vector<Option> declared_options() {
    return {
        remote_text("events", "Kernel events, categories, system calls and probes", GHARIAL_OPTION_SHARED),
        yes_or_no("efficient_ftrace", "Store the kernel's binary pages, and not its text", "true",
                  GHARIAL_OPTION_SHARED),
        one_of("target,system", "scope", "Whose events are recorded when there is a command or a pid", "target"),
        remote_text("cgroup", "It does not limit kernel events, and a warning says so", GHARIAL_OPTION_SHARED),
        one_of("private,top", "instance", "A tracing instance of this capture's own, or the top-level buffer",
               "private"),
        yes_or_no("keep_existing", "Also take what the top-level buffer holds, such as a boot-time trace", "false"),
        up_to(1 << 18, "buffer_kib", "The kernel's buffer for each CPU; 0 sizes it from the machine's memory", "0",
              GHARIAL_OPTION_SIZES_MEMORY),
        up_to(100, "watermark", "Drain a buffer early when it is this many percent full; 0 for never", "25"),
        one_of("auto,mono_raw,mono,boot,global,local", "clock", "The kernel's trace clock", "auto"),
        yes_or_no("throttle_rss_stat", "Record kmem/rss_stat only in steps of 512 KiB, where the kernel can", "true"),
        remote_text("marker_filter", "Prefixes of trace_marker text to keep, or with ! to drop"),
        remote_text("atrace_apps", "Android packages whose own trace sections are recorded"),
        {.name = "atrace_program", .description = "Android's atrace", .default_value = "/system/bin/atrace"},
        remote_text("graph_filters", "function_graph: trace only the functions that these globs match"),
        remote_text("graph_roots", "function_graph: trace only these functions and what they call"),
        up_to(1000, "graph_depth", "function_graph: the deepest call to trace; 0 for no limit", "0"),
    };
}

bool options_ask_for_events(const Host& host) {
    const auto is_set = [&host](const char* name) { return !trim(host.option(name)).empty(); };
    return is_set("events") || is_set("atrace_apps") || is_set("graph_filters") || is_set("graph_roots") ||
           is_set("marker_filter") || host.boolean_option("keep_existing");
}

Settings::Settings(const Host& host)
    : events(split_items(host.option("events"))), as_text(!host.boolean_option("efficient_ftrace")),
      whole_system(host.option("scope") == "system"), keep_existing(host.boolean_option("keep_existing")),
      in_top_buffer(keep_existing || host.option("instance") == "top"), buffer_kib(host.integer_option("buffer_kib")),
      watermark_percent(host.integer_option("watermark")), clock(host.option("clock")),
      throttle_rss_stat(host.boolean_option("throttle_rss_stat")),
      marker_rules(split_items(host.option("marker_filter"))), atrace_program(host.option("atrace_program")),
      wants_graph(!trim(host.option("graph_filters")).empty() || !trim(host.option("graph_roots")).empty()),
      graph_depth(host.integer_option("graph_depth")) {
    take_names(host, "atrace_apps", ".:*-", atrace_apps);
    // A colon would make it a command, such as "schedule:traceoff". An emptied list would mean every function.
    const auto take_functions = [&](const char* option, Words& names) {
        const auto is_index = [&](const std::string& name) {
            // The kernel would take it for a line of available_filter_functions.
            const bool starts_with_digit = name[0] >= '0' && name[0] <= '9';
            if (starts_with_digit) {
                host.warn(std::string(option) + ": '" + name + "' is left out: no function starts with a digit");
            }
            return starts_with_digit;
        };
        const bool are_all_plain = take_names(host, option, ".*?", names);
        if ((std::erase_if(names, is_index) != 0 || !are_all_plain) && names.empty()) {
            has_bad_graph_names = true;
        }
    };
    take_functions("graph_filters", graph_filters);
    take_functions("graph_roots", graph_roots);
}

bool is_plain_name(std::string_view name, std::string_view others) {
    constexpr std::size_t longest = 255;
    const auto is_allowed = [others](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
               (letter >= '0' && letter <= '9') || letter == '_' || others.find(letter) != std::string_view::npos;
    };
    return !name.empty() && name.size() <= longest && name[0] != '-' && name[0] != '.' &&
           std::all_of(name.begin(), name.end(), is_allowed);
}

} // namespace gharial::ftrace
