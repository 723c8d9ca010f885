/* Two tasks take turns, and one works three times as long as the other. Then the core sleeps through some ticks. */
#include "board.h"

enum { ROUNDS = 20, UNIT = 20011, NAPS = 10, HEAVY_TASK = 0, LIGHT_TASK = 7, CHANNEL = 3, GROUP = 2 };

static struct {
    volatile uint32_t ticks;
    volatile bm_task_id_t task;
} state; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables): the callbacks have no handle */

/* The same instructions in both functions. */
#define SPIN(count)                                                                                                    \
    for (volatile uint32_t left = (count); left != 0; left = left - 1) {                                               \
    }

__attribute__((noinline)) void three_quarters(void) {
    SPIN(3 * UNIT)
}

__attribute__((noinline)) void one_quarter(void){SPIN(UNIT)}

bm_task_id_t barman_ext_get_current_task_id(void) {
    return state.task;
}

/* It also tries to record from within the agent, as an NMI would. */
bm_bool barman_cc_work_ticks_sample_now(bm_uint64* value_out) {
    CHECK(!barman_cc_battery_used_update_value_now(1000000));
    *value_out = state.ticks;
    return (state.ticks & 1) == 0;
}

void on_tick(const void* pc) {
    state.ticks = state.ticks + 1;
    store_note_tick(pc);
    barman_sample_counters_with_program_counter(pc);
}

void run_other_core(void) {}

static void switch_to(bm_task_id_t task, enum bm_task_switch_reason reason) {
    state.task = task;
#if BM_CONFIG_MAX_TASK_INFOS > 0
    barman_record_task_switch(reason);
#else
    (void)reason;
#endif
}

#if BM_CONFIG_USER_SUPPLIED_PMU_DRIVER
bm_uint32 barman_ext_init(bm_uint32 n_event_types, const bm_uint32* event_types) {
    CHECK(n_event_types == 1 && event_types[0] == 0x08);
    return 1;
}

void barman_ext_start(void) {}

void barman_ext_stop(void) {}

bm_uint64 barman_ext_read_counter(bm_uint32 counter_no) {
    return counter_no + 5 * state.ticks;
}

bm_uint32 barman_ext_midr(void) {
    return 0x412fd034;
}

bm_uintptr barman_ext_mpidr(void) {
    return 0;
}
#endif

int run(void) {
    static const struct bm_protocol_task_info tasks[] = {{HEAVY_TASK, "heavy"}, {LIGHT_TASK, "light"}};
#ifdef ENABLE_FIRST
    barman_enable_sampling();
#endif
    barman_sample_counters(true);
    CHECK(store_start(1, tasks));
    CHECK(!store_start(1, tasks));
#if BM_CONFIG_MAX_TASK_INFOS > 0
    for (int entry = 1; entry < BM_CONFIG_MAX_TASK_INFOS; ++entry) {
        CHECK(barman_add_task_record(0, &tasks[1]));
    }
    CHECK(!barman_add_task_record(0, &tasks[1]));
#endif
    barman_annotate_name_group(GROUP, "Loop");
    barman_annotate_name_channel(CHANNEL, GROUP, "Stage");
    barman_annotate_marker(BM_ANNOTATE_COLOR_RED, "too early");

#ifndef ENABLE_FIRST
    barman_enable_sampling();
#endif
    board_start_ticks();
    for (uint32_t round = 1; round <= ROUNDS; ++round) {
        barman_cc_work_round_update_value_now(round);
        switch_to(HEAVY_TASK, BM_TASK_SWITCH_REASON_WAIT);
        barman_annotate_channel(CHANNEL, BM_ANNOTATE_COLOR_GREEN, "long");
        three_quarters();
        barman_annotate_channel(CHANNEL, BM_ANNOTATE_COLOR_CYCLIC, NULL);
        switch_to(LIGHT_TASK, BM_TASK_SWITCH_REASON_PREEMPTED);
        barman_annotate_channel(CHANNEL, BM_ANNOTATE_COLOR_BLUE, "short");
        one_quarter();
        barman_annotate_channel(CHANNEL, BM_ANNOTATE_COLOR_CYCLIC, NULL);
        barman_cc_battery_used_update_value(barman_ext_get_timestamp(), 250);
    }
    for (int nap = 0; nap < NAPS; ++nap) {
        barman_wfi();
    }
    barman_annotate_marker(BM_ANNOTATE_COLOR_RED, "done");
    barman_disable_sampling();

    one_quarter();
    barman_annotate_marker(BM_ANNOTATE_COLOR_RED, "too late");
    board_stop_ticks();
    store_dump();
    return 0;
}
