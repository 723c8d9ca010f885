/* Starting and stopping, and what a fork, a thread's end and an exit do to those. */
#include "state.h"

#include <sys/mman.h>

enum { DEFAULT_PERIOD_US = 1000, LEAST_PERIOD_US = 100, LANE_BYTES = 256 << 10, LANE_BYTES_WITH_CALLS = 4 << 20 };

struct control_time {
    struct quiet_time quiet;
    int cancel_state;
};

UNTRACED static void begin_control(struct control_time* before) {
    begin_quiet_time(&before->quiet);
#ifdef PTHREAD_CANCEL_DISABLE
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before->cancel_state);
#endif
    pthread_mutex_lock(&sampler.mutex);
}

UNTRACED static void end_control(const struct control_time* before) {
    pthread_mutex_unlock(&sampler.mutex);
#ifdef PTHREAD_CANCEL_DISABLE
    pthread_setcancelstate(before->cancel_state, NULL);
#endif
    end_quiet_time(&before->quiet);
}

static bool is_alive(pid_t tid) {
    return tid > 0 && syscall(SYS_tgkill, getpid(), tid, 0) == 0;
}

static struct sampled_thread* find_thread(pid_t tid) {
    struct sampled_thread* thread = sampler.threads;
    while (thread != NULL && thread->tid != tid) {
        thread = thread->next;
    }
    return thread;
}

static void release_thread(struct sampled_thread* thread) {
    local.own = thread == local.own ? NULL : local.own;
    __atomic_store_n(&thread->tid, 0, __ATOMIC_RELAXED);
}

