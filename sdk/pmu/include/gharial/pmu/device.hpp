#pragma once

// The PMUs of /sys/bus/event_source/devices.

#include <gharial/host.hpp>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace gharial::pmu {

struct Device {
    std::string name;
    std::uint32_t type = 0;
    std::optional<std::vector<int>> cpus;    ///< those that a core PMU serves
    std::optional<std::vector<int>> cpumask; ///< those on which any other must be opened
    std::string alias;                       ///< a second name, which some of Intel's uncore PMUs have

    std::string folder() const;
    bool is_spe() const { return name.starts_with("arm_spe"); }
    /// It counts for the whole system. Trace units have a cpumask too, but count nothing.
    bool is_uncore() const { return cpumask && !cpus && !is_spe() && !name.starts_with("hisi_ptt"); }
};

/// Sorted by name. Cheap: it reads no events or formats.
std::vector<Device> list_devices(const Host& host);

/// Where a term's value goes: its lowest bit in the lowest bit of the mask, and so on up.
struct Field {
    std::size_t word = 0; ///< an index into Encoding::config
    std::uint64_t mask = 0;
};

/// A format file's text, such as "config1:0-7,32-35". Nothing if it is malformed.
std::optional<Field> to_field(std::string_view text);

struct SysfsEvent {
    std::string name;
    std::string terms; ///< such as "event=0x2,node=?"
    std::string scale; ///< a positive number, or empty
    std::string unit;
    bool is_level = false; ///< a read gives the present value, not a total
};

/// What a PMU says of itself in format/, events/ and caps/.
struct Interface {
    Device device;
    std::map<std::string, Field> formats; ///< by lower-case name
    std::vector<SysfsEvent> events;
    std::map<std::string, std::string> caps;
    std::string identifier; ///< the product and revision, where the driver shows them

    /// Whatever the letter case; null if there is none.
    const SysfsEvent* find_event(std::string_view name) const;
};

Interface read_interface(const Host& host, const Device& device);

} // namespace gharial::pmu
