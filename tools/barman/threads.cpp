#include "tools/barman/threads.hpp"

#include "core/base/format.hpp"

namespace gharial::tools::barman {

Threads::Threads(const Dump& dump, const Images& images, core::RecordSink& out)
    : images_(images), out_(out), has_processes_(images.differ_by_task()),
      has_many_cores_(std::any_of(dump.records.begin(), dump.records.end(), [](const DumpRecord& record) {
          return record.core != 0 && record.core != no_core;
      })) {
    for (const DumpHeader::Task& task : dump.header.tasks) {
        names_[task.id] = task.name;
    }
    for (const DumpRecord& record : dump.records) {
        if (record.task) {
            task_ids_.insert(*record.task);
        }
    }
    describe(unused_number(), dump.header.target_name.empty() ? "firmware" : dump.header.target_name, std::nullopt);
}

std::int32_t Threads::unused_number() {
    do {
        ++last_unused_;
    } while (task_ids_.contains(last_unused_));
    return last_unused_;
}

Threads::Id Threads::describe(std::int32_t tid, const std::string& name, std::optional<std::uint32_t> task) {
    firmware_pid_ = firmware_pid_ != 0 ? firmware_pid_ : tid;
    const Id id{has_processes_ && task ? tid : firmware_pid_, tid};
    out_.take_fields(0, core::record::ExistingThread{id.pid, id.tid, "", name});
    if (id.pid == id.tid) {
        out_.take_fields(0, core::record::ExistingMaps{id.pid, images_.maps_of(task)});
    }
    return id;
}

// Linux keeps 0 and the negative numbers for itself, and so do the readers.
Threads::Id Threads::of_task(std::uint32_t task) {
    const auto [entry, is_new] = by_task_.try_emplace(task);
    if (is_new) {
        std::string& name = names_[task];
        if (name.empty()) {
            name = task > 0xffff ? core::formatted("task {:#x}", task) : core::formatted("task {}", task);
        }
        const auto tid = static_cast<std::int32_t>(task);
        entry->second = describe(tid > 0 ? tid : unused_number(), name, task);
    }
    return entry->second;
}

Threads::Id Threads::owner_of(const DumpRecord& record) {
    if (record.task) {
        return on_core_[record.core] = of_task(*record.task);
    }
    const auto [entry, is_new] = on_core_.try_emplace(record.core, Id{firmware_pid_, firmware_pid_});
    if (is_new && has_many_cores_ && record.core != no_core && task_ids_.empty()) {
        entry->second = describe(unused_number(), core::formatted("core {}", record.core), std::nullopt);
    }
    return entry->second;
}

} // namespace gharial::tools::barman
