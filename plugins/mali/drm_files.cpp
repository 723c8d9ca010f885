#include "plugins/mali/drm_files.hpp"

#include <gharial/parse.hpp>
#include <gharial/processes.hpp>

#include <climits>
#include <ctime>
#include <utility>

namespace gharial::mali {
namespace {

std::uint64_t thread_cpu_time() {
    timespec time{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
}

} // namespace

DrmFileFinder::DrmFileFinder(const Host& host, const Request& request, const std::vector<DrmDevice>& devices)
    : host_(host), request_(request) {
    for (std::size_t device = 0; device < devices.size(); ++device) {
        for (const std::string& node : devices[device].nodes) {
            devices_by_node_[node] = device;
        }
    }
    for (const int pid : request.pids()) {
        is_target_[pid] = true;
    }
}

std::optional<std::size_t> DrmFileFinder::device_behind(int pid, const std::string& fd) const {
    const auto found = devices_by_node_.find(read_link(host_, process_path(pid, "fd/" + fd)).value_or(""));
    return found != devices_by_node_.end() ? std::optional(found->second) : std::nullopt;
}

void DrmFileFinder::update_processes() {
    std::map<int, bool> living;
    std::vector<std::pair<int, int>> arrivals;
    for (const std::string& name : list_directory(host_, "/proc")) {
        const auto number = to_unsigned(name);
        if (!number || *number > INT_MAX) {
            continue;
        }
        const auto pid = static_cast<int>(*number);
        if (const auto known = is_target_.find(pid); known != is_target_.end()) {
            living.insert(*known);
        } else if (request_.system_wide()) {
            living[pid] = true;
        } else if (const auto parent = parent_of(host_, pid)) {
            living[pid] = false;
            arrivals.emplace_back(pid, *parent);
        }
    }
    // Pids wrap, so a child can be listed before its parent.
    for (bool has_grown = true; std::exchange(has_grown, false);) {
        for (const auto& [pid, parent] : arrivals) {
            if (const auto found = living.find(parent); found != living.end() && found->second && !living[pid]) {
                living[pid] = has_grown = true;
            }
        }
    }
    is_target_ = std::move(living);
}

bool DrmFileFinder::refresh() {
    const std::uint64_t now = host_.now();
    if (now < next_search_) {
        return false;
    }
    const std::uint64_t began = thread_cpu_time();
    update_processes();
    files_.clear();
    for (auto process = is_target_.rbegin(); process != is_target_.rend(); ++process) {
        if (!process->second) {
            continue;
        }
        for (const std::string& fd : list_directory(host_, process_path(process->first, "fd"))) {
            if (const auto device = device_behind(process->first, fd)) {
                files_.push_back({process->first, fd, *device});
            }
        }
    }
    next_search_ = now + 20 * (thread_cpu_time() - began);
    return true;
}

} // namespace gharial::mali
