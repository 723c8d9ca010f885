/* Finding recorders' sockets, and giving each a seat. No call here waits or allocates. */
#include "process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

enum { MOST_FOLDERS = 5, FOLDER_BYTES = 256 };

struct folder {
    char path[FOLDER_BYTES];
    bool is_shared; /* another user could have made it */
};

struct folder_entry {
    uint64_t inode;
    int64_t next;
    uint16_t size;
    uint8_t type;
    char name[];
};

static bool is_seated(int seat) {
    return (gharial_process.seat_mask >> seat & 1) != 0;
}

static bool is_benched(int seat) {
    return (gharial_process.benched_mask >> seat & 1) != 0;
}

static uint32_t free_seats(void) {
    return ~(gharial_process.seat_mask | gharial_process.benched_mask) & ((1U << GHARIAL_LINK_SEATS) - 1);
}

static void set_seat_mask(uint32_t mask) {
    __atomic_and_fetch(&gharial_process.accepted_mask, mask, __ATOMIC_RELAXED);
    __atomic_store_n(&gharial_process.seat_mask, mask, __ATOMIC_SEQ_CST);
    if (mask == 0) {
        __atomic_store_n(&gharial_annotate_epoch, 0, __ATOMIC_RELAXED);
        __atomic_add_fetch(&gharial_process.run_number, 1, __ATOMIC_RELAXED);
    }
}

static void vacate(int seat) {
    __atomic_store_n(&gharial_process.control->tickets[seat], 0, __ATOMIC_SEQ_CST);
    gharial_descriptor_close(&gharial_process.seats[seat].socket);
    set_seat_mask(gharial_process.seat_mask & ~(1U << seat));
    if (gharial_process.seat_mask == 0) {
        gharial_memory_release_pages();
    }
}

void gharial_recorders_leave(void) {
    for (int seat = 0; seat < GHARIAL_LINK_SEATS; ++seat) {
        if (is_seated(seat) || is_benched(seat)) {
            gharial_descriptor_close(&gharial_process.seats[seat].socket);
        }
    }
    gharial_process.benched_mask = 0;
    set_seat_mask(0);
}

/* Once it answers or hangs up it is forgotten, so the next search greets it afresh. */
static void hear_benched(int seat) {
    const struct gharial_descriptor* socket = &gharial_process.seats[seat].socket;
    char answer = 0;
    if (!gharial_descriptor_is_ours(socket) || recv(socket->number, &answer, 1, MSG_DONTWAIT) >= 0 || errno != EAGAIN) {
        gharial_descriptor_close(socket);
        gharial_process.benched_mask &= ~(1U << seat);
    }
}

void gharial_recorders_hear(void) {
    for (int seat = 0; seat < GHARIAL_LINK_SEATS; ++seat) {
        struct gharial_seat* taken = &gharial_process.seats[seat];
        if (is_benched(seat)) {
            hear_benched(seat);
        }
        if (!is_seated(seat)) {
            continue;
        }
        if (!gharial_descriptor_is_ours(&taken->socket)) {
            vacate(seat);
            continue;
        }
        char answer = 0;
        const ssize_t size = recv(taken->socket.number, &answer, 1, MSG_DONTWAIT);
        if (size > 0) {
            __atomic_or_fetch(&gharial_process.accepted_mask, 1U << seat, __ATOMIC_RELAXED);
        } else if (size == 0 || errno != EAGAIN) {
            gharial_process.refusals[gharial_process.refusal_count++ % GHARIAL_REFUSALS] = taken->name_hash;
            vacate(seat);
        }
    }
}

void gharial_recorders_bench(uint32_t mask) {
    struct gharial_process* process = &gharial_process;
    gharial_recorders_hear();
    mask &= process->accepted_mask != 0 ? process->seat_mask & ~process->accepted_mask : 0;
    for (; mask != 0; mask &= mask - 1) {
        const int seat = __builtin_ctz(mask);
        __atomic_store_n(&process->control->tickets[seat], 0, __ATOMIC_SEQ_CST);
        process->benched_mask |= 1U << seat;
        set_seat_mask(process->seat_mask & ~(1U << seat));
    }
}

void gharial_recorders_wake(void) {
    for (int seat = 0; seat < GHARIAL_LINK_SEATS; ++seat) {
        const struct gharial_descriptor* socket = &gharial_process.seats[seat].socket;
        if (is_seated(seat) && gharial_descriptor_is_ours(socket)) {
            send(socket->number, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
        }
    }
}

/* Returns the sum of the losses so far. */
static uint32_t start_tails_at_heads(int seat) {
    struct gharial_link_control* control = gharial_process.control;
    uint32_t lost = __atomic_load_n(&control->lost, __ATOMIC_RELAXED);
    for (uint32_t index = 0; index < gharial_process.ring_count; ++index) {
        struct gharial_link_ring* ring = &control->rings[index];
        __atomic_store_n(&ring->tails[seat], __atomic_load_n(&ring->head, __ATOMIC_SEQ_CST), __ATOMIC_SEQ_CST);
        lost += __atomic_load_n(&ring->lost, __ATOMIC_RELAXED);
    }
    return lost;
}

static bool send_hello(int socket, struct gharial_link_hello* hello) {
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof(int))];
    } rights;
    memset(&rights, 0, sizeof rights);
    rights.header.cmsg_level = SOL_SOCKET;
    rights.header.cmsg_type = SCM_RIGHTS;
    rights.header.cmsg_len = CMSG_LEN(sizeof(int));
    memcpy(CMSG_DATA(&rights.header), &gharial_process.memory.number, sizeof(int));
    struct iovec body = {hello, sizeof *hello};
    const struct msghdr message = {
        .msg_iov = &body, .msg_iovlen = 1, .msg_control = &rights, .msg_controllen = sizeof rights};
    return sendmsg(socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL) == (ssize_t)sizeof *hello;
}

