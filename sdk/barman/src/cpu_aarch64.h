/* AArch64, at EL1 or above. */
#ifndef BARMAN_CPU_AARCH64_H
#define BARMAN_CPU_AARCH64_H

#include "layout.h"

#define READ_SYSTEM(name)                                                                                              \
    __extension__({                                                                                                    \
        uint64_t value_;                                                                                               \
        __asm__ volatile("mrs %0, " name : "=r"(value_));                                                              \
        value_;                                                                                                        \
    })
#define WRITE_SYSTEM(name, value) __asm__ volatile("msr " name ", %0\n isb" : : "r"((uint64_t)(value)))

#define PMCR "pmcr_el0"
#define PMCNTENSET "pmcntenset_el0"
#define PMCNTENCLR "pmcntenclr_el0"
#define PMSELR "pmselr_el0"
#define PMCCNTR "pmccntr_el0"
#define PMXEVTYPER "pmxevtyper_el0"
#define PMXEVCNTR "pmxevcntr_el0"

static inline uintptr_t cpu_mask_interrupts(void) {
    const uintptr_t before = READ_SYSTEM("daif");
    __asm__ volatile("msr daifset, #3" ::: "memory");
    return before;
}

static inline void cpu_restore_interrupts(uintptr_t before) {
    __asm__ volatile("msr daif, %0" : : "r"(before) : "memory");
}

static inline uint32_t cpu_midr(void) {
    return (uint32_t)READ_SYSTEM("midr_el1");
}

static inline uintptr_t cpu_mpidr(void) {
    return READ_SYSTEM("mpidr_el1");
}

static inline void cpu_clean_line(uintptr_t address) {
    __asm__ volatile("dc cvac, %0" : : "r"(address) : "memory");
}

static inline bool cpu_has_cache(void) {
    return true;
}

static inline bool cpu_has_pmu(void) {
    const uint64_t version = READ_SYSTEM("id_aa64dfr0_el1") >> 8 & 0xf;
    return version != 0 && version != 0xf;
}

static inline bool cpu_is_hypervisor(void) {
    return (READ_SYSTEM("currentel") >> 2 & 3) == 2;
}

static inline bool cpu_filters_cycles(void) {
    return true;
}

#include "pmu_system.h"

#endif
