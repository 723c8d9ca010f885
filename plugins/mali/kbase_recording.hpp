#pragma once

#include "plugins/mali/choices.hpp"
#include "plugins/mali/kbase_gpu.hpp"
#include "plugins/mali/recording.hpp"

#include <memory>

namespace gharial::mali {

/// The driver's limits, in samples a second. Below the least, vinstr's 32-bit values could fill up.
constexpr double least_kbase_rate = 1;
constexpr double most_kbase_rate = 10'000;

/// One GPU's counters, clock and constants, or null if none is chosen. It may change the request's rate. If it throws
/// Trouble, it has declined its counters.
std::unique_ptr<Recording> record_kbase(const Host& host, const Tables& tables, const KbaseGpu& gpu, Request& request,
                                        Choices& choices);

} // namespace gharial::mali
