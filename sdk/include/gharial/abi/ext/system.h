/* The seam between a provider and the kernel. Calls made through it obey --root, and a test can
 * answer them in the kernel's place. Each returns what its system call does, or minus errno. */
#ifndef GHARIAL_ABI_EXT_SYSTEM_H
#define GHARIAL_ABI_EXT_SYSTEM_H

#include <gharial/abi/host.h>

#define GHARIAL_EXT_SYSTEM "gharial.system/1"

/* Every function: [any thread] [loaded]. A call that is blocked in the kernel may return after destroy has. */
typedef struct gharial_host_system {
    uint32_t size;

    /* `path` is the real machine's: the host adds its root, and O_CLOEXEC. */
    int32_t (*open)(const gharial_host* host, const char* path, int32_t flags);
    int32_t (*close)(const gharial_host* host, int32_t fd);

    /* pread and pwrite, or with a negative offset read and write. */
    int64_t (*read)(const gharial_host* host, int32_t fd, void* buffer, uint64_t size, int64_t offset);
    int64_t (*write)(const gharial_host* host, int32_t fd, const void* buffer, uint64_t size, int64_t offset);

    int32_t (*ioctl)(const gharial_host* host, int32_t fd, uint32_t request, uintptr_t argument);

    /* A shared mapping, which lives until unmap. Returns 0 and sets *address. */
    int32_t (*map)(const gharial_host* host, int32_t fd, uint64_t offset, uint64_t size, int32_t protection,
                   void** address);
    int32_t (*unmap)(const gharial_host* host, void* address, uint64_t size);

    int32_t (*perf_event_open)(const gharial_host* host, void* attr, int32_t pid, int32_t cpu, int32_t group_fd,
                               uint32_t flags);
} gharial_host_system;

#endif
