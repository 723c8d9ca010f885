#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gharial {

struct Cpu {
    int number = 0;
    bool online = true;
    std::optional<std::uint32_t> id; ///< Arm's implementer << 12 | part, such as 0x41d03
    std::string model;               ///< what /proc/cpuinfo calls a CPU that has no such id; may be empty
};

struct Topology {
    std::vector<Cpu> cpus; ///< every number from 0 to the highest that is present, so never empty
    std::string board;     ///< the device tree's model, else cpuinfo's hardware or DMI's product; may be empty
};

/// From sysfs and /proc/cpuinfo under `root`, which is "" on a real machine. Either may be missing.
Topology read_topology(std::string_view root);

} // namespace gharial
