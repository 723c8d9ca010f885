#pragma once

// Arm's Statistical Profiling Extension: its events, and its buffers.

#include "plugins/cpu_pmu/event_set.hpp"

#include <gharial/perf/aux_ring.hpp>

namespace gharial::cpu {

/// Adds an event for each cluster that has SPE, or warns why there is none.
void plan_spe(const Circumstances& given, bool with_kernel, Plan& plan);

class SpeBuffers {
public:
    SpeBuffers(const Host& host, std::size_t size) : host_(host), size_(size) {}

    /// Does nothing on a CPU without SPE events, and warns if there can be no buffer.
    void add_cpu(int cpu, const perf::Ring& ring, const EventSet& events);
    void remove_cpu(int cpu) { buffers_.erase(cpu); }
    /// Also gives what a reader needs in order to convert SPE's timestamps, when that is due.
    void forward();
    void pair_clocks();

private:
    const Host& host_;
    std::size_t size_;
    std::map<int, perf::AuxRing> buffers_;
    bool has_events_ = false;
    std::uint64_t next_pair_ = 0;
};

} // namespace gharial::cpu
