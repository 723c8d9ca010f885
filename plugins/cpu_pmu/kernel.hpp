#pragma once

// What this kernel's perf events can do. It is found by trying, because vendors port features to older versions.

#include <gharial/perf/event.hpp>

#include <vector>

namespace gharial::cpu {

/// Opens events only to see whether they open. Keep it until the real events are open: the kernel patches its own code
/// whenever the first event of a kind opens and the last one closes.
class Trials {
public:
    Trials(const Host& host, int pid, int cpu) : host_(&host), pid_(pid), cpu_(cpu) {}

    /// Returns 0 or an errno value.
    int open(const perf_event_attr& attr) { return kept_.emplace_back(*host_, attr, pid_, cpu_).error(); }

private:
    const Host* host_;
    int pid_;
    int cpu_;
    std::vector<perf::Event> kept_;
};

/// Each comment gives the version of Linux that brought the feature.
struct Kernel {
    bool callchain_filters = true; ///< 3.7
    bool dummy_event = true;       ///< 3.12
    bool identifier = true;        ///< 3.12
    bool mmap2 = true;             ///< 3.16
    bool comm_exec = true;         ///< 3.16
    bool clock_choice = true;      ///< 4.1
    bool switch_records = true;    ///< 4.3
    bool build_ids = true;         ///< 5.12
    bool lost_counts = true;       ///< 6.0

    /// perf::make_attr, as far as this kernel goes.
    perf_event_attr attr(std::uint32_t type, std::uint64_t config) const;
    /// An event that writes no samples, and that any user may open.
    perf_event_attr dummy() const;
};

Kernel probe_kernel(Trials& trials);

/// An event that every kernel takes from any user who may use perf at all.
perf_event_attr plainest_attr();

} // namespace gharial::cpu
