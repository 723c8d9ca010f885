/* The timer that signals a thread at each tick. */
#include "state.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <sys/ioctl.h>

#ifndef sigev_notify_thread_id
#define sigev_notify_thread_id _sigev_un._tid
#endif

/* A thread's own events stand still while it waits, so wall time takes a CPU's clock, which needs CAP_PERFMON. */
static bool open_perf_timer(struct sampled_thread* thread) {
    struct perf_event_attr attributes = {.sample_period = thread->run.period_ns};
    if (thread->options.mode == GHARIAL_SAMPLER_WALL_TIME) {
        attributes.config = PERF_COUNT_SW_CPU_CLOCK;
        return open_perf_event(&thread->perf_timer, &attributes, -1, sched_getcpu(), -1);
    }
    attributes.config = PERF_COUNT_SW_TASK_CLOCK;
    if (open_perf_event(&thread->perf_timer, &attributes, thread->tid, -1, -1)) {
        return true;
    }
    attributes.exclude_kernel = attributes.exclude_hv = 1;
    return open_perf_event(&thread->perf_timer, &attributes, thread->tid, -1, -1) &&
           (thread->flags |= GHARIAL_SAMPLER_SKIPS_KERNEL) != 0;
}

static int create_timer(struct sampled_thread* thread) {
    if (thread->options.without_perf == 0 && open_perf_timer(thread)) {
        const int fd = thread->perf_timer.fd;
        const struct f_owner_ex owner = {F_OWNER_TID, thread->tid};
        if (fcntl(fd, F_SETOWN_EX, &owner) == 0 && fcntl(fd, F_SETSIG, sampler.signal) == 0 &&
            fcntl(fd, F_SETFL, O_ASYNC) == 0) {
            thread->flags |= GHARIAL_SAMPLER_HAS_PERF_TIMER;
            return 0;
        }
        close_perf_event(&thread->perf_timer);
        thread->flags &= ~(uint32_t)GHARIAL_SAMPLER_SKIPS_KERNEL;
    }
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = sampler.signal};
    event.sigev_value.sival_ptr = &sampler;
    event.sigev_notify_thread_id = thread->tid;
    const bool is_wall = thread->options.mode == GHARIAL_SAMPLER_WALL_TIME;
    return timer_create(is_wall ? CLOCK_MONOTONIC : cpu_clock_of(thread->tid), &event, &thread->posix_timer) == 0
               ? 0
               : errno;
}

static void start_timer(struct sampled_thread* thread) {
    if ((thread->flags & GHARIAL_SAMPLER_HAS_PERF_TIMER) != 0) {
        ioctl(thread->perf_timer.fd, PERF_EVENT_IOC_ENABLE, 0);
        return;
    }
    const uint64_t ns = thread->run.period_ns;
    const struct timespec period = {.tv_sec = (time_t)(ns / 1000000000U), .tv_nsec = (long)(ns % 1000000000U)};
    timer_settime(thread->posix_timer, 0, &(struct itimerspec){period, period}, NULL);
}

static void delete_timer(struct sampled_thread* thread) {
    if ((thread->flags & GHARIAL_SAMPLER_HAS_PERF_TIMER) == 0) {
        timer_delete(thread->posix_timer);
    } else if (is_still_ours(&thread->perf_timer)) {
        /* A child may hold a copy, which would keep it ticking. */
        ioctl(thread->perf_timer.fd, PERF_EVENT_IOC_DISABLE, 0);
    }
    close_perf_event(&thread->perf_timer);
}
