#pragma once

#include "plugins/mali/choices.hpp"
#include "plugins/mali/drm_devices.hpp"
#include "plugins/mali/recording.hpp"

#include <memory>

namespace gharial::mali {

/// The use that processes make of DRM devices, and the devices' clocks. Null if none of that can be recorded.
std::unique_ptr<Recording> record_drm(const Host& host, const std::vector<DrmDevice>& devices, const Request& request,
                                      Choices& choices);

} // namespace gharial::mali
