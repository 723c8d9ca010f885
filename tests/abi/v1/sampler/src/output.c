/* Where records go: to the file if one is open, and otherwise to whichever recorders are running. */
#include "state.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>

enum { FILE_FLAGS = O_WRONLY | O_APPEND | O_CLOEXEC | O_NONBLOCK | O_NOCTTY | O_LARGEFILE, PATIENCE_NS = 500000000 };

struct unit_opening {
    struct gharial_record record;
    int32_t pid, padding;
};

static struct unit_opening opening_for(pid_t tid) {
    return (struct unit_opening){
        {GHARIAL_RECORD_SAMPLER_FROM, sizeof(struct gharial_record) + sizeof(int32_t), (uint32_t)tid}, getpid(), 0};
}

static bool is_the_file(int fd, struct stat* status) {
    return fstat(fd, status) == 0 && status->st_dev == sampler.file.descriptor.device &&
           status->st_ino == sampler.file.descriptor.inode;
}

static int append_pieces(int fd, uint64_t file_size, const struct iovec* pieces, size_t count) {
    size_t size = 0;
    for (size_t index = 0; index < count; ++index) {
        size += pieces[index].iov_len;
    }
    /* Passing this limit would raise SIGXFSZ. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY && file_size + size > limit.rlim_cur) {
        return EFBIG;
    }
    const long written = syscall(SYS_writev, fd, pieces, count);
    return written < 0 ? errno : (size_t)written < size ? ENOSPC : 0;
}

/* One write, so that the units of threads and processes do not mix. After a failure there are no more. */
static bool append_to_file(const struct iovec* pieces, size_t count) {
    struct sampler_file* file = &sampler.file;
    if (__atomic_load_n(&file->error, __ATOMIC_RELAXED) != 0) {
        return false;
    }
    struct stat status;
    int error = EBADF;
    if (is_the_file(file->descriptor.number, &status)) {
        error = append_pieces(file->descriptor.number, (uint64_t)status.st_size, pieces, count);
    } else {
        /* The program has closed our descriptor. */
        const int fd = (int)syscall(SYS_openat, AT_FDCWD, file->path, FILE_FLAGS);
        if (fd >= 0) {
            error = is_the_file(fd, &status) ? append_pieces(fd, (uint64_t)status.st_size, pieces, count) : error;
            syscall(SYS_close, fd);
        }
    }
    if (error != 0) {
        __atomic_store_n(&file->error, error, __ATOMIC_RELAXED);
    }
    return error == 0;
}

static void append_record(struct iovec before, uint16_t kind, uint32_t word, const void* payload, size_t size) {
    uint64_t zeros = 0;
    struct gharial_record record = {kind, (uint16_t)(sizeof record + size), word};
    const struct iovec pieces[] = {before, {&record, sizeof record}, {(void*)payload, size}, {&zeros, -size % 8}};
    append_to_file(pieces, sizeof pieces / sizeof *pieces);
}

static void write_file_heading(void) {
    char greeting[] = GHARIAL_SAMPLER_GREETING "\n";
    struct utsname names;
    struct {
        uint64_t time;
        char uname[sizeof names];
    } heading = {gharial_process_time(), ""};
    if (uname(&names) == 0) {
        snprintf(heading.uname, sizeof heading.uname, "%s %s %s %s %s", names.sysname, names.nodename, names.release,
                 names.version, names.machine);
    }
    append_record((struct iovec){greeting, sizeof greeting - 1}, GHARIAL_SAMPLER_FILE, (uint32_t)getpagesize(),
                  &heading, sizeof heading.time + strlen(heading.uname));
}

static int close_file(void) {
    struct sampler_file* file = &sampler.file;
    if (file->is_open) {
        gharial_descriptor_close(&file->descriptor);
        sampler.images.pid = 0;
    }
    const int error = file->error;
    file->is_open = false;
    file->error = 0;
    return error;
}

/* With `joins`, it is one that an ancestor of this process began. */
static int open_file(const char* path, bool joins) {
    struct sampler_file* file = &sampler.file;
    const int fd = open(path, FILE_FLAGS | (joins ? 0 : O_CREAT), 0600);
    if (fd < 0) {
        return errno == ENXIO ? EINVAL : errno;
    }
    struct stat status;
    const bool is_regular = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    if (!is_regular || (status.st_size != 0 && !joins)) {
        close(fd);
        return is_regular ? EEXIST : EINVAL;
    }
    if (realpath(path, file->path) == NULL) {
        snprintf(file->path, sizeof file->path, "%s", path);
    }
    file->descriptor = (struct gharial_descriptor){move_out_of_the_way(fd), status.st_dev, status.st_ino};
    file->is_open = true;
    sampler.images.pid = 0;
    if (!joins) {
        write_file_heading();
    }
    return file->error != 0 ? close_file() : 0;
}

static void send_definition(uint16_t kind, uint32_t word, const void* payload, size_t size) {
    if (sampler.file.is_open) {
        struct unit_opening opening = opening_for(0);
        append_record((struct iovec){&opening, sizeof opening}, kind, word, payload, size);
    } else {
        gharial_link_define(kind, word, payload, size);
    }
}

static uint32_t events_in(const struct outgoing* outgoing) {
    if (outgoing->record.kind != GHARIAL_SAMPLER_CALLS) {
        return (uint32_t)(outgoing->body.iov_len / sizeof(struct gharial_sampler_reading));
    }
    const uint64_t* slots = outgoing->body.iov_base;
    uint32_t count = 0;
    for (size_t index = 0; index < outgoing->body.iov_len / sizeof *slots; ++index) {
        count += (slots[index] & GHARIAL_SAMPLER_MARK) == 0;
    }
    return count;
}

/* A timeline with holes is worth little, so a thread waits for a recorder that is only behind. */
static bool make_room_in_lane(struct sampled_thread* thread, size_t size, bool may_wait) {
    const uint64_t deadline = gharial_process_time() + (may_wait && !thread->is_recorder_stalled ? PATIENCE_NS : 0);
    while (!gharial_lane_try_for_room(&thread->lane, gharial_record_stored_size(size))) {
        if (!gharial_annotate_is_on() || gharial_process_time() >= deadline) {
            thread->is_recorder_stalled = thread->is_recorder_stalled || may_wait;
            return false;
        }
        nap();
    }
    thread->is_recorder_stalled = false;
    return true;
}

static void send_to_recorders(struct sampled_thread* thread, const struct outgoing* outgoing, bool may_wait) {
    const size_t size = outgoing->heading.iov_len + outgoing->body.iov_len;
    if (make_room_in_lane(thread, size, may_wait)) {
        char* place = gharial_lane_place(&thread->lane, outgoing->record.kind, outgoing->record.word, size);
        memcpy(place, outgoing->heading.iov_base, outgoing->heading.iov_len);
        memcpy(place + outgoing->heading.iov_len, outgoing->body.iov_base, outgoing->body.iov_len);
        gharial_lane_commit(&thread->lane);
    } else if (gharial_annotate_is_on()) {
        const uint32_t events = events_in(outgoing);
        thread->lost += events;
        gharial_lane_lose(&thread->lane, events);
    }
}

static void send_outgoing(struct sampled_thread* thread, size_t count, bool may_wait) {
    if (!sampler.file.is_open) {
        for (size_t index = 0; index < count; ++index) {
            send_to_recorders(thread, &thread->outgoing[index], may_wait);
        }
        return;
    }
    struct unit_opening opening = opening_for(thread->tid);
    struct iovec* piece = thread->pieces;
    *piece++ = (struct iovec){&opening, sizeof opening};
    for (struct outgoing* outgoing = thread->outgoing; outgoing < thread->outgoing + count; ++outgoing) {
        *piece++ = (struct iovec){&outgoing->record, sizeof outgoing->record};
        *piece++ = outgoing->heading;
        *piece++ = outgoing->body;
    }
    if (!append_to_file(thread->pieces, (size_t)(piece - thread->pieces))) {
        for (size_t index = 0; index < count; ++index) {
            thread->lost += events_in(&thread->outgoing[index]);
        }
    }
}
