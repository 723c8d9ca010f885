#pragma once

#include "plugins/hwmon/chips.hpp"

#include <memory>

namespace gharial::hwmon {

struct SensorCounter {
    std::string id;
    std::string label;
    std::shared_ptr<const Chip> chip;
    Sensor sensor;
    bool has_twin = false; ///< another chip differs from this one in its number alone

    std::string path() const { return chip->folder + "/" + sensor.file; }
};

/// Every sensor. An id comes from its own chip's name, device and label, so it does not depend on which other chips
/// there are or on the order in which they arrived. Only chips that agree in all three need a number.
std::vector<SensorCounter> find_counters(const Host& host);

std::string events_xml_for(const std::vector<SensorCounter>& counters);

} // namespace gharial::hwmon
