#include <gharial/files.hpp>
#include <gharial/parse.hpp>
#include <gharial/pmu/device.hpp>
#include <gharial/pmu/names.hpp>

#include <algorithm>

namespace gharial::pmu {
namespace {

constexpr const char* devices_folder = "/sys/bus/event_source/devices";

std::optional<std::vector<int>> read_cpus(const Host& host, const std::string& path) {
    const auto line = read_line(host, path);
    return line ? std::optional(to_cpu_list(*line).value_or(std::vector<int>{})) : std::nullopt;
}

std::vector<SysfsEvent> read_events(const Host& host, const std::string& folder) {
    const std::vector<std::string> files = list_directory(host, folder);
    const auto text_of = [&](const std::string& file) {
        const bool exists = std::binary_search(files.begin(), files.end(), file);
        return exists ? read_line(host, folder + "/" + file).value_or("") : "";
    };
    std::vector<SysfsEvent> events;
    for (const std::string& file : files) {
        if (file.ends_with(".scale") || file.ends_with(".unit") || file.ends_with(".snapshot") ||
            file.ends_with(".per-pkg")) {
            continue;
        }
        SysfsEvent event{file, text_of(file), text_of(file + ".scale"), text_of(file + ".unit"),
                         text_of(file + ".snapshot") == "1"};
        if (to_real(event.scale).value_or(0) <= 0) {
            event.scale.clear();
        }
        if (!event.terms.empty()) {
            events.push_back(std::move(event));
        }
    }
    return events;
}

} // namespace

std::string Device::folder() const {
    return devices_folder + ("/" + name);
}

std::vector<Device> list_devices(const Host& host) {
    std::vector<Device> devices;
    for (std::string& name : list_directory(host, devices_folder)) {
        Device device{.name = std::move(name)};
        const auto type = read_integer(host, device.folder() + "/type");
        if (type && *type >= 0 && *type <= UINT32_MAX) {
            device.type = static_cast<std::uint32_t>(*type);
            device.cpus = read_cpus(host, device.folder() + "/cpus");
            device.cpumask = read_cpus(host, device.folder() + "/cpumask");
            device.alias = device.is_uncore() ? read_line(host, device.folder() + "/alias").value_or("") : "";
            devices.push_back(std::move(device));
        }
    }
    return devices;
}

std::optional<Field> to_field(std::string_view text) {
    constexpr std::string_view words[] = {"config", "config1", "config2", "config3"};
    const auto* word = std::find(std::begin(words), std::end(words), trim(take_until(text, ':')));
    if (word == std::end(words) || text.empty()) {
        return std::nullopt;
    }
    Field field{.word = static_cast<std::size_t>(word - words)};
    while (!text.empty()) {
        const std::string_view range = take_until(text, ',');
        const std::size_t dash = range.find('-');
        const auto first = to_unsigned(range.substr(0, dash));
        const auto last = dash == std::string_view::npos ? first : to_unsigned(range.substr(dash + 1));
        if (!first || !last || *first > *last || *last > 63) {
            return std::nullopt;
        }
        field.mask |= UINT64_MAX >> (63 - *last) & UINT64_MAX << *first;
    }
    return field;
}

const SysfsEvent* Interface::find_event(std::string_view name) const {
    const auto found = std::find_if(events.begin(), events.end(),
                                    [name](const SysfsEvent& event) { return same_name(event.name, name); });
    return found != events.end() ? &*found : nullptr;
}

Interface read_interface(const Host& host, const Device& device) {
    Interface pmu{.device = device, .events = read_events(host, device.folder() + "/events")};
    pmu.identifier = read_line(host, device.folder() + "/identifier").value_or("");
    const std::string formats = device.folder() + "/format/";
    for (const std::string& name : list_directory(host, formats)) {
        if (const auto field = to_field(read_line(host, formats + name).value_or(""))) {
            pmu.formats[lower(name)] = *field;
        }
    }
    const std::string caps = device.folder() + "/caps/";
    for (const std::string& name : list_directory(host, caps)) {
        pmu.caps[name] = read_line(host, caps + name).value_or("");
    }
    return pmu;
}

} // namespace gharial::pmu
