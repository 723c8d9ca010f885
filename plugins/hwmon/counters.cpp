#include "plugins/hwmon/counters.hpp"

#include <gharial/events_xml.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace gharial::hwmon {
namespace {

/// Lower-case letters and digits, with one underscore for each run of anything else.
std::string id_part(std::string_view text) {
    std::string part;
    for (char letter : text) {
        letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) {
            part += letter;
        } else if (!part.empty() && !part.ends_with('_')) {
            part += '_';
        }
    }
    return part.ends_with('_') ? part.substr(0, part.size() - 1) : part;
}

/// "coretemp.0", or "lm75 1-0048".
std::string hardware_title(const Chip& chip) {
    std::string device = chip.device.substr(chip.device.rfind('/') + 1);
    if (chip.name.empty() || device.empty()) {
        return id_part(chip.name + device).empty() ? "unnamed" : chip.name + device;
    }
    return (id_part(device) + "_").starts_with(id_part(chip.name) + "_") ? device : chip.name + " " + device;
}

std::string title_of(const Chip& chip) {
    constexpr std::size_t longest_label = 100; // it is free text, and must leave room in a counter's name
    const bool has_label = !chip.label.empty() && chip.label.size() <= longest_label;
    return hardware_title(chip) + (has_label ? " " + chip.label : "");
}

std::string id_of(const Chip& chip, const std::string& title, const Sensor& sensor) {
    switch (chip.family) {
    case Family::zone: return "hwmon_zone_" + id_part(title);
    case Family::cooling: return "hwmon_cooling_" + id_part(title);
    default: return "hwmon_" + id_part(title) + "_" + sensor.channel;
    }
}

/// The channel is always there, because drivers repeat labels.
std::string label_of(const Chip& chip, const std::string& title, const Sensor& sensor) {
    if (chip.family != Family::hwmon) {
        return title;
    }
    return sensor.label.empty() ? title + " " + sensor.channel
                                : sensor.label + " (" + title + " " + sensor.channel + ")";
}

std::string unused_title(const Chip& chip, const std::set<std::string>& ids) {
    const std::string plain = title_of(chip);
    std::string title = plain;
    const auto is_taken = [&](const Sensor& sensor) { return ids.contains(id_of(chip, title, sensor)); };
    for (int number = 2; std::any_of(chip.sensors.begin(), chip.sensors.end(), is_taken); ++number) {
        title = plain + " #" + std::to_string(number);
    }
    return title;
}

} // namespace

std::vector<SensorCounter> find_counters(const Host& host) {
    std::vector<SensorCounter> counters;
    std::set<std::string> ids;
    for (const Family family : {Family::zone, Family::cooling, Family::hwmon}) {
        // Sorted by identity, so that the kernel's order decides only between twins.
        std::multimap<std::string, std::shared_ptr<const Chip>> chips;
        for (const Chip& chip : find_chips(host, family)) {
            chips.emplace(chip.identity(), std::make_shared<const Chip>(chip));
        }
        for (const auto& [identity, chip] : chips) {
            const std::string title = unused_title(*chip, ids);
            for (const Sensor& sensor : chip->sensors) {
                counters.push_back({id_of(*chip, title, sensor), label_of(*chip, title, sensor), chip, sensor,
                                    chips.count(identity) > 1});
                ids.insert(counters.back().id);
            }
        }
    }
    return counters;
}

std::string events_xml_for(const std::vector<SensorCounter>& counters) {
    EventsXml xml;
    xml.begin_category("hwmon");
    for (const SensorCounter& counter : counters) {
        const SensorClass& type = *counter.sensor.type;
        xml.add_event({{"counter", counter.id},
                       {"title", type.title},
                       {"name", counter.label},
                       {"description", "Read from " + counter.path()},
                       {"class", type.is_total ? "delta" : "absolute"},
                       {"total_bits", type.is_total ? "64" : ""},
                       {"units", type.units},
                       {"multiplier", type.multiplier},
                       {"display", type.display},
                       {"series_composition", "overlay"},
                       {"rendering_type", "line"},
                       // Reading a chip can wake a disk or a GPU; the kernel reads the zones anyway.
                       {"default", counter.chip->family == Family::zone ? "yes" : "no"}});
    }
    return xml.text();
}

} // namespace gharial::hwmon
