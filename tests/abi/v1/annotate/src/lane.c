/* What a writer does when its next record does not simply fit. */
#include "process.h"

#include <errno.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* For the end of each open span and of the thread, and a wrap. */
enum { SPARE_BYTES = (GHARIAL_LINK_DEPTH + 2) * 16, THREAD_NAME_BYTES = 16 };

static uint32_t load_number(const uint32_t* number) {
    return __atomic_load_n(number, __ATOMIC_RELAXED);
}

static bool has_ring(const struct gharial_lane* lane) {
    return lane->ring != NULL && lane->memory_number == load_number(&gharial_process.memory_number);
}

uint32_t gharial_ring_unread(const struct gharial_link_ring* ring, uint32_t head) {
    /* Against the seating of a recorder: either we see it, or it sees our last head. */
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    uint32_t seats = __atomic_load_n(&gharial_process.seat_mask, __ATOMIC_ACQUIRE);
    uint32_t most = head - load_number(&ring->head);
    for (; seats != 0; seats &= seats - 1) {
        const uint32_t unread = head - __atomic_load_n(&ring->tails[__builtin_ctz(seats)], __ATOMIC_ACQUIRE);
        most = unread > most ? unread : most;
    }
    return most;
}

void gharial_lane_lose(struct gharial_lane* lane, uint32_t count) {
    struct gharial_link_control* control = __atomic_load_n(&gharial_process.control, __ATOMIC_ACQUIRE);
    if (has_ring(lane)) {
        __atomic_store_n(&lane->ring->lost, load_number(&lane->ring->lost) + count, __ATOMIC_RELAXED);
    } else if (control != NULL && load_number(&gharial_process.seat_mask) != 0) {
        __atomic_add_fetch(&control->lost, count, __ATOMIC_RELAXED);
    }
}

static void wake_recorders(struct gharial_lane* lane) {
    const int saved_errno = errno;
    if (gharial_process_try_lock()) {
        gharial_recorders_wake();
        gharial_process_unlock();
    }
    lane->woken_at = lane->head;
    errno = saved_errno;
}

/* A lane with a tid may be in a signal handler that interrupted malloc, which a fork awaits with the lock held. */
static bool lock_for(const struct gharial_lane* lane) {
    if (lane->tid != 0) {
        return gharial_process_try_lock();
    }
    gharial_process_lock();
    return true;
}

/* A recorder that has never answered, and may not even want this program, must not cost the others their events. */
static bool bench_silent_recorders(const struct gharial_lane* lane) {
    const uint32_t accepted = load_number(&gharial_process.accepted_mask);
    uint32_t behind = 0;
    for (uint32_t seats = load_number(&gharial_process.seat_mask) & ~accepted; seats != 0; seats &= seats - 1) {
        const int seat = __builtin_ctz(seats);
        behind |= lane->head - load_number(&lane->ring->tails[seat]) > lane->mask / 4 ? 1U << seat : 0;
    }
    const int saved_errno = errno;
    const bool is_locked = accepted != 0 && behind != 0 && lock_for(lane);
    if (is_locked) {
        gharial_recorders_bench(behind);
        gharial_process_unlock();
    }
    errno = saved_errno;
    return is_locked;
}

static uint32_t bytes_to_end(const struct gharial_lane* lane) {
    return lane->mask + 1 - (lane->head & lane->mask);
}

static void wrap(struct gharial_lane* lane) {
    const uint32_t next = lane->head + bytes_to_end(lane);
    gharial_lane_place(lane, GHARIAL_RECORD_WRAP, 0, 0);
    lane->head = next;
}

static uint32_t room_beside(const struct gharial_lane* lane, uint32_t unread) {
    const uint32_t usable = lane->mask + 1 - SPARE_BYTES;
    return unread < usable ? usable - unread : 0;
}

/* Moves the limit on, but at most a quarter of the ring, so that the recorders are woken in time. */
static bool find_room(struct gharial_lane* lane, uint32_t stored_size) {
    const uint32_t size = lane->mask + 1;
    const uint32_t unread = gharial_ring_unread(lane->ring, lane->head);
    if (unread >= size / 8 && lane->head - lane->woken_at >= size / 4) {
        wake_recorders(lane);
    }
    const uint32_t skipped = stored_size > bytes_to_end(lane) ? bytes_to_end(lane) : 0;
    uint32_t room = room_beside(lane, unread);
    if (room < skipped + stored_size && bench_silent_recorders(lane)) {
        room = room_beside(lane, gharial_ring_unread(lane->ring, lane->head));
    }
    lane->limit = lane->head;
    if (room < skipped + stored_size) {
        return false;
    }
    if (skipped != 0) {
        wrap(lane);
        room -= skipped;
    }
    room = room < bytes_to_end(lane) ? room : bytes_to_end(lane);
    lane->limit = lane->head + (room < size / 4 ? room : size / 4);
    return true;
}

