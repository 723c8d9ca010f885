#pragma once

// Whether text that a provider gives is of the form that readers of APC expect.

#include <cstdint>
#include <string_view>

namespace gharial::core {

bool is_stream_greeting(std::string_view line);
bool are_maps_lines(std::string_view lines);
bool is_trace_format(std::uint32_t kind, std::string_view text);

} // namespace gharial::core
