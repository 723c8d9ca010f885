/* A tight window: open does the slow work, then all providers start and stop together. */
#ifndef GHARIAL_ABI_EXT_WINDOW_H
#define GHARIAL_ABI_EXT_WINDOW_H

#include <gharial/abi/host.h>

#define GHARIAL_EXT_WINDOW "gharial.window/1"

typedef struct gharial_provider_window {
    uint32_t size;

    /* [provider thread] [open, before the first read] Answers OK or FAILED; after FAILED only close
     * follows. A launched command runs once every provider has returned from here. */
    gharial_status (*start)(void* self, const gharial_host* host);

    /* [provider thread] [open] Stops counting. One more read follows, and then close. */
    void (*stop)(void* self, const gharial_host* host);
} gharial_provider_window;

#endif
