#pragma once

#include <gharial/files.hpp>

#include <dirent.h>

#include <memory>
#include <span>

namespace gharial::system {

/// Watches /proc for new processes.
class ProcessFinder {
public:
    explicit ProcessFinder(const Host& host);

    /// The pids that the last call did not see, which for the first call is all of them. They hold until the next.
    std::span<const int> arrivals();

    /// The process has gone, so one with its pid is a new one.
    void forget(int pid);

private:
    bool is_worth_a_scan();

    const Host& host_;
    std::unique_ptr<DIR, int (*)(DIR*)> directory_;
    File loadavg_;
    std::string loadavg_text_;
    std::optional<std::uint64_t> newest_pid_;
    int scans_due_ = 0;
    std::optional<std::uint64_t> last_scan_;
    std::vector<int> known_;
    std::vector<int> listed_;
    std::vector<int> arrivals_;
};

} // namespace gharial::system
