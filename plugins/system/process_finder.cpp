#include "plugins/system/process_finder.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <climits>
#include <iterator>

namespace gharial::system {

ProcessFinder::ProcessFinder(const Host& host)
    : host_(host), directory_(::opendir((std::string(host.root()) + "/proc").c_str()), ::closedir),
      loadavg_(host, "/proc/loadavg") {}

/// Listing /proc is costly, and /proc/loadavg ends with the newest pid, which says whether anything has started.
bool ProcessFinder::is_worth_a_scan() {
    constexpr std::uint64_t shortest_interval = 10'000'000;
    constexpr std::uint64_t longest_interval = 1'000'000'000;
    const std::uint64_t now = host_.now();
    const std::uint64_t waited = last_scan_ ? now - *last_scan_ : longest_interval;
    if (waited < shortest_interval) {
        return false;
    }
    loadavg_.read_all(loadavg_text_);
    const auto newest = to_unsigned(std::string_view(loadavg_text_).substr(loadavg_text_.rfind(' ') + 1));
    if (!newest || newest != newest_pid_) {
        // Twice, because a pid is given out a little before its process is listed.
        scans_due_ = 2;
        newest_pid_ = newest;
    }
    if (scans_due_ == 0 && waited < longest_interval) {
        return false;
    }
    scans_due_ = std::max(scans_due_ - 1, 0);
    last_scan_ = now;
    return true;
}

std::span<const int> ProcessFinder::arrivals() {
    if (!directory_ || !is_worth_a_scan()) {
        return {};
    }
    listed_.clear();
    ::rewinddir(directory_.get());
    while (const dirent* entry = ::readdir(directory_.get())) {
        if (const auto pid = to_unsigned(entry->d_name); pid && *pid > 0 && *pid <= INT_MAX) {
            listed_.push_back(static_cast<int>(*pid));
        }
    }
    std::sort(listed_.begin(), listed_.end());
    arrivals_.clear();
    std::set_difference(listed_.begin(), listed_.end(), known_.begin(), known_.end(), std::back_inserter(arrivals_));
    known_.swap(listed_);
    return arrivals_;
}

void ProcessFinder::forget(int pid) {
    if (const auto found = std::lower_bound(known_.begin(), known_.end(), pid);
        found != known_.end() && *found == pid) {
        known_.erase(found);
    }
}

} // namespace gharial::system
