/* Starting, forking, and the thread that watches for recorders. */
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): events come with no handle */
uint32_t gharial_annotate_epoch = 1;
struct gharial_process gharial_process = {.mutex = PTHREAD_MUTEX_INITIALIZER};
/* NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables) */

enum { SEARCH_PERIOD_MS = 200, SEARCHES_A_SECOND = 1000 / SEARCH_PERIOD_MS };

static bool take_lock(int (*take)(pthread_mutex_t*)) {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (take(&gharial_process.mutex) != 0) {
        pthread_sigmask(SIG_SETMASK, &before, NULL);
        return false;
    }
    gharial_process.signals_before_lock = before;
#ifdef PTHREAD_CANCEL_DISABLE
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &gharial_process.cancel_state_before_lock);
#endif
    return true;
}

void gharial_process_lock(void) {
    take_lock(pthread_mutex_lock);
}

bool gharial_process_try_lock(void) {
    return take_lock(pthread_mutex_trylock);
}

void gharial_process_unlock(void) {
    const sigset_t before = gharial_process.signals_before_lock;
    const int cancel_state = gharial_process.cancel_state_before_lock;
    pthread_mutex_unlock(&gharial_process.mutex);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
#ifdef PTHREAD_CANCEL_DISABLE
    pthread_setcancelstate(cancel_state, NULL);
#else
    (void)cancel_state;
#endif
}

void gharial_process_new_epoch(void) {
    /* 0 is off, and 1 is the first. */
    gharial_process.last_epoch = gharial_process.last_epoch + 1 < 2 ? 2 : gharial_process.last_epoch + 1;
    __atomic_add_fetch(&gharial_process.ring_returns, 1, __ATOMIC_RELAXED);
    __atomic_store_n(&gharial_annotate_epoch, gharial_process.last_epoch, __ATOMIC_RELEASE);
}

int gharial_descriptor_lift(int number) {
    if (number < 0 || number > STDERR_FILENO) {
        return number;
    }
    const int lifted = fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(number);
    return lifted;
}

bool gharial_descriptor_adopt(struct gharial_descriptor* descriptor, int number) {
    struct stat status;
    if (number < 0 || fstat(number, &status) != 0) {
        return false;
    }
    *descriptor = (struct gharial_descriptor){number, status.st_dev, status.st_ino};
    return true;
}

bool gharial_descriptor_is_ours(const struct gharial_descriptor* descriptor) {
    struct gharial_descriptor now;
    return gharial_descriptor_adopt(&now, descriptor->number) && now.device == descriptor->device &&
           now.inode == descriptor->inode;
}

void gharial_descriptor_close(const struct gharial_descriptor* descriptor) {
    if (gharial_descriptor_is_ours(descriptor)) {
        close(descriptor->number);
    }
}

/* The child does no more until its first event, since most go on to exec. */
static void start_afresh_in_child(void) {
    const int saved_errno = errno;
    gharial_recorders_leave();
    gharial_memory_leave_to_parent();
    gharial_process.refusal_count = 0;
    gharial_process.is_started = false;
    gharial_process_new_epoch();
    gharial_process_unlock();
    errno = saved_errno;
}

static void read_settings(void) {
    const char* wanted = getenv("GHARIAL_ANNOTATE");
    gharial_process.is_disabled = wanted != NULL && strcmp(wanted, "0") == 0;

    const char* text = getenv("GHARIAL_ANNOTATE_BUFFER");
    char* unit = NULL;
    uint64_t size = text != NULL ? strtoul(text, &unit, 10) : 0;
    if (size != 0 && size <= GHARIAL_LINK_MOST_RING) {
        size <<= (*unit == 'K' || *unit == 'k') ? 10 : (*unit == 'M' || *unit == 'm') ? 20 : 0;
    }
    gharial_process.default_ring_size = gharial_memory_ring_size(size != 0 ? size : 1 << 20);
    pthread_atfork(gharial_process_lock, gharial_process_unlock, start_afresh_in_child);
}

/* Waits for a recorder to answer or hang up. */
static void wait_for_recorders(int milliseconds) {
    struct pollfd sockets[GHARIAL_LINK_SEATS];
    nfds_t count = 0;
    gharial_process_lock();
    for (int seat = 0; seat < GHARIAL_LINK_SEATS; ++seat) {
        if ((gharial_process.seat_mask >> seat & 1) != 0) {
            sockets[count++] = (struct pollfd){.fd = gharial_process.seats[seat].socket.number, .events = POLLIN};
        }
    }
    gharial_process_unlock();
    poll(sockets, count, milliseconds);
}

/* It polls the folders, because a user has few inotify instances, and closing one slows a process's exit. */
static void* watch_for_recorders(void* unused) {
    prctl(PR_SET_NAME, "gharial-link");
    /* A process whose own threads have all called pthread_exit must still end. */
    for (unsigned round = 1; round % SEARCHES_A_SECOND != 0 || !gharial_lineage_is_last_thread(); ++round) {
        wait_for_recorders(SEARCH_PERIOD_MS);
        gharial_process_lock();
        gharial_recorders_hear();
        gharial_recorders_find();
        gharial_process_unlock();
    }
    return unused;
}

/* Returns with the lock held. False if the library has already started. */
static bool lock_and_search_first(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    gharial_process_lock();
    if (!gharial_process.is_started && !gharial_process.is_disabled) {
        gharial_recorders_find();
    }
    return !gharial_process.is_started;
}

void gharial_link_start(void) {
    if (__atomic_load_n(&gharial_process.is_started, __ATOMIC_ACQUIRE)) {
        return;
    }
    const int saved_errno = errno;
    const bool is_first = lock_and_search_first();
    if (is_first) {
        if (gharial_process.seat_mask == 0) {
            gharial_recorders_leave();
        }
        __atomic_store_n(&gharial_process.is_started, true, __ATOMIC_RELEASE);
    }
    gharial_process_unlock();

    if (is_first && !gharial_process.is_disabled) {
        /* The thread must get none of the program's signals. It is made without the lock, since that allocates. */
        sigset_t all;
        sigset_t before;
        pthread_t thread;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before);
        if (pthread_create(&thread, NULL, watch_for_recorders, NULL) == 0) {
            pthread_detach(thread);
        }
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    errno = saved_errno;
}

void gharial_annotate_start(void) {
    gharial_link_start();
}

bool gharial_link_await(int milliseconds) {
    const int saved_errno = errno;
    const uint64_t deadline = gharial_process_time() + (uint64_t)milliseconds * 1000000U;
    lock_and_search_first();
    while (gharial_process.seat_mask != 0 && gharial_process.accepted_mask == 0 && gharial_process_time() < deadline) {
        gharial_process_unlock();
        wait_for_recorders(2);
        gharial_process_lock();
        gharial_recorders_hear();
    }
    const bool is_taken = gharial_process.accepted_mask != 0;
    if (!is_taken && !gharial_process.is_started) {
        /* As before the search, so that a first event would still start the library. */
        gharial_recorders_leave();
        gharial_process_new_epoch();
    }
    gharial_process_unlock();
    if (is_taken) {
        gharial_link_start();
    }
    errno = saved_errno;
    return is_taken;
}

bool gharial_link_define(uint16_t kind, uint32_t word, const void* payload, size_t size) {
    gharial_link_start();
    const int saved_errno = errno;
    gharial_process_lock();
    const bool is_kept = gharial_memory_define(kind, word, payload, size, false);
    gharial_process_unlock();
    errno = saved_errno;
    return is_kept;
}
