#pragma once

#include "core/base/unique_fd.hpp"

#include <vector>

namespace gharial::core {

/// The running processes that the user named.
class WatchedProcesses {
public:
    /// Throws Error if one does not exist.
    explicit WatchedProcesses(const std::vector<int>& pids);

    bool have_all_ended();

private:
    struct Process {
        int pid;
        UniqueFd handle; ///< sees a zombie as ended, and is not fooled when the pid is reused; Linux 5.3 on
    };
    std::vector<Process> running_;
};

} // namespace gharial::core
