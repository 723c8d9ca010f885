#include "tools/export/perfetto_threads.hpp"

#include "tools/export/perfetto_fields.hpp"

namespace gharial::tools {

void PerfettoThreads::add(const TraceEvent& event) {
    if (event.task.tid > 0 && !event.task_name.empty()) {
        CatalogThread& thread = traced_[event.task.tid];
        thread.task = event.task;
        thread.name = event.task_name;
    }
}

void PerfettoThreads::write(const Catalog& catalog, Time time, PacketWriter& packets) const {
    using namespace perfetto::process_tree;
    std::map<std::int32_t, std::string_view> processes;
    std::set<std::int32_t> tids;
    const auto write_thread = [&](const CatalogThread& known) {
        const std::int32_t pid = known.task.pid > 0 ? known.task.pid : known.task.tid;
        const ProtoMessage entry =
            ProtoMessage().number(thread_tid, known.task.tid).text(thread_name, known.name).number(thread_tgid, pid);
        packets.write(time, perfetto::packet::process_tree, ProtoMessage().message(thread, entry));
        // A main thread has its last name, and so the one after an exec.
        if (pid == known.task.tid) {
            processes[pid] = known.name;
        } else if (!known.process_name.empty()) {
            processes.emplace(pid, known.process_name);
        }
    };
    for (const CatalogThread& known : catalog.threads) {
        if (known.task.tid > 0) {
            tids.insert(known.task.tid);
            write_thread(known);
        }
    }
    for (const auto& [tid, known] : traced_) {
        if (!tids.contains(tid)) {
            write_thread(known);
        }
    }
    for (const auto& [pid, name] : processes) {
        const ProtoMessage entry = ProtoMessage().number(process_pid, pid).text(process_cmdline, name);
        packets.write(time, perfetto::packet::process_tree, ProtoMessage().message(process, entry));
    }
}

} // namespace gharial::tools
