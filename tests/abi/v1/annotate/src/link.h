/* A program's side of the transport, for gharial's own libraries. It is no part of the public interface. */
#ifndef GHARIAL_ANNOTATE_LINK_H
#define GHARIAL_ANNOTATE_LINK_H

#include "layout.h"

#include <gharial/annotate.h>

#include <stdbool.h>
#include <stddef.h>

#pragma GCC visibility push(hidden)

#define GHARIAL_LINK_INLINE static inline __attribute__((always_inline, no_instrument_function))

/* One writer's end of a ring. Start it as zeros but for `wanted_size`. Only one thread may use it, and not from two
 * contexts that can interrupt each other: give a signal handler a lane of its own. */
struct gharial_lane {
    uint32_t wanted_size; /* bytes; 0 is the user's choice, or 1 MiB */
    int32_t tid;          /* whose events these are; 0 is the thread that writes them. Set it for a signal handler */

    uint32_t epoch;
    uint32_t head, limit, mask;
    unsigned char* data;
    struct gharial_link_ring* ring;
    uint32_t woken_at, memory_number, run_number, refused_at;
    uint32_t depth;      /* of the spans that are open */
    uint64_t open_spans; /* a bit for each level: its begin was stored */
};

/* Looks for recorders now, and from then on in the background. Again after a fork. Not for signal handlers. */
void gharial_link_start(void);

/* Waits up to that long for the recorders' answers. Starts, and returns true, only if one has taken this program. */
bool gharial_link_await(int milliseconds);

/* Adds a record that every recorder gets, however late it comes. A child of fork inherits it. False if it is too
 * long or there is no room. Not for signal handlers. */
bool gharial_link_define(uint16_t kind, uint32_t word, const void* payload, size_t size);

/* Counts events that the caller dropped. reserve counts one for each of its own failures. */
void gharial_lane_lose(struct gharial_lane* lane, uint32_t count);

/* Gives the ring back, with its data, for another thread. Call it before the lane's thread ends. */
void gharial_lane_close(struct gharial_lane* lane);

bool gharial_lane_make_room(struct gharial_lane* lane, uint32_t stored_size);

GHARIAL_LINK_INLINE uint32_t gharial_record_stored_size(size_t payload_size) {
    return (uint32_t)(sizeof(struct gharial_record) + payload_size + 7) & ~7U;
}

/* Adds a record for which there is room. */
GHARIAL_LINK_INLINE void* gharial_lane_place(struct gharial_lane* lane, uint16_t kind, uint32_t word, size_t size) {
    struct gharial_record* record = (struct gharial_record*)(void*)(lane->data + (lane->head & lane->mask));
    record->kind = kind;
    record->size = (uint16_t)(sizeof *record + size);
    record->word = word;
    lane->head += gharial_record_stored_size(size);
    return record + 1;
}

/* Room for a payload, aligned to 8 bytes; with its header it must not exceed GHARIAL_LINK_MOST_RECORD. NULL if no
 * recorder listens, or if the ring is full, which is counted. It keeps errno, and once gharial_link_start has been
 * called it is safe in a signal handler. It makes system calls only on first use, when a recorder comes, and to wake
 * the recorder, at most once for each quarter of the ring. */
GHARIAL_LINK_INLINE void* gharial_lane_reserve(struct gharial_lane* lane, uint16_t kind, uint32_t word, size_t size) {
    const uint32_t stored = gharial_record_stored_size(size);
    const uint32_t epoch = __atomic_load_n(&gharial_annotate_epoch, __ATOMIC_RELAXED);
    if (__builtin_expect(epoch != lane->epoch || stored > lane->limit - lane->head, 0) &&
        !gharial_lane_make_room(lane, stored)) {
        return NULL;
    }
    return gharial_lane_place(lane, kind, word, size);
}

/* Hands over all that has been reserved. */
GHARIAL_LINK_INLINE void gharial_lane_commit(struct gharial_lane* lane) {
    __atomic_store_n(&lane->ring->head, lane->head, __ATOMIC_RELEASE);
}

#pragma GCC visibility pop

#endif
