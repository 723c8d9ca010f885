#pragma once

#include "plugins/ftrace/folder.hpp"

#include <gharial/provider.hpp>

namespace gharial::ftrace {

std::vector<Option> declared_options();

/// Whether the options ask for anything to be recorded, counters aside.
bool options_ask_for_events(const Host& host);

/// The options' values. Any may come from a client, so the lists hold only what is safe to hand to the kernel and to
/// atrace, and the rest has been warned of. Events are checked when they are selected.
struct Settings {
    explicit Settings(const Host& host);

    Words events;
    bool as_text;
    bool whole_system;
    bool keep_existing;
    bool in_top_buffer;
    std::int64_t buffer_kib; ///< for each CPU; 0 leaves it to the machine's memory
    std::int64_t watermark_percent;
    std::string clock;
    bool throttle_rss_stat;
    Words marker_rules;
    Words atrace_apps;
    std::string atrace_program;
    bool wants_graph;
    bool has_bad_graph_names = false;
    Words graph_filters;
    Words graph_roots;
    std::int64_t graph_depth;
};

/// Whether it has only letters, digits, `_` and `others`, does not start like a flag or a hidden file, and is short.
bool is_plain_name(std::string_view name, std::string_view others = {});

} // namespace gharial::ftrace
