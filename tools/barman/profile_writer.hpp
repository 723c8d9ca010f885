#pragma once

#include "tools/barman/threads.hpp"
#include "tools/barman/timeline.hpp"

namespace gharial::tools::barman {

/// What the cores did: PCs and task switches as perf's records, and idle time as spans.
class ProfileWriter {
public:
    ProfileWriter(const Dump& dump, const Timeline& timeline, core::RecordSink& out);

    /// For every record.
    void write(const DumpRecord& record, Threads::Id owner);
    void finish(std::uint64_t time);

private:
    struct Core {
        std::optional<Threads::Id> running;
        std::optional<std::uint64_t> idle_since;
    };

    void write_perf(const DumpRecord& record, std::uint32_t type, std::uint16_t misc, Threads::Id task);
    void switch_to(const DumpRecord& record, Threads::Id next);
    void end_idle(std::uint32_t number, std::uint64_t time, std::uint32_t flags = 0);

    core::RecordSink& out_;
    std::vector<Core> cores_;
};

} // namespace gharial::tools::barman
