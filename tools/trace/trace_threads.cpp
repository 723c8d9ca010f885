#include "tools/trace/trace_threads.hpp"

#include "tools/trace/event_kinds.hpp"

#include <gharial/parse.hpp>

namespace gharial::tools {

TraceThreads::TraceThreads(const Processes& processes, const CaptureIndex& index) {
    for (const std::string_view tid : attribute_items(index, "ftrace.threads")) {
        follow(to_integer(tid));
    }
    for (const Thread& thread : processes.threads()) {
        threads_[thread.task.tid] = {thread.task.pid, processes.task_name(thread.task.tid)};
        follow(followed_.empty() ? 0 : thread.task.tid);
    }
    threads_[0] = {0, "<idle>"};
}

void TraceThreads::follow(std::optional<std::int64_t> tid) {
    if (tid && *tid > 0) {
        followed_.insert(static_cast<std::int32_t>(*tid));
    }
}

void TraceThreads::learn(std::optional<std::int64_t> tid, std::string_view name) {
    if (tid && *tid > 0 && !name.empty()) {
        std::string& known = threads_[static_cast<std::int32_t>(*tid)].name;
        if (known != name) {
            known = name;
        }
    }
}

void TraceThreads::complete(TraceEvent& event) {
    learn(event.task.tid, event.task_name);
    if (followed_.contains(event.task.tid)) {
        const std::string& path = event.kind->path;
        if (path == "sched/sched_process_fork") {
            follow(event.integer("child_pid"));
        } else if (path == "sched/sched_wakeup_new" || path == "task/task_newtask") {
            follow(event.integer("pid"));
        }
    }
    switch (event.kind->role) {
    case EventRole::task_switch:
        learn(event.integer("prev_pid"), event.string("prev_comm"));
        learn(event.integer("next_pid"), event.string("next_comm"));
        break;
    case EventRole::task_wake: learn(event.integer("pid"), event.string("comm")); break;
    case EventRole::task_rename: learn(event.integer("pid").value_or(event.task.tid), event.string("newcomm")); break;
    default: break;
    }
    if (const auto found = threads_.find(event.task.tid); found != threads_.end()) {
        Known& known = found->second;
        event.task.pid = known.pid = event.task.pid > 0 ? event.task.pid : known.pid;
        event.task_name = known.name;
    }
}

std::int32_t TraceThreads::pid_of(std::int32_t tid) const {
    const auto found = threads_.find(tid);
    return found == threads_.end() ? -1 : found->second.pid;
}

void TraceThreads::give_names_to(Processes& processes) const {
    for (const auto& [tid, known] : threads_) {
        if (tid > 0) {
            processes.add_traced_name(tid, known.name);
        }
    }
}

std::string_view TraceThreads::name_of(std::int32_t tid) const {
    const auto found = threads_.find(tid);
    return found == threads_.end() ? std::string_view() : found->second.name;
}

} // namespace gharial::tools