/* Events are written without waiting for the answer, so a program that ends at once loses none. */
static void give_seat(int socket, uint64_t name_hash) {
    struct gharial_process* process = &gharial_process;
    struct gharial_seat taken = {.name_hash = name_hash};
    if (!gharial_memory_prepare() || !gharial_descriptor_adopt(&taken.socket, socket)) {
        close(socket);
        return;
    }
    const int seat = __builtin_ctz(free_seats());
    process->seats[seat] = taken;
    /* A writer that has not seen the mask may pass the first tails, but not the second. */
    start_tails_at_heads(seat);
    set_seat_mask(process->seat_mask | 1U << seat);
    struct gharial_link_hello hello = {GHARIAL_LINK_MAGIC, GHARIAL_LINK_VERSION, (uint32_t)seat};
    hello.lost_before = start_tails_at_heads(seat);
    gharial_process_new_epoch();
    hello.ticket = process->last_epoch;
    __atomic_store_n(&process->control->tickets[seat], hello.ticket, __ATOMIC_SEQ_CST);
    gharial_lineage_describe(&hello);
    if (!send_hello(socket, &hello)) {
        vacate(seat);
    }
}

static bool is_known(uint64_t name_hash) {
    bool found = false;
    for (int seat = 0; seat < GHARIAL_LINK_SEATS; ++seat) {
        found = found || ((is_seated(seat) || is_benched(seat)) && gharial_process.seats[seat].name_hash == name_hash);
    }
    for (uint32_t index = 0; index < GHARIAL_REFUSALS && index < gharial_process.refusal_count; ++index) {
        found = found || gharial_process.refusals[index] == name_hash;
    }
    return found;
}

static bool is_root_or_us(int socket) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && (peer.uid == 0 || peer.uid == geteuid());
}

static void try_socket(const struct folder* folder, int folder_fd, const char* name) {
    const char* suffix = strrchr(name, '.');
    const uint64_t name_hash = gharial_hash(GHARIAL_HASH_SEED, name);
    if (suffix == NULL || strcmp(suffix, GHARIAL_LINK_SUFFIX) != 0 || free_seats() == 0 || is_known(name_hash)) {
        return;
    }
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const int room = sizeof address.sun_path;
    if (snprintf(address.sun_path, room, "%s/%s", folder->path, name) >= room &&
        snprintf(address.sun_path, room, "/proc/self/fd/%d/%s", folder_fd, name) >= room) {
        return;
    }
    const int fd = gharial_descriptor_lift(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    if (fd >= 0 && connect(fd, (const struct sockaddr*)&address, sizeof address) == 0 &&
        (!folder->is_shared || is_root_or_us(fd))) {
        give_seat(fd, name_hash);
    } else if (fd >= 0) {
        close(fd);
    }
}

static void search_folder(const struct folder* folder) {
    const int fd = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) {
        return;
    }
    uint64_t entries[128];
    for (long size = 0; (size = syscall(SYS_getdents64, fd, entries, sizeof entries)) > 0;) {
        for (long offset = 0; offset < size;) {
            const struct folder_entry* entry = (const struct folder_entry*)(void*)((char*)entries + offset);
            try_socket(folder, fd, entry->name);
            offset += entry->size;
        }
    }
    close(fd);
}

static void name_folder(struct folder* folder, const char* parent, const char* name, bool is_shared) {
    if (snprintf(folder->path, sizeof folder->path, "%s%s/" GHARIAL_LINK_FOLDER, parent, name) >= FOLDER_BYTES) {
        folder->path[0] = '\0';
    }
    folder->is_shared = is_shared;
}

/* Where root's recorders and this user's keep their runtime directories. */
static int name_folders(struct folder folders[MOST_FOLDERS]) {
    const bool is_set_id = getauxval(AT_SECURE) != 0;
    const char* chosen = is_set_id ? NULL : getenv("GHARIAL_RUNTIME_DIR");
    const char* users = is_set_id ? NULL : getenv("XDG_RUNTIME_DIR");
    if (chosen != NULL && *chosen != '\0') {
        name_folder(folders, chosen, "", false);
        return 1;
    }
    char own[24];
    int count = 0;
    snprintf(own, sizeof own, "/gharial-%u", (unsigned)geteuid());
    name_folder(&folders[count++], "/run/gharial", "", false);
    if (users != NULL && *users == '/') {
        name_folder(&folders[count++], users, "/gharial", true);
    }
    name_folder(&folders[count++], "/tmp", own, true);
    if (access("/data/local/tmp", X_OK) == 0) {
        name_folder(&folders[count++], "/data/local/tmp", own, true);
        name_folder(&folders[count++], "/data/local/tmp", "/gharial-0", true);
    }
    return count;
}

void gharial_recorders_find(void) {
    /* Named at the start, since the background thread must not read an environment that the program may change. */
    static struct folder folders[MOST_FOLDERS];
    static int count;
    if (!gharial_process.is_started) {
        count = name_folders(folders);
    }
    for (int index = 0; index < count; ++index) {
        search_folder(&folders[index]);
    }
}
