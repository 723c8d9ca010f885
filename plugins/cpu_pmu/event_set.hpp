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
    struct Opened {
        perf::Event event; ///< not open, if this CPU alone refused it
        std::size_t planned;
        int cpu;
        std::uint64_t id = 0;
    };

    /// The arguments must outlive it. Only events that write records need `rings`.
    EventSet(const Host& host, const std::vector<PlannedEvent>& planned, const Rings& rings);

    /// Makes perf::every_task mean the tasks of the cgroup whose folder is open as `fd`.
    void confine_to(int fd) { cgroup_fd_ = fd; }

    /// All of the target's events on these CPUs, or none. Returns 0 or an errno value.
    int add(int target, Trigger trigger, const std::vector<int>& cpus);
    /// The threads that inherited from it lose their events too.
    void remove(int target) { targets_.erase(target); }
    void remove_cpu(int cpu);
    bool empty() const { return targets_.empty(); }

    /// On one CPU, or on all. Those that wait for an exec are left to it. Returns 0 or an errno value.
    int enable(std::optional<int> cpu = std::nullopt) const;
    void disable() const;
    /// For events that the kernel has disabled.
    void resume(Role role) const;

    template <typename Visitor>
    void visit(Visitor visitor) const {
        for (const auto& [task, target] : targets_) {
            for (const Opened& opened : target.events) {
                visitor(opened);
            }
        }
    }

    /// The kernel's ids for each planned event, on one CPU or on all.
    std::vector<std::vector<std::uint64_t>> ids(std::optional<int> cpu) const;
    /// Null if there is none.
    const perf::Event* find(Role role, int cpu) const;

    /// The records that found their ring full, if the kernel counts them.
    std::optional<std::uint64_t> lost() const;

private:
    struct Target {
        Trigger trigger;
        std::vector<Opened> events;
    };

    perf::Event open(const PlannedEvent& planned, int target, Trigger trigger, int cpu,
                     const perf::Event* leader) const;
    int connect(Opened& opened) const;
    std::optional<std::uint64_t> lost_by(const Opened& opened) const;

    const Host& host_;
    const std::vector<PlannedEvent>& planned_;
    const Rings& rings_;
    std::uint64_t descriptor_limit_;
    std::optional<int> cgroup_fd_;
    std::map<int, Target> targets_;
    std::uint64_t lost_by_removed_ = 0;
};

} // namespace gharial::cpu
