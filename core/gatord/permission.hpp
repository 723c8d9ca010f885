#pragma once

#include "core/gatord/flags.hpp"
#include "core/host/registry.hpp"
#include "core/input/xml.hpp"

namespace gharial::core {

bool takes_option(const Provider& provider, std::string_view name);
bool offers_spe(const XmlElement& events);

/// gatord does not start where it cannot sample, and scripts rely on that. Throws Error if a provider that samples is
/// turned on and cannot open what the flags name, or lacks SPE that they ask for. No thread may exist yet.
void refuse_unless_permitted(const Environment& environment, const GatordFlags& flags, const Session& session,
                             Console& console);

} // namespace gharial::core
