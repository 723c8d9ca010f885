/* Holds ticks back during the waits that a signal would cut short, which an unmodified program may not expect. */
#include "preload.h"

#include <poll.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/select.h>

/* False if there is nothing to undo. */
static bool hold_ticks(void) {
    sigset_t ticks;
    sigset_t before;
    if (local.own == NULL) {
        return false;
    }
    sigemptyset(&ticks);
    sigaddset(&ticks, sampler.signal);
    pthread_sigmask(SIG_BLOCK, &ticks, &before);
    return sigismember(&before, sampler.signal) == 0;
}

/* The tick that comes now belongs to the wait. */
static void release_ticks(uintptr_t function) {
    sigset_t ticks;
    sigemptyset(&ticks);
    sigaddset(&ticks, sampler.signal);
    __atomic_store_n(&local.waiting_in, function, __ATOMIC_SEQ_CST);
    pthread_sigmask(SIG_UNBLOCK, &ticks, NULL);
    __atomic_store_n(&local.waiting_in, 0, __ATOMIC_SEQ_CST);
}

static const sigset_t* with_ticks(const sigset_t* mask, sigset_t* copy) {
    if (mask == NULL || local.own == NULL) {
        return mask;
    }
    *copy = *mask;
    sigaddset(copy, sampler.signal);
    return copy;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): they are lists */
#define UNBROKEN(type, name, parameters, arguments)                                                                    \
    WRAPPER type name parameters {                                                                                     \
        __typeof__(&name) next = NEXT(name);                                                                           \
        const bool is_held = hold_ticks();                                                                             \
        const type result = next arguments;                                                                            \
        if (is_held) {                                                                                                 \
            release_ticks((uintptr_t)next);                                                                            \
        }                                                                                                              \
        return result;                                                                                                 \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#define WITH_TICKS(mask) with_ticks(mask, &(sigset_t){0})

/* clang-format off */
UNBROKEN(unsigned, sleep, (unsigned seconds), (seconds))
UNBROKEN(int, usleep, (useconds_t time), (time))
UNBROKEN(int, nanosleep, (const struct timespec* time, struct timespec* left), (time, left))
UNBROKEN(int, clock_nanosleep, (clockid_t id, int flags, const struct timespec* time, struct timespec* left),
         (id, flags, time, left))
UNBROKEN(int, pause, (void), ())
UNBROKEN(int, sigsuspend, (const sigset_t* mask), (WITH_TICKS(mask)))
UNBROKEN(int, sigwaitinfo, (const sigset_t* set, siginfo_t* cause), (set, cause))
UNBROKEN(int, sigtimedwait, (const sigset_t* set, siginfo_t* cause, const struct timespec* time), (set, cause, time))
UNBROKEN(int, sem_timedwait, (sem_t* semaphore, const struct timespec* time), (semaphore, time))
UNBROKEN(int, poll, (struct pollfd* fds, nfds_t count, int time), (fds, count, time))
UNBROKEN(int, ppoll, (struct pollfd* fds, nfds_t count, const struct timespec* time, const sigset_t* mask),
         (fds, count, time, WITH_TICKS(mask)))
UNBROKEN(int, select, (int count, fd_set* in, fd_set* out, fd_set* odd, struct timeval* time),
         (count, in, out, odd, time))
UNBROKEN(int, pselect,
         (int count, fd_set* in, fd_set* out, fd_set* odd, const struct timespec* time, const sigset_t* mask),
         (count, in, out, odd, time, WITH_TICKS(mask)))
UNBROKEN(int, epoll_wait, (int fd, struct epoll_event* events, int count, int time), (fd, events, count, time))
UNBROKEN(int, epoll_pwait, (int fd, struct epoll_event* events, int count, int time, const sigset_t* mask),
         (fd, events, count, time, WITH_TICKS(mask)))

#ifdef __GLIBC__
int __poll_chk(struct pollfd* fds, nfds_t count, int time, size_t room);
int __ppoll_chk(struct pollfd* fds, nfds_t count, const struct timespec* time, const sigset_t* mask, size_t room);
UNBROKEN(int, __poll_chk, (struct pollfd* fds, nfds_t count, int time, size_t room), (fds, count, time, room))
UNBROKEN(int, __ppoll_chk,
         (struct pollfd* fds, nfds_t count, const struct timespec* time, const sigset_t* mask, size_t room),
         (fds, count, time, WITH_TICKS(mask), room))
UNBROKEN(int, sem_clockwait, (sem_t* semaphore, clockid_t id, const struct timespec* time), (semaphore, id, time))
#endif
/* clang-format on */
