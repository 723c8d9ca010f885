/* Prints a thread's CPU time, in ns, for: a clock_gettime; a call or return that is not sampled; one that is; a tick.
 * sampled_calls FILE|- [posix]. Only `empty` is instrumented. */
#include <gharial/sampler.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define UNTRACED __attribute__((no_instrument_function))

enum { CALLS = 2000000, SPINS = 50000000, SHORT_PERIOD_US = 100 };

__attribute__((noinline)) static void empty(void) {
    __asm__ volatile("");
}

UNTRACED static double cpu_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

UNTRACED static double cost_of_clock(void) {
    const double began = cpu_ns();
    for (int call = 0; call < CALLS; ++call) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    }
    return (cpu_ns() - began) / CALLS;
}

UNTRACED static double cost_of_event(void) {
    const double began = cpu_ns();
    for (int call = 0; call < CALLS; ++call) {
        empty();
    }
    return (cpu_ns() - began) / CALLS / 2;
}

UNTRACED __attribute__((noinline)) static double cost_of_spinning(void) {
    const double began = cpu_ns();
    for (unsigned turn = 0, product = 1; turn < SPINS; ++turn) {
        product *= product + turn;
        __asm__ volatile("" : "+r"(product));
    }
    return cpu_ns() - began;
}

UNTRACED static void check(int error) {
    if (error != 0) {
        fprintf(stderr, "%s\n", strerror(error));
        exit(1);
    }
}

UNTRACED int main(int argc, char** argv) {
    struct gharial_sampler_options options = {.without_perf = argc > 2};
    struct gharial_sampler_result calls;
    struct gharial_sampler_result ticks;
    check(strcmp(argv[1], "-") != 0 ? gharial_sampler_open(argv[1]) : 0);
    const double clock = cost_of_clock();
    const double idle = cost_of_event();
    check(gharial_sampler_start(0, &options));
    const double event = cost_of_event();
    check(gharial_sampler_stop(0, &calls));

    const double alone = cost_of_spinning();
    options.period_us = SHORT_PERIOD_US;
    check(gharial_sampler_start(0, &options));
    const double ticked = cost_of_spinning();
    check(gharial_sampler_stop(0, &ticks));
    printf("%f %f %f %f %llu\n", clock, idle, event, (ticked - alone) / (double)ticks.ticks,
           (unsigned long long)calls.lost);
    return 0;
}
