#include "tools/report/wait_reason.hpp"

#include <algorithm>

namespace gharial::tools {
namespace {

// Each is the start of a name, less its leading underscores and any system call prefix.
constexpr auto io_functions = std::to_array<std::string_view>(
    {// storage
     "io_schedule", "folio_wait_", "wait_on_page_", "wait_on_buffer", "submit_bio_wait", "blk_", "balance_dirty_pages",
     "jbd2_", "vfs_fsync", "do_fsync", "fsync", "fdatasync", "wb_wait_for_completion", "rpc_wait_",
     "request_wait_answer", "io_cqring_wait", "read_events",
     // pipes, terminals, sockets, and waiting for any of them
     "pipe_read", "pipe_write", "pipe_wait", "anon_pipe_", "n_tty_", "sk_wait_", "sk_stream_wait_", "skb_wait_",
     "sock_", "unix_stream_", "unix_dgram_", "inet_", "ep_poll", "do_epoll_wait", "do_select", "do_sys_poll", "do_poll",
     "vfs_read", "vfs_write", "ksys_read", "ksys_write"});
constexpr auto lock_functions = std::to_array<std::string_view>(
    {"futex", "do_futex", "mutex_lock", "rt_mutex_", "rwsem_", "percpu_rwsem_", "down_read", "down_write",
     "down_common", "do_semtimedop", "flock", "locks_lock_", "fcntl_setlk", "do_lock_file_wait"});
constexpr auto sleep_functions =
    std::to_array<std::string_view>({"do_nanosleep", "hrtimer_nanosleep", "clock_nanosleep", "nanosleep", "msleep",
                                     "usleep_range", "pause", "sigsuspend", "rt_sigsuspend"});
// Before Linux 4.17, a switch record does not say.
constexpr auto preemption_functions =
    std::to_array<std::string_view>({"preempt_schedule", "cond_resched", "do_sched_yield", "exit_to_user",
                                     "prepare_exit_to_usermode", "do_notify_resume", "do_work_pending"});
// A stop for a signal lies inside the same functions as preemption.
constexpr auto stop_functions = std::to_array<std::string_view>({"get_signal", "do_signal", "ptrace_stop"});

std::string_view bare_kernel_name(std::string_view name) {
    name.remove_prefix(std::min(name.find_first_not_of('_'), name.size()));
    for (const std::string_view prefix : {"x64_sys_", "ia32_sys_", "arm64_sys_", "se_sys_", "do_sys_", "sys_"}) {
        if (name.starts_with(prefix) && name != "do_sys_poll") {
            return name.substr(prefix.size());
        }
    }
    return name;
}

} // namespace

std::optional<WaitReason> wait_reason_in(std::string_view kernel_function) {
    const std::string_view name = bare_kernel_name(kernel_function);
    const auto is_among = [&](const auto& starts) {
        return std::any_of(starts.begin(), starts.end(),
                           [&](std::string_view start) { return name.starts_with(start); });
    };
    if (is_among(io_functions)) {
        return WaitReason::io;
    }
    if (is_among(lock_functions)) {
        return WaitReason::lock;
    }
    if (is_among(sleep_functions)) {
        return WaitReason::sleep;
    }
    if (is_among(preemption_functions)) {
        return WaitReason::preempted;
    }
    return is_among(stop_functions) ? std::optional(WaitReason::other) : std::nullopt;
}

bool is_scheduler(std::string_view name) {
    return name.starts_with("__schedule") || name.starts_with("schedule") || name.starts_with("perf_") ||
           name.starts_with("__traceiter_");
}

} // namespace gharial::tools
