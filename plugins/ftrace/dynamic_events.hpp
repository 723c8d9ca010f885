#pragma once

// Events that a capture makes for itself.

#include "plugins/ftrace/ledger.hpp"
#include "plugins/ftrace/selection.hpp"

namespace gharial::ftrace {

/// Puts the selection's probes in a group of this capture's own, and among its events. Warns of each that is refused.
void add_probes(const Folder& top, Ledger& ledger, Selection& selection);

/// The hits that the kernel could not give to this capture's probes.
std::uint64_t missed_by_probes(const Folder& top, const Events& events);

/// Replaces kmem/rss_stat, which fires for every page, with an event that fires for every 512 KiB, if the kernel can.
void throttle_rss_stat(const Folder& top, Ledger& ledger, Events& events);

} // namespace gharial::ftrace
