#pragma once

#include "tools/capture/records.hpp"

#include <vector>

namespace gharial::tools {

/// Reads the body of a PERF_RECORD_SAMPLE as `sample.event` lays it out; the time is left on perf's clock. The
/// sample's views point into `words` and `readings`. Throws Malformed.
void parse_sample(std::span<const std::uint64_t> words, Sample& sample, std::vector<Reading>& readings);

} // namespace gharial::tools
