/* Fills in the dump's header. The caller holds the lock. */

#define NO_STRING UINT32_MAX

static inline stored32* field32(uint8_t* header, size_t offset) {
    return (stored32*)(void*)(header + offset);
}

static inline stored64* field64(uint8_t* header, size_t offset) {
    return (stored64*)(void*)(header + offset);
}

/* At most `longest`, and not within a UTF-8 character. */
static uint32_t text_length(const char* text, uint32_t longest) {
    uint32_t length = 0;
    while (length < longest && text[length] != '\0') {
        ++length;
    }
    while (length > 0 && ((uint8_t)text[length] & 0xc0) == 0x80) {
        --length;
    }
    return length;
}

/* Returns its offset. It may share the end of a text that is there. */
static uint32_t add_string(uint8_t* header, const char* text, uint32_t longest) {
    volatile uint8_t* strings = header + STRINGS_AT;
    const uint32_t used = *field32(header, STRINGS_USED_AT);
    text = text != NULL ? text : "";
    const uint32_t length = text_length(text, longest);
    for (uint32_t start = 0; start + length < used; ++start) {
        uint32_t same = 0;
        while (same < length && strings[start + same] == (uint8_t)text[same]) {
            ++same;
        }
        if (same == length && strings[start + length] == '\0') {
            return start;
        }
    }
    if (length >= BM_CONFIG_STRING_TABLE_SIZE - used) {
        return NO_STRING;
    }
    *copy_bytes(strings + used, text, length) = '\0';
    *field32(header, STRINGS_USED_AT) = used + length + 1;
    return used;
}

#if HAS_TASKS
static bool add_task(uint8_t* header, uint64_t time, const struct bm_protocol_task_info* task) {
    const uint32_t used = *field32(header, TASKS_AT);
    const uint32_t name = used < BM_CONFIG_MAX_TASK_INFOS ? add_string(header, task->task_name, 31) : NO_STRING;
    if (name == NO_STRING) {
        return false;
    }
    put32(put32(put64(field32(header, TASKS_AT + 4 + used * TASK_SIZE), time), task->task_id), name);
    *field32(header, TASKS_AT) = used + 1;
    return true;
}
#endif

#if HAS_MMAPS
static bool add_mmap(uint8_t* header, uint64_t time, const struct bm_protocol_mmap_layout* map) {
    const uint32_t used = *field32(header, MMAPS_AT);
    const uint32_t name = used < BM_CONFIG_MAX_MMAP_LAYOUTS ? add_string(header, map->image_name, 255) : NO_STRING;
    if (name == NO_STRING) {
        return false;
    }
    stored32* at = field32(header, MMAPS_AT + 4 + used * MMAP_SIZE);
#if HAS_TASKS
    at = put32(put64(at, time), map->task_id);
#else
    (void)time;
#endif
    put32(put_word(put_word(put_word(at, map->base_address), map->length), map->image_offset), name);
    *field32(header, MMAPS_AT) = used + 1;
    return true;
}
#endif

#if HAS_SERIES
struct chart {
    const char* name;
    uint8_t style[3];
};

struct series {
    double multiplier; /* only its bytes are copied, so no floating-point unit is needed */
    const char* texts[3];
    uint32_t chart;
    uint32_t colour;
    uint8_t style[3];
};

#define CHART_ROW(name, composition, rendering, flags) {name, {composition, rendering, flags}},
#define FLAGS_SAMPLED 1
#define FLAGS_PER_CPU 0
#define FLAGS_GLOBAL 0
#define SERIES_ROW(number, id, kind, chart, name, units, description, colour, multiplier, value_class, display)        \
    {multiplier, {name, units, description}, chart, colour, {value_class, display, FLAGS_##kind}},

static const struct chart charts[BM_CONFIG_NUM_CUSTOM_CHARTS] = {BM_CONFIG_CHARTS(CHART_ROW)};
static const struct series all_series[BM_CONFIG_NUM_CUSTOM_COUNTERS] = {BM_CONFIG_SERIES(SERIES_ROW)};

static bool add_charts(uint8_t* header) {
    bool fits = true;
    volatile uint8_t* at = (volatile uint8_t*)put32(field32(header, CHARTS_AT), BM_CONFIG_NUM_CUSTOM_CHARTS);
    for (const struct chart* chart = charts; chart != charts + BM_CONFIG_NUM_CUSTOM_CHARTS; ++chart) {
        const uint32_t name = add_string(header, chart->name, 255);
        fits = fits && name != NO_STRING;
        at = copy_bytes(copy_bytes(at, &name, 4), chart->style, 3);
    }
    for (const struct series* series = all_series; series != all_series + BM_CONFIG_NUM_CUSTOM_COUNTERS; ++series) {
        at = copy_bytes(at, &series->chart, 4);
        for (size_t i = 0; i < 3; ++i) {
            const uint32_t text = add_string(header, series->texts[i], 255);
            fits = fits && text != NO_STRING;
            at = copy_bytes(at, &text, 4);
        }
        at = copy_bytes(copy_bytes(copy_bytes(at, &series->colour, 4), &series->multiplier, 8), series->style, 3);
    }
    return fits;
}
#endif

/* All but the tables of cores, tasks and maps, the store's part and the magic. */
static bool begin_header(uint8_t* header, const char* target_name, const struct bm_protocol_clock_info* clock,
                         uint32_t sample_rate) {
    for (size_t offset = 0; offset < HEADER_SIZE; offset += 4) {
        *field32(header, offset) = 0;
    }
    const uint32_t name = add_string(header, target_name, 255);
    stored32* at = field32(header, VERSION_AT);
    put32(put32(put32(put32(at, PROTOCOL_VERSION), HEADER_SIZE), BM_CONFIG_USE_DATASTORE), name);

    at = put32(field32(header, SAMPLE_RATE_AT), sample_rate);
    at = put32(put32(put32(at, BM_CONFIG_MAX_CORES), BM_CONFIG_MAX_TASK_INFOS), BM_CONFIG_MAX_MMAP_LAYOUTS);
    at = put32(put32(put32(at, BM_MAX_PMU_COUNTERS), BM_CONFIG_STRING_TABLE_SIZE), BM_CONFIG_NUM_CUSTOM_COUNTERS);
    at = put64(put64(at, clock->timestamp_base), clock->timestamp_multiplier);
    put64(put64(at, clock->timestamp_divisor), clock->unix_base_ns);
#if HAS_SERIES
    if (!add_charts(header)) {
        return false;
    }
#endif
    return name != NO_STRING;
}

static void describe_core(uint8_t* header, uint32_t core, uint64_t time, uint32_t midr, uint32_t slots,
                          const uint32_t* events) {
    const uintptr_t mpidr = this_mpidr();
#if BM_CONFIG_MAX_CORES > 1
    const uint32_t cluster = barman_ext_map_multiprocessor_affinity_to_cluster_no(mpidr);
#else
    const uint32_t cluster = 0;
#endif
    stored32* count =
        put32(put_word(put32(put64(field32(header, CORES_AT + core * CORE_SIZE), time), midr), mpidr), cluster);
    for (uint32_t slot = 0; slot < slots; ++slot) {
        count[1 + slot] = events[slot];
    }
    *count = slots;
}
