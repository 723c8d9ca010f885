#pragma once

#include <gharial/host.hpp>

#include <optional>
#include <set>
#include <string_view>

namespace gharial {

/// From the text of /proc/PID/stat.
std::optional<int> parent_in_stat(std::string_view stat);

/// Nothing if the process is gone or hidden.
std::optional<int> parent_of(const Host& host, int pid);

/// It reads every process, since many kernels are built without /proc/PID/task/TID/children.
std::set<int> with_descendants(const Host& host, std::set<int> pids);

/// In any other, perf gives pid 0 for the tasks outside it, and tracefs gives pids that are not ours.
bool is_in_first_pid_namespace(const Host& host);

} // namespace gharial
