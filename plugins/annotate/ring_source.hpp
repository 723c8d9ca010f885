#pragma once

// The memory that programs share through gharial's own libraries: see sdk/annotate/src/layout.h.

#include "plugins/annotate/source.hpp"

#include <memory>

namespace gharial::annotate {

void add_ring_options(std::vector<Option>& options);
void check_rings(const Host& host);

/// Null if the options turn it off.
std::unique_ptr<Source> open_rings(Context& context);

} // namespace gharial::annotate
