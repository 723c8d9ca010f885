/* QEMU's `mps2-an385`: SysTick for the ticks, and a board timer for the time. */
#include "board.h"

#define REGISTER(address) (*(volatile uint32_t*)(address))
#define SYSTICK_CONTROL REGISTER(0xe000e010U)
#define SYSTICK_RELOAD REGISTER(0xe000e014U)
#define TIMER_CONTROL REGISTER(0x40000000U)
#define TIMER_VALUE REGISTER(0x40000004U)
#define TIMER_RELOAD REGISTER(0x40000008U)
#define SPARE_TIMER_CONTROL REGISTER(0x40001000U)
#define SPARE_TIMER_RELOAD REGISTER(0x40001008U)
#define CLOCK_HZ 25000000

/* The core has pushed the interrupted address as the seventh word. */
__asm__(".section .start, \"ax\"\n"
        ".word stack_top, reset\n"
        ".rept 13\n .word fault\n .endr\n"
        ".word systick\n"
        ".text\n"
        ".thumb_func\n"
        "systick:\n"
        "  ldr r0, [sp, #24]\n push {r0, lr}\n bl on_tick\n pop {r0, pc}\n");

void fault(void) {
    host_exit(250);
}

void reset(void) {
    TIMER_RELOAD = UINT32_MAX;
    TIMER_CONTROL = 1;
    host_exit(run());
}

/* It would wrap after 171 s, and no test runs for one. */
bm_uint64 barman_ext_get_timestamp(void) {
    return UINT32_MAX - TIMER_VALUE;
}

const struct bm_protocol_clock_info* board_clock(void) {
    static const struct bm_protocol_clock_info clock = {0, 1000000000, CLOCK_HZ, 0};
    return &clock;
}

uint32_t board_core(void) {
    return 0;
}

void board_start_core(uint32_t core) {
    CHECK(core == 0);
}

void board_start_ticks(void) {
    const uint32_t interrupt_on_core_clock = 7;
    SYSTICK_RELOAD = CLOCK_HZ / TICK_RATE - 1;
    SPARE_TIMER_RELOAD = CLOCK_HZ / TICK_RATE - 1;
    SYSTICK_CONTROL = interrupt_on_core_clock;
    /* Before it wakes a core, QEMU skips on to the next timer's end. So let that be close behind. */
    SPARE_TIMER_CONTROL = 1;
}

void board_stop_ticks(void) {
    SYSTICK_CONTROL = 0;
}
