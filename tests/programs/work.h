/* Work of a known size, however busy the machine is. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static inline double thread_milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Defines a function that spends that much CPU time in its own body. It calls the clock, so it has a frame. */
#define DEFINE_WORK(name)                                                                                              \
    __attribute__((noinline)) void name(double milliseconds) {                                                         \
        const double end = thread_milliseconds() + milliseconds;                                                       \
        while (thread_milliseconds() < end) {                                                                          \
            for (volatile int turn = 0; turn < 200000; turn = turn + 1) {                                              \
            }                                                                                                          \
        }                                                                                                              \
    }

static inline void require(int holds, const char* what) {
    if (!holds) {
        perror(what);
        abort();
    }
}

/* Takes exactly that many page faults in its own body. */
__attribute__((noinline, unused)) static void fault_in(long pages) {
    const long page_size = sysconf(_SC_PAGESIZE);
    char* page = mmap(NULL, page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(page != MAP_FAILED, "mmap");
    for (; pages > 0; --pages) {
        *(volatile char*)page = 1;
        madvise(page, page_size, MADV_DONTNEED);
    }
    munmap(page, page_size);
}
