#include "plugins/hwmon/chips.hpp"

#include <gharial/files.hpp>

#include <algorithm>

namespace gharial::hwmon {
namespace {

constexpr std::int64_t absolute_zero = -273'150;
constexpr SensorClass temperature_class{"temp", "Temperature", "°C", "0.001", "maximum", false, absolute_zero};
constexpr SensorClass cooling_class{"", "Cooling", "", "", "maximum"};
constexpr SensorClass hwmon_classes[] = {temperature_class,
                                         {"in", "Voltage", "V", "0.001", "maximum"},
                                         {"curr", "Current", "A", "0.001", "maximum"},
                                         {"power", "Power", "W", "0.000001", "maximum"},
                                         {"energy", "Energy", "J", "0.000001", "accumulate", true},
                                         {"fan", "Fan", "RPM", "", "average"},
                                         {"pwm", "Fan drive", "%", "0.392156862745098", "average"},
                                         {"humidity", "Humidity", "%", "0.001", "average"},
                                         {"freq", "Frequency", "Hz", "", "maximum"}};

/// What follows `prefix` and a number, if `name` starts so.
std::optional<std::string_view> after_number(std::string_view name, std::string_view prefix) {
    const std::size_t end = std::min(name.find_first_not_of("0123456789", prefix.size()), name.size());
    return name.starts_with(prefix) && end > prefix.size() ? std::optional(name.substr(end)) : std::nullopt;
}

std::vector<Sensor> hwmon_sensors_in(const Host& host, const std::string& folder) {
    std::vector<Sensor> sensors;
    const std::vector<std::string> files = list_directory(host, folder);
    for (const std::string& file : files) {
        for (const SensorClass& type : hwmon_classes) {
            const auto item = after_number(file, type.prefix);
            const bool is_average = item == "_average";
            if (item && (type.prefix == "pwm" ? item->empty() : *item == "_input" || is_average)) {
                const std::string channel = file.substr(0, file.size() - item->size());
                const std::string label = read_line(host, (folder + "/").append(channel).append("_label")).value_or("");
                const std::string fault = channel + "_fault";
                sensors.push_back({&type, file, is_average ? file : channel, label,
                                   std::binary_search(files.begin(), files.end(), fault) ? fault : ""});
            }
        }
    }
    return sensors;
}

std::vector<Sensor> sensors_of(const Host& host, Family family, const std::string& folder) {
    const std::vector<std::string> files = list_directory(host, folder);
    const auto has = [&files](std::string_view file) { return std::binary_search(files.begin(), files.end(), file); };
    if (family != Family::hwmon) {
        const Sensor sensor =
            family == Family::zone ? Sensor{&temperature_class, "temp"} : Sensor{&cooling_class, "cur_state"};
        return has(sensor.file) ? std::vector{sensor} : std::vector<Sensor>{};
    }
    std::vector<Sensor> sensors = hwmon_sensors_in(host, folder);
    if (sensors.empty()) {
        // Older drivers keep their files in the parent device.
        sensors = hwmon_sensors_in(host, folder + "/device");
        for (Sensor& sensor : sensors) {
            sensor.file.insert(0, "device/");
            sensor.fault.insert(0, sensor.fault.empty() ? "" : "device/");
        }
    }
    return sensors;
}

/// Removes the last part of a path, and returns it.
std::string_view take_last_part(std::string_view& path) {
    while (path.ends_with('/')) {
        path.remove_suffix(1);
    }
    const std::size_t start = path.rfind('/') + 1;
    const std::string_view part = path.substr(start);
    path = path.substr(0, start == 0 ? 0 : start - 1);
    return part;
}

std::string device_of(const Host& host, Family family, const std::string& folder) {
    std::optional<std::string> link = family == Family::hwmon ? read_link(host, folder) : std::nullopt;
    const bool is_own_path = link.has_value();
    const std::string target = is_own_path ? *link : read_link(host, folder + "/device").value_or("");
    std::string_view path = target;
    if (is_own_path) {
        take_last_part(path);
        if (path.ends_with("/hwmon")) {
            take_last_part(path);
        }
    }
    // nvme0, phy0 and thermal_zone0 are numbered in order of arrival too, but what they hang from is not.
    std::string_view above = path;
    take_last_part(above);
    if (const std::string_view kind = take_last_part(above);
        kind == "nvme" || kind == "ieee80211" || kind == "thermal") {
        path = above;
    }
    return path.ends_with("/virtual") ? "" : std::string(path);
}

} // namespace

std::string Chip::identity() const {
    std::string text = name + '\n' + device + '\n' + label;
    for (const Sensor& sensor : sensors) {
        text.append("\n").append(sensor.file).append(" ").append(sensor.label);
    }
    return text;
}

Chip identify_chip(const Host& host, Family family, const std::string& folder) {
    std::optional<std::string> name = read_line(host, folder + (family == Family::hwmon ? "/name" : "/type"));
    if (!name) {
        name = read_line(host, folder + "/device/name");
    }
    const auto label = family == Family::hwmon ? read_line(host, folder + "/label") : std::nullopt;
    return {family, folder, name.value_or(""), device_of(host, family, folder), label.value_or("")};
}

std::vector<Chip> find_chips(const Host& host, Family family) {
    const std::string parent = family == Family::hwmon ? "/sys/class/hwmon/" : "/sys/class/thermal/";
    const char* prefix = family == Family::hwmon ? "hwmon" : family == Family::zone ? "thermal_zone" : "cooling_device";
    std::vector<std::string> entries = list_directory(host, parent);
    std::stable_sort(entries.begin(), entries.end(),
                     [](const std::string& left, const std::string& right) { return left.size() < right.size(); });
    std::vector<Chip> chips;
    for (const std::string& entry : entries) {
        if (after_number(entry, prefix) == "") {
            Chip chip = identify_chip(host, family, parent + entry);
            chip.sensors = sensors_of(host, family, chip.folder);
            if (!chip.sensors.empty()) {
                chips.push_back(std::move(chip));
            }
        }
    }
    return chips;
}

} // namespace gharial::hwmon
