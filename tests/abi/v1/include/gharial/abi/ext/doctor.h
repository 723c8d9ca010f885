/* A provider's own checks in `gharial doctor`. */
#ifndef GHARIAL_ABI_EXT_DOCTOR_H
#define GHARIAL_ABI_EXT_DOCTOR_H

#include <gharial/abi/host.h>

#define GHARIAL_EXT_DOCTOR "gharial.doctor/1"

enum {
    GHARIAL_CHECK_PASSED = 0,
    GHARIAL_CHECK_LIMITED = 1, /* recording works, but gives less than it could */
    GHARIAL_CHECK_FAILED = 2
};

typedef struct gharial_provider_doctor {
    uint32_t size;

    /* [provider thread] [after describe, never while open] Tries things, whatever probe answered, and
     * reports each one. Leaves nothing changed. */
    void (*run_checks)(void* self, const gharial_host* host);
} gharial_provider_doctor;

typedef struct gharial_host_doctor {
    uint32_t size;

    /* [provider thread] [in run_checks] `finding` is what was seen. `fix` is the smallest change that
     * helps, and is NULL only for a check that passed. */
    void (*report)(const gharial_host* host, const char* name, uint32_t result, const char* finding, const char* fix);
} gharial_host_doctor;

#endif
