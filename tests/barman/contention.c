/* Every core records as fast as it can, while its timer's handler records too. */
#include "board.h"

enum { VALUES = 2000 };

static struct {
    volatile uint32_t ticks[BM_CONFIG_MAX_CORES];
    volatile bool is_done[BM_CONFIG_MAX_CORES];
} state; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables): the callbacks have no handle */

bm_uint32 barman_ext_map_multiprocessor_affinity_to_core_no(bm_uintptr mpidr) {
    return mpidr & 0xff;
}

bm_uint32 barman_ext_map_multiprocessor_affinity_to_cluster_no(bm_uintptr mpidr) {
    return mpidr >> 8 & 0xff;
}

bm_bool barman_cc_work_ticks_sample_now(bm_uint64* value_out) {
    *value_out = state.ticks[board_core()];
    return true;
}

void on_tick(const void* pc) {
    state.ticks[board_core()] = state.ticks[board_core()] + 1;
    barman_sample_counters_with_program_counter(pc);
}

void run_other_core(void) {
    board_start_ticks();
    for (uint32_t value = 1; value <= VALUES; ++value) {
        CHECK(barman_cc_work_round_update_value_now(value));
        /* Lengths differ, so that a circular buffer needs every size of padding. */
        barman_annotate_marker(BM_ANNOTATE_COLOR_CYCLIC, &"xxxxxxxxxxxxxxxx"[value & 15]);
    }
    board_stop_ticks();
    state.is_done[board_core()] = true;
}

int run(void) {
    CHECK(store_start(0, NULL));
    barman_enable_sampling();
    for (uint32_t core = 1; core < BM_CONFIG_MAX_CORES; ++core) {
        board_start_core(core);
    }
    run_other_core();
    for (uint32_t core = 0; core < BM_CONFIG_MAX_CORES; ++core) {
        while (!state.is_done[core]) {
            __asm__ volatile("yield");
        }
    }
    store_dump();
    return 0;
}
