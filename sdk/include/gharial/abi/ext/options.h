/* Settings. The host checks board files, session files and flags against the declarations, so a
 * provider only ever sees values of the right type and range. */
#ifndef GHARIAL_ABI_EXT_OPTIONS_H
#define GHARIAL_ABI_EXT_OPTIONS_H

#include <gharial/abi/host.h>

#define GHARIAL_EXT_OPTIONS "gharial.options/1"

enum {
    GHARIAL_OPTION_TEXT = 0,
    GHARIAL_OPTION_BOOLEAN = 1, /* arrives as "true" or "false" */
    GHARIAL_OPTION_INTEGER = 2, /* arrives in decimal */
    GHARIAL_OPTION_REAL = 3,
    GHARIAL_OPTION_CHOICE = 4 /* arrives as `choices` spells it */
};

enum {
    /* It also takes the session-wide setting of its name, such as sample_rate (-F) or events (-e). */
    GHARIAL_OPTION_SHARED = 1,
    /* A client of the server may set this text, which never names a file or a program. Clients may set options of
     * every other type. */
    GHARIAL_OPTION_REMOTE = 2,
    /* It sizes memory that the host does not manage, such as a kernel buffer. Where the board file caps `memory`, no
     * client may set it. */
    GHARIAL_OPTION_SIZES_MEMORY = 4
};

typedef struct gharial_option {
    uint32_t size;
    uint32_t type;
    int64_t minimum; /* of a number; with maximum also 0 there is no limit */
    int64_t maximum;
    const char* name; /* in lower case */
    const char* description;
    const char* default_value;
    const char* choices; /* of a choice: "fp,none" */
    uint32_t flags;
    uint32_t reserved;
} gharial_option;

typedef struct gharial_provider_options {
    uint32_t size;

    /* [provider thread] [between create and probe] The option at `index`, or NULL past the last. It
     * lives until the host's next call. */
    const gharial_option* (*get)(void* self, const gharial_host* host, uint32_t index);
} gharial_provider_options;

typedef struct gharial_host_options {
    uint32_t size;

    /* [provider thread] [from probe on] The value or the default; NULL if it was not declared. The
     * string lives until destroy returns. */
    const char* (*value)(const gharial_host* host, const char* name);
} gharial_host_options;

#endif
