/* What the library keeps for the whole process. */
#ifndef GHARIAL_ANNOTATE_PROCESS_H
#define GHARIAL_ANNOTATE_PROCESS_H

#include "link.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>

#pragma GCC visibility push(hidden)

enum { GHARIAL_REFUSALS = 64 };

/* A program may close our descriptors, and get the same numbers for files of its own. */
struct gharial_descriptor {
    int number;
    uint64_t device, inode;
};

struct gharial_seat {
    struct gharial_descriptor socket;
    uint64_t name_hash;
};

struct gharial_ring_use {
    unsigned char* data;
    uint32_t size;
    bool is_taken;
};

/* The mutex guards all of it. Lanes read the three numbers and the first two masks without it. */
struct gharial_process {
    pthread_mutex_t mutex;
    sigset_t signals_before_lock;
    int cancel_state_before_lock;
    bool is_started, is_disabled;
    uint32_t default_ring_size;

    uint32_t last_epoch;
    uint32_t memory_number; /* changes when the rings are no longer ours to write */
    uint32_t run_number;    /* changes when events stop being written, so that open spans are forgotten */
    uint32_t ring_returns;  /* changes when a thread that found no ring may try again */

    bool has_memory;
    struct gharial_descriptor memory;
    uint64_t memory_size;
    struct gharial_link_control* control; /* without has_memory, an older one that still holds the definitions */
    uint32_t definition_bytes, ring_count;
    struct gharial_ring_use rings[GHARIAL_LINK_RINGS];

    uint32_t seat_mask;
    uint32_t accepted_mask; /* the seated that have answered */
    uint32_t benched_mask;  /* not seated, but their sockets are kept, to tell when they stir */
    struct gharial_seat seats[GHARIAL_LINK_SEATS];
    uint64_t refusals[GHARIAL_REFUSALS]; /* the last recorders that hung up */
    uint32_t refusal_count;
};

extern struct gharial_process gharial_process; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

/* process.c. The holder's signals are blocked, so a handler may try the lock. It must not wait for it. */
void gharial_process_lock(void);
bool gharial_process_try_lock(void);
void gharial_process_unlock(void);
void gharial_process_new_epoch(void);
/* Takes a new descriptor, or -1, and returns one that the program cannot mistake for a standard stream, or -1. */
int gharial_descriptor_lift(int number);
bool gharial_descriptor_adopt(struct gharial_descriptor* descriptor, int number);
bool gharial_descriptor_is_ours(const struct gharial_descriptor* descriptor);
void gharial_descriptor_close(const struct gharial_descriptor* descriptor);

/* memory.c, with the lock held. */
bool gharial_memory_prepare(void);
void gharial_memory_leave_to_parent(void);
void gharial_memory_release_pages(void);
uint32_t gharial_memory_ring_size(uint64_t wanted);
int gharial_memory_take_ring(uint32_t size);
/* With `once`, one that is already there is not added again. */
bool gharial_memory_define(uint16_t kind, uint32_t word, const void* payload, size_t size, bool once);

/* recorders.c, with the lock held. */
void gharial_recorders_find(void);
void gharial_recorders_hear(void);
void gharial_recorders_wake(void);
/* Unseats those in the mask that have not answered, if another has. */
void gharial_recorders_bench(uint32_t mask);
void gharial_recorders_leave(void);

/* lineage.c */
void gharial_lineage_describe(struct gharial_link_hello* hello);
bool gharial_lineage_is_last_thread(void);

/* lane.c. Writes a time into room that ordinary records leave free, so the end of a stored span is never dropped. */
void gharial_lane_put_ending(struct gharial_lane* lane, uint16_t kind, uint64_t time);
/* As gharial_lane_make_room, but a failure is not counted. */
bool gharial_lane_try_for_room(struct gharial_lane* lane, uint32_t stored_size);
/* Bytes in a ring that some recorder has yet to read. */
uint32_t gharial_ring_unread(const struct gharial_link_ring* ring, uint32_t head);

/* FNV-1a. */
#define GHARIAL_HASH_SEED UINT64_C(14695981039346656037)
GHARIAL_LINK_INLINE uint64_t gharial_hash(uint64_t hash, const char* text) {
    for (; text != NULL && *text != '\0'; ++text) {
        hash = (hash ^ (unsigned char)*text) * UINT64_C(1099511628211);
    }
    return hash * UINT64_C(1099511628211);
}

GHARIAL_LINK_INLINE uint64_t gharial_process_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

#pragma GCC visibility pop

#endif
