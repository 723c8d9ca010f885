/* The thread sampler: a thread's CPU time, faults, switches and allocations at each tick of a timer, and every call
 * and return of code built with -finstrument-functions. Link gharial::sampler, or use pkg-config's gharial-sampler.
 *
 * Any thread may call these, but not a signal handler. Each returns 0 or an error number, and keeps errno. */
#ifndef GHARIAL_SAMPLER_H
#define GHARIAL_SAMPLER_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(hidden)

enum gharial_sampler_mode {
    GHARIAL_SAMPLER_WALL_TIME = 0, /* it ticks while the thread waits too, so sleep and poll fail with EINTR */
    GHARIAL_SAMPLER_CPU_TIME = 1
};

/* Running totals, which may wrap. */
struct gharial_sampler_allocations {
    size_t count;
    size_t bytes;
};

/* Zeros are the defaults. */
struct gharial_sampler_options {
    enum gharial_sampler_mode mode;
    uint32_t period_us; /* 1000; at least 100 */
    int signal;         /* SIGURG. All threads of a process use the same */
    int without_perf;   /* a POSIX timer and getrusage, even where perf is permitted */
    int without_calls;
    /* Called at each tick, in the thread's signal handler, and by whichever thread starts or stops it. */
    struct gharial_sampler_allocations (*read_allocations)(void* context);
    void* context;
};

/* From start to stop. */
struct gharial_sampler_result {
    uint64_t ticks;
    double rate; /* achieved: ticks for each second of the mode's time */
    uint64_t wall_ns, cpu_ns;
    uint64_t minor_faults, major_faults, context_switches;
    uint64_t allocations, allocated_bytes;
    uint64_t lost;         /* ticks, calls and returns that could not be stored */
    int has_perf_timer;    /* or else a POSIX timer */
    int has_perf_counters; /* or else getrusage */
};

/* Sends what is sampled from now on to a file that `gharial report` opens, instead of to running recorders.
 * EEXIST: the file has contents. EINVAL: it is not a regular file. EBUSY: one is open, or a thread is being sampled. */
int gharial_sampler_open(const char* path);

/* Starts on a thread of this process: its gettid(), or 0 for the caller. `options` may be NULL.
 * EINVAL: a bad option. ESRCH: no such thread. EBUSY: it is being sampled. EAGAIN: the user has no timer left. */
int gharial_sampler_start(pid_t thread, const struct gharial_sampler_options* options);

/* A thread that started itself is also stopped when it ends. `result` may be NULL.
 * ESRCH: it is not being sampled. Any other error is that of a write to the file, and `result` is filled. */
int gharial_sampler_stop(pid_t thread, struct gharial_sampler_result* result);

/* Stops every thread and closes the file, as exit does. An error is that of a write to the file. */
int gharial_sampler_close(void);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
