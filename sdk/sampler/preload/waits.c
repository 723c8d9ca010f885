/* Holds ticks back during the waits that a signal would cut short, which an unmodified program may not expect. */
#include "preload.h"

#include <poll.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/select.h>
#ifdef __GLIBC__
#include <sys/msg.h>
#include <sys/sem.h>
#endif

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
UNBROKEN(int, semop, (int id, struct sembuf* steps, size_t count), (id, steps, count))
UNBROKEN(int, semtimedop, (int id, struct sembuf* steps, size_t count, const struct timespec* time),
         (id, steps, count, time))
UNBROKEN(int, msgsnd, (int id, const void* message, size_t size, int flags), (id, message, size, flags))
UNBROKEN(ssize_t, msgrcv, (int id, void* message, size_t size, long type, int flags), (id, message, size, type, flags))

/* For those that the headers in use do not declare. */
#define DECLARED_UNBROKEN(name, parameters, arguments) int name parameters; UNBROKEN(int, name, parameters, arguments)
DECLARED_UNBROKEN(thrd_sleep, (const struct timespec* time, struct timespec* left), (time, left))
#if __GLIBC_PREREQ(2, 35)
UNBROKEN(int, epoll_pwait2,
         (int fd, struct epoll_event* events, int count, const struct timespec* time, const sigset_t* mask),
         (fd, events, count, time, WITH_TICKS(mask)))
#endif

/* What a 32-bit program calls if it was built with a 64-bit time_t. */
#if __GLIBC_PREREQ(2, 34) && __TIMESIZE == 32
DECLARED_UNBROKEN(__nanosleep64, (const void* time, void* left), (time, left))
DECLARED_UNBROKEN(__thrd_sleep64, (const void* time, void* left), (time, left))
DECLARED_UNBROKEN(__clock_nanosleep_time64, (clockid_t id, int flags, const void* time, void* left),
                  (id, flags, time, left))
DECLARED_UNBROKEN(__sigtimedwait64, (const sigset_t* set, siginfo_t* cause, const void* time), (set, cause, time))
DECLARED_UNBROKEN(__sem_timedwait64, (sem_t* semaphore, const void* time), (semaphore, time))
DECLARED_UNBROKEN(__sem_clockwait64, (sem_t* semaphore, clockid_t id, const void* time), (semaphore, id, time))
DECLARED_UNBROKEN(__semtimedop64, (int id, struct sembuf* steps, size_t count, const void* time),
                  (id, steps, count, time))
DECLARED_UNBROKEN(__ppoll64, (struct pollfd* fds, nfds_t count, const void* time, const sigset_t* mask),
                  (fds, count, time, WITH_TICKS(mask)))
DECLARED_UNBROKEN(__select64, (int count, fd_set* in, fd_set* out, fd_set* odd, void* time),
                  (count, in, out, odd, time))
DECLARED_UNBROKEN(__pselect64,
                  (int count, fd_set* in, fd_set* out, fd_set* odd, const void* time, const sigset_t* mask),
                  (count, in, out, odd, time, WITH_TICKS(mask)))
#if __GLIBC_PREREQ(2, 35)
DECLARED_UNBROKEN(__epoll_pwait2_time64,
                  (int fd, struct epoll_event* events, int count, const void* time, const sigset_t* mask),
                  (fd, events, count, time, WITH_TICKS(mask)))
#endif
#if __GLIBC_PREREQ(2, 37)
DECLARED_UNBROKEN(__ppoll64_chk,
                  (struct pollfd* fds, nfds_t count, const void* time, const sigset_t* mask, size_t room),
                  (fds, count, time, WITH_TICKS(mask), room))
#endif
#endif
#endif
/* clang-format on */
