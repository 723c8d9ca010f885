/* frames MILLISECONDS [DEPTH]: spends at least that CPU time under each kind of frame, or else at the bottom of a
 * recursion. The tests compile it themselves, with the flags and for the architecture that each is about. */
#include "../programs/work.h"

#include <alloca.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

#define FUNCTION __attribute__((noinline, noclone))

/* It calls nothing, so on Arm its return address never reaches the stack. */
#define DEFINE_LEAF(name)                                                                                              \
    FUNCTION void name(void) {                                                                                         \
        for (volatile int turn = 0; turn < 200000; turn = turn + 1) {                                                  \
        }                                                                                                              \
    }
/* An emulator's clock runs on while it waits for a CPU, and no samples come then, so there is a least amount of work.
 */
#define FOR_A_WHILE                                                                                                    \
    for (double done = 0, end = thread_milliseconds() + milliseconds;                                                  \
         thread_milliseconds() < end || done < milliseconds; ++done)

static double milliseconds;

DEFINE_LEAF(plain_leaf)
DEFINE_LEAF(sorting_leaf)
DEFINE_LEAF(signal_leaf)
DEFINE_LEAF(thread_leaf)
DEFINE_LEAF(deep_leaf)

FUNCTION void variable_frame(size_t size) {
    volatile char* bytes = alloca(size);
    bytes[0] = 0;
    FOR_A_WHILE {
        plain_leaf();
    }
}

FUNCTION void plain_caller(size_t size) {
    variable_frame(size);
}

FUNCTION int compare(const void* left, const void* right) {
    FOR_A_WHILE {
        sorting_leaf();
    }
    return *(const int*)left - *(const int*)right;
}

FUNCTION void sorting_caller(void) {
    int numbers[] = {2, 1};
    qsort(numbers, 2, sizeof numbers[0], compare);
}

FUNCTION void handler(int number) {
    (void)number;
    FOR_A_WHILE {
        signal_leaf();
    }
}

FUNCTION void signal_caller(void) {
    signal(SIGUSR1, handler);
    raise(SIGUSR1);
}

FUNCTION void clock_reader(void) {
    struct timespec now;
    for (int turn = 0; turn < 2000; ++turn) {
        clock_gettime(CLOCK_MONOTONIC, &now);
    }
}

FUNCTION void clock_caller(void) {
    FOR_A_WHILE {
        clock_reader();
    }
}

FUNCTION void* thread_caller(void* unused) {
    FOR_A_WHILE {
        thread_leaf();
    }
    return unused;
}

FUNCTION int recurse(int depth) {
    volatile int room[16] = {depth};
    if (depth > 0) {
        return recurse(depth - 1) + room[0];
    }
    FOR_A_WHILE {
        deep_leaf();
    }
    return 0;
}

/* The kernel's copy of a stack stops at a page that was never used, and a signal frame has unused parts. */
FUNCTION void touch_stack(void) {
    volatile char room[65536];
    for (size_t i = 0; i < sizeof room; i += 1024) {
        room[i] = 0;
    }
}

int main(int argc, char** argv) {
    milliseconds = argc > 1 ? strtod(argv[1], NULL) : 100;
    if (argc > 2) {
        return recurse(atoi(argv[2])) < 0;
    }
    pthread_t thread;
    touch_stack();
    plain_caller(100 * (size_t)argc);
    sorting_caller();
    signal_caller();
    clock_caller();
    require(pthread_create(&thread, NULL, thread_caller, NULL) == 0, "pthread_create");
    return pthread_join(thread, NULL);
}
