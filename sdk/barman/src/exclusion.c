/* Keeps interrupts and other cores out. It uses no exclusive access, which Armv6-M lacks and which may fault while the
 * MMU is off. */

struct core_claim {
    volatile bool is_inside; /* of the agent */
    volatile bool is_choosing;
    volatile uint32_t ticket; /* 0 unless it holds or awaits the lock */
};

/* NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): the API has no handle */
static struct core_claim claims[BM_CONFIG_MAX_CORES];

struct visit {
    uintptr_t interrupts;
    uint32_t core;
};

__attribute__((weak)) bm_uintptr barman_ext_disable_interrupts_local(void) {
    return cpu_mask_interrupts();
}

__attribute__((weak)) void barman_ext_enable_interrupts_local(bm_uintptr previous_state) {
    cpu_restore_interrupts(previous_state);
}

static inline void barrier(void) {
    __asm__ volatile("dmb sy" ::: "memory");
}

static inline uintptr_t this_mpidr(void) {
#if BM_CONFIG_USER_SUPPLIED_PMU_DRIVER
    return barman_ext_mpidr();
#else
    return cpu_mpidr();
#endif
}

/* False in what could not be masked, such as an NMI, if it interrupted the agent: to wait there would be for ever. */
static bool enter(struct visit* visit) {
    visit->interrupts = barman_ext_disable_interrupts_local();
#if BM_CONFIG_MAX_CORES > 1
    visit->core = barman_ext_map_multiprocessor_affinity_to_core_no(this_mpidr());
#else
    visit->core = 0;
#endif
    if (visit->core >= BM_CONFIG_MAX_CORES || claims[visit->core].is_inside) {
        barman_ext_enable_interrupts_local(visit->interrupts);
        return false;
    }
    claims[visit->core].is_inside = true;
    __asm__ volatile("" ::: "memory");
    return true;
}

static void leave(const struct visit* visit) {
    __asm__ volatile("" ::: "memory");
    claims[visit->core].is_inside = false;
    barman_ext_enable_interrupts_local(visit->interrupts);
}

static inline void take_ticket(struct core_claim* own) {
    /* One that wraps to 0 is taken again, until the queue has drained. */
    do {
        own->is_choosing = true;
        barrier();
        uint32_t highest = 0;
        for (uint32_t other = 0; other < BM_CONFIG_MAX_CORES; ++other) {
            const uint32_t ticket = claims[other].ticket;
            highest = ticket > highest ? ticket : highest;
        }
        own->ticket = highest + 1;
        barrier();
        own->is_choosing = false;
        barrier();
    } while (own->ticket == 0);
}

static inline bool is_ahead(uint32_t other, uint32_t core) {
    const uint32_t theirs = claims[other].ticket;
    const uint32_t ours = claims[core].ticket;
    return theirs != 0 && (theirs < ours || (theirs == ours && other < core));
}

/* Lamport's bakery. It is fair, so a core waits for at most one turn of each other. */
static void lock(uint32_t core) {
    if (BM_CONFIG_MAX_CORES == 1) {
        return;
    }
    take_ticket(&claims[core]);
    for (uint32_t other = 0; other < BM_CONFIG_MAX_CORES; ++other) {
        while (claims[other].is_choosing) {
            __asm__ volatile("yield");
        }
        barrier();
        while (is_ahead(other, core)) {
            __asm__ volatile("yield");
        }
    }
    barrier();
}

static void unlock(uint32_t core) {
    if (BM_CONFIG_MAX_CORES > 1) {
        barrier();
        claims[core].ticket = 0;
    }
}
