#pragma once

// Android's own trace sections. Its atrace program sets the properties that turn them on, and tells running processes
// to read those again. They then write to trace_marker.

#include "plugins/ftrace/folder.hpp"

#include <set>

namespace gharial::ftrace {

/// Stands for the sections that applications write themselves.
constexpr std::string_view app_tag = "app";

/// Empty if the program is there.
std::string why_no_atrace(const std::string& program);

/// The tags of a counter's `flag` attribute. Empty if it has a bit that Android does not define.
Words atrace_tags_of(std::uint64_t flags);

/// Turns on exactly these; with none, turns all off. Returns why it failed, or nothing.
std::string run_atrace(const std::string& program, const std::set<std::string>& tags,
                       const std::set<std::string>& apps);

} // namespace gharial::ftrace
