#include "plugins/annotate/ring_ids.hpp"

#include <gharial/files.hpp>
#include <gharial/parse.hpp>

#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <utility>

namespace gharial::annotate {
namespace {

/// A thread that has ended is nobody's.
bool is_another_process_thread(std::int32_t pid, std::int32_t tid) {
    const auto exists = [](long result) { return result == 0 || errno != ESRCH; };
    return !exists(::syscall(SYS_tgkill, pid, tid, 0)) && exists(::kill(tid, 0));
}

} // namespace

ProgramIds::ProgramIds(const Host& host, SpareIds& spares, std::int32_t pid, std::int32_t own_pid)
    : host_(host), spares_(spares), pid_(pid != 0 ? pid : spares.take()), own_pid_(own_pid) {}

std::int32_t ProgramIds::tid(std::int32_t own_tid) {
    constexpr std::size_t most_remembered = 4096;
    if (own_tid == own_pid_) {
        return pid_;
    }
    if (pid_ == own_pid_ && own_tid > 0 && !is_another_process_thread(pid_, own_tid)) {
        return own_tid;
    }
    if (!ours_.contains(own_tid)) {
        if (ours_.size() >= most_remembered) {
            ours_.clear();
            searched_.clear();
        }
        if (std::exchange(may_search_, false)) {
            search_threads();
        }
    }
    std::int32_t& ours = ours_[own_tid];
    return ours = ours != 0 ? ours : spares_.take();
}

void ProgramIds::search_threads() {
    const std::string folder = "/proc/" + std::to_string(pid_) + "/task/";
    for (const std::string& name : list_directory(host_, folder)) {
        const auto tid = static_cast<std::int32_t>(to_integer(name).value_or(0));
        const auto status = searched_.contains(tid) ? std::nullopt : read_text(host_, folder + name + "/status");
        const std::size_t place = status ? status->find("\nNSpid:") : std::string::npos;
        if (place != std::string::npos) {
            std::string_view rest = std::string_view(*status).substr(place + 1);
            const std::string_view numbers = take_line(rest);
            const auto innermost = to_integer(numbers.substr(numbers.find_last_of(" \t") + 1));
            if (ours_.insert_or_assign(static_cast<std::int32_t>(innermost.value_or(0)), tid).second) {
                searched_.insert(tid);
            }
        }
    }
}

} // namespace gharial::annotate
