#pragma once

#include <gharial/tracefs.hpp>

#include <optional>
#include <string>

namespace gharial::cpu {

struct Tracepoint {
    std::uint64_t id;
    std::string format;

    /// Where a field of four bytes lies in the raw data. Nothing if there is no such field.
    std::optional<std::size_t> offset_of(std::string_view field) const;
};

constexpr const char* switch_tracepoint = "sched/sched_switch";

/// `name` is like "power/cpu_idle".
std::optional<Tracepoint> read_tracepoint(const Host& host, const Tracefs& tracefs, const std::string& name);

/// Why read_tracepoint gave nothing.
std::string explain_missing_tracepoint(const Tracefs& tracefs, const std::string& name);

} // namespace gharial::cpu
