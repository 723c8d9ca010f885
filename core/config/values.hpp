#pragma once

// Values as users write them, in files and flags alike. Each function throws an Error that gives the origin,
// `what` (the key or flag), the value and the forms that are accepted.

#include "core/config/session.hpp"

#include <string_view>

namespace gharial::core {

bool parse_boolean(std::string_view text, std::string_view what, const Origin& origin);
std::int64_t parse_integer(std::string_view text, std::int64_t minimum, std::int64_t maximum, std::string_view what,
                           const Origin& origin);
double parse_real(std::string_view text, std::string_view what, const Origin& origin);

/// "2.5", "500ms", "10s", "5m", "1h"; not negative, and at most a year.
double parse_seconds(std::string_view text, std::string_view what, const Origin& origin);
/// "4096", "512K", "64MiB", "1G": always powers of 1024.
std::uint64_t parse_bytes(std::string_view text, std::string_view what, const Origin& origin);
constexpr double slowest_rate = 0.001;
constexpr double fastest_rate = 100'000;
/// Reads a second, within those.
double parse_rate(std::string_view text, std::string_view what, const Origin& origin);
/// Samples a second, or gatord's none, low, normal and high.
std::int64_t parse_sample_rate(std::string_view text, std::string_view what, const Origin& origin);

BufferMode parse_buffer_mode(std::string_view text, std::string_view what, const Origin& origin);
Trigger parse_trigger(std::string_view text, const Origin& origin);
/// A counter's trigger, or a span's.
void add_trigger(std::string_view text, const Origin& origin, FlightPlan& plan);
/// "NAME", "GLOB" or "SLOT:EVENT", where EVENT is decimal or else hexadecimal; then "/PERIOD" to sample on it.
CounterChoice parse_counter_choice(std::string_view text, const Origin& origin);

} // namespace gharial::core
