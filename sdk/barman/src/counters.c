/* Which events each core counts, and their totals. */

/* The built-in drivers keep slot 0 for cycles. */
enum { FIRST_EVENT_SLOT = !BM_CONFIG_USER_SUPPLIED_PMU_DRIVER };

struct family {
    uint32_t midr;
    uint32_t slots;
    uint32_t events[BM_CONFIG_MAX_COUNTERS];
    bm_core_set cores;
};

struct core_counters {
    uint64_t totals[BM_CONFIG_MAX_COUNTERS];
    uint32_t slots;
    bool is_programmed;
    bool is_running;
};

static struct {
    struct family families[BM_CONFIG_MAX_PMU_FAMILIES];
    uint32_t family_count;
    struct core_counters cores[BM_CONFIG_MAX_CORES];
} pmu; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables): the API has no handle */

static bool add_family(uint32_t midr, uint32_t count, const uint32_t* events, const uint8_t* allowed_cores) {
    if (pmu.family_count == BM_CONFIG_MAX_PMU_FAMILIES || count > BM_CONFIG_MAX_COUNTERS - FIRST_EVENT_SLOT ||
        (count != 0 && events == NULL)) {
        return false;
    }
    struct family* family = &pmu.families[pmu.family_count++];
    family->midr = midr;
    family->slots = FIRST_EVENT_SLOT + count;
    family->events[0] = CYCLES_EVENT;
    copy_bytes((volatile uint8_t*)(family->events + FIRST_EVENT_SLOT), events, count * sizeof *events);
    for (size_t i = 0; i < sizeof family->cores; ++i) {
        ((volatile uint8_t*)family->cores)[i] = allowed_cores != NULL ? allowed_cores[i] : 0xff;
    }
    return true;
}

static const struct family* family_of(uint32_t core, uint32_t midr) {
    const uint32_t implementer_and_part = 0xff00fff0;
    for (uint32_t i = pmu.family_count; i-- > 0;) {
        const struct family* family = &pmu.families[i];
        if (((family->midr ^ midr) & implementer_and_part) == 0 && (family->cores[core / 8] >> core % 8 & 1) != 0) {
            return family;
        }
    }
    return NULL;
}

/* For the calling core, which holds the lock. */
static void program_counters(uint8_t* header, uint32_t core, uint64_t time) {
    static const uint32_t only_cycles[] = {CYCLES_EVENT};
#if BM_CONFIG_USER_SUPPLIED_PMU_DRIVER
    const uint32_t midr = barman_ext_midr();
#else
    const uint32_t midr = cpu_midr();
#endif
    const struct family* family = family_of(core, midr);
    const uint32_t* events = family != NULL ? family->events : only_cycles;
    const uint32_t wanted = family != NULL ? family->slots : FIRST_EVENT_SLOT;
#if BM_CONFIG_USER_SUPPLIED_PMU_DRIVER
    const uint32_t taken = barman_ext_init(wanted, events);
#else
    const uint32_t taken = pmu_program(wanted, events);
#endif
    pmu.cores[core].slots = taken < wanted ? taken : wanted;
    pmu.cores[core].is_programmed = true;
    describe_core(header, core, time, midr, pmu.cores[core].slots, events);
}

static void run_counters(struct core_counters* counters, bool is_on) {
    if (counters->is_running != is_on) {
        counters->is_running = is_on;
#if BM_CONFIG_USER_SUPPLIED_PMU_DRIVER
        (is_on ? barman_ext_start : barman_ext_stop)();
#else
        pmu_run(counters->slots, is_on);
#endif
    }
}

static stored32* put_counters(stored32* at, struct core_counters* counters) {
    for (uint32_t slot = 0; slot < counters->slots; ++slot) {
#if BM_CONFIG_USER_SUPPLIED_PMU_DRIVER
        const uint64_t total = barman_ext_read_counter(slot);
#else
        const uint64_t total = pmu_read(slot, counters->totals[slot]);
        counters->totals[slot] = total != NO_VALUE ? total : counters->totals[slot];
#endif
        at = put64(at, total);
    }
    return at;
}
