/* Memory-mapped registers. */
#ifndef BARMAN_REGISTERS_H
#define BARMAN_REGISTERS_H

#include "layout.h"

/* CoreSight is little-endian, but a Cortex-M converts for its private bus by itself. */
#define SWAPS_REGISTERS (IS_BIG_ENDIAN && !BM_IS_M_PROFILE)

#define CORESIGHT_LOCK_ACCESS 0xfb0U
#define CORESIGHT_KEY 0xc5acce55U

static inline uint32_t read_register(uintptr_t address) {
#if BM_CONFIG_USER_SUPPLIED_REGISTERS
    return barman_ext_read_register(address);
#else
    const uint32_t value = *(volatile uint32_t*)address;
    return SWAPS_REGISTERS ? __builtin_bswap32(value) : value;
#endif
}

static inline void write_sized(uintptr_t address, uint32_t size, uint32_t value) {
#if BM_CONFIG_USER_SUPPLIED_REGISTERS
    barman_ext_write_register(address, size, value);
#else
    if (size == 1) {
        *(volatile uint8_t*)address = (uint8_t)value;
    } else if (size == 2) {
        *(volatile uint16_t*)address = SWAPS_REGISTERS ? __builtin_bswap16((uint16_t)value) : (uint16_t)value;
    } else {
        *(volatile uint32_t*)address = SWAPS_REGISTERS ? __builtin_bswap32(value) : value;
    }
#endif
}

static inline void write_register(uintptr_t address, uint32_t value) {
    write_sized(address, 4, value);
}

#endif
