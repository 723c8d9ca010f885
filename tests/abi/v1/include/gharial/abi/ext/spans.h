/* Jobs: named spans of time on named queues. */
#ifndef GHARIAL_ABI_EXT_SPANS_H
#define GHARIAL_ABI_EXT_SPANS_H

#include <gharial/abi/host.h>

#define GHARIAL_EXT_SPANS "gharial.spans/1"

enum {
    GHARIAL_SPAN_HAS_INSTANCE = 1,  /* `instance` is set */
    GHARIAL_SPAN_HAS_SUBMITTED = 2, /* `submitted` is set */
    /* It is still running, and `end` is ignored. The host holds one that has an id until a span with
     * the same queue and id replaces it. If none does, it is recorded as unfinished when the provider
     * stops or dies. One without an id is recorded at once, so give those in the read after stop. */
    GHARIAL_SPAN_UNFINISHED = 4,
    /* Its thread ran it, inside any span of that thread that was open. Viewers draw it on the thread. */
    GHARIAL_SPAN_NESTED = 8,
    /* The capture has it in another form, such as a stream. Triggers test it, and it is not stored. */
    GHARIAL_SPAN_TRIGGER_ONLY = 16
};

typedef struct gharial_span {
    uint32_t size;
    uint32_t queue;
    uint64_t begin; /* on the provider's clock */
    uint64_t end;
    int32_t pid; /* the process that submitted it, or 0 */
    int32_t tid; /* the thread that submitted it, or 0 */
    const char* name;
    uint64_t id;        /* the job's number on its queue, or 0 */
    uint64_t submitted; /* when it joined the queue, on the provider's clock; not after `begin` */
    uint32_t instance;  /* the device or core that ran it (ext/names.h) */
    uint32_t flags;
} gharial_span;

typedef struct gharial_host_spans {
    uint32_t size;

    /* [provider thread] [open] Names a queue. The provider chooses the numbers, but not GHARIAL_ALL. */
    void (*name_queue)(const gharial_host* host, uint32_t queue, const char* name);

    /* [provider thread] [open] Records a job. It never waits; one that does not fit is counted as lost. */
    void (*emit)(const gharial_host* host, const gharial_span* span);
} gharial_host_spans;

#endif
