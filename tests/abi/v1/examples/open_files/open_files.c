/* A provider in plain C: how many files are open on this machine. It needs the SDK's headers and nothing else. */
#include <gharial/abi.h>

#include <fcntl.h>
#include <stdlib.h>

/* Through the host's seam, which obeys --root. Negative if it cannot be read. */
static int64_t count_open_files(const gharial_host* host) {
    const gharial_host_system* kernel = host->get_extension(host, GHARIAL_EXT_SYSTEM);
    const int32_t fd = kernel != NULL ? kernel->open(host, "/proc/sys/fs/file-nr", O_RDONLY) : -1;
    if (fd < 0) {
        return -1;
    }
    char text[64] = "";
    kernel->read(host, fd, text, sizeof text - 1, 0);
    kernel->close(host, fd);
    char* end = NULL;
    const int64_t count = strtoll(text, &end, 10);
    return end != text ? count : -1;
}

static gharial_status probe(void* self, const gharial_host* host) {
    (void)self;
    if (count_open_files(host) < 0) {
        host->set_reason(host, "cannot read /proc/sys/fs/file-nr");
        return GHARIAL_UNAVAILABLE;
    }
    return GHARIAL_OK;
}

static gharial_status describe(void* self, const gharial_host* host) {
    (void)self;
    host->add_events(host, "open_files.c",
                     "<events><category name='Files'>"
                     "<event counter='open_files' title='Files' name='Open' class='absolute' default='yes'/>"
                     "</category></events>");
    return GHARIAL_OK;
}

/* With one counter there is no need of open: it is the first in the request. */
static gharial_status read_count(void* self, const gharial_host* host) {
    (void)self;
    const int64_t count = count_open_files(host);
    const gharial_value value = {.type = count < 0 ? GHARIAL_VALUE_MISSING : GHARIAL_VALUE_INTEGER,
                                 .as.integer = count};
    host->emit(host, GHARIAL_NOW, &value, 1);
    return GHARIAL_OK;
}

const gharial_provider* gharial_entry(void) {
    static const gharial_provider table = {
        .size = sizeof table,
        .abi_version = GHARIAL_ABI_VERSION,
        .title = "Open files",
        .version = "1.0",
        .probe = probe,
        .describe = describe,
        .read = read_count,
    };
    return &table;
}