static bool borrow_ring(struct gharial_lane* lane) {
    struct gharial_process* process = &gharial_process;
    lane->ring = NULL;
    lane->limit = lane->head;
    if (lane->refused_at == load_number(&process->ring_returns) || !lock_for(lane)) {
        return false;
    }
    const uint32_t size =
        lane->wanted_size != 0 ? gharial_memory_ring_size(lane->wanted_size) : process->default_ring_size;
    const int index = gharial_memory_take_ring(size);
    if (index >= 0) {
        lane->ring = &process->control->rings[index];
        lane->data = process->rings[index].data;
        lane->mask = size - 1;
        lane->head = lane->limit = lane->woken_at = lane->ring->head;
        lane->memory_number = process->memory_number;
    } else {
        lane->refused_at = process->ring_returns;
    }
    gharial_process_unlock();
    return index >= 0;
}

/* A recorder that has just come reads a ring from where its thread next says who it is. */
static bool introduce_thread(struct gharial_lane* lane) {
    const bool is_new = !has_ring(lane);
    if ((is_new && !borrow_ring(lane)) || !find_room(lane, gharial_record_stored_size(THREAD_NAME_BYTES))) {
        return false;
    }
    const int32_t tid = lane->tid != 0 ? lane->tid : (int32_t)syscall(SYS_gettid);
    char* name = gharial_lane_place(lane, GHARIAL_RECORD_THREAD, (uint32_t)tid, THREAD_NAME_BYTES);
    memset(name, 0, THREAD_NAME_BYTES);
    if (lane->tid == 0) {
        prctl(PR_GET_NAME, name);
    }
    gharial_lane_commit(lane);
    if (is_new) {
        /* A tid in a container can be translated only while its thread lives. */
        wake_recorders(lane);
    }
    return true;
}

bool gharial_lane_try_for_room(struct gharial_lane* lane, uint32_t stored_size) {
    gharial_link_start();
    const uint32_t epoch = __atomic_load_n(&gharial_annotate_epoch, __ATOMIC_ACQUIRE);
    if (epoch == 0) {
        return false;
    }
    if (epoch != lane->epoch) {
        const int saved_errno = errno;
        const bool is_introduced = introduce_thread(lane);
        errno = saved_errno;
        const uint32_t run_number = load_number(&gharial_process.run_number);
        if (lane->run_number != run_number) {
            lane->run_number = run_number;
            lane->depth = 0;
        }
        if (!is_introduced) {
            lane->limit = lane->head;
            return false;
        }
        lane->epoch = epoch;
    }
    return stored_size <= GHARIAL_LINK_MOST_RECORD && find_room(lane, stored_size);
}

bool gharial_lane_make_room(struct gharial_lane* lane, uint32_t stored_size) {
    const bool has_room = gharial_lane_try_for_room(lane, stored_size);
    if (!has_room) {
        gharial_lane_lose(lane, 1);
    }
    return has_room;
}

void gharial_lane_put_ending(struct gharial_lane* lane, uint16_t kind, uint64_t time) {
    if (!has_ring(lane) || lane->run_number != load_number(&gharial_process.run_number)) {
        return;
    }
    if (gharial_record_stored_size(sizeof time) > bytes_to_end(lane)) {
        wrap(lane);
    }
    memcpy(gharial_lane_place(lane, kind, 0, sizeof time), &time, sizeof time);
    lane->limit = lane->head;
    gharial_lane_commit(lane);
}

void gharial_lane_close(struct gharial_lane* lane) {
    if (has_ring(lane)) {
        /* A thread that found the ring full wrote nothing, and must not use up the spare room. */
        if (lane->epoch != 0 && load_number(&gharial_process.seat_mask) != 0) {
            gharial_lane_put_ending(lane, GHARIAL_RECORD_THREAD_END, gharial_process_time());
        }
        gharial_process_lock();
        if (has_ring(lane)) {
            gharial_process.rings[lane->ring - gharial_process.control->rings].is_taken = false;
            __atomic_add_fetch(&gharial_process.ring_returns, 1, __ATOMIC_RELAXED);
        }
        gharial_process_unlock();
    }
    *lane = (struct gharial_lane){.wanted_size = lane->wanted_size, .tid = lane->tid};
}
