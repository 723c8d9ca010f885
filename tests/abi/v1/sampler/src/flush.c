/* Turns what a thread has gathered into records. */
#include "state.h"

static void set_outgoing(struct outgoing* outgoing, uint16_t kind, uint32_t word, struct iovec heading,
                         struct iovec body) {
    const size_t size = sizeof outgoing->record + heading.iov_len + body.iov_len;
    *outgoing = (struct outgoing){{kind, (uint16_t)size, word}, heading, body};
}

static uint64_t mark_in_force(const uint64_t* slots, uint32_t index) {
    while ((slots[index] & GHARIAL_SAMPLER_MARK) == 0) {
        --index;
    }
    return slots[index];
}

/* Returns how many records they make. */
static size_t gather_calls(struct sampled_thread* thread, struct outgoing* outgoing) {
    const uint32_t end = __atomic_load_n(&thread->slot_count, __ATOMIC_ACQUIRE);
    const struct gharial_sampler_moment now = this_moment();
    size_t count = 0;
    for (uint32_t first = thread->flushed_slots; first < end; ++count) {
        const uint32_t block_end = (first / BLOCK_SLOTS + 1) * BLOCK_SLOTS;
        const uint32_t next = block_end < end ? block_end : end;
        struct gharial_sampler_calls* heading = &thread->call_headings[count];
        *heading = (struct gharial_sampler_calls){thread->flushed_at, now, mark_in_force(thread->slots, first)};
        set_outgoing(&outgoing[count], GHARIAL_SAMPLER_CALLS, thread->call_records++,
                     (struct iovec){heading, sizeof *heading},
                     (struct iovec){&thread->slots[first], (next - first) * sizeof *thread->slots});
        first = next;
    }
    thread->flushed_slots = end;
    thread->flushed_at = now;
    return count;
}

static void flush_thread(struct sampled_thread* thread, enum flush_kind kind) {
    const bool is_own = thread == local.own;
    const uint64_t faults = faults_of_caller();
    read_thread_name(thread->tid, thread->run.name);
    thread->run.written = gharial_process_time();
    set_outgoing(thread->outgoing, GHARIAL_SAMPLER_READINGS, thread->flags,
                 (struct iovec){&thread->run, sizeof thread->run},
                 (struct iovec){thread->readings, thread->reading_count * sizeof *thread->readings});
    size_t count = 1 + gather_calls(thread, thread->outgoing + 1);
    if (kind == FLUSH_BEFORE_EXEC || kind == FLUSH_LAST) {
        thread->unreported_lost = __atomic_exchange_n(&thread->interrupting_events, 0, __ATOMIC_RELAXED);
        thread->lost += thread->unreported_lost;
        set_outgoing(&thread->outgoing[count++], GHARIAL_SAMPLER_END, kind == FLUSH_BEFORE_EXEC,
                     (struct iovec){&thread->unreported_lost, sizeof thread->unreported_lost},
                     (struct iovec){thread->slots, 0});
    }
    send_outgoing(thread, count, kind != FLUSH_ROUTINE);
    thread->reading_count = 0;
    thread->own_faults += is_own ? faults_of_caller() - faults : 0;
}
