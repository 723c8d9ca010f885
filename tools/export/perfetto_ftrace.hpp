#pragma once

#include "tools/export/perfetto_packets.hpp"
#include "tools/report/observer.hpp"

namespace gharial::tools {

/// Kernel events and the schedule, as Perfetto's ftrace events.
class PerfettoFtrace {
public:
    /// With `has_every_switch` the kernel's own events give the schedule. Otherwise the runs do.
    PerfettoFtrace(PacketWriter& packets, const Catalog& catalog, bool has_every_switch)
        : packets_(packets), catalog_(catalog), has_every_switch_(has_every_switch) {}

    void add(const TraceEvent& event, const KernelNames& names);
    void add(const TraceOverrun& overrun);
    void add(const RunSlice& slice);
    void finish();

    /// Events on CPUs whose numbers would make Perfetto reject the whole trace.
    std::uint64_t left_out() const { return left_out_; }

private:
    struct Cpu {
        ProtoMessage events;
        std::optional<RunSlice> running;
        std::uint64_t overruns = 0;
    };

    Cpu* cpu_numbered(std::int32_t number);
    void append(std::int32_t cpu, Time time, std::int32_t tid, std::uint32_t field, const ProtoMessage& payload);
    void flush(std::int32_t cpu);
    bool add_known(const TraceEvent& event);
    std::string_view name_of(const EventKind& kind);
    /// Either may be null, for the idle task.
    void add_switch(std::int32_t cpu, Time time, const RunSlice* from, const RunSlice* to);

    PacketWriter& packets_;
    const Catalog& catalog_;
    bool has_every_switch_;
    std::map<std::int32_t, Cpu> cpus_;
    std::map<std::string, std::size_t, std::less<>> kinds_by_name_;
    std::uint64_t left_out_ = 0;
};

/// Finds whether each sched_switch takes over from the one before on its CPU, as Perfetto requires.
class SwitchSurvey final : public Observer {
public:
    Interests interests() const override { return {.kernel_events = true}; }
    void on_kernel_event(const TraceEvent& event, KernelNames& names) override;
    void on_overrun(const TraceOverrun& /*overrun*/) override { is_broken_ = true; }

    bool has_every_switch() const { return !is_broken_ && !running_.empty(); }

private:
    std::map<std::int32_t, std::int64_t> running_; ///< by CPU
    bool is_broken_ = false;
};

} // namespace gharial::tools
