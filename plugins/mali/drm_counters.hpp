#pragma once

#include "plugins/mali/drm_devices.hpp"

namespace gharial::mali {

/// A driver names its engines and memory regions only to its clients, so those are instances of a few counters.
enum DrmCounter : std::size_t {
    drm_utilisation,
    drm_process_utilisation,
    drm_busy_time,
    drm_busy_cycles,
    drm_first_memory, ///< and one more for each of memory_kinds
    drm_frequency = drm_first_memory + 5,
    drm_counter_count
};

std::string_view drm_counter_name(std::size_t counter);

/// With no device the counters are withdrawn, so that whoever asks for them hears `why_none`.
void describe_drm(const Host& host, const std::vector<DrmDevice>& devices, const std::string& why_none);

} // namespace gharial::mali
