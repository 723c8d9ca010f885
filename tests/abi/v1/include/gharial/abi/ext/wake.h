/* Reads that follow a descriptor, beside or instead of the timer. */
#ifndef GHARIAL_ABI_EXT_WAKE_H
#define GHARIAL_ABI_EXT_WAKE_H

#include <gharial/abi/host.h>

#define GHARIAL_EXT_WAKE "gharial.wake/1"

typedef struct gharial_host_wake {
    uint32_t size;

    /* [provider thread] [open] Call read whenever poll gives one of `events` (POLLIN, POLLPRI) for
     * `fd`. The descriptor stays the provider's. The watch ends with close, or after the read that
     * follows a hang-up. */
    void (*watch)(const gharial_host* host, int32_t fd, uint32_t events);

    /* [provider thread] [open] Ends a watch. Call it before closing the descriptor. */
    void (*unwatch)(const gharial_host* host, int32_t fd);
} gharial_host_wake;

#endif
