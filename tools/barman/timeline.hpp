#pragma once

#include "tools/barman/dump.hpp"

namespace gharial::tools::barman {

/// In ns since the base of the firmware's clock.
struct Timeline {
    std::uint64_t start = 0;
    std::uint64_t end = 0;
    std::uint64_t sample_period = 0; ///< between a core's PCs; 0 if it is not known
    std::uint64_t lost_at_end = 0;   ///< an estimate of the records that a full buffer refused
};

/// Turns every record's time into ns, gives one to those that have none, and drops those whose time cannot be right.
/// The DWT's samples, if there are any, replace the firmware's own PCs.
Timeline settle_times(Dump& dump);

} // namespace gharial::tools::barman
