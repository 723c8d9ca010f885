/* Times on a clock other than the capture's. The host converts values, spans and off periods;
 * raw data is stored as it is. */
#ifndef GHARIAL_ABI_EXT_CLOCK_H
#define GHARIAL_ABI_EXT_CLOCK_H

#include <gharial/abi/host.h>

#define GHARIAL_EXT_CLOCK "gharial.clock/1"

typedef struct gharial_host_clock {
    uint32_t size;

    /* [provider thread] [in open] Times are nanoseconds on this clock of clock_gettime. The host takes
     * the snapshots itself. Answers UNAVAILABLE if the clock cannot be read. */
    gharial_status (*use_system_clock)(const gharial_host* host, int32_t clock_id);

    /* [provider thread] [in open] Times are ticks of a device, which never wrap, at about this rate.
     * Call sync before the first of them, and then about once a second. */
    void (*use_device_clock)(const gharial_host* host, uint64_t ticks_per_second);

    /* [provider thread] [open] The device's clock showed `device_time` when host->now showed
     * `host_time`. The host takes the drift from successive pairs. */
    void (*sync)(const gharial_host* host, uint64_t device_time, uint64_t host_time);
} gharial_host_clock;

#endif
