/* Cortex-M, in privileged code. Its one counter is the DWT's cycle counter. */
#ifndef BARMAN_CPU_CORTEX_M_H
#define BARMAN_CPU_CORTEX_M_H

#include "registers.h"

/* The baseline cores have no cycle counter, ITM or cache. */
#define IS_MAINLINE (__ARM_ARCH_ISA_THUMB >= 2)

#define SCB_CPUID 0xe000ed00U
#define SCB_CCR 0xe000ed14U
#define SCB_DCCMVAC 0xe000ef68U
#define DEMCR 0xe000edfcU
#define DWT_CTRL 0xe0001000U
#define DWT_CYCCNT 0xe0001004U
#define DWT_COUNTS_CYCLES 1U

static inline uintptr_t cpu_mask_interrupts(void) {
    uintptr_t before;
    __asm__ volatile("mrs %0, primask\n cpsid i" : "=r"(before) : : "memory");
    return before;
}

static inline void cpu_restore_interrupts(uintptr_t before) {
    __asm__ volatile("msr primask, %0\n isb" : : "r"(before) : "memory");
}

static inline uint32_t cpu_midr(void) {
    return read_register(SCB_CPUID);
}

static inline uintptr_t cpu_mpidr(void) {
    return 0;
}

static inline void cpu_clean_line(uintptr_t address) {
    write_register(SCB_DCCMVAC, address);
}

static inline bool cpu_has_cache(void) {
    const uint32_t data_cache_is_on = 1U << 16;
    return IS_MAINLINE && (read_register(SCB_CCR) & data_cache_is_on) != 0;
}

static inline void cpu_enable_trace(void) {
    const uint32_t trace_is_on = 1U << 24;
    write_register(DEMCR, read_register(DEMCR) | trace_is_on);
    write_register(DWT_CTRL + CORESIGHT_LOCK_ACCESS, CORESIGHT_KEY);
}

/* The hardware sends the PC to the ITM every `period` cycles. */
static inline void dwt_sample_pc(uint32_t period) {
    const uint32_t slow_tap = 1U << 9;
    const uint32_t sample_pc = 1U << 12;
    const uint32_t countdown_fields = 0x3fe;
    const uint32_t off = read_register(DWT_CTRL) & ~sample_pc;
    /* The countdown may be changed only while sampling is off. */
    write_register(DWT_CTRL, off);
    if (period != 0) {
        const uint32_t countdown = period > 1024 ? slow_tap | (period / 1024 - 1) << 1 : (period / 64 - 1) << 1;
        const uint32_t ready = (off & ~countdown_fields) | countdown | DWT_COUNTS_CYCLES;
        write_register(DWT_CTRL, ready);
        write_register(DWT_CTRL, ready | sample_pc);
    }
}

static inline uint32_t pmu_program(uint32_t slots, const uint32_t* events) {
    (void)slots;
    (void)events;
    return 1;
}

/* The cycle counter is never reset or stopped, since the firmware may tell the time by it. */
static inline void pmu_run(uint32_t slots, bool is_on) {
    (void)slots;
    if (IS_MAINLINE && is_on) {
        cpu_enable_trace();
        write_register(DWT_CTRL, read_register(DWT_CTRL) | DWT_COUNTS_CYCLES);
    }
}

/* Its low half is the counter as last read, so a wrap since then carries into the high half. */
static inline uint64_t pmu_read(uint32_t slot, uint64_t last_total) {
    (void)slot;
    if (!IS_MAINLINE || (read_register(DWT_CTRL) & DWT_COUNTS_CYCLES) == 0) {
        return NO_VALUE;
    }
    return last_total + (uint32_t)(read_register(DWT_CYCCNT) - (uint32_t)last_total);
}

#endif
