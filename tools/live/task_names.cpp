#include "tools/live/task_names.hpp"

#include "core/base/clock.hpp"

namespace gharial::tools {

std::string_view TaskNames::name_of(std::int32_t task) const {
    const auto found = entries_.find(task);
    return found == entries_.end() ? std::string_view() : found->second.name;
}

TaskNames::Entry* TaskNames::entry_of(std::int32_t task) {
    constexpr std::size_t most_names = 1U << 17U; // the records of exits can be lost
    if (entries_.size() >= most_names && !entries_.contains(task)) {
        return nullptr;
    }
    Entry& entry = entries_[task];
    entry.used = core::now();
    return &entry;
}

void TaskNames::note_use(std::int32_t task) {
    if (const auto found = entries_.find(task); found != entries_.end()) {
        found->second.used = core::now();
    }
}

std::vector<std::int32_t> TaskNames::forget_before(std::uint64_t time) {
    std::vector<std::int32_t> forgotten;
    for (const auto& [task, entry] : entries_) {
        // Each CPU has its own ring, so an exit may come before its fork.
        const bool lives = entry.is_followed && (entry.ended == before_start || entry.born > entry.ended);
        if (!lives && entry.used < time) {
            forgotten.push_back(task);
        }
    }
    for (const std::int32_t task : forgotten) {
        entries_.erase(task);
    }
    return forgotten;
}

void TaskNames::on_task_name(Task task, std::string_view name) {
    constexpr std::size_t longest = 256;
    if (Entry* entry = entry_of(task.tid != 0 ? task.tid : task.pid)) {
        entry->name = name.substr(0, longest);
    }
}

void TaskNames::on_name(const NameRecord& name) {
    on_task_name(name.task, name.name);
    if (Entry* entry = entry_of(name.task.tid)) {
        entry->is_followed = true;
        entry->born = std::max(entry->born, name.time);
    }
}

void TaskNames::on_fork(const ForkRecord& fork) {
    Entry* entry = entry_of(fork.child.tid);
    if (entry != nullptr && fork.time > entry->born) {
        on_name({.time = fork.time, .task = fork.child, .name = std::string(name_of(fork.parent.tid))});
    }
}

void TaskNames::on_exit(Task task, Time time, std::int32_t /*cpu*/) {
    if (Entry* entry = entry_of(task.tid)) {
        entry->ended = std::max(entry->ended, time);
    }
}

} // namespace gharial::tools
