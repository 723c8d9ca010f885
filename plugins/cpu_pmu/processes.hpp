#pragma once

// Processes and threads, as /proc lists them. Any of them may be gone by the next call.

#include <gharial/processes.hpp>

#include <optional>
#include <string>
#include <vector>

namespace gharial::cpu {

std::string process_folder(int pid);

/// Whether /proc belongs to another pid namespace, so that its numbers are not ours.
bool proc_is_foreign(const Host& host);

std::vector<int> all_processes(const Host& host);
std::vector<int> threads_of(const Host& host, int pid);

/// The first number of a line of /proc/PID/status, such as "Tgid".
std::optional<std::int64_t> status_number(const Host& host, int pid, std::string_view name);

/// What getpid gives the process itself.
int pid_in_own_namespace(const Host& host, int pid);

} // namespace gharial::cpu
