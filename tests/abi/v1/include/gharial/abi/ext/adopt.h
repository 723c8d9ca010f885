/* Counters that users define in their own events XML (-E). */
#ifndef GHARIAL_ABI_EXT_ADOPT_H
#define GHARIAL_ABI_EXT_ADOPT_H

#include <gharial/abi/host.h>

#define GHARIAL_EXT_ADOPT "gharial.adopt/1"

typedef struct gharial_provider_adopt {
    uint32_t size;

    /* [provider thread] [after describe] Called for each of the user's counters that no provider
     * described. Answers OK (mine), NOTHING (not mine), UNAVAILABLE (mine, but not on this machine) or
     * INVALID (mine, but written wrongly: the user sees the file, the line and the reason). The same
     * attributes come again with open. */
    gharial_status (*adopt)(void* self, const gharial_host* host, const char* counter,
                            const gharial_attribute* attributes, uint32_t attribute_count);
} gharial_provider_adopt;

#endif
