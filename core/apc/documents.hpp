#pragma once

#include "core/apc/capture_info.hpp"

namespace gharial::core {

std::string captured_xml(const CaptureInfo& info);
std::string counters_xml(const CaptureInfo& info);
/// A configuration.xml that chooses the capture's counters.
std::string configuration_xml(const CaptureInfo& info);

} // namespace gharial::core
