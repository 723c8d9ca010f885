/* perf's descriptors, which must neither use up the program's nor be mistaken for them. */
#include "state.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

static int descriptor_limit(void) {
    struct rlimit limit;
    return getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < INT_MAX ? (int)limit.rlim_cur : INT_MAX;
}

/* Scripts and daemons take the low numbers by dup2. */
static int move_out_of_the_way(int fd) {
    const int quarter = descriptor_limit() / 4;
    const int moved = fcntl(fd, F_DUPFD_CLOEXEC, quarter < 256 ? quarter : 256);
    if (moved < 0) {
        return fd;
    }
    syscall(SYS_close, fd);
    return moved;
}

static bool open_perf_event(struct perf_event* event, struct perf_event_attr* attributes, pid_t tid, int cpu,
                            int group) {
    attributes->type = PERF_TYPE_SOFTWARE;
    attributes->size = sizeof *attributes;
    attributes->disabled = group < 0;
    const int fd = (int)syscall(SYS_perf_event_open, attributes, tid, cpu, group, PERF_FLAG_FD_CLOEXEC);
    if (fd < 0) {
        return false;
    }
    event->fd = move_out_of_the_way(fd);
    if (event->fd >= descriptor_limit() / 2 || ioctl(event->fd, PERF_EVENT_IOC_ID, &event->id) != 0) {
        syscall(SYS_close, event->fd);
        return false;
    }
    return true;
}

/* The program may have closed it, and given the number to a file of its own. */
static bool is_still_ours(const struct perf_event* event) {
    uint64_t id = 0;
    return event->id != 0 && ioctl(event->fd, PERF_EVENT_IOC_ID, &id) == 0 && id == event->id;
}

static void close_perf_event(struct perf_event* event) {
    if (is_still_ours(event)) {
        syscall(SYS_close, event->fd);
    }
    event->id = 0;
}
