/* Names for what values belong to. */
#ifndef GHARIAL_ABI_EXT_NAMES_H
#define GHARIAL_ABI_EXT_NAMES_H

#include <gharial/abi/host.h>

#define GHARIAL_EXT_NAMES "gharial.names/1"

typedef struct gharial_host_names {
    uint32_t size;

    /* [provider thread] [open] Names an instance of one counter, or of GHARIAL_ALL of them. Slashes
     * show nesting: "npu0/core2". The provider chooses the numbers, from 0 to INT32_MAX. Readers go
     * by the name, so no two instances of one counter may have the same. */
    void (*name_instance)(const gharial_host* host, uint32_t counter, uint32_t instance, const char* name);

    /* [provider thread] [open] Names a thread, or with tid 0 a process. */
    void (*name_task)(const gharial_host* host, int32_t pid, int32_t tid, const char* name);
} gharial_host_names;

#endif
