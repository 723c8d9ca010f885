#include "plugins/mali/drm_counters.hpp"

#include <gharial/events_xml.hpp>

#include <algorithm>

namespace gharial::mali {
namespace {

struct DrmLabels {
    const char* name;
    const char* title;
    const char* label;
    const char* units;
    const char* is_default = "";
};

constexpr DrmLabels drm_labels[drm_counter_count] = {
    {"DRM_utilisation", "GPU utilisation", "Recorded processes", "%", "yes"},
    {"DRM_process_utilisation", "GPU utilisation", "Process", "%"},
    {"DRM_busy_time", "GPU time", "Busy", "s", "yes"},
    {"DRM_busy_cycles", "GPU cycles", "Busy", "cycles"},
    {"DRM_memory_total", "GPU memory", "Allocated", "B"},
    {"DRM_memory_shared", "GPU memory", "Shared", "B"},
    {"DRM_memory_resident", "GPU memory", "Resident", "B", "yes"},
    {"DRM_memory_active", "GPU memory", "In use by jobs", "B"},
    {"DRM_memory_purgeable", "GPU memory", "Purgeable", "B"},
    {"DRM_frequency", "GPU clock", "Frequency", "Hz", "yes"}};

} // namespace

std::string_view drm_counter_name(std::size_t counter) {
    return drm_labels[counter].name;
}

void describe_drm(const Host& host, const std::vector<DrmDevice>& devices, const std::string& why_none) {
    EventsXml xml;
    xml.begin_category("GPU (DRM)");
    for (std::size_t counter = 0; counter < drm_counter_count; ++counter) {
        const DrmLabels& labels = drm_labels[counter];
        xml.add_event({{"counter", labels.name},
                       {"title", labels.title},
                       {"name", labels.label},
                       {"class", counter == drm_busy_time || counter == drm_busy_cycles ? "delta" : "absolute"},
                       {"units", labels.units},
                       {"multiplier", counter == drm_busy_time ? "0.000000001" : ""},
                       {"decimals", counter <= drm_process_utilisation ? "2" : ""},
                       {"default", labels.is_default}});
    }
    host.add_events("the DRM counters", xml.text());

    if (devices.empty()) {
        for (const DrmLabels& labels : drm_labels) {
            host.withdraw(labels.name, why_none);
        }
    } else if (std::none_of(devices.begin(), devices.end(), [](const auto& one) { return one.clock.has_value(); })) {
        host.withdraw(drm_labels[drm_frequency].name, "no DRM device has devfreq");
    }
}

} // namespace gharial::mali
