#pragma once

// What sysfs has: hwmon chips, thermal zones and cooling devices. No sensor is read here.

#include <gharial/host.hpp>

#include <string>
#include <vector>

namespace gharial::hwmon {

enum class Family { hwmon, zone, cooling };

/// One of the kernel's sensor classes, as events XML describes it.
struct SensorClass {
    std::string_view prefix;
    std::string_view title;
    std::string_view units;
    std::string_view multiplier;
    std::string_view display;
    bool is_total = false;
    std::int64_t least = INT64_MIN; ///< anything lower is a driver's way of giving no value
};

struct Sensor {
    const SensorClass* type = nullptr;
    std::string file;    ///< in the chip's folder: "temp1_input"
    std::string channel; ///< "temp1" or "power1_average"; empty for a zone or a cooling device
    std::string label;   ///< the driver's, or empty
    std::string fault;   ///< the file beside it that says when it cannot be trusted, or empty
};

struct Chip {
    Family family = Family::hwmon;
    std::string folder; ///< it holds a number that the kernel gives out in order of arrival
    std::string name;
    std::string device; ///< the path of the hardware that it belongs to, or empty
    std::string label;  ///< the board's name for it, or empty
    std::vector<Sensor> sensors;

    /// All that is known of it but that number.
    std::string identity() const;
};

/// All but its sensors.
Chip identify_chip(const Host& host, Family family, const std::string& folder);

/// Those that have sensors, in the kernel's order.
std::vector<Chip> find_chips(const Host& host, Family family);

} // namespace gharial::hwmon
