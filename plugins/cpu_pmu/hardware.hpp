#pragma once

// The machine's clusters, the counters that they offer, and what a requested counter stands for.

#include "plugins/cpu_pmu/access.hpp"
#include "plugins/cpu_pmu/tracepoints.hpp"

#include <gharial/pmu/clusters.hpp>
#include <gharial/request.hpp>
#include <gharial/status.hpp>

#include <cerrno>

namespace gharial::cpu {

enum class Source {
    event,
    frequency,
    idle_state,
    schedule ///< it has no values: a viewer works them out from the context switches
};

struct Meaning {
    Source source = Source::event;
    pmu::Encoding encoding;
    std::vector<int> cpus;                 ///< empty for all
    const pmu::Cluster* cluster = nullptr; ///< the one whose PMU's counters it competes for, if any
};

class Hardware {
public:
    explicit Hardware(const Host& host);

    /// Names the CPUs, adds the clusters' counters, and withdraws those that do not work here.
    void describe(const Access& access) const;
    Status adopt(const Attributes& attributes) const;

    /// Throws pmu::Error, whose text is the reason for a refusal.
    Meaning meaning_of(const gharial_counter& counter) const;

    const std::vector<pmu::Cluster>& clusters() const { return clusters_; }
    const Tracefs& tracefs() const { return tracefs_; }

private:
    void withdraw_pmu_counters(const pmu::Cluster& cluster, const Access& access) const;
    void describe_kernel_counters(const pmu::Cluster& cluster, const Access& access) const;
    std::optional<Meaning> custom_meaning(const Attributes& attributes) const;
    std::optional<Meaning> cluster_meaning(const pmu::Cluster& cluster, const gharial_counter& counter) const;

    const Host& host_;
    std::vector<pmu::Device> devices_;
    std::vector<pmu::Cluster> clusters_;
    Tracefs tracefs_;
};

/// Returns what `attempt` does, 0 or an errno value. Apple's PMUs cannot count guests and must be told not to, while
/// others refuse to be told, so `attr` gains exclude_guest only if that helps.
template <typename Attempt>
int try_with_or_without_guests(perf_event_attr& attr, Attempt attempt) {
    const int error = attempt();
    if (error != EOPNOTSUPP && error != EINVAL) {
        return error;
    }
    attr.exclude_guest = 1;
    if (attempt() == 0) {
        return 0;
    }
    attr.exclude_guest = 0;
    return error;
}

/// Why a PMU answered perf_event_open so.
std::string explain_event_error(const perf_event_attr& attr, int error);

} // namespace gharial::cpu
