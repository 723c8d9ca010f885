#pragma once

// A stream goes on while its firmware restarts, and a capture is of one run.

#include "tools/barman/dump.hpp"

#include <functional>

namespace gharial::tools::barman {

/// A header, and the place of the frames between it and the next.
struct Stretch {
    DumpHeader header;
    std::size_t from = 0, to = 0;
    bool is_doubtful = false; ///< the header may have lost bytes
};

/// Adds the stretch's records to the dump, as the dump's own header describes them.
using StretchReader = std::function<void(const Stretch&, Dump&)>;

std::size_t described_cores(const DumpHeader& header);

/// Reads the last run that has records by its last header, whose tables are the fullest. There must be a stretch.
void read_last_run(const std::vector<Stretch>& stretches, const StretchReader& read, Dump& dump);

} // namespace gharial::tools::barman
