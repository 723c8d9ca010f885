/* What the sampler keeps for the process and for each thread. The library is one unit, so all of it is static. */
#ifndef GHARIAL_SAMPLER_STATE_H
#define GHARIAL_SAMPLER_STATE_H

#include "../../annotate/src/process.h"
#include "format.h"

#include <gharial/sampler.h>

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* For what runs while a thread's calls are recorded, in case this file is built with -finstrument-functions too. */
#define UNTRACED __attribute__((no_instrument_function))

enum {
    BLOCK_SLOTS = 1024, /* a block opens with a mark, and fits one record */
    BLOCKS = 16,
    SLOTS = BLOCKS * BLOCK_SLOTS,
    READINGS = 128,
    KERNEL_TOTALS = GHARIAL_SAMPLER_ALLOCATIONS,
    KNOWN_IMAGES = 1024
};

struct perf_event {
    int fd;
    uint64_t id; /* 0: it is not open */
};

/* It is never freed, since its thread may be in the middle of a call's hook when another stops it. */
struct sampled_thread {
    /* The thread's own. Others only read the slots below slot_count. */
    uint32_t slot_count;
    bool is_writing, has_touched_slots;
    uint64_t mark;
    uint32_t interrupting_events; /* of signal handlers that came while it was writing */

    struct sampled_thread* next;
    pid_t tid; /* 0: no thread points here */
    bool is_running, is_locked;

    /* The lock guards the rest. */
    struct gharial_sampler_options options;
    uint32_t flags;
    struct gharial_sampler_run run;
    struct perf_event perf_timer, perf_counters[KERNEL_TOTALS];
    timer_t posix_timer;
    uint64_t perf_base[KERNEL_TOTALS], usage_base[KERNEL_TOTALS];
    uint64_t own_faults;
    struct gharial_sampler_allocations allocations;
    struct gharial_sampler_reading latest;
    uint64_t ticks, lost, unreported_lost;

    struct gharial_lane lane;
    bool is_recorder_stalled;
    struct gharial_sampler_moment flushed_at;
    uint32_t flushed_slots, call_records, reading_count;
    struct gharial_sampler_reading readings[READINGS];
    /* Here, since a signal handler may have little stack. */
    struct gharial_sampler_calls call_headings[BLOCKS];
    struct outgoing {
        struct gharial_record record;
        struct iovec heading, body;
    } outgoing[BLOCKS + 2];
    struct iovec pieces[3 * (BLOCKS + 2) + 1];

    uint64_t slots[SLOTS];
};

struct sampler_file {
    bool is_open;
    int error; /* the first write's that failed */
    struct gharial_descriptor descriptor;
    char path[PATH_MAX];
};

struct known_images {
    pid_t pid; /* of the process that described them; 0 for none */
    bool is_listing, is_unsafe;
    uint64_t listed_at;
    uint32_t count;
    uint64_t hashes[KNOWN_IMAGES];
};

struct sampler_process {
    pthread_mutex_t mutex; /* for starting and stopping; it is taken before a thread's lock */
    struct sampled_thread* threads;
    bool is_prepared, has_ending_key, has_counter;
    pthread_key_t ending_key;
    int signal;
    struct sigaction earlier_action;
    struct sampler_file file;
    struct known_images images;
};

struct sampler_local {
    struct sampled_thread* own;
    struct sampled_thread* calling; /* the same, while its calls are recorded */
    int timer_fd;                   /* kept after a stop, for a tick that is still on its way */
    uintptr_t waiting_in;           /* a function that ticks were held back for */
};

/* NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): signals and the compiler's hooks bring no handle */
static struct sampler_process sampler = {.mutex = PTHREAD_MUTEX_INITIALIZER};
/* Any other model may allocate on first use, which a signal handler must not. */
static __thread struct sampler_local local __attribute__((tls_model("initial-exec")));
/* NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables) */

enum flush_kind { FLUSH_ROUTINE, FLUSH_PATIENTLY, FLUSH_BEFORE_EXEC, FLUSH_LAST };

/* calls.c */
static bool has_steady_counter(void);
static struct gharial_sampler_moment this_moment(void);

/* counters.c and flush.c, with the thread's lock held. */
static void open_counters(struct sampled_thread* thread);
static void close_counters(struct sampled_thread* thread);
static void take_reading(struct sampled_thread* thread, uintptr_t address);
static void read_thread_name(pid_t tid, char name[16]);
static uint64_t faults_of_caller(void);
static void flush_thread(struct sampled_thread* thread, enum flush_kind kind);

/* images.c, with the mutex held. */
static void describe_process(void);
static void describe_images(void);

/* output.c */
static int open_file(const char* path, bool joins);
static int close_file(void);
static void send_definition(uint16_t kind, uint32_t word, const void* payload, size_t size);
static void send_outgoing(struct sampled_thread* thread, size_t count, bool may_wait);

/* perf.c */
struct perf_event_attr;
static bool open_perf_event(struct perf_event* event, struct perf_event_attr* attributes, pid_t tid, int cpu,
                            int group);
static bool is_still_ours(const struct perf_event* event);
static void close_perf_event(struct perf_event* event);
static int move_out_of_the_way(int fd);

/* ticks.c */
static int install_handler(int signal);
static void attach(struct sampled_thread* thread);
static void ask_to_attach(pid_t tid);

/* timer.c */
static int create_timer(struct sampled_thread* thread);
static void start_timer(struct sampled_thread* thread);
static void delete_timer(struct sampled_thread* thread);

static inline pid_t caller_tid(void) {
    return (pid_t)syscall(SYS_gettid);
}

/* What pthread_getcpuclockid gives, but from a tid. */
static inline clockid_t cpu_clock_of(pid_t tid) {
    return (clockid_t)(~(unsigned)tid << 3 | 6);
}

/* System calls are made directly wherever libc's would be a point of cancellation. */
static inline void nap(void) {
    const int never_woken = 0;
    const long tenth_of_a_millisecond[2] = {0, 100000};
    syscall(SYS_futex, &never_woken, FUTEX_WAIT_PRIVATE, 0, tenth_of_a_millisecond);
}

static inline bool try_lock_thread(struct sampled_thread* thread) {
    return !__atomic_exchange_n(&thread->is_locked, true, __ATOMIC_ACQUIRE);
}

static inline void lock_thread(struct sampled_thread* thread) {
    while (!try_lock_thread(thread)) {
        nap();
    }
}

static inline void unlock_thread(struct sampled_thread* thread) {
    __atomic_store_n(&thread->is_locked, false, __ATOMIC_RELEASE);
}

/* Locks are held only in a quiet time, when the caller takes no signal and records no call. */
struct quiet_time {
    sigset_t signals;
    int error_number;
};

UNTRACED static inline void begin_quiet_time(struct quiet_time* before) {
    sigset_t all;
    before->error_number = errno;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before->signals);
    local.calling = NULL;
}

UNTRACED static inline void resume_calls(void) {
    struct sampled_thread* own = local.own;
    const bool is_wanted =
        own != NULL && __atomic_load_n(&own->is_running, __ATOMIC_ACQUIRE) && own->options.without_calls == 0;
    local.calling = is_wanted ? own : NULL;
}

UNTRACED static inline void end_quiet_time(const struct quiet_time* before) {
    resume_calls();
    pthread_sigmask(SIG_SETMASK, &before->signals, NULL);
    errno = before->error_number;
}

#endif
