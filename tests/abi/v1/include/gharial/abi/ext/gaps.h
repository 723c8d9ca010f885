/* Gaps that only the provider knows of. For one missing value, emit GHARIAL_VALUE_MISSING. */
#ifndef GHARIAL_ABI_EXT_GAPS_H
#define GHARIAL_ABI_EXT_GAPS_H

#include <gharial/abi/host.h>

#define GHARIAL_EXT_GAPS "gharial.gaps/1"

typedef struct gharial_host_gaps {
    uint32_t size;

    /* [provider thread] [open] The device or the driver dropped `count` values or records. */
    void (*lost)(const gharial_host* host, uint64_t count);

    /* [provider thread] [open] An instance, or GHARIAL_ALL, had no power between two times on the
     * provider's clock. Its running totals start afresh with their next value. */
    void (*powered_off)(const gharial_host* host, uint32_t instance, uint64_t from, uint64_t to);
} gharial_host_gaps;

#endif
