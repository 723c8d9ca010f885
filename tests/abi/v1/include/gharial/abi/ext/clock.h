/* Times on a clock other than the capture's. The host converts values, spans and off periods;
 * raw data is stored as it is. A provider with several clocks says which is in use before it emits.
 * Anything stamped over a minute before open, or over a second ahead, is counted as lost. */
#ifndef GHARIAL_ABI_EXT_CLOCK_H
#define GHARIAL_ABI_EXT_CLOCK_H

#include <gharial/abi/host.h>

#define GHARIAL_EXT_CLOCK "gharial.clock/1"

/* Device clocks are numbered from 0 to one less than this. */
#define GHARIAL_MAX_DEVICE_CLOCKS 1024u

typedef struct gharial_host_clock {
    uint32_t size;

    /* [provider thread] [open] From now on, times are nanoseconds on this clock of clock_gettime. The
     * host takes the snapshots itself. Answers UNAVAILABLE if the clock cannot be read. */
    gharial_status (*use_system_clock)(const gharial_host* host, int32_t clock_id);

    /* [provider thread] [open] Declares a device's clock under a number of the provider's choosing. It
     * ticks at about this rate, and wraps at `bits` bits, from 8 to 64. Declare it again after a reset. */
    void (*declare_device_clock)(const gharial_host* host, uint32_t clock, uint64_t ticks_per_second, uint32_t bits);

    /* [provider thread] [open] That clock showed `device_time` when host->now showed `host_time`. Give
     * a pair before the first time on it, and then about once a second. The host takes the drift from
     * successive pairs. A time must lie within half a wrap of the latest pair. */
    void (*sync)(const gharial_host* host, uint32_t clock, uint64_t device_time, uint64_t host_time);

    /* [provider thread] [open] From now on, times are ticks of that clock. */
    void (*use_device_clock)(const gharial_host* host, uint32_t clock);
} gharial_host_clock;

#endif
