#pragma once

#include "plugins/cpu_pmu/plan.hpp"
#include "plugins/cpu_pmu/rings.hpp"

#include <map>
#include <vector>

namespace gharial::cpu {

enum class Trigger { start, exec };

/// The planned events, open on each CPU for each target. A target is a thread, with whatever it starts from then on,
/// or perf::every_task.
class EventSet {
public:
    /// The arguments must outlive it. Only events that write records need `rings`.
    EventSet(const Host& host, const std::vector<PlannedEvent>& planned, const std::vector<int>& cpus,
             const Rings& rings);

    /// Makes perf::every_task mean the tasks of the cgroup whose folder is open as `fd`.
    void confine_to(int fd) { cgroup_fd_ = fd; }

    /// All of the target's events, or none. Returns 0 or an errno value.
    int add(int target, Trigger trigger);
    /// The threads that inherited from it lose their events too.
    void remove(int target) { targets_.erase(target); }
    bool empty() const { return targets_.empty(); }

    /// Those that wait for an exec are left to it. Returns 0 or an errno value.
    int enable() const;
    void disable() const;

    /// The kernel's ids for one planned event.
    std::vector<std::uint64_t> ids(std::size_t planned) const;

    /// Emits the running total of each counter on each CPU.
    void emit_totals();

    /// The records that found their ring full, if the kernel counts them.
    std::optional<std::uint64_t> lost() const;

private:
    struct Opened {
        perf::Event event;
        std::size_t planned;
        std::size_t cpu_index;
        std::uint64_t id = 0;
    };
    struct Target {
        Trigger trigger;
        std::vector<Opened> events;
    };

    int connect(Opened& opened) const;

    const Host& host_;
    const std::vector<PlannedEvent>& planned_;
    const std::vector<int>& cpus_;
    const Rings& rings_;
    std::uint64_t descriptor_limit_;
    std::optional<int> cgroup_fd_;
    std::map<int, Target> targets_;
    std::vector<std::size_t> first_total_; ///< of each planned counter, in totals_
    std::vector<gharial_value> totals_;
};

/// Raises the limit on open files as far as it goes, and returns it.
std::uint64_t raise_descriptor_limit();

} // namespace gharial::cpu
