#include "plugins/system/process_table.hpp"

#include <unistd.h>

#include <algorithm>

namespace gharial::system {
namespace {

bool means_gone(int error) {
    return error == ESRCH || error == ENOENT;
}

} // namespace

ProcessTable::ProcessTable(const Host& host, const Request& request, bool with_io)
    : host_(host), request_(request), with_io_(with_io), finder_(host), reader_(host) {
    for (const int pid : request.pids()) {
        admit(pid);
    }
}

void ProcessTable::refresh() {
    admit_arrivals();
    is_first_ = false;
    for (auto& [pid, process] : processes_) {
        sample(pid, process);
    }
    for (auto& [pid, process] : processes_) {
        if (process.gone) {
            pass_io_to_parent(process);
            reader_.release(process.stat_file);
            reader_.release(process.io_file);
            finder_.forget(pid);
        }
    }
    std::erase_if(processes_, [](const auto& entry) { return entry.second.gone; });
    for (auto& [pid, process] : processes_) {
        discount_children(process);
    }
}

void ProcessTable::admit_arrivals() {
    candidates_.clear();
    for (const int pid : finder_.arrivals()) {
        if (request_.system_wide()) {
            admit(pid);
            continue;
        }
        File file;
        if (const auto stat = parse_process_stat(reader_.read(pid, "stat", file))) {
            candidates_.emplace_back(pid, stat->parent);
        }
        reader_.release(file);
    }
    // Pids wrap, so a child can be listed before its parent.
    for (std::size_t count = 0; count != processes_.size();) {
        count = processes_.size();
        for (const auto& [pid, parent] : candidates_) {
            if (processes_.contains(parent)) {
                admit(pid);
            }
        }
    }
}

void ProcessTable::admit(int pid) {
    const auto [entry, is_new] = processes_.try_emplace(pid);
    const bool is_launched = request_.launched() && (!request_.system_wide() || pid == request_.pids().front());
    if (is_new && (!is_first_ || is_launched)) {
        entry->second.stat_before.emplace();
        entry->second.io_before.emplace();
    }
}

void ProcessTable::sample(int pid, Process& process) {
    if (process.stat) {
        process.stat_before = process.stat;
    }
    process.stat = parse_process_stat(reader_.read(pid, "stat", process.stat_file));
    const bool pid_reused = process.stat && process.start_time && process.stat->start_time != process.start_time;
    process.gone = means_gone(reader_.error()) || pid_reused;
    process.renamed = process.stat && (process.stat->name != process.name || !process.start_time);
    if (process.stat && !process.gone) {
        process.name = process.stat->name;
        process.start_time = process.stat->start_time;
        // A process that is being reaped has parent 0.
        process.parent = process.stat->parent != 0 ? process.stat->parent : process.parent;
    }
    if (with_io_) {
        sample_io(pid, process);
    }
}

void ProcessTable::sample_io(int pid, Process& process) {
    if (process.io) {
        process.io_before = process.io;
    }
    process.io = process.gone ? std::nullopt : parse_process_io(reader_.read(pid, "io", process.io_file));
    process.gone = process.gone || means_gone(reader_.error());
    const bool is_alive = !process.gone && process.stat && !process.stat->is_zombie;
    if (is_alive && (reader_.error() == EACCES || reader_.error() == EPERM) && !warned_) {
        warned_ = true;
        host_.warn("the I/O of " + process.name + " (" + std::to_string(pid) +
                   ") may not be read, so it and any like it are counted as gaps" +
                   (::geteuid() == 0 ? "" : "; run as root"));
    }
}

void ProcessTable::pass_io_to_parent(const Process& child) {
    // The parent may have gone too. Reused pids could make a loop of parents, so the walk has a limit.
    auto heir = processes_.find(child.parent);
    for (std::size_t steps = processes_.size(); heir != processes_.end() && heir->second.gone && steps > 0; --steps) {
        heir = processes_.find(heir->second.parent);
    }
    const std::optional<ProcessIo>& given = child.io_before;
    if (heir != processes_.end() && given) {
        for (std::size_t figure = 0; figure < given->size(); ++figure) {
            heir->second.childrens_io[figure] += (*given)[figure] + child.childrens_io[figure];
        }
        // The parent may have been read just before it reaped. If the next read shows nothing either, it never will:
        // it ignores SIGCHLD.
        heir->second.refreshes_until_reaped = 2;
    }
}

void ProcessTable::discount_children(Process& process) {
    if (process.refreshes_until_reaped == 0 || !process.io || !process.io_before) {
        return;
    }
    ProcessIo& before = *process.io_before;
    --process.refreshes_until_reaped;
    for (std::size_t figure = 0; figure < before.size(); ++figure) {
        const std::uint64_t increase = (*process.io)[figure] - std::min(before[figure], (*process.io)[figure]);
        const std::uint64_t discount = std::min(increase, process.childrens_io[figure]);
        before[figure] += discount;
        process.childrens_io[figure] =
            process.refreshes_until_reaped == 0 ? 0 : process.childrens_io[figure] - discount;
    }
}

} // namespace gharial::system
