#pragma once

#include "plugins/cpu_pmu/perf_clock.hpp"
#include "plugins/cpu_pmu/plan.hpp"
#include "plugins/cpu_pmu/polled_level.hpp"
#include "plugins/cpu_pmu/side_source.hpp"

namespace gharial::cpu {

/// The frequencies, or the idle states, of all CPUs: each change from a tracepoint, or else polled from sysfs.
class PowerLevels final : public SideSource {
public:
    /// Chooses where they come from, and says so. Throws pmu::Error if they cannot be had.
    PowerLevels(const Circumstances& given, const Plan& plan, const PerfClock& clock, Source source);

    void add_cpu(int cpu) override;
    void remove_cpu(int cpu) override;
    void start() override;
    void read(bool is_tick) override;
    void stop() override;

private:
    struct Level {
        std::uint32_t counter;
        PolledLevel file;
        std::optional<std::int64_t> first{};
        bool is_traced = false;
        bool has_been_traced = false; ///< the tracepoint has spoken of this CPU
        int silent_changes = 0;
    };
    struct Change {
        std::uint64_t time;
        int cpu;
        std::uint32_t state;
    };

    /// Why the tracepoint cannot be used; empty if it can.
    std::string prepare_tracepoint(const Circumstances& given, const Kernel& kernel);
    int open_ring(int cpu);
    void start_level(int cpu, Level& level);
    void drain();
    void poll(int cpu, Level& level);
    void emit(int cpu, const Level& level, std::optional<std::int64_t> value, std::uint64_t time) const;
    std::string subject() const;

    const Host& host_;
    const PerfClock& clock_;
    Source source_;
    LevelSource wish_;
    std::map<int, std::uint32_t> counter_of_; ///< by CPU
    std::optional<perf_event_attr> tracepoint_;
    std::size_t state_offset_ = 0;
    std::size_t cpu_offset_ = 0;
    Rings rings_;
    std::map<int, Level> levels_;
    std::vector<Change> changes_;
    bool has_started_ = false;
};

} // namespace gharial::cpu
