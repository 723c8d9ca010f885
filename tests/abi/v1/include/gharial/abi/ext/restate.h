/* A fresh start, so that a later part of a capture opens alone. Without it the flight recorder keeps
 * every description that the provider ever gave, which suits a provider that gives few. */
#ifndef GHARIAL_ABI_EXT_RESTATE_H
#define GHARIAL_ABI_EXT_RESTATE_H

#include <gharial/abi/host.h>

#define GHARIAL_EXT_RESTATE "gharial.restate/1"

typedef struct gharial_provider_restate {
    uint32_t size;

    /* [provider thread] [open, straight after a read] Says again all that a reader needs before the
     * data that follows: names, queues, open streams, perf events and their ids, formats, threads, maps
     * and build ids. On OK the host may forget the earlier ones; on anything else it keeps them. */
    gharial_status (*restate)(void* self, const gharial_host* host);
} gharial_provider_restate;

#endif
