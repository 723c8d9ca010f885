/* A span is stored or dropped whole: its end is written only if its begin was, and then always has room. */
#include "thread.h"

void gharial_annotate_write_begin(const char* name) {
    struct gharial_thread* thread = &gharial_thread;
    struct gharial_lane* lane = &thread->lane;
    const bool is_current = lane->run_number == __atomic_load_n(&gharial_process.run_number, __ATOMIC_RELAXED);
    if (__builtin_expect(lane->depth >= GHARIAL_LINK_DEPTH && is_current, 0)) {
        ++lane->depth;
        gharial_lane_lose(lane, 1);
        return;
    }
    const size_t size = gharial_text_size(name, GHARIAL_MOST_NAME);
    uint64_t* time = gharial_thread_reserve(thread, GHARIAL_RECORD_BEGIN, 0, sizeof *time + size);
    const uint64_t level = UINT64_C(1) << lane->depth++ % GHARIAL_LINK_DEPTH;
    if (time == NULL) {
        lane->open_spans &= ~level;
        return;
    }
    lane->open_spans |= level;
    gharial_pack_bytes((unsigned char*)(time + 1), name, size);
    *time = gharial_process_time();
    gharial_lane_commit(lane);
}

void gharial_annotate_write_end(void) {
    struct gharial_lane* lane = &gharial_thread.lane;
    /* At depth 0 it began before anything recorded. */
    if (lane->depth == 0 || --lane->depth >= GHARIAL_LINK_DEPTH || (lane->open_spans >> lane->depth & 1) == 0) {
        return;
    }
    const uint64_t time = gharial_process_time();
    if (__builtin_expect(lane->epoch != __atomic_load_n(&gharial_annotate_epoch, __ATOMIC_RELAXED) ||
                             gharial_record_stored_size(sizeof time) > lane->limit - lane->head,
                         0)) {
        gharial_lane_put_ending(lane, GHARIAL_RECORD_END, time);
        return;
    }
    *(uint64_t*)gharial_lane_place(lane, GHARIAL_RECORD_END, 0, sizeof time) = time;
    gharial_lane_commit(lane);
}
