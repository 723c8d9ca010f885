#include "plugins/hwmon/sensor_source.hpp"

namespace gharial::hwmon {

SensorSource::SensorSource(const SensorCounter& counter)
    : FileSource(counter.path()), counter_(counter), folder_(counter.chip->folder) {}

bool SensorSource::locate(const Host& host, std::uint64_t now, std::string& path) {
    constexpr std::uint64_t search_interval = 500'000'000;
    if (now < next_search_) {
        return false;
    }
    if (!is_in_place(host) && !search(host)) {
        next_search_ = now + search_interval;
        return false;
    }
    path = folder_ + "/" + counter_.sensor.file;
    return true;
}

bool SensorSource::is_in_place(const Host& host) const {
    const Chip here = identify_chip(host, counter_.chip->family, folder_);
    return here.name == counter_.chip->name && here.device == counter_.chip->device;
}

bool SensorSource::search(const Host& host) {
    if (counter_.has_twin) {
        return false;
    }
    const std::string identity = counter_.chip->identity();
    for (const Chip& chip : find_chips(host, counter_.chip->family)) {
        if (chip.identity() == identity) {
            folder_ = chip.folder;
            return true;
        }
    }
    return false;
}

} // namespace gharial::hwmon
