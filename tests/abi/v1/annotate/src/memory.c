/* The memfd that recorders read: its definitions, and the rings that threads borrow. */
#include "process.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { FIXED_BYTES = GHARIAL_LINK_CONTROL_BYTES + GHARIAL_LINK_DEFINITION_BYTES };

static unsigned char* definitions_of(struct gharial_link_control* control) {
    return (unsigned char*)control + GHARIAL_LINK_CONTROL_BYTES;
}

static void* grow_and_map(int fd, uint64_t offset, uint32_t size) {
    /* Passing the limit on a file's size would raise SIGXFSZ. */
    struct rlimit limit;
    if ((getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY && offset + size > limit.rlim_cur) ||
        ftruncate(fd, (off_t)(offset + size)) != 0) {
        return NULL;
    }
    void* address = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)offset);
    return address != MAP_FAILED ? address : NULL;
}

static void forget_rings(void) {
    gharial_process.has_memory = false;
    gharial_process.ring_count = 0;
    __atomic_add_fetch(&gharial_process.memory_number, 1, __ATOMIC_RELAXED);
    __atomic_add_fetch(&gharial_process.run_number, 1, __ATOMIC_RELAXED);
}

bool gharial_memory_prepare(void) {
    struct gharial_process* process = &gharial_process;
    if (process->has_memory) {
        if (gharial_descriptor_is_ours(&process->memory)) {
            return true;
        }
        /* The program closed it. Its threads may be writing to the old rings, so those stay mapped. */
        forget_rings();
        gharial_recorders_leave();
    }
    if (process->is_disabled) {
        return false;
    }
    const int fd = gharial_descriptor_lift(memfd_create("gharial-annotate", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    if (fd < 0) {
        return false;
    }
    struct gharial_link_control* control = NULL;
    /* Another thread may have printed to it before it was lifted. */
    if (ftruncate(fd, 0) != 0 || fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL) != 0 ||
        !gharial_descriptor_adopt(&process->memory, fd) || (control = grow_and_map(fd, 0, FIXED_BYTES)) == NULL) {
        close(fd);
        return false;
    }
    if (process->control != NULL) {
        memcpy(definitions_of(control), definitions_of(process->control), process->definition_bytes);
        munmap(definitions_of(process->control), GHARIAL_LINK_DEFINITION_BYTES);
        control->definition_bytes = process->definition_bytes;
    }
    __atomic_store_n(&process->control, control, __ATOMIC_RELEASE);
    process->memory_size = FIXED_BYTES;
    process->has_memory = true;
    return true;
}

void gharial_memory_leave_to_parent(void) {
    for (uint32_t index = 0; index < gharial_process.ring_count; ++index) {
        munmap(gharial_process.rings[index].data, gharial_process.rings[index].size);
    }
    if (gharial_process.has_memory) {
        gharial_descriptor_close(&gharial_process.memory);
    }
    forget_rings();
}

void gharial_memory_release_pages(void) {
    for (uint32_t index = 0; index < gharial_process.ring_count; ++index) {
        madvise(gharial_process.rings[index].data, gharial_process.rings[index].size, MADV_REMOVE);
    }
}

uint32_t gharial_memory_ring_size(uint64_t wanted) {
    uint32_t size = GHARIAL_LINK_LEAST_RING;
    while (size < wanted && size < GHARIAL_LINK_MOST_RING) {
        size *= 2;
    }
    return size;
}

static int add_ring(uint32_t size) {
    struct gharial_process* process = &gharial_process;
    unsigned char* data = process->ring_count < GHARIAL_LINK_RINGS
                              ? grow_and_map(process->memory.number, process->memory_size, size)
                              : NULL;
    if (data == NULL) {
        return -1;
    }
    const uint32_t index = process->ring_count++;
    process->rings[index] = (struct gharial_ring_use){data, size, false};
    process->control->rings[index].offset = process->memory_size;
    process->control->rings[index].size = size;
    process->memory_size += size;
    __atomic_store_n(&process->control->ring_count, process->ring_count, __ATOMIC_RELEASE);
    return (int)index;
}

int gharial_memory_take_ring(uint32_t size) {
    /* Rings that ended threads left unread are passed over, but a stalled recorder must not make them pile up. */
    enum { MOST_PASSED_OVER = 8 };
    if (!gharial_memory_prepare()) {
        return -1;
    }
    int best = -1;
    uint32_t least_unread = UINT32_MAX;
    unsigned free_count = 0;
    for (uint32_t index = 0; index < gharial_process.ring_count; ++index) {
        const struct gharial_link_ring* ring = &gharial_process.control->rings[index];
        if (!gharial_process.rings[index].is_taken && gharial_process.rings[index].size == size) {
            const uint32_t unread = gharial_ring_unread(ring, ring->head);
            ++free_count;
            best = best < 0 || unread < least_unread ? (int)index : best;
            least_unread = unread < least_unread ? unread : least_unread;
        }
    }
    if (least_unread > size / 4 && free_count < MOST_PASSED_OVER) {
        const int added = add_ring(size);
        best = added >= 0 ? added : best;
    }
    if (best >= 0) {
        gharial_process.rings[best].is_taken = true;
    }
    return best;
}

static bool is_defined(struct gharial_record wanted, const void* payload) {
    const unsigned char* start = definitions_of(gharial_process.control);
    for (uint32_t offset = 0; offset + wanted.size <= gharial_process.definition_bytes;) {
        struct gharial_record record;
        memcpy(&record, start + offset, sizeof record);
        if (memcmp(&record, &wanted, sizeof record) == 0 &&
            memcmp(start + offset + sizeof record, payload, record.size - sizeof record) == 0) {
            return true;
        }
        offset += gharial_record_stored_size(record.size > sizeof record ? record.size - sizeof record : 0);
    }
    return false;
}

bool gharial_memory_define(uint16_t kind, uint32_t word, const void* payload, size_t size, bool once) {
    struct gharial_process* process = &gharial_process;
    if (!gharial_memory_prepare()) {
        return false;
    }
    const struct gharial_record record = {kind, (uint16_t)(sizeof record + size), word};
    const bool is_short = size <= GHARIAL_LINK_MOST_RECORD - sizeof record;
    if (is_short && once && is_defined(record, payload)) {
        return true;
    }
    if (!is_short || gharial_record_stored_size(size) > GHARIAL_LINK_DEFINITION_BYTES - process->definition_bytes) {
        __atomic_add_fetch(&process->control->lost, 1, __ATOMIC_RELAXED);
        return false;
    }
    unsigned char* place = definitions_of(process->control) + process->definition_bytes;
    memcpy(place, &record, sizeof record);
    if (size != 0) {
        memcpy(place + sizeof record, payload, size);
    }
    process->definition_bytes += gharial_record_stored_size(size);
    __atomic_store_n(&process->control->definition_bytes, process->definition_bytes, __ATOMIC_RELEASE);
    return true;
}
