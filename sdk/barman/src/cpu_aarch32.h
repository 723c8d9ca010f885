/* Armv7-A and -R, and the 32-bit state of later cores, in a privileged mode. */
#ifndef BARMAN_CPU_AARCH32_H
#define BARMAN_CPU_AARCH32_H

#include "layout.h"

#define READ_SYSTEM(name)                                                                                              \
    __extension__({                                                                                                    \
        uint32_t value_;                                                                                               \
        __asm__ volatile("mrc p15, 0, %0, " name : "=r"(value_));                                                      \
        value_;                                                                                                        \
    })
#define WRITE_SYSTEM(name, value) __asm__ volatile("mcr p15, 0, %0, " name "\n isb" : : "r"((uint32_t)(value)))

#define PMCR "c9, c12, 0"
#define PMCNTENSET "c9, c12, 1"
#define PMCNTENCLR "c9, c12, 2"
#define PMSELR "c9, c12, 5"
#define PMCCNTR "c9, c13, 0"
#define PMXEVTYPER "c9, c13, 1"
#define PMXEVCNTR "c9, c13, 2"

static inline uint32_t cpu_status(void) {
    uint32_t status;
    __asm__ volatile("mrs %0, cpsr" : "=r"(status));
    return status;
}

static inline uintptr_t cpu_mask_interrupts(void) {
    const uintptr_t before = cpu_status();
    __asm__ volatile("cpsid if" ::: "memory");
    return before;
}

static inline void cpu_restore_interrupts(uintptr_t before) {
    __asm__ volatile("msr cpsr_c, %0" : : "r"(before) : "memory");
}

static inline uint32_t cpu_midr(void) {
    return READ_SYSTEM("c0, c0, 0");
}

static inline uintptr_t cpu_mpidr(void) {
    return READ_SYSTEM("c0, c0, 5");
}

static inline void cpu_clean_line(uintptr_t address) {
    __asm__ volatile("mcr p15, 0, %0, c7, c10, 1" : : "r"(address) : "memory");
}

static inline bool cpu_has_cache(void) {
    return true;
}

/* The first cores with a PMU say nothing of it in ID_DFR0, so only its "none" can be trusted. */
static inline uint32_t cpu_pmu_version(void) {
    return READ_SYSTEM("c0, c1, 2") >> 24 & 0xf;
}

static inline bool cpu_has_pmu(void) {
    return cpu_pmu_version() != 0xf;
}

static inline bool cpu_is_hypervisor(void) {
    return (cpu_status() & 0x1f) == 0x1a;
}

static inline bool cpu_filters_cycles(void) {
    return cpu_pmu_version() >= 2;
}

#include "pmu_system.h"

#endif
