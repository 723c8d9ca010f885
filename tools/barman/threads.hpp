#pragma once

#include "core/buffer/records.hpp"
#include "tools/barman/images.hpp"

#include <map>
#include <set>

namespace gharial::tools::barman {

/// The firmware as a process, and its tasks as threads. Without tasks, each core is a thread.
class Threads {
public:
    struct Id {
        std::int32_t pid = 0, tid = 0;

        bool operator==(const Id&) const = default;
    };

    Threads(const Dump& dump, const Images& images, core::RecordSink& out);

    /// For each record in turn, since one that names no task belongs to the last on its core. A thread is described
    /// when it first comes up.
    Id owner_of(const DumpRecord& record);

private:
    std::int32_t unused_number();
    Id describe(std::int32_t tid, const std::string& name, std::optional<std::uint32_t> task);
    Id of_task(std::uint32_t task);

    const Images& images_;
    core::RecordSink& out_;
    std::map<std::uint32_t, std::string> names_;
    std::set<std::uint32_t> task_ids_;
    bool has_processes_;
    bool has_many_cores_;
    std::int32_t last_unused_ = 0;
    std::int32_t firmware_pid_ = 0;
    std::map<std::uint32_t, Id> by_task_;
    std::map<std::uint32_t, Id> on_core_;
};

} // namespace gharial::tools::barman