static struct sampled_thread* find_room_for_thread(void) {
    struct sampled_thread* thread = sampler.threads;
    while (thread != NULL && (thread->is_running || is_alive(thread->tid))) {
        thread = thread->next;
    }
    if (thread != NULL) {
        return thread;
    }
    thread = mmap(NULL, sizeof *thread, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (thread == MAP_FAILED) {
        return NULL;
    }
    thread->slot_count = SLOTS;
    thread->next = sampler.threads;
    __atomic_store_n(&sampler.threads, thread, __ATOMIC_RELEASE);
    return thread;
}

/* What was gathered is the parent's to write, and its timers are not inherited. */
UNTRACED static void forget_threads_in_child(void) {
    struct quiet_time before;
    begin_quiet_time(&before);
    pthread_mutex_init(&sampler.mutex, NULL);
    for (struct sampled_thread* thread = sampler.threads; thread != NULL; thread = thread->next) {
        close_perf_event(&thread->perf_timer);
        close_counters(thread);
        thread->is_running = thread->is_locked = thread->has_touched_slots = false;
        thread->slot_count = SLOTS;
        release_thread(thread);
    }
    sampler.images.is_unsafe = sampler.images.is_unsafe || sampler.images.is_listing;
    end_quiet_time(&before);
}

UNTRACED static void stop_at_end_of_thread(void* unused) {
    (void)unused;
    gharial_sampler_stop(0, NULL);
}

static void prepare_process(void) {
    if (!sampler.is_prepared) {
        sampler.is_prepared = true;
        sampler.has_counter = has_steady_counter();
        sampler.has_ending_key = pthread_key_create(&sampler.ending_key, stop_at_end_of_thread) == 0;
        pthread_atfork(NULL, NULL, forget_threads_in_child);
    }
    if (!sampler.file.is_open) {
        gharial_link_start();
    }
    describe_process();
}

static int begin_run(struct sampled_thread* thread, const struct gharial_sampler_options* options) {
    /* This also takes the faults of the pages that ticks will write. */
    memset(&thread->options, 0, offsetof(struct sampled_thread, slots) - offsetof(struct sampled_thread, options));
    thread->options = *options;
    thread->flags = options->mode == GHARIAL_SAMPLER_CPU_TIME ? GHARIAL_SAMPLER_IS_CPU_TIME : 0;
    thread->run.period_ns = (uint64_t)(options->period_us != 0 ? options->period_us : DEFAULT_PERIOD_US) * 1000;
    thread->lane.tid = thread->tid;
    thread->lane.wanted_size = options->without_calls != 0 ? LANE_BYTES : LANE_BYTES_WITH_CALLS;
    thread->flushed_slots = __atomic_load_n(&thread->slot_count, __ATOMIC_ACQUIRE);
    const int error = create_timer(thread);
    if (error != 0) {
        return error;
    }
    if (thread->tid == caller_tid()) {
        attach(thread);
    }
    thread->flushed_at = this_moment();
    open_counters(thread);
    thread->run.started = thread->latest.time = gharial_process_time();
    thread->readings[thread->reading_count++] = thread->latest;
    /* It takes the lane's ring, for which it may have to try again. */
    flush_thread(thread, FLUSH_PATIENTLY);
    __atomic_store_n(&thread->is_running, true, __ATOMIC_RELEASE);
    start_timer(thread);
    return 0;
}

static int start_thread(pid_t tid, const struct gharial_sampler_options* options) {
    if ((options->mode != GHARIAL_SAMPLER_WALL_TIME && options->mode != GHARIAL_SAMPLER_CPU_TIME) ||
        (options->period_us != 0 && options->period_us < LEAST_PERIOD_US)) {
        return EINVAL;
    }
    if (!is_alive(tid)) {
        return ESRCH;
    }
    struct sampled_thread* thread = find_thread(tid);
    if (thread != NULL && thread->is_running) {
        return EBUSY;
    }
    /* Unlike SIGPROF, it kills no program that resets its handlers, or that execs with a tick pending. */
    const int usual_signal = sampler.signal != 0 ? sampler.signal : SIGURG;
    int error = install_handler(options->signal != 0 ? options->signal : usual_signal);
    if (error != 0) {
        return error;
    }
    prepare_process();
    thread = thread != NULL ? thread : find_room_for_thread();
    if (thread == NULL) {
        return ENOMEM;
    }
    const bool is_caller = tid == caller_tid();
    if (is_caller && sampler.has_ending_key) {
        pthread_setspecific(sampler.ending_key, &sampler);
    }
    lock_thread(thread);
    __atomic_store_n(&thread->tid, tid, __ATOMIC_RELAXED);
    error = begin_run(thread, options);
    unlock_thread(thread);
    if (error == 0 && !is_caller) {
        ask_to_attach(tid);
    }
    return error;
}

static struct gharial_sampler_result result_of(const struct sampled_thread* thread) {
    const uint64_t* totals = thread->latest.totals;
    const uint64_t wall_ns = thread->latest.time - thread->run.started;
    const uint64_t timed = thread->options.mode == GHARIAL_SAMPLER_CPU_TIME ? totals[GHARIAL_SAMPLER_CPU_NS] : wall_ns;
    return (struct gharial_sampler_result){
        .ticks = thread->ticks,
        .rate = timed != 0 ? (double)thread->ticks * 1e9 / (double)timed : 0,
        .wall_ns = wall_ns,
        .cpu_ns = totals[GHARIAL_SAMPLER_CPU_NS],
        .minor_faults = totals[GHARIAL_SAMPLER_MINOR_FAULTS],
        .major_faults = totals[GHARIAL_SAMPLER_MAJOR_FAULTS],
        .context_switches = totals[GHARIAL_SAMPLER_SWITCHES],
        .allocations = totals[GHARIAL_SAMPLER_ALLOCATIONS],
        .allocated_bytes = totals[GHARIAL_SAMPLER_ALLOCATED_BYTES],
        .lost = thread->lost,
        .has_perf_timer = (thread->flags & GHARIAL_SAMPLER_HAS_PERF_TIMER) != 0,
        .has_perf_counters = (thread->flags & GHARIAL_SAMPLER_HAS_PERF_COUNTERS) != 0,
    };
}

static void stop_thread(struct sampled_thread* thread) {
    lock_thread(thread);
    take_reading(thread, 0);
    delete_timer(thread);
    close_counters(thread);
    flush_thread(thread, FLUSH_LAST);
    gharial_lane_close(&thread->lane);
    __atomic_store_n(&thread->is_running, false, __ATOMIC_RELEASE);
    unlock_thread(thread);
}

static int stop_all_threads(void) {
    bool was_any_running = false;
    for (struct sampled_thread* thread = sampler.threads; thread != NULL; thread = thread->next) {
        if (thread->is_running) {
            stop_thread(thread);
            was_any_running = true;
        }
    }
    if (was_any_running) {
        describe_images();
    }
    return close_file();
}

UNTRACED int gharial_sampler_open(const char* path) {
    struct control_time before;
    begin_control(&before);
    bool is_busy = sampler.file.is_open;
    for (const struct sampled_thread* thread = sampler.threads; thread != NULL; thread = thread->next) {
        is_busy = is_busy || thread->is_running;
    }
    const int error = path == NULL ? EINVAL : is_busy ? EBUSY : open_file(path, false);
    end_control(&before);
    return error;
}

UNTRACED int gharial_sampler_start(pid_t thread, const struct gharial_sampler_options* options) {
    static const struct gharial_sampler_options defaults = {GHARIAL_SAMPLER_WALL_TIME};
    struct control_time before;
    begin_control(&before);
    const pid_t tid = thread != 0 ? thread : caller_tid();
    const int error = start_thread(tid, options != NULL ? options : &defaults);
    if (error == 0 && tid == caller_tid()) {
        sigdelset(&before.quiet.signals, sampler.signal);
    }
    end_control(&before);
    return error;
}

UNTRACED int gharial_sampler_stop(pid_t thread, struct gharial_sampler_result* result) {
    struct control_time before;
    begin_control(&before);
    struct sampled_thread* found = find_thread(thread != 0 ? thread : caller_tid());
    int error = ESRCH;
    if (found != NULL && found->is_running) {
        stop_thread(found);
        describe_images();
        if (result != NULL) {
            *result = result_of(found);
        }
        if (found == local.own) {
            release_thread(found);
        }
        error = __atomic_load_n(&sampler.file.error, __ATOMIC_RELAXED);
    }
    end_control(&before);
    return error;
}

UNTRACED int gharial_sampler_close(void) {
    struct control_time before;
    begin_control(&before);
    const int error = stop_all_threads();
    end_control(&before);
    return error;
}

#ifndef GHARIAL_SAMPLER_PRELOADED
/* After the program's own destructors. */
UNTRACED __attribute__((destructor(101))) static void close_at_exit(void) {
    gharial_sampler_close();
}
#endif
