#pragma once

#include "core/capture/opening.hpp"
#include "core/capture/signals.hpp"
#include "core/record/outlet.hpp"

namespace gharial::core {

/// One capture, from loading the providers to the closing record. No thread may exist yet, since it forks the command.
/// Throws Error, before anything is recorded unless a write fails.
void record_capture(const Environment& environment, const Session& session, Signals& signals, Outlet& outlet,
                    Notes& notes, const std::optional<CounterKeys>& promised = std::nullopt);

} // namespace gharial::core
