#pragma once

// Arm's Statistical Profiling Extension: its events, and its buffers.

#include "plugins/cpu_pmu/event_set.hpp"

#include <gharial/perf/aux_ring.hpp>

namespace gharial::cpu {

/// Adds an event for each cluster that has SPE, or warns why there is none.
void plan_spe(const Circumstances& given, bool with_kernel, Plan& plan);

/// Puts in the capture's summary what a reader needs in order to convert SPE's timestamps.
void summarise_spe_clock(const Host& host);

class SpeBuffers {
public:
    SpeBuffers(const Host& host, std::size_t size) : host_(host), size_(size) {}

    /// Does nothing on a CPU without SPE events, and warns if there can be no buffer.
    void add_cpu(int cpu, const perf::Ring& ring, const EventSet& events);
    void remove_cpu(int cpu) { buffers_.erase(cpu); }
    void forward();

private:
    const Host& host_;
    std::size_t size_;
    std::map<int, perf::AuxRing> buffers_;
};

} // namespace gharial::cpu
