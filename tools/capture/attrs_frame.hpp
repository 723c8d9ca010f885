#pragma once

#include "tools/capture/cursor.hpp"
#include "tools/capture/pass.hpp"

namespace gharial::tools {

/// The body of a perf attributes frame.
void decode_attrs_frame(Cursor& frame, Pass& pass);

} // namespace gharial::tools
