/* Jobs: named spans of time on named queues. */
#ifndef GHARIAL_ABI_EXT_SPANS_H
#define GHARIAL_ABI_EXT_SPANS_H

#include <gharial/abi/host.h>

#define GHARIAL_EXT_SPANS "gharial.spans/1"

typedef struct gharial_span {
    uint32_t size;
    uint32_t queue;
    uint64_t begin; /* on the provider's clock */
    uint64_t end;
    int32_t pid; /* the process that submitted it, or 0 */
    int32_t tid; /* the thread that submitted it, or 0 */
    const char* name;
} gharial_span;

typedef struct gharial_host_spans {
    uint32_t size;

    /* [provider thread] [open] Names a queue. The provider chooses the numbers. */
    void (*name_queue)(const gharial_host* host, uint32_t queue, const char* name);

    /* [provider thread] [open] Records a finished job. It never waits; one that does not fit is counted
     * as lost. */
    void (*emit)(const gharial_host* host, const gharial_span* span);
} gharial_host_spans;

#endif
