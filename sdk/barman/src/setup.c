/* Starting, and the calls that change the header. */

#if HAS_TASKS
#define TASK_ARGUMENTS num_task_entries, task_entries,
#else
#define TASK_ARGUMENTS
#endif
#if HAS_MMAPS
#define MMAP_ARGUMENTS num_mmap_entries, mmap_entries,
#else
#define MMAP_ARGUMENTS
#endif
#define COMMON_ARGUMENTS target_name, clock_info, TASK_ARGUMENTS MMAP_ARGUMENTS timer_sample_rate

#if BM_CONFIG_MIN_SAMPLE_PERIOD > 0
/* ns * divisor / multiplier, a bit at a time: a 32-bit core would need a library for either step. */
static uint64_t ticks_in(uint64_t ns, const struct bm_protocol_clock_info* clock) {
    volatile uint64_t sum = 0; /* or Clang would multiply after all */
    for (uint64_t term = clock->timestamp_divisor; ns != 0; ns >>= 1, term <<= 1) {
        if ((ns & 1) != 0) {
            sum = sum + term;
        }
    }
    uint64_t product = sum;
    uint64_t remainder = 0;
    for (int bit = 0; bit < 64; ++bit) {
        remainder = remainder << 1 | product >> 63;
        product <<= 1;
        if (remainder >= clock->timestamp_multiplier) {
            remainder -= clock->timestamp_multiplier;
            product |= 1;
        }
    }
    return product;
}
#endif

#define ADD_PROCESSOR(midr, count, ...)                                                                                \
    {                                                                                                                  \
        static const uint32_t events[] = {__VA_ARGS__};                                                                \
        fits = fits && add_family(midr, count, events, NULL);                                                          \
    }

static bool fill_header(uint8_t* header, BM_COMMON_PARAMETERS) {
    static const struct bm_protocol_clock_info configured_clock = {BM_CONFIG_CLOCK_INFO};
    const struct bm_protocol_clock_info* clock = clock_info != NULL ? clock_info : &configured_clock;
    const uint64_t time = barman_ext_get_timestamp();
    bool fits =
        begin_header(header, target_name != NULL ? target_name : BM_CONFIG_TARGET_NAME, clock, timer_sample_rate) &&
        clock->timestamp_multiplier != 0 && clock->timestamp_divisor != 0;
    note_time(header, time);
#if HAS_TASKS
    for (uint32_t i = 0; task_entries != NULL && i < num_task_entries && i < BM_CONFIG_MAX_TASK_INFOS; ++i) {
        fits = fits && add_task(header, time, &task_entries[i]);
    }
#endif
#if HAS_MMAPS
    for (uint32_t i = 0; mmap_entries != NULL && i < num_mmap_entries && i < BM_CONFIG_MAX_MMAP_LAYOUTS; ++i) {
        fits = fits && add_mmap(header, time, &mmap_entries[i]);
    }
#endif
#if BM_CONFIG_MIN_SAMPLE_PERIOD > 0
    agent.min_sample_ticks = ticks_in(BM_CONFIG_MIN_SAMPLE_PERIOD, clock);
#endif
    BM_CONFIG_PROCESSORS(ADD_PROCESSOR)
    return fits;
}

static bool initialize(const struct store_place* place, BM_COMMON_PARAMETERS) {
    struct visit visit;
    if (agent.header != NULL || !enter(&visit)) {
        return false;
    }
    uint8_t* header = store_open(place);
    const bool is_whole = header != NULL && fill_header(header, COMMON_ARGUMENTS);
    if (is_whole) {
#if BM_HAS_RAM_STORE
        store_describe(header);
#endif
        *field64(header, 0) = MAGIC;
        store_header(header);
        barrier();
        agent.header = header;
    } else if (header != NULL) {
        store_close();
    }
    leave(&visit);
    set_enabled(agent.is_enabled); /* the DWT could not be started before now */
    return is_whole;
}

#if BM_HAS_RAM_STORE
bm_bool barman_initialize(bm_uint8* buffer, bm_uintptr buffer_length, BM_COMMON_PARAMETERS) {
    const struct store_place place = {buffer, buffer_length};
    return initialize(&place, COMMON_ARGUMENTS);
}
#elif BM_CONFIG_USE_DATASTORE == BM_CONFIG_USE_DATASTORE_STM
bm_bool barman_initialize_with_stm_interface(void* stm_configuration_registers, void* stm_extended_stimulus_ports,
                                             BM_COMMON_PARAMETERS) {
    const struct store_place place = {stm_configuration_registers, stm_extended_stimulus_ports};
    return initialize(&place, COMMON_ARGUMENTS);
}
#elif BM_CONFIG_USE_DATASTORE == BM_CONFIG_USE_DATASTORE_ITM && BM_IS_M_PROFILE
bm_bool barman_initialize_with_itm_interface(BM_COMMON_PARAMETERS) {
    static const struct store_place place = {(void*)0xe0000000U, NULL};
    return initialize(&place, COMMON_ARGUMENTS);
}
#elif BM_CONFIG_USE_DATASTORE == BM_CONFIG_USE_DATASTORE_ITM
bm_bool barman_initialize_with_itm_interface(void* itm_registers, BM_COMMON_PARAMETERS) {
    const struct store_place place = {itm_registers, NULL};
    return initialize(&place, COMMON_ARGUMENTS);
}
#else
bm_bool barman_initialize_with_user_supplied(void* datastore_config, BM_COMMON_PARAMETERS) {
    const struct store_place place = {.config = datastore_config};
    return initialize(&place, COMMON_ARGUMENTS);
}
#endif

bm_bool barman_initialize_pmu_family(bm_uint32 midr, bm_uint32 n_event_types, const bm_uint32* event_types,
                                     const bm_uint8* allowed_cores) {
    struct visit visit;
    if (!enter(&visit)) {
        return false;
    }
    lock(visit.core);
    const bool is_added = add_family(midr, n_event_types, event_types, allowed_cores);
    unlock(visit.core);
    leave(&visit);
    return is_added;
}

#if HAS_TASKS || HAS_MMAPS
static bool begin_change(struct visit* visit) {
    if (!enter_if_ready(visit)) {
        return false;
    }
    lock(visit->core);
    return true;
}

static bool end_change(const struct visit* visit, bool is_changed) {
    if (is_changed) {
        store_header(agent.header);
    }
    unlock(visit->core);
    leave(visit);
    return is_changed;
}
#endif

#if HAS_TASKS
bm_bool barman_add_task_record(bm_uint64 timestamp, const struct bm_protocol_task_info* task_entry) {
    struct visit visit;
    return task_entry != NULL && begin_change(&visit) &&
           end_change(&visit, add_task(agent.header, timestamp, task_entry));
}
#endif

#if HAS_MMAPS
bm_bool barman_add_mmap_record(bm_uint64 timestamp, const struct bm_protocol_mmap_layout* mmap_entry) {
    struct visit visit;
    return mmap_entry != NULL && begin_change(&visit) &&
           end_change(&visit, add_mmap(agent.header, timestamp, mmap_entry));
}
#endif
