/* The hooks of -finstrument-functions. They read the processor's counter, since a clock alone would cost too much. */
#include "state.h"

#include <fcntl.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

static bool has_steady_counter(void) {
#if defined(__aarch64__)
    return true;
#elif defined(__x86_64__)
    char name[16] = "";
    const int fd = open("/sys/devices/system/clocksource/clocksource0/current_clocksource", O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return false;
    }
    const bool is_read = read(fd, name, sizeof name - 1) > 0;
    close(fd);
    unsigned unused = 0;
    unsigned features = 0;
    const bool is_invariant = __get_cpuid(0x80000007, &unused, &unused, &unused, &features) && (features >> 8 & 1);
    return is_read && (strcmp(name, "tsc\n") == 0 || (strcmp(name, "kvm-clock\n") == 0 && is_invariant));
#else
    return false;
#endif
}

GHARIAL_LINK_INLINE uint64_t read_processor_counter(void) {
    uint64_t counter = 0;
#if defined(__aarch64__)
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(counter));
#elif defined(__x86_64__)
    counter = __builtin_ia32_rdtsc();
#endif
    return counter & ~GHARIAL_SAMPLER_MARK;
}

GHARIAL_LINK_INLINE uint64_t read_counter(void) {
    return sampler.has_counter ? read_processor_counter() : gharial_process_time();
}

/* The closest of three tries, since one may be interrupted. */
static struct gharial_sampler_moment this_moment(void) {
    struct gharial_sampler_moment best = {0, 0};
    uint64_t least = UINT64_MAX;
    for (int attempt = 0; attempt < 3; ++attempt) {
        const uint64_t before = read_counter();
        const uint64_t time = gharial_process_time();
        const uint64_t taken = read_counter() - before;
        if (taken <= least) {
            least = taken;
            best = (struct gharial_sampler_moment){before + taken / 2, time};
        }
    }
    return best;
}

GHARIAL_LINK_INLINE void set_writing(struct sampled_thread* thread, bool is_writing) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    __atomic_store_n(&thread->is_writing, is_writing, __ATOMIC_RELAXED);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

GHARIAL_LINK_INLINE void add_slot(struct sampled_thread* thread, uint32_t count, uint64_t slot) {
    thread->slots[count] = slot;
    __atomic_store_n(&thread->slot_count, count + 1, __ATOMIC_RELEASE);
}

/* False if the slot needs a mark before it. */
GHARIAL_LINK_INLINE bool try_to_add_event(struct sampled_thread* thread, uint64_t event, uint64_t now) {
    const uint32_t count = thread->slot_count;
    if (__builtin_expect(count % BLOCK_SLOTS == 0 || (now ^ thread->mark) >> GHARIAL_SAMPLER_LOW_BITS != 0, 0)) {
        return false;
    }
    add_slot(thread, count, event | now % (1U << GHARIAL_SAMPLER_LOW_BITS) << GHARIAL_SAMPLER_ADDRESS_BITS);
    return true;
}

UNTRACED static void empty_slots(struct sampled_thread* thread) {
    struct quiet_time before;
    begin_quiet_time(&before);
    lock_thread(thread);
    if (!thread->has_touched_slots) {
        const uint64_t faults = faults_of_caller();
        memset(thread->slots, 0, sizeof thread->slots);
        thread->own_faults += faults_of_caller() - faults;
        thread->has_touched_slots = true;
    }
    if (thread->is_running && thread->flushed_slots != thread->slot_count) {
        flush_thread(thread, FLUSH_PATIENTLY);
    }
    thread->slot_count = thread->flushed_slots = 0;
    unlock_thread(thread);
    end_quiet_time(&before);
}

/* For when the thread is not writing. */
UNTRACED __attribute__((noinline)) static void add_event_slowly(struct sampled_thread* thread, uint64_t event) {
    for (bool is_added = false; !is_added;) {
        if (thread->slot_count == SLOTS) {
            empty_slots(thread);
        }
        const uint64_t now = read_counter();
        set_writing(thread, true);
        is_added = try_to_add_event(thread, event, now);
        if (!is_added && thread->slot_count < SLOTS) {
            thread->mark = now;
            add_slot(thread, thread->slot_count, now | GHARIAL_SAMPLER_MARK);
            is_added = try_to_add_event(thread, event, now);
        }
        set_writing(thread, false);
    }
}

GHARIAL_LINK_INLINE void add_event(const void* function, uint64_t kind) {
    struct sampled_thread* thread = local.calling;
    if (thread == NULL) {
        return;
    }
    if (__builtin_expect(__atomic_load_n(&thread->is_writing, __ATOMIC_RELAXED), 0)) {
        __atomic_add_fetch(&thread->interrupting_events, 1, __ATOMIC_RELAXED);
        return;
    }
    const uint64_t event = kind | (uintptr_t)function % (UINT64_C(1) << GHARIAL_SAMPLER_ADDRESS_BITS);
    if (__builtin_expect(sampler.has_counter, 1)) {
        const uint64_t now = read_processor_counter();
        set_writing(thread, true);
        const bool is_added = try_to_add_event(thread, event, now);
        set_writing(thread, false);
        if (__builtin_expect(is_added, 1)) {
            return;
        }
    }
    add_event_slowly(thread, event);
}

/* Exported, so that the program's shared libraries call these and not libc's empty ones. */
UNTRACED __attribute__((visibility("default"), used)) void __cyg_profile_func_enter(void* function, void* caller) {
    (void)caller;
    add_event(function, 0);
}

UNTRACED __attribute__((visibility("default"), used)) void __cyg_profile_func_exit(void* function, void* caller) {
    (void)caller;
    add_event(function, GHARIAL_SAMPLER_RETURN);
}
