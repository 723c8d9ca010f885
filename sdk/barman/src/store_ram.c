/* The linear and circular stores: the header, then blocks. The header's offsets cover only whole blocks at every
 * moment, so a debugger may stop the firmware anywhere. */

#define IS_CIRCULAR (BM_CONFIG_USE_DATASTORE == BM_CONFIG_USE_DATASTORE_CIRCULAR_RAM_BUFFER)
#define PADDING_BIT ((uintptr_t)1 << (8 * WORD - 1))

struct store_place {
    uint8_t* buffer;
    uintptr_t length;
};

/* Places in the data area, so that nothing need be divided. */
static struct {
    uintptr_t capacity;
    uintptr_t used;
    uintptr_t read_at;
    uintptr_t write_at;
} ram; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables): the API has no handle */

/* For a debugger that reads over the bus. No core has a shorter line. */
static void clean_cache(const volatile void* from, size_t size) {
    const uintptr_t line = 32;
    if (cpu_has_cache()) {
        for (uintptr_t at = (uintptr_t)from & ~(line - 1); at < (uintptr_t)from + size; at += line) {
            cpu_clean_line(at);
        }
    }
    __asm__ volatile("dsb sy" ::: "memory");
}

static uint8_t* store_open(const struct store_place* place) {
    const uintptr_t skipped = -(uintptr_t)place->buffer & 7;
    if (place->buffer == NULL || place->length < skipped + HEADER_SIZE + LONGEST_FRAME + WORD) {
        return NULL;
    }
    ram.capacity = (place->length - skipped - HEADER_SIZE) / WORD * WORD;
    return place->buffer + skipped;
}

static void store_close(void) {}

static void store_describe(uint8_t* header) {
    *field64(header, CAPACITY_AT) = ram.capacity;
    put_word(field32(header, BASE_ADDRESS_AT), (uintptr_t)header + HEADER_SIZE);
}

static void store_header(uint8_t* header) {
    clean_cache(header, HEADER_SIZE);
}

static inline stored_word* length_word(uint8_t* header, uintptr_t at) {
    return (stored_word*)(void*)(header + HEADER_SIZE + at);
}

static void drop_oldest(uint8_t* header, uintptr_t room) {
    if (ram.capacity - ram.used >= room) {
        return;
    }
    while (ram.capacity - ram.used < room) {
        uintptr_t size = WORD + (*length_word(header, ram.read_at) & ~PADDING_BIT);
        /* A stray write to the buffer costs what it holds, and must not lead outside it. */
        if (size > ram.used || size % WORD != 0) {
            size = ram.used;
        }
        ram.used -= size;
        ram.read_at += size;
        ram.read_at -= ram.read_at >= ram.capacity ? ram.capacity : 0;
        *field64(header, READ_OFFSET_AT) += size;
    }
    clean_cache(header + READ_OFFSET_AT, 8);
}

static void commit_block(uint8_t* header, uintptr_t size) {
    clean_cache(length_word(header, ram.write_at), size);
    ram.used += size;
    ram.write_at = ram.write_at + size == ram.capacity ? 0 : ram.write_at + size;
    *field64(header, WRITE_OFFSET_AT) += size;
    *field64(header, TOTAL_WRITTEN_AT) += size;
    clean_cache(header + WRITE_OFFSET_AT, 24);
}

static bool store_record(uint8_t* header, uint32_t core, const stored32* record, size_t length) {
    (void)core;
    const uintptr_t payload = (length + WORD - 1) / WORD * WORD;
    const uintptr_t size = WORD + payload;
    clean_cache(header + LAST_TIME_AT, 8);
    if (size > ram.capacity - (IS_CIRCULAR ? 0 : ram.used)) {
        /* Were shorter records still let in, the end would lack some kinds and not others. */
        ram.used = IS_CIRCULAR ? ram.used : ram.capacity;
        return false;
    }
    if (IS_CIRCULAR) {
        const uintptr_t tail = ram.capacity - ram.write_at;
        if (size > tail) {
            drop_oldest(header, tail);
            *length_word(header, ram.write_at) = PADDING_BIT | (tail - WORD);
            commit_block(header, tail);
        }
        drop_oldest(header, size);
    }
    *length_word(header, ram.write_at) = payload;
    stored32* to = (stored32*)length_word(header, ram.write_at + WORD);
    for (size_t i = 0; i < (length + 3) / 4; ++i) {
        to[i] = record[i];
    }
    commit_block(header, size);
    return true;
}
