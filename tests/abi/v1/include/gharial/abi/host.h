/* What the host offers a provider. A provider links no symbol of the host. */
#ifndef GHARIAL_ABI_HOST_H
#define GHARIAL_ABI_HOST_H

#include <gharial/abi/types.h>

enum {
    GHARIAL_LOG_DEBUG = 0,  /* shown with --verbose */
    GHARIAL_LOG_WARNING = 1 /* shown to the user and kept in the capture */
};

/* The table, its strings and its extension tables live until the provider's destroy returns. */
typedef struct gharial_host {
    uint32_t size;
    uint32_t abi_version;
    void* host_data; /* the host's own */

    /* Put this before every path that is opened without ext/system.h. It is "" on a real machine,
     * and never ends in a slash. */
    const char* root;

    /* [any thread] [loaded] The table of that id, or NULL if this host lacks it. */
    const void* (*get_extension)(const struct gharial_host* host, const char* id);

    /* [any thread] [loaded] The capture's clock: CLOCK_MONOTONIC_RAW in nanoseconds. */
    uint64_t (*now)(const struct gharial_host* host);

    /* [provider thread] [loaded] One line for the user. The host drops repeats. */
    void (*log)(const struct gharial_host* host, uint32_t level, const char* message);

    /* [provider thread] [loaded] Why the current call is about to fail, and the fix if one is known. */
    void (*set_reason)(const struct gharial_host* host, const char* reason);

    /* [provider thread] [in describe] Adds one <events> document. `origin` names it in errors. */
    void (*add_events)(const struct gharial_host* host, const char* origin, const char* xml);

    /* [provider thread] [in describe] This machine cannot supply a counter that the XML describes.
     * It is not listed, and whoever asks for it by name is told the reason. */
    void (*withdraw_counter)(const struct gharial_host* host, const char* counter, const char* reason);

    /* [provider thread] [open] Records values that were all taken at `time`: GHARIAL_NOW, or a time
     * on the provider's clock (ext/clock.h). It never waits or allocates. Values that do not fit the
     * provider's buffer are counted as lost. */
    void (*emit)(const struct gharial_host* host, uint64_t time, const gharial_value* values, uint32_t count);
} gharial_host;

#endif
