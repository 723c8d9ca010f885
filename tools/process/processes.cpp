#include "tools/process/processes.hpp"

#include <algorithm>

namespace gharial::tools {
namespace {

std::uint64_t packed_task(Task task) {
    return std::uint64_t{static_cast<std::uint32_t>(task.pid)} << 32U | static_cast<std::uint32_t>(task.tid);
}

/// The entry in force at `time`. Before the first there is no better guess than the first.
template <typename Value>
Value entry_at(const std::vector<std::pair<Time, Value>>& history, Time time) {
    const auto later = std::partition_point(history.begin() + 1, history.end(),
                                            [&](const auto& entry) { return entry.first <= time; });
    return (later - 1)->second;
}

} // namespace

void Processes::on_map(const MapRecord& map) {
    MappedFile file{std::string(map.path), map.inode, std::string(map.build_id)};
    const auto [entry, is_new] = file_numbers_.emplace(file, files_.size());
    if (is_new) {
        files_.push_back(std::move(file));
    }
    changes_.push_back(
        {map.time, {map.pid, map.pid}, Mapping{map.time, map.start, map.end, map.offset, entry->second}});
}

void Processes::on_name(const NameRecord& name) {
    changes_.push_back({name.time, name.task, Renamed{std::string(name.name), name.is_exec}});
}

void Processes::on_fork(const ForkRecord& fork) {
    changes_.push_back({fork.time, fork.child, Forked{fork.parent}});
}

void Processes::on_build_id(const BuildIdRecord& file) {
    build_ids_[std::string(file.path)][file.inode] = file.id;
}

void Processes::on_task_name(Task task, std::string_view name) {
    given_names_[task.tid != 0 ? task.tid : task.pid] = name;
}

void Processes::settle() {
    std::vector<const Change*> ordered;
    ordered.reserve(changes_.size());
    for (const Change& change : changes_) {
        ordered.push_back(&change);
    }
    std::stable_sort(ordered.begin(), ordered.end(),
                     [](const Change* a, const Change* b) { return a->time < b->time; });
    for (const Change* change : ordered) {
        apply(*change);
    }
    changes_.clear();
    changes_.shrink_to_fit();
    for (AddressSpace& space : spaces_) {
        space.seal();
    }
    fill_build_ids();
}

void Processes::apply(const Change& change) {
    const Task task = change.task;
    if (const auto* mapping = std::get_if<Mapping>(&change.what)) {
        const auto known = spaces_by_pid_.find(task.pid);
        AddressSpace& space =
            known != spaces_by_pid_.end() ? *known->second.back().second : begin_space(task.pid, before_start, {});
        space.add(*mapping);
    } else if (const auto* renamed = std::get_if<Renamed>(&change.what)) {
        threads_[thread_at(task, change.time)].name = renamed->name;
        last_names_[task.tid] = renamed->name;
        if (renamed->is_exec) {
            begin_space(task.pid, change.time, {});
        }
    } else {
        const Task parent = std::get<Forked>(change.what).parent;
        last_names_[task.tid] = threads_[thread_at(parent, change.time)].name;
        begin_thread(task, change.time, last_names_[task.tid]);
        if (task.pid != parent.pid) {
            begin_space(task.pid, change.time, memory_at(parent.pid, change.time));
        }
    }
}

AddressSpace& Processes::begin_space(std::int32_t pid, Time time, MemoryView inherited) {
    AddressSpace& space = spaces_.emplace_back(inherited);
    spaces_by_pid_[pid].emplace_back(time, &space);
    return space;
}

std::size_t Processes::begin_thread(Task task, Time time, std::string name) {
    threads_by_task_[packed_task(task)].emplace_back(time, threads_.size());
    threads_.push_back({task, std::move(name)});
    return threads_.size() - 1;
}

// On an overlay file system a file has more than one inode number, so a path with only one id needs no match.
void Processes::fill_build_ids() {
    for (MappedFile& file : files_) {
        const auto known = build_ids_.find(file.path);
        if (!file.build_id.empty() || known == build_ids_.end()) {
            continue;
        }
        const auto& by_inode = known->second;
        const auto id = by_inode.size() == 1 ? by_inode.begin() : by_inode.find(file.inode);
        if (id != by_inode.end()) {
            file.build_id = id->second;
        }
    }
}

MemoryView Processes::memory_at(std::int32_t pid, Time time) const {
    const auto known = spaces_by_pid_.find(pid);
    return known == spaces_by_pid_.end() ? MemoryView{} : entry_at(known->second, time)->at(time);
}

std::size_t Processes::thread_at(Task task, Time time) {
    const auto known = threads_by_task_.find(packed_task(task));
    return known == threads_by_task_.end() ? begin_thread(task, before_start, "") : entry_at(known->second, time);
}

std::string Processes::task_name(std::int32_t id) const {
    for (const auto* names : {&given_names_, &last_names_, &traced_names_}) {
        if (const auto found = names->find(id); found != names->end() && !found->second.empty()) {
            return found->second;
        }
    }
    return {};
}

std::string Processes::thread_name(std::size_t thread) const {
    const Thread& known = threads_[thread];
    std::string name = known.name.empty() ? task_name(known.task.tid) : known.name;
    if (name.empty()) {
        return known.task.tid == 0 ? "[idle]" : "[unknown]";
    }
    return name;
}

std::string Processes::process_name(std::int32_t pid, Time time) const {
    const auto known = threads_by_task_.find(packed_task({pid, pid}));
    const std::string name = known != threads_by_task_.end() ? threads_[entry_at(known->second, time)].name : "";
    return name.empty() ? task_name(pid) : name;
}

} // namespace gharial::tools
