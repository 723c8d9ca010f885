/* The PMU of the A and R profiles, in either state. Slot 0 is the cycle counter, and slot n is event counter n - 1. */
#ifndef BARMAN_PMU_SYSTEM_H
#define BARMAN_PMU_SYSTEM_H

#define PMU_CYCLE_COUNTER 31U

/* Returns how many of the slots it has. */
static inline uint32_t pmu_program(uint32_t slots, const uint32_t* events) {
    const uint32_t enable = 1;
    const uint32_t divide_cycles = 8;
    const uint32_t count_in_hypervisor = 1U << 27;
    if (!cpu_has_pmu()) {
        return 1;
    }
    const uint32_t control = (uint32_t)READ_SYSTEM(PMCR);
    const uint32_t present = 1 + (control >> 11 & 0x1f);
    const uint32_t filter = cpu_is_hypervisor() ? count_in_hypervisor : 0;
    slots = slots < present ? slots : present;
    for (uint32_t slot = 1; slot < slots; ++slot) {
        WRITE_SYSTEM(PMSELR, slot - 1);
        WRITE_SYSTEM(PMXEVTYPER, filter | events[slot]);
    }
    if (cpu_filters_cycles()) {
        WRITE_SYSTEM(PMSELR, PMU_CYCLE_COUNTER);
        WRITE_SYSTEM(PMXEVTYPER, filter);
    }
    WRITE_SYSTEM(PMCR, (control | enable) & ~divide_cycles);
    return slots;
}

/* The cycle counter is never reset or stopped, since the firmware may tell the time by it. */
static inline void pmu_run(uint32_t slots, bool is_on) {
    const uint32_t event_counters = (1U << (slots - 1)) - 1;
    if (cpu_has_pmu() && is_on) {
        WRITE_SYSTEM(PMCNTENSET, event_counters | 1U << PMU_CYCLE_COUNTER);
    } else if (cpu_has_pmu()) {
        WRITE_SYSTEM(PMCNTENCLR, event_counters);
    }
}

/* Its low half is the counter as last read, so a wrap since then carries into the high half. */
static inline uint64_t pmu_read(uint32_t slot, uint64_t last_total) {
    uint32_t now;
    if (slot != 0) {
        WRITE_SYSTEM(PMSELR, slot - 1);
        now = (uint32_t)READ_SYSTEM(PMXEVCNTR);
    } else if (!cpu_has_pmu()) {
        return NO_VALUE;
    } else if (WORD == 8) {
        return READ_SYSTEM(PMCCNTR);
    } else {
        now = (uint32_t)READ_SYSTEM(PMCCNTR);
    }
    return last_total + (uint32_t)(now - (uint32_t)last_total);
}

#endif
