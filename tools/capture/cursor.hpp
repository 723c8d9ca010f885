#pragma once

#include "core/apc/cursor.hpp"

namespace gharial::tools {

using core::Cursor;
using core::Malformed;

} // namespace gharial::tools
