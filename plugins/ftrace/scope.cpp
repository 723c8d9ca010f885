#include "plugins/ftrace/scope.hpp"

#include <gharial/parse.hpp>
#include <gharial/processes.hpp>

namespace gharial::ftrace {

Scope::Scope(const Host& host, const Request& request, const Settings& settings)
    : host_(host), is_held_(request.launched() && request.pids().size() == 1) {
    if (!request.system_wide() && !settings.whole_system) {
        pids_.insert(request.pids().begin(), request.pids().end());
    }
    if (!host.option("cgroup").empty()) {
        host.warn(std::string("--cgroup does not limit kernel events: they are those of ") +
                  (pids_.empty() ? "the whole system" : "the command or of -p"));
    }
}

std::set<std::int64_t> Scope::threads() const {
    std::set<std::int64_t> tids;
    for (const int pid : with_descendants(host_, {pids_.begin(), pids_.end()})) {
        tids.insert(pid);
        for (const std::string& name : list_directory(host_, "/proc/" + std::to_string(pid) + "/task")) {
            tids.insert(to_integer(name).value_or(pid));
        }
    }
    return tids;
}

std::set<std::int64_t> Scope::limit(Buffer& buffer, const std::string& file, const std::string& fork_option) const {
    const auto give_up = [this](const std::string& why) {
        host_.warn("events are those of the whole system: " + why);
        return std::set<std::int64_t>();
    };
    if (!is_in_first_pid_namespace(host_)) {
        return give_up("the kernel's pid filter does not know this container's pids");
    }
    if (buffer.set(fork_option, "1") != 0) {
        return give_up("this kernel cannot follow a process and its children");
    }
    const auto as_text = [](const std::set<std::int64_t>& tids) {
        std::string text;
        for (const std::int64_t tid : tids) {
            text += (text.empty() ? "" : " ") + std::to_string(tid);
        }
        return text;
    };
    if (const int error = buffer.set_entries(file, as_text(pids_))) {
        return give_up(file + ": " + error_text(error));
    }
    // A thread that is not in the filter yet may start another while we look.
    constexpr int most_rounds = 5;
    std::set<std::int64_t> known = pids_;
    for (int round = 0; round < most_rounds && !is_held_; ++round) {
        std::set<std::int64_t> fresh = threads();
        std::erase_if(fresh, [&known](std::int64_t tid) { return !known.insert(tid).second; });
        if (fresh.empty()) {
            break;
        }
        if (const int error = buffer.folder().append(file, as_text(fresh))) {
            host_.warn("the events of some of the target's threads are missing: " + error_text(error));
            break;
        }
    }
    return known;
}

std::set<std::int64_t> Scope::limit_events(Buffer& buffer) const {
    if (pids_.empty()) {
        return {};
    }
    if (buffer.is_private()) {
        return limit(buffer, "set_event_pid", "options/event-fork");
    }
    host_.warn("events are those of the whole system: the top-level buffer is shared");
    return {};
}

void Scope::limit_functions(Buffer& buffer) const {
    if (!pids_.empty()) {
        limit(buffer, "set_ftrace_pid", "options/function-fork");
    } else if (!buffer.is_private()) {
        buffer.set_entries("set_ftrace_pid", ""); // an earlier trace's
    }
}

} // namespace gharial::ftrace
