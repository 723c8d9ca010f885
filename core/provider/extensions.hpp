#pragma once

#include "core/provider/services.hpp"

namespace gharial::core {

inline Services& services_of(const gharial_host* host) {
    return *static_cast<Services*>(host->host_data);
}

/// The host's table of that id, or null.
const void* host_extension(std::string_view id);

} // namespace gharial::core
