/* What /proc says of this process. Nothing here allocates. */
#include "process.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { STAT_STATE = 3, STAT_PARENT = 4, STAT_THREADS = 20, STAT_BYTES = 512 };

/* A field of a `stat` file, numbered as in proc(5), or "". */
static const char* stat_field(const char* path, int number, char text[STAT_BYTES]) {
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    const ssize_t size = fd >= 0 ? read(fd, text, STAT_BYTES - 1) : 0;
    if (fd >= 0) {
        close(fd);
    }
    text[size > 0 ? size : 0] = '\0';
    const char* space = strrchr(text, ')');
    for (int field = STAT_STATE; space != NULL && field <= number; ++field) {
        space = strchr(space + 1, ' ');
    }
    return space != NULL ? space + 1 : "";
}

/* A daemon leaves its family before its first event, and still belongs in that family's capture. */
static int32_t loaded_in, loaded_by; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

__attribute__((constructor)) static void remember_origin(void) {
    loaded_in = getpid();
    loaded_by = getppid();
}

void gharial_lineage_describe(struct gharial_link_hello* hello) {
    hello->pid = getpid();
    hello->ancestors[0] = loaded_in;
    hello->ancestors[1] = loaded_by;
    long ancestor = getppid();
    for (int level = 2; level < GHARIAL_LINK_ANCESTORS && ancestor > 0; ++level) {
        char path[40];
        char text[STAT_BYTES];
        hello->ancestors[level] = (int32_t)ancestor;
        snprintf(path, sizeof path, "/proc/%ld/stat", ancestor);
        ancestor = strtol(stat_field(path, STAT_PARENT, text), NULL, 10);
    }
}

bool gharial_lineage_is_last_thread(void) {
    /* A main thread that has ended stays as a zombie, and is counted. */
    char text[STAT_BYTES];
    return *stat_field("/proc/self/stat", STAT_STATE, text) == 'Z' &&
           strtol(stat_field("/proc/self/stat", STAT_THREADS, text), NULL, 10) == 2;
}
