/* What a provider knows about the machine's CPUs, for `gharial doctor` and the capture's header. The
 * host reads the CPUs' numbers and ids itself. */
#ifndef GHARIAL_ABI_EXT_CPUS_H
#define GHARIAL_ABI_EXT_CPUS_H

#include <gharial/abi/host.h>

#define GHARIAL_EXT_CPUS "gharial.cpus/1"

typedef struct gharial_host_cpus {
    uint32_t size;

    /* [provider thread] [in describe] `core` is for people: "Cortex-A53". `cluster` is shared by the
     * CPUs of one kind, and starts their counters' names: "ARMv8_Cortex_A53". Either may be "". */
    void (*name_cpu)(const gharial_host* host, uint32_t cpu, const char* core, const char* cluster);
} gharial_host_cpus;

#endif
