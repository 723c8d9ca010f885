#include "plugins/mali/drm_devices.hpp"

#include <gharial/parse.hpp>

#include <algorithm>

namespace gharial::mali {
namespace {

std::string link_name(const Host& host, const std::string& path) {
    const std::string target = read_link(host, path).value_or("");
    return target.substr(target.rfind('/') + 1);
}

std::string driver_of(const Host& host, const std::string& folder) {
    std::string driver = link_name(host, folder + "/driver");
    const std::string uevent = driver.empty() ? read_text(host, folder + "/uevent").value_or("") : "";
    for (std::string_view lines = uevent; !lines.empty();) {
        if (std::string_view line = take_line(lines); take_until(line, '=') == "DRIVER") {
            driver = line;
        }
    }
    return driver.empty() ? "unknown" : driver;
}

void add_nodes(const Host& host, const std::string& directory, const std::string& sysfs,
               std::vector<DrmDevice>& devices) {
    for (const std::string& node : list_directory(host, directory)) {
        if (!node.starts_with("card") && !node.starts_with("renderD") && !node.starts_with("accel")) {
            continue;
        }
        const std::string folder = sysfs + node + "/device";
        std::string id = link_name(host, folder);
        id = id.empty() ? node : id;
        auto device = std::find_if(devices.begin(), devices.end(), [&](const DrmDevice& one) { return one.id == id; });
        if (device == devices.end()) {
            device = devices.insert(device, {node, {}, folder, id, driver_of(host, folder)});
        }
        device->nodes.push_back(directory + node);
    }
}

} // namespace

std::vector<DrmDevice> list_drm_devices(const Host& host) {
    std::vector<DrmDevice> devices;
    add_nodes(host, "/dev/dri/", "/sys/class/drm/", devices);
    add_nodes(host, "/dev/accel/", "/sys/class/accel/", devices);
    return devices;
}

std::optional<std::string> examine(const Host& host, const Tables& tables, DrmDevice& device) {
    const std::string subject = device.nodes.front() + " has the driver " + device.driver;
    const auto known = tables.drm_drivers.find(device.driver);
    if (known == tables.drm_drivers.end()) {
        if (std::all_of(device.nodes.begin(), device.nodes.end(),
                        [](const std::string& node) { return node.starts_with("/dev/dri/card"); })) {
            return subject + " and no render node, so it only drives a display";
        }
    } else if (!known->second.has_statistics) {
        return subject + ", which gives no usage statistics in fdinfo";
    } else {
        device.profiling_bits = known->second.profiling_bits;
    }
    device.clock = find_devfreq(host, device.folder);
    return std::nullopt;
}

} // namespace gharial::mali
