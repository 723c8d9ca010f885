/* The sampler's records: version 1. They are framed as in the annotation library's layout.h, and are little-endian.
 *
 * A file is what a recorder's stream would hold: the greeting, a newline, and units that each open with a
 * GHARIAL_RECORD_SAMPLER_FROM. Only its first record, GHARIAL_SAMPLER_FILE, has none. Many processes may add to one.
 * Times are nanoseconds of CLOCK_MONOTONIC_RAW. */
#ifndef GHARIAL_SAMPLER_FORMAT_H
#define GHARIAL_SAMPLER_FORMAT_H

#include "../../annotate/src/layout.h"

enum {
    GHARIAL_SAMPLER_FILE = GHARIAL_RECORD_SAMPLER_FIRST, /* word: the page size. A time, then the text of uname */
    GHARIAL_SAMPLER_PROCESS, /* word: the pid whose images a fork inherited, or 0. A gharial_sampler_process */
    GHARIAL_SAMPLER_IMAGE,   /* word: the bytes of the build id. A gharial_sampler_image, then its path */

    /* A thread writes its readings, and then the calls of the same time. */
    GHARIAL_SAMPLER_READINGS, /* word: flags. A gharial_sampler_run, then any number of gharial_sampler_reading */
    GHARIAL_SAMPLER_CALLS,    /* word: counts these records. A gharial_sampler_calls, then any number of slots */
    GHARIAL_SAMPLER_END       /* word: 1 before an exec, which may fail. uint64_t: events that were not written */
};

enum {
    GHARIAL_SAMPLER_IS_CPU_TIME = 1,
    GHARIAL_SAMPLER_HAS_PERF_TIMER = 2,
    GHARIAL_SAMPLER_HAS_PERF_COUNTERS = 4,
    GHARIAL_SAMPLER_HAS_ALLOCATIONS = 8,
    GHARIAL_SAMPLER_SKIPS_KERNEL = 16 /* the timer's ticks are dropped while the thread is in the kernel */
};

enum {
    GHARIAL_SAMPLER_CPU_NS,
    GHARIAL_SAMPLER_MINOR_FAULTS,
    GHARIAL_SAMPLER_MAJOR_FAULTS,
    GHARIAL_SAMPLER_SWITCHES,
    GHARIAL_SAMPLER_ALLOCATIONS,
    GHARIAL_SAMPLER_ALLOCATED_BYTES,
    GHARIAL_SAMPLER_TOTALS
};

struct gharial_sampler_process {
    uint64_t time;
    char name[16];
};

/* One executable segment. */
struct gharial_sampler_image {
    uint64_t time; /* it was loaded after this */
    uint64_t start, end, offset;
    unsigned char build_id[32];
};

/* A thread, from one start to its stop. */
struct gharial_sampler_run {
    uint64_t started, written;
    uint64_t period_ns;
    char name[16];
};

struct gharial_sampler_reading {
    uint64_t time;
    uint64_t address; /* where the tick found the thread; 0 in a reading that is no tick */
    uint64_t cpu;
    uint64_t totals[GHARIAL_SAMPLER_TOTALS]; /* since the start */
};

/* The processor's counter, which times calls, and the clock at the same moment. */
struct gharial_sampler_moment {
    uint64_t counter, time;
};

struct gharial_sampler_calls {
    struct gharial_sampler_moment from, to; /* the slots lie between these */
    uint64_t mark;                          /* the last slot before them that had GHARIAL_SAMPLER_MARK */
};

/* A slot is a uint64_t. A mark holds the counter. Any other holds a function's address, and above that the counter's
 * low bits; its high bits are the last mark's. */
#define GHARIAL_SAMPLER_MARK (UINT64_C(1) << 63)
#define GHARIAL_SAMPLER_RETURN (UINT64_C(1) << 62)
enum { GHARIAL_SAMPLER_ADDRESS_BITS = 48, GHARIAL_SAMPLER_LOW_BITS = 14 };

#endif
