#pragma once

// The standard keys of /proc/PID/fdinfo/FD for a DRM file: the kernel's Documentation/gpu/drm-usage-stats.rst.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace gharial::mali {

/// The first three are running totals, which may step back for a while.
struct EngineUsage {
    std::optional<std::uint64_t> busy_ns;
    std::optional<std::uint64_t> busy_cycles;
    std::optional<std::uint64_t> all_cycles;
    std::uint64_t capacity = 1; ///< how many like engines it stands for
    double highest_hertz = 0;   ///< 0 if the driver does not say
};

constexpr std::array<std::string_view, 5> memory_kinds{"total", "shared", "resident", "active", "purgeable"};

/// In bytes, by memory_kinds.
using RegionUsage = std::array<std::optional<std::uint64_t>, memory_kinds.size()>;

struct ClientUsage {
    bool has_driver = false; ///< without that key it is not a DRM file, or its driver keeps no statistics
    std::optional<std::uint64_t> id;
    std::string pci_slot; ///< of its device, or empty
    std::map<std::string, EngineUsage> engines;
    std::map<std::string, RegionUsage> regions;
};

/// A line that is unknown or malformed is passed over.
ClientUsage parse_fdinfo(std::string_view text);

} // namespace gharial::mali
