/* What a reader needs in order to understand perf records (ext/raw.h). These calls wait for room in
 * the provider's buffer. */
#ifndef GHARIAL_ABI_EXT_PERF_H
#define GHARIAL_ABI_EXT_PERF_H

#include <gharial/abi/host.h>

#define GHARIAL_EXT_PERF "gharial.perf/1"

enum {
    GHARIAL_PERF_SAMPLER = 1 /* its samples are the profile */
};

enum {
    GHARIAL_TRACE_FORMAT = 0, /* an event's `format` file */
    GHARIAL_TRACE_HEADER_PAGE = 1,
    GHARIAL_TRACE_HEADER_EVENT = 2
};

typedef struct gharial_host_perf {
    uint32_t size;

    /* [provider thread] [open] Declares a perf_event_attr under a number of the provider's choosing.
     * `counter` is the counter that it stands for, or GHARIAL_ALL for none. Every event must set
     * sample_id_all, and either PERF_SAMPLE_IDENTIFIER or the same sample_type as the others. */
    void (*declare_event)(const gharial_host* host, uint32_t event, uint32_t counter, uint32_t flags, const void* attr,
                          uint32_t attr_size);

    /* [provider thread] [open] The kernel's ids for a declared event, before any record that has one. */
    void (*bind_ids)(const gharial_host* host, uint32_t event, const uint64_t* ids, uint32_t count);

    /* [provider thread] [open] A file from tracefs; `kind` is a GHARIAL_TRACE_ value. */
    void (*trace_format)(const gharial_host* host, uint32_t kind, const char* text);

    /* [provider thread] [open] A thread that ran before the capture began. `image` may be "". */
    void (*existing_thread)(const gharial_host* host, int32_t pid, int32_t tid, const char* image, const char* name);

    /* [provider thread] [open] Whole lines of /proc/PID/maps for such a process. */
    void (*existing_maps)(const gharial_host* host, int32_t pid, const char* lines);

    /* [provider thread] [open] The build id of a mapped file, as maps name it. */
    void (*build_id)(const gharial_host* host, const char* path, uint64_t inode, const uint8_t* id, uint32_t id_size);

    /* [provider thread] [open] A CPU is online (1) or offline (0) from now on. */
    void (*cpu_state)(const gharial_host* host, uint32_t cpu, uint32_t online);

    /* [provider thread] [in open] Its data will hold kernel addresses, so the host stores the kernel's
     * symbols and build ids, once for all providers. */
    void (*want_kernel_symbols)(const gharial_host* host);

    /* [provider thread] [in open] Samples a second on each CPU, for the capture's header. */
    void (*set_sample_rate)(const gharial_host* host, uint32_t rate);

    /* [provider thread] [in open] An attribute of the capture's summary. Start its name with the
     * provider's and a dot: all other names, such as "perf.is_root", are gharial's. */
    void (*set_attribute)(const gharial_host* host, const char* name, const char* value);

    /* [provider thread] [open] The kernel dropped `count` records that no lost-records entry in the data
     * tells of. The host counts those entries itself. */
    void (*lost_in_kernel)(const gharial_host* host, uint64_t count);

    /* [provider thread] [open] The timer that stamps aux data, which ticks at this rate, showed `ticks`
     * when host->now showed `host_time`. Give a pair at the start, and about twice a second. */
    void (*aux_timer)(const gharial_host* host, uint64_t ticks_per_second, uint64_t ticks, uint64_t host_time);
} gharial_host_perf;

#endif
