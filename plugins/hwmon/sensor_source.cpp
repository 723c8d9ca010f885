#include "plugins/hwmon/sensor_source.hpp"

namespace gharial::hwmon {
namespace {

std::optional<std::int64_t> integer_in(const Reading& reading) {
    return reading.value.type == GHARIAL_VALUE_INTEGER ? std::optional(reading.value.as.integer) : std::nullopt;
}

} // namespace

ChipFile::ChipFile(const SensorCounter& counter, const std::string& file)
    : FileSource(counter.chip->folder + "/" + file), chip_(counter.chip), has_twin_(counter.has_twin),
      folder_(counter.chip->folder), file_(file) {}

bool ChipFile::locate(const Host& host, std::uint64_t now, std::string& path) {
    constexpr std::uint64_t search_interval = 500'000'000;
    if (now < next_search_) {
        return false;
    }
    if (!is_in_place(host) && !search(host)) {
        next_search_ = now + search_interval;
        return false;
    }
    path = folder_ + "/" + file_;
    return true;
}

bool ChipFile::is_in_place(const Host& host) const {
    const Chip here = identify_chip(host, chip_->family, folder_);
    return here.name == chip_->name && here.device == chip_->device && here.label == chip_->label;
}

bool ChipFile::search(const Host& host) {
    if (has_twin_) {
        return false;
    }
    const std::string identity = chip_->identity();
    for (const Chip& chip : find_chips(host, chip_->family)) {
        if (chip.identity() == identity) {
            folder_ = chip.folder;
            return true;
        }
    }
    return false;
}

SensorSource::SensorSource(const SensorCounter& counter)
    : least_(counter.sensor.type->least), input_(counter, counter.sensor.file) {
    if (!counter.sensor.fault.empty()) {
        fault_.emplace(counter, counter.sensor.fault);
    }
}

Reading SensorSource::read(const Host& host, std::uint64_t now, std::span<char> scratch) {
    const Reading reading = input_.read(host, now, scratch);
    if (integer_in(reading).value_or(least_) < least_) {
        return Reading::gap("holds an impossible value");
    }
    if (reading.has_value() && fault_ && integer_in(fault_->read(host, now, scratch)) == 1) {
        return Reading::gap("cannot be trusted, because its chip reports a fault");
    }
    return reading;
}

} // namespace gharial::hwmon
