#pragma once

#include "tools/barman/dump.hpp"

namespace gharial::tools::barman {

/// Adds the records of a linear or circular store. `area` is what the file has of its data area. Throws an Error if
/// the header's offsets make no sense.
void read_ram_blocks(std::string_view area, Dump& dump);

} // namespace gharial::tools::barman
