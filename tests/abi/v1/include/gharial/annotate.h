/* Spans, markers and counters from inside a program, in C or C++. Link gharial::annotate, or use pkg-config's
 * gharial-annotate.
 *
 * While nothing records, an event is one inline test. Otherwise it is copied to the thread's own buffer, and dropped
 * and counted if that is full. Any thread may call these, but not a signal handler. All keep errno. Strings are copied,
 * and NULL is an empty one. */
#ifndef GHARIAL_ANNOTATE_H
#define GHARIAL_ANNOTATE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
/* Each executable and shared library has its own copy. */
#pragma GCC visibility push(hidden)

#define GHARIAL_ANNOTATE_INLINE static __inline__ __attribute__((always_inline, no_instrument_function, unused))

enum gharial_annotate_kind {
    GHARIAL_ANNOTATE_INCREASE = 1, /* values add up: bytes sent */
    GHARIAL_ANNOTATE_LEVEL = 2     /* each value replaces the last: a queue's length */
};

/* Optional: does now the work that the first event would do. */
void gharial_annotate_start(void);

/* A counter's number, or 0 if there is no room for more. Reports call it "Title: Name". Define it at any time: the
 * same arguments give the same number. */
uint32_t gharial_annotate_define_counter(const char* title, const char* name, const char* units,
                                         enum gharial_annotate_kind kind);

/* For the inline functions below. The epoch is 0 while no recorder listens, and takes a new value whenever one comes.
 * It is not 0 before the first event or after a fork, so that the next event looks for recorders. */
extern uint32_t gharial_annotate_epoch; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */
void gharial_annotate_write_begin(const char* name);
void gharial_annotate_write_end(void);
void gharial_annotate_write_marker(const char* text);
void gharial_annotate_write_value(uint32_t counter, int64_t value);

/* False if an event would go nowhere. Test it before work that only an event needs, such as formatting its name. */
GHARIAL_ANNOTATE_INLINE int gharial_annotate_is_on(void) {
    return __builtin_expect(__atomic_load_n(&gharial_annotate_epoch, __ATOMIC_RELAXED) != 0, 0) != 0;
}

/* Opens a span on this thread. Spans nest, up to 64 deep. A name is cut at 1,024 bytes. */
GHARIAL_ANNOTATE_INLINE void gharial_annotate_begin(const char* name) {
    if (gharial_annotate_is_on()) {
        gharial_annotate_write_begin(name);
    }
}

/* Closes this thread's innermost span. */
GHARIAL_ANNOTATE_INLINE void gharial_annotate_end(void) {
    if (gharial_annotate_is_on()) {
        gharial_annotate_write_end();
    }
}

/* Marks this moment. */
GHARIAL_ANNOTATE_INLINE void gharial_annotate_mark(const char* text) {
    if (gharial_annotate_is_on()) {
        gharial_annotate_write_marker(text);
    }
}

/* Adds to an increase, or sets a level. */
GHARIAL_ANNOTATE_INLINE void gharial_annotate_value(uint32_t counter, int64_t value) {
    if (gharial_annotate_is_on()) {
        gharial_annotate_write_value(counter, value);
    }
}

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
