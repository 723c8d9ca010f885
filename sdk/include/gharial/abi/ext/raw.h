/* Bulk data, written straight into the provider's buffer. The host frames it. A unit is kept or
 * dropped whole, so it must start and end where a reader can. */
#ifndef GHARIAL_ABI_EXT_RAW_H
#define GHARIAL_ABI_EXT_RAW_H

#include <gharial/abi/host.h>

#define GHARIAL_EXT_RAW "gharial.raw/1"

enum {
    GHARIAL_RAW_PERF = 0, /* whole perf records; `channel` is the CPU */
    GHARIAL_RAW_AUX = 1,  /* aux data; `channel` is the CPU, `position` the aux offset of the first byte */
    /* Bytes; `channel` is an open stream. `position` is 0, but in the later units of a record that is too
     * long for one: there it is their offset in it, and they are left out wherever its start is. */
    GHARIAL_RAW_STREAM = 2
};

enum {
    GHARIAL_RAW_WAIT = 1, /* wait for room; right when the source has a buffer that counts its own losses */
    /* Of a stream: later units need this one, so every dump and rotated capture has it. Say those that
     * still hold again when asked (ext/restate.h). */
    GHARIAL_RAW_DESCRIPTION = 2
};

/* The largest unit. Any one perf record fits. */
#define GHARIAL_RAW_MAX_UNIT 65536u

typedef struct gharial_host_raw {
    uint32_t size;

    /* [provider thread] [open] Room for one unit, aligned to 8 bytes, which lives until commit. Commit
     * it before any other call to the host. NULL means no room: keep the data for the next read, or
     * report it through ext/gaps.h. A wait also ends in NULL if the capture can take no more. */
    void* (*reserve)(const gharial_host* host, uint32_t kind, uint32_t channel, uint64_t position, uint32_t size,
                     uint32_t flags);

    /* [provider thread] [open] Hands over the first `size` bytes of the reservation; 0 cancels it. */
    void (*commit)(const gharial_host* host, uint32_t size);

    /* [provider thread] [open] Starts a stream under a number of the provider's choosing. `greeting`
     * tells readers its format: one line of at most 63 bytes, without the newline. Those that
     * begin with "GHARIAL" are kept for gharial and its stock providers. */
    void (*open_stream)(const gharial_host* host, uint32_t stream, const char* greeting);

    /* [provider thread] [open] Ends a stream. The host ends any that is left open. */
    void (*close_stream)(const gharial_host* host, uint32_t stream);
} gharial_host_raw;

#endif
