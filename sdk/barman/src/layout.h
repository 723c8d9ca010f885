/* Where things lie in a dump of protocol version 3. Everything is packed, in the target's byte order. */
#ifndef BARMAN_LAYOUT_H
#define BARMAN_LAYOUT_H

#include "../barman.h"

#define HAS_TASKS (BM_CONFIG_MAX_TASK_INFOS > 0)
#define HAS_MMAPS (BM_CONFIG_MAX_MMAP_LAYOUTS > 0)
#define HAS_SERIES (BM_CONFIG_NUM_CUSTOM_COUNTERS > 0)
#define IS_BIG_ENDIAN (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)

/* "BARMAN64" or "BARMAN32" */
#define MAGIC (UINT64_C(0x4241524d414e0000) | (sizeof(void*) == 8 ? 0x3634 : 0x3332))
#define CYCLES_EVENT UINT32_MAX
#define NO_VALUE UINT64_MAX

enum {
    PROTOCOL_VERSION = 3,
    WORD = sizeof(void*),

    VERSION_AT = 8,
    LAST_TIME_AT = 24,
    SAMPLE_RATE_AT = 32,
    STRINGS_USED_AT = 92,
    STRINGS_AT = 96,
    CORES_AT = STRINGS_AT + BM_CONFIG_STRING_TABLE_SIZE,
    CORE_SIZE = 20 + WORD + 4 * BM_MAX_PMU_COUNTERS,
    TASKS_AT = CORES_AT + BM_CONFIG_MAX_CORES * CORE_SIZE,
    TASK_SIZE = 16,
    MMAPS_AT = TASKS_AT + HAS_TASKS * 4 + BM_CONFIG_MAX_TASK_INFOS * TASK_SIZE,
    MMAP_SIZE = HAS_TASKS * 12 + 3 * WORD + 4,
    CHARTS_AT = MMAPS_AT + HAS_MMAPS * 4 + BM_CONFIG_MAX_MMAP_LAYOUTS * MMAP_SIZE,
    CHARTS_END = CHARTS_AT + HAS_SERIES * 4 + BM_CONFIG_NUM_CUSTOM_CHARTS * 7 + BM_CONFIG_NUM_CUSTOM_COUNTERS * 31,
    CAPACITY_AT = (CHARTS_END + 7) / 8 * 8,
    WRITE_OFFSET_AT = CAPACITY_AT + 8,
    READ_OFFSET_AT = CAPACITY_AT + 16,
    TOTAL_WRITTEN_AT = CAPACITY_AT + 24,
    BASE_ADDRESS_AT = CAPACITY_AT + 32,
    HEADER_SIZE = CAPACITY_AT + 40,

    LONGEST_FRAME = 256 - 2 * WORD,
};

enum record_type {
    RECORD_SAMPLE = 1,
    RECORD_SAMPLE_WITH_PC,
    RECORD_TASK_SWITCH,
    RECORD_CUSTOM_COUNTER,
    RECORD_ANNOTATION,
    RECORD_HALT,
};

enum annotation_kind { ANNOTATION_STRING, ANNOTATION_MARKER, ANNOTATION_CHANNEL_NAME, ANNOTATION_GROUP_NAME };

_Static_assert(BM_CONFIG_STRING_TABLE_SIZE % 4 == 0, "BM_CONFIG_STRING_TABLE_SIZE must be a multiple of 4");

/* The firmware's buffer has a type of its own. Being volatile, a copy never becomes a call of memcpy. */
typedef volatile uint32_t __attribute__((may_alias)) stored32;
typedef volatile uint64_t __attribute__((may_alias)) stored64;
typedef volatile uintptr_t __attribute__((may_alias)) stored_word;

static inline volatile uint8_t* copy_bytes(volatile uint8_t* to, const void* from, size_t size) {
    for (size_t i = 0; i < size; ++i) {
        to[i] = ((const uint8_t*)from)[i];
    }
    return to + size;
}

/* Each returns the place after the field, which need be aligned only to 4. */
static inline stored32* put32(stored32* at, uint32_t value) {
    *at = value;
    return at + 1;
}

static inline stored32* put64(stored32* at, uint64_t value) {
    at[IS_BIG_ENDIAN] = (uint32_t)value;
    at[!IS_BIG_ENDIAN] = (uint32_t)(value >> 32);
    return at + 2;
}

static inline stored32* put_word(stored32* at, uintptr_t value) {
    return WORD == 8 ? put64(at, value) : put32(at, (uint32_t)value);
}

#endif
