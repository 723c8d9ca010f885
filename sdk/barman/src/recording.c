/* The calls that make records. Each is built on the stack, so that the lock is held only to store it. */

enum { START_WORDS = 5 }; /* type, core, time and task */

static struct {
    uint8_t* volatile header; /* null until it is whole */
    volatile bool is_enabled;
#if BM_CONFIG_MIN_SAMPLE_PERIOD > 0
    uint64_t min_sample_ticks;
    uint64_t next_sample[BM_CONFIG_MAX_CORES];
#endif
} agent; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables): the API has no handle */

static bool enter_if_ready(struct visit* visit) {
    return agent.header != NULL && enter(visit);
}

static bool enter_if_enabled(struct visit* visit) {
    return agent.is_enabled && enter_if_ready(visit);
}

static stored32* put_start(stored32* at, enum record_type type, uint32_t core, uint64_t time) {
    at = put64(put32(put32(at, type), core), time);
#if HAS_TASKS
    at = type != RECORD_HALT ? put32(at, barman_ext_get_current_task_id()) : at;
#endif
    return at;
}

/* The word is filled, so that a store may copy it whole. */
static volatile uint8_t* put_last_byte(stored32* at, uint8_t value) {
    *at = 0;
    return copy_bytes((volatile uint8_t*)at, &value, 1);
}

static void note_time(uint8_t* header, uint64_t time) {
    if (time > *field64(header, LAST_TIME_AT) && time != NO_VALUE) {
        *field64(header, LAST_TIME_AT) = time;
    }
}

static bool store_and_leave(const struct visit* visit, uint64_t time, const stored32* record,
                            const volatile void* end) {
    lock(visit->core);
    uint8_t* header = agent.header;
    note_time(header, time);
    const bool is_stored = store_record(header, visit->core, record, (uintptr_t)end - (uintptr_t)record);
    unlock(visit->core);
    leave(visit);
    return is_stored;
}

static void set_enabled(bool is_enabled) {
    agent.is_enabled = is_enabled;
#if BM_IS_M_PROFILE && BM_CONFIG_USE_DATASTORE == BM_CONFIG_USE_DATASTORE_ITM && BM_CONFIG_DWT_SAMPLE_PERIOD > 0
    struct visit visit;
    if (enter_if_ready(&visit)) {
        dwt_sample_pc(is_enabled ? BM_CONFIG_DWT_SAMPLE_PERIOD : 0);
        leave(&visit);
    }
#endif
}

void barman_enable_sampling(void) {
    set_enabled(true);
}

void barman_disable_sampling(void) {
    set_enabled(false);
}

static bool is_sample_due(uint32_t core, uint64_t time) {
#if BM_CONFIG_MIN_SAMPLE_PERIOD > 0
    if (time < agent.next_sample[core]) {
        return false;
    }
    agent.next_sample[core] = time + agent.min_sample_ticks;
#else
    (void)core;
    (void)time;
#endif
    return true;
}

#define ROOM_SAMPLED +3 /* NOLINT(bugprone-macro-parentheses): a term of a sum */
#define ROOM_PER_CPU
#define ROOM_GLOBAL
#define ROOM_OF_SERIES(number, id, kind, ...) ROOM_##kind
#define TAKE_SAMPLED(number, id) at = put_sampled(at, count, number, barman_cc_##id##_sample_now);
#define TAKE_PER_CPU(number, id)
#define TAKE_GLOBAL(number, id)
#define TAKE_SERIES(number, id, kind, ...) TAKE_##kind(number, id)

static inline __attribute__((unused)) stored32* put_sampled(stored32* at, stored32* count, uint32_t series,
                                                            bm_bool (*sample)(bm_uint64*)) {
    uint64_t value = 0;
    if (!sample(&value)) {
        return at;
    }
    *count = *count + 1;
    return put64(put32(at, series), value);
}

static void take_sample(enum record_type type, uintptr_t pc) {
    struct visit visit;
    if (!enter_if_ready(&visit)) {
        return;
    }
    struct core_counters* counters = &pmu.cores[visit.core];
    if (!agent.is_enabled) {
        run_counters(counters, false);
        leave(&visit);
        return;
    }
    const uint64_t time = barman_ext_get_timestamp();
    if (!counters->is_programmed) {
        lock(visit.core);
        program_counters(agent.header, visit.core, time);
        note_time(agent.header, time);
        store_header(agent.header);
        unlock(visit.core);
    }
    run_counters(counters, true);
    if (!is_sample_due(visit.core, time)) {
        leave(&visit);
        return;
    }
    stored32 record[START_WORDS + 3 + 2 * BM_CONFIG_MAX_COUNTERS BM_CONFIG_SERIES(ROOM_OF_SERIES)];
    stored32* at = put_start(record, type, visit.core, time);
#if HAS_SERIES
    stored32* count __attribute__((unused)) = at;
    at = put32(at, 0);
#endif
    at = put_counters(type == RECORD_SAMPLE_WITH_PC ? put_word(at, pc) : at, counters);
    BM_CONFIG_SERIES(TAKE_SERIES)
    store_and_leave(&visit, time, record, at);
}

