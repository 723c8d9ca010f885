/* Prints a line for each batch of events: its kind, ns an event, and ns a clock_gettime call just before it. */
#include <gharial/annotate.h>
#include <streamline_annotate.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* A batch fills over a quarter of the buffer, so each pays for waking the recorder. */
enum { BATCH = 16384, PAUSE_US = 25000 };

/* CPU time, so that other work on the machine counts for little. */
static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

#define MEASURE(kind, events, statements)                                                                              \
    do {                                                                                                               \
        usleep(PAUSE_US);                                                                                              \
        const double clock_ns = clock_cost();                                                                          \
        const double began = now();                                                                                    \
        for (int turn = 0; turn < BATCH / (events); ++turn) {                                                          \
            statements;                                                                                                \
        }                                                                                                              \
        printf("%s %f %f\n", kind, (now() - began) / BATCH, clock_ns);                                                 \
    } while (0)

static double clock_cost(void) {
    struct timespec time;
    const double began = now();
    for (int turn = 0; turn < BATCH; ++turn) {
        clock_gettime(CLOCK_MONOTONIC_RAW, &time);
    }
    return (now() - began) / BATCH;
}

int main(int count, char** arguments) {
    const uint32_t counter = gharial_annotate_define_counter("Bench", "Turn", "", GHARIAL_ANNOTATE_LEVEL);
    for (long left = count > 1 ? strtol(arguments[1], NULL, 10) : 1; left > 0; --left) {
        MEASURE("span", 2, gharial_annotate_begin("decode frame"); gharial_annotate_end());
        MEASURE("marker", 1, gharial_annotate_mark("decode frame"));
        MEASURE("counter", 1, gharial_annotate_value(counter, turn));
        MEASURE("macro", 2, ANNOTATE("decode frame"); ANNOTATE_END());
    }
    return 0;
}
