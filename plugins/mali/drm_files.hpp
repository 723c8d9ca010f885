#pragma once

#include "plugins/mali/drm_devices.hpp"

#include <gharial/request.hpp>

namespace gharial::mali {

/// A process's descriptor for a DRM device.
struct DrmFile {
    int pid = 0;
    std::string fd;
    std::size_t device = 0;
};

/// Searches the descriptors of a capture's processes.
class DrmFileFinder {
public:
    DrmFileFinder(const Host& host, const Request& request, const std::vector<DrmDevice>& devices);

    /// Searches again, unless that would take over a twentieth of the time. Returns whether it did.
    bool refresh();

    /// The highest pids come first.
    const std::vector<DrmFile>& files() const { return files_; }

    /// The device that the descriptor is now open on.
    std::optional<std::size_t> device_behind(int pid, const std::string& fd) const;

private:
    void update_processes();

    const Host& host_;
    const Request& request_;
    std::map<std::string, std::size_t> devices_by_node_;
    std::map<int, bool> is_target_; ///< of every process
    std::vector<DrmFile> files_;
    std::uint64_t next_search_ = 0;
};

inline std::string process_path(int pid, const std::string& rest) {
    return "/proc/" + std::to_string(pid) + "/" + rest;
}

} // namespace gharial::mali
