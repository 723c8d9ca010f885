/* Types that both sides of the provider ABI use.
 *
 * Rules for every header under gharial/abi:
 *
 * Threads. Each provider has one thread of its own, the provider thread. The host makes every call
 *   on it, one at a time. A provider calls the host only on that thread, from inside one of those
 *   calls, unless a function is marked [any thread].
 * Phases. [loaded] is from create to destroy. [open] is from the entry of open to the return of close.
 * Pointers. A pointer argument lives until the call returns, unless its comment says otherwise.
 *   Strings are UTF-8 and end in NUL. Neither side frees the other's memory.
 * Growth. A struct that opens with `size` may gain fields at its end: set `size` to its sizeof, and
 *   check a newer field with GHARIAL_HAS before reading it. Other structs never change.
 *   Write 0 to a `reserved` field and to a flag bit that has no name, and ignore both when reading.
 * Errors. No exception or longjmp may cross a call.
 */
#ifndef GHARIAL_ABI_TYPES_H
#define GHARIAL_ABI_TYPES_H

#include <stddef.h>
#include <stdint.h>

/* Changes only if the required part breaks. */
#define GHARIAL_ABI_VERSION 1u

#define GHARIAL_HAS(type, pointer, field) ((pointer)->size >= offsetof(type, field) + sizeof((pointer)->field))

/* With any status but OK and NOTHING, give the cause through gharial_host.set_reason first. */
typedef int32_t gharial_status;
enum {
    GHARIAL_OK = 0,
    GHARIAL_NOTHING = 1,     /* nothing yet, or nothing to do; not a fault */
    GHARIAL_FAILED = 2,      /* it should have worked */
    GHARIAL_UNAVAILABLE = 3, /* this machine or this user cannot have it */
    GHARIAL_BUSY = 4,        /* someone else holds the device */
    GHARIAL_INVALID = 5      /* what the user wrote is wrong */
};

/* As a time: the moment at which the host began the current call. */
#define GHARIAL_NOW UINT64_MAX

/* As a counter or an instance: all of them. */
#define GHARIAL_ALL UINT32_C(0xffffffff)

enum {
    GHARIAL_VALUE_INTEGER = 0,
    GHARIAL_VALUE_REAL = 1,
    GHARIAL_VALUE_MISSING = 2 /* it could not be read this time: a counted gap */
};

enum {
    GHARIAL_VALUE_ESTIMATED = 1 /* scaled up from part of the interval, as multiplexing needs */
};

/* One reading. The counter's `class` in events XML says whether it is a level (absolute) or an
 * increase (delta); gharial_counter.total_bits makes it a running total. A counter's owners are either
 * processes or threads, never both: the capture keeps only the tid, or without one the pid. */
typedef struct gharial_value {
    uint32_t counter;  /* index into gharial_request.counters */
    uint32_t instance; /* the CPU of a per_cpu counter, a device or core (ext/names.h), else 0 */
    int32_t pid;       /* the process that it belongs to, or 0 */
    int32_t tid;       /* the thread that it belongs to, or 0 */
    uint32_t type;     /* GHARIAL_VALUE_INTEGER, _REAL or _MISSING */
    uint32_t flags;    /* GHARIAL_VALUE_ESTIMATED, or 0 */
    union {
        int64_t integer;
        double real;
    } as;
} gharial_value;

/* An attribute of an <event> in events XML, so that a provider needs no XML parser. */
typedef struct gharial_attribute {
    const char* name; /* in lower case */
    const char* value;
} gharial_attribute;

#endif