__attribute__((noinline)) void barman_sample_counters(bm_bool sample_return_address) {
    take_sample(sample_return_address ? RECORD_SAMPLE_WITH_PC : RECORD_SAMPLE, (uintptr_t)__builtin_return_address(0));
}

void barman_sample_counters_with_program_counter(const void* pc) {
    take_sample(pc != NULL ? RECORD_SAMPLE_WITH_PC : RECORD_SAMPLE, (uintptr_t)pc);
}

static void record_byte(enum record_type type, uint8_t value) {
    struct visit visit;
    if (enter_if_enabled(&visit)) {
        stored32 record[START_WORDS + 1];
        const uint64_t time = barman_ext_get_timestamp();
        store_and_leave(&visit, time, record, put_last_byte(put_start(record, type, visit.core, time), value));
    }
}

#if HAS_TASKS
void barman_record_task_switch(enum bm_task_switch_reason reason) {
    record_byte(RECORD_TASK_SWITCH, (uint8_t)reason);
}
#endif

void barman_before_idle(void) {
    record_byte(RECORD_HALT, 1);
}

void barman_after_idle(void) {
    record_byte(RECORD_HALT, 0);
}

/* A masked interrupt still wakes the core, and its handler's time then does not count as idle. */
void barman_wfi(void) {
    const uintptr_t interrupts = cpu_mask_interrupts();
    barman_before_idle();
    BM_WAIT(wfi);
    barman_after_idle();
    cpu_restore_interrupts(interrupts);
}

/* Here it would not. */
void barman_wfe(void) {
    barman_before_idle();
    BM_WAIT(wfe);
    barman_after_idle();
}

static void annotate(enum annotation_kind kind, uint32_t channel, uint32_t group, uint32_t colour, const char* text) {
    enum { LONGEST_TEXT = LONGEST_FRAME - (START_WORDS * 4 + WORD + 13) - 1 };
    const uint32_t length = text != NULL ? text_length(text, LONGEST_TEXT) : 0;
    struct visit visit;
    if (!(kind >= ANNOTATION_CHANNEL_NAME ? enter_if_ready(&visit) : enter_if_enabled(&visit))) {
        return;
    }
    stored32 record[LONGEST_FRAME / 4];
    const uint64_t time = barman_ext_get_timestamp();
    stored32* at = put_word(put_start(record, RECORD_ANNOTATION, visit.core, time), text != NULL ? length + 1 : 0);
    volatile uint8_t* end = put_last_byte(put32(put32(put32(at, channel), group), colour), (uint8_t)kind);
    if (text != NULL) {
        end = copy_bytes(copy_bytes(end, text, length), "", 1);
    }
    store_and_leave(&visit, time, record, end);
}

void barman_annotate_channel(bm_uint32 channel, bm_uint32 color, const char* string) {
    annotate(ANNOTATION_STRING, channel, 0, color, string);
}

void barman_annotate_marker(bm_uint32 color, const char* text) {
    annotate(ANNOTATION_MARKER, 0, 0, color, text);
}

void barman_annotate_name_channel(bm_uint32 channel, bm_uint32 group, const char* name) {
    annotate(ANNOTATION_CHANNEL_NAME, channel, group, 0, name);
}

void barman_annotate_name_group(bm_uint32 group, const char* name) {
    annotate(ANNOTATION_GROUP_NAME, 0, group, 0, name);
}

#if HAS_SERIES
static bool store_value(const struct visit* visit, uint32_t series, uint64_t time, uint32_t core, uint64_t value) {
    stored32 record[START_WORDS + 3];
    stored32* end = put64(put32(put_start(record, RECORD_CUSTOM_COUNTER, core, time), series), value);
    return store_and_leave(visit, time, record, end);
}

bm_bool barman_record_custom_counter(bm_uint32 series, bm_uint64 timestamp, bm_uint32 core, bm_uint64 value) {
    struct visit visit;
    return series < BM_CONFIG_NUM_CUSTOM_COUNTERS && (core < BM_CONFIG_MAX_CORES || core == BM_NO_CORE) &&
           enter_if_enabled(&visit) && store_value(&visit, series, timestamp, core, value);
}

bm_bool barman_record_custom_counter_now(bm_uint32 series, bm_bool is_per_cpu, bm_uint64 value) {
    struct visit visit;
    return series < BM_CONFIG_NUM_CUSTOM_COUNTERS && enter_if_enabled(&visit) &&
           store_value(&visit, series, barman_ext_get_timestamp(), is_per_cpu ? visit.core : BM_NO_CORE, value);
}
#endif
