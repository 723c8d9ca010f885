/* What a provider implements. The host calls, in this order:
 *
 *     gharial_entry, create, probe, describe, { open, read..., close }..., destroy
 */
#ifndef GHARIAL_ABI_PROVIDER_H
#define GHARIAL_ABI_PROVIDER_H

#include <gharial/abi/host.h>

enum {
    GHARIAL_GRANT_TAKEN = 0,
    GHARIAL_GRANT_MULTIPLEXED = 1, /* it shares a hardware slot, so its values are estimates */
    GHARIAL_GRANT_REFUSED = 2
};

enum {
    GHARIAL_COUNTER_HAS_EVENT = 1, /* event_code is set */
    GHARIAL_COUNTER_BY_DEFAULT = 2 /* the user did not name it, so it should be the first to give way */
};

/* One counter that the user asked for. */
typedef struct gharial_counter {
    uint32_t size;
    uint32_t flags;
    uint64_t event_code;    /* the `event` attribute, or the code that the user chose for a slot */
    uint64_t sample_period; /* above 0: take a sample every so many events, or refuse the counter */
    const char* name;       /* as its events XML spells it */
    const gharial_attribute* attributes;
    uint32_t attribute_count;

    /* Answers, which open may change. */
    uint32_t grant; /* starts as GHARIAL_GRANT_TAKEN */
    /* 1 to 64: values are running totals that wrap at this width, and the host records their
     * increases. Starts as the XML's `total_bits`, else 0. */
    uint32_t total_bits;
    uint32_t reserved;
    const char* reason; /* for a refusal; must live until the host's next call */
} gharial_counter;

enum {
    GHARIAL_REQUEST_SYSTEM_WIDE = 1, /* record every process, whatever `pids` holds */
    GHARIAL_REQUEST_LAUNCHED = 2,    /* pids[0] is the user's command, held before its exec until after start */
    GHARIAL_REQUEST_PLAIN_APC = 4,   /* the reader may know only what gatord sends: no spans, names or own streams */
    GHARIAL_REQUEST_FLIGHT = 8,      /* only the last seconds are kept, so early data may never be read */
    GHARIAL_REQUEST_RESTARTED = 16   /* its last process died during this capture, perhaps without close */
};

typedef struct gharial_request {
    uint32_t size;
    uint32_t flags;
    /* How many times a second the host calls read; values may come more or less often. Open may change
     * it to the rate that it grants, which reports give as `poll_rate`; 0 turns the timer off. */
    double rate;
    gharial_counter* const* counters;
    const int32_t* pids; /* the target processes; their threads and children are targets too */
    uint32_t counter_count;
    uint32_t pid_count;
} gharial_request;

enum {
    /* Call open even when none of its counters is chosen: it records more than counters. */
    GHARIAL_PROVIDER_ALWAYS_OPEN = 1,
    /* Only one capture on the machine may have it open. The host tells any other that it is busy. */
    GHARIAL_PROVIDER_EXCLUSIVE = 2
};

/* `self` is what create returned, or NULL without create. The table lives while the file is loaded. */
typedef struct gharial_provider {
    uint32_t size;
    uint32_t abi_version; /* GHARIAL_ABI_VERSION */
    const char* title;    /* for people; the name in files and reports is the .so's stem */
    const char* version;
    uint32_t flags;
    uint32_t reserved;
    double default_rate; /* reads a second when the user sets none; 0 leaves it to the host */

    /* [provider thread] [optional] Makes the provider's state; NULL is a failure. Options are not
     * known yet, and no hardware should be touched. */
    void* (*create)(const gharial_host* host);

    /* [provider thread] [optional] The last call. */
    void (*destroy)(void* self, const gharial_host* host);

    /* [provider thread] [optional] Once, after create. Tries what it needs, and answers OK,
     * UNAVAILABLE or FAILED. Leaves nothing changed or held. */
    gharial_status (*probe)(void* self, const gharial_host* host);

    /* [provider thread] Once, after probe, whatever that answered. Calls host->add_events. */
    gharial_status (*describe)(void* self, const gharial_host* host);

    /* [provider thread] [optional] Prepares one capture, and answers for each counter. Answers OK,
     * NOTHING (the request needs nothing of it), UNAVAILABLE, BUSY or FAILED; close follows only OK.
     * The request and all that it points to live until close returns. Nothing drains the provider's
     * buffer yet, so leave bulky descriptions to start (ext/window.h). */
    gharial_status (*open)(void* self, const gharial_host* host, gharial_request* request);

    /* [provider thread] [open] At the start, on each tick of the timer, when a watched descriptor is
     * ready (ext/wake.h), and once after the capture stops. Answers OK, NOTHING or FAILED. FAILED is
     * a gap in each of its counters; so is NOTHING, unless the provider watches a descriptor. Reads
     * go on after either. A device that has no value on some ticks, by design, answers OK and emits
     * none: that is never a gap. */
    gharial_status (*read)(void* self, const gharial_host* host);

    /* [provider thread] [optional] Undoes open. */
    void (*close)(void* self, const gharial_host* host);

    /* [provider thread] [optional] The table of that id, or NULL. It lives while the file is loaded.
     * A vendor's own ids start with its domain name. */
    const void* (*get_extension)(const char* id);
} gharial_provider;

#ifdef __cplusplus
#define GHARIAL_EXPORT extern "C" __attribute__((visibility("default")))
#else
#define GHARIAL_EXPORT __attribute__((visibility("default")))
#endif

/* [provider thread] The one symbol that a provider exports. */
GHARIAL_EXPORT const gharial_provider* gharial_entry(void);

#endif
