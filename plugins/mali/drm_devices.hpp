#pragma once

// GPUs and accelerators under the kernel's DRM drivers. They are found in sysfs and never opened: that would wake one
// that sleeps, and could take it from a display server or another provider.

#include "plugins/mali/frequency.hpp"
#include "plugins/mali/tables.hpp"

namespace gharial::mali {

struct DrmDevice {
    std::string name;               ///< of its first node: "card0"
    std::vector<std::string> nodes; ///< paths in /dev
    std::string folder;             ///< in sysfs
    std::string id;                 ///< its name on its bus
    std::string driver;
    std::optional<FrequencyFile> clock;
    std::uint64_t profiling_bits = 0; ///< what its `profiling` file must hold for it to count time

    std::string profiling_path() const { return folder + "/profiling"; }
};

std::vector<DrmDevice> list_drm_devices(const Host& host);

/// Fills in what the tables and devfreq say of it. Returns why it is of no use, or nothing.
std::optional<std::string> examine(const Host& host, const Tables& tables, DrmDevice& device);

} // namespace gharial::mali
