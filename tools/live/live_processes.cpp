#include "tools/live/live_processes.hpp"

#include <algorithm>

namespace gharial::tools {

LiveProcesses::Living& LiveProcesses::living(std::int32_t pid, Time time) {
    Living& process = living_[pid];
    process.changed = time;
    return process;
}

void LiveProcesses::add(const MapRecord& map) {
    waiting_.emplace(map.time,
                     [this, copy = map, path = std::string(map.path), id = std::string(map.build_id)](Time time) {
                         processes_->on_map({time, copy.pid, copy.start, copy.end, copy.offset, copy.inode, path, id});
                         living(copy.pid, time);
                     });
}

// Names are not shown, but an exec starts a new address space.
void LiveProcesses::add(const NameRecord& name) {
    waiting_.emplace(name.time, [this, task = name.task, is_exec = name.is_exec](Time time) {
        Living& process = living(task.pid, time);
        if (is_exec) {
            processes_->on_name({.time = time, .task = task, .is_exec = true});
            process.threads.clear();
        }
        process.threads.insert(task.tid);
    });
}

void LiveProcesses::add(const ForkRecord& fork) {
    waiting_.emplace(fork.time, [this, fork](Time time) {
        Living& process = living(fork.child.pid, time);
        if (fork.child.pid != fork.parent.pid) {
            processes_->on_fork({time, fork.child, fork.parent});
            process = {.changed = time};
        }
        process.threads.insert(fork.child.tid);
    });
}

void LiveProcesses::add_exit(Task task, Time time) {
    waiting_.emplace(time, [this, task](Time when) {
        Living& process = living(task.pid, when);
        process.threads.erase(task.tid);
        process.has_lost_leader = process.has_lost_leader || task.tid == task.pid;
    });
}

void LiveProcesses::settle_until(Time horizon) {
    const std::size_t before = changes_;
    while (!waiting_.empty() && waiting_.begin()->first <= horizon) {
        // A latecomer must not go before what is settled.
        settled_ = std::max(settled_, waiting_.begin()->first);
        waiting_.extract(waiting_.begin()).mapped()(settled_);
        ++changes_;
    }
    if (changes_ != before) {
        processes_->settle();
    }
}

bool LiveProcesses::is_cluttered() const {
    constexpr std::size_t slack = 20'000;
    return changes_ > restated_ + slack;
}

void LiveProcesses::restate(std::int32_t pid, Processes& fresh) {
    // The kernel does not tell of unmapping, but allows no more than this.
    constexpr std::size_t most_mappings = 65536;
    const MemoryView memory = processes_->memory_at(pid, std::numeric_limits<Time>::max());
    const std::vector<const Mapping*> all = memory.mappings();
    for (const Mapping* mapping : std::span(all).last(std::min(all.size(), most_mappings))) {
        if (memory.find(mapping->start) == mapping || memory.find(mapping->end - 1) == mapping) {
            const MappedFile& file = processes_->files()[mapping->file];
            fresh.on_map({before_start, pid, mapping->start, mapping->end, mapping->offset, file.inode, file.path,
                          file.build_id});
            ++restated_;
        }
    }
}

void LiveProcesses::renew() {
    std::erase_if(living_,
                  [](const auto& entry) { return entry.second.has_lost_leader && entry.second.threads.empty(); });
    // The records of exits can be lost.
    constexpr std::size_t most_processes = 32768;
    std::multimap<Time, std::int32_t, std::greater<>> by_change;
    for (const auto& [pid, process] : living_) {
        by_change.emplace(process.changed, pid);
    }
    auto fresh = std::make_unique<Processes>();
    restated_ = changes_ = 0;
    std::size_t kept = 0;
    for (const auto& [time, pid] : by_change) {
        if (++kept <= most_processes) {
            restate(pid, *fresh);
        } else {
            living_.erase(pid);
        }
    }
    fresh->settle();
    processes_ = std::move(fresh);
}

} // namespace gharial::tools
