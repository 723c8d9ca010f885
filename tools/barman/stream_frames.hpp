#pragma once

#include "tools/barman/dump.hpp"

namespace gharial::tools::barman {

/// For frames that follow one another with nothing between. `bytes` hold a sound header of a stream.
void read_plain_stream(std::string_view bytes, Dump& dump);

/// For `dump.itm`. False if it has no header.
bool read_itm_stream(Dump& dump);

} // namespace gharial::tools::barman
