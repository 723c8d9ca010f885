/* The program and its libraries, so that a report can name addresses. */
#include "state.h"

#include <elf.h>
#include <link.h>
#include <stdlib.h>
#include <sys/auxv.h>

struct image_record {
    struct gharial_sampler_image image;
    char path[PATH_MAX];
};

struct listing {
    uint32_t count;
    uint64_t hashes[KNOWN_IMAGES];
    struct image_record record;
};

/* Returns its size. */
static uint32_t copy_build_id(const struct dl_phdr_info* object, struct gharial_sampler_image* image) {
    for (int index = 0; index < object->dlpi_phnum; ++index) {
        const ElfW(Phdr)* segment = &object->dlpi_phdr[index];
        const char* notes = (const char*)(object->dlpi_addr + segment->p_vaddr);
        const size_t rounding = segment->p_align == 8 ? 7 : 3;
        for (size_t offset = 0; segment->p_type == PT_NOTE && offset + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
            ElfW(Nhdr) note;
            memcpy(&note, notes + offset, sizeof note);
            const size_t contents = (offset + sizeof note + note.n_namesz + rounding) & ~rounding;
            if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == 4 && contents + note.n_descsz <= segment->p_memsz &&
                memcmp(notes + offset + sizeof note, "GNU", 4) == 0 && note.n_descsz <= sizeof image->build_id) {
                memcpy(image->build_id, notes + contents, note.n_descsz);
                return note.n_descsz;
            }
            offset = (contents + note.n_descsz + rounding) & ~rounding;
        }
    }
    return 0;
}

static void find_path(const struct dl_phdr_info* object, char path[PATH_MAX]) {
    const uintptr_t vdso = getauxval(AT_SYSINFO_EHDR);
    const bool is_vdso = vdso != 0 && (uintptr_t)object->dlpi_phdr - vdso < (uintptr_t)getpagesize();
    const char* name = is_vdso ? "[vdso]" : object->dlpi_name[0] != '\0' ? object->dlpi_name : "/proc/self/exe";
    if (is_vdso || realpath(name, path) == NULL) {
        const size_t size = strnlen(name, PATH_MAX - 1);
        memcpy(path, name, size);
        path[size] = '\0';
    }
}

static int describe_if_new(struct dl_phdr_info* object, size_t size, void* context) {
    struct listing* listing = context;
    const uint64_t hash = gharial_hash(GHARIAL_HASH_SEED ^ object->dlpi_addr, object->dlpi_name);
    (void)size;
    if (listing->count < KNOWN_IMAGES) {
        listing->hashes[listing->count++] = hash;
    }
    for (uint32_t index = 0; index < sampler.images.count; ++index) {
        if (sampler.images.hashes[index] == hash) {
            return 0;
        }
    }
    struct gharial_sampler_image* image = &listing->record.image;
    *image = (struct gharial_sampler_image){.time = sampler.images.listed_at};
    const uint32_t id_size = copy_build_id(object, image);
    find_path(object, listing->record.path);
    const uint64_t page = (uint64_t)getpagesize();
    for (int index = 0; index < object->dlpi_phnum; ++index) {
        const ElfW(Phdr)* segment = &object->dlpi_phdr[index];
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X) != 0) {
            const uint64_t start = (uintptr_t)(object->dlpi_addr + segment->p_vaddr);
            image->start = start / page * page;
            image->end = (start + segment->p_memsz + page - 1) / page * page;
            image->offset = segment->p_offset / page * page;
            send_definition(GHARIAL_SAMPLER_IMAGE, id_size, image, sizeof *image + strlen(listing->record.path));
        }
    }
    return 0;
}

static void describe_images(void) {
    static struct listing listing; /* too large for a small thread's stack */
    struct known_images* known = &sampler.images;
    if (known->pid == 0 || known->is_unsafe) {
        return;
    }
    const uint64_t now = gharial_process_time();
    listing.count = 0;
    __atomic_store_n(&known->is_listing, true, __ATOMIC_SEQ_CST);
    dl_iterate_phdr(describe_if_new, &listing);
    known->count = listing.count;
    memcpy(known->hashes, listing.hashes, listing.count * sizeof *listing.hashes);
    known->listed_at = now;
    __atomic_store_n(&known->is_listing, false, __ATOMIC_SEQ_CST);
}

/* A child of fork only names its parent, since another thread may have held the loader's lock at the fork. */
static void describe_process(void) {
    struct known_images* known = &sampler.images;
    const pid_t parent = known->pid;
    if (parent != getpid()) {
        struct gharial_sampler_process process = {gharial_process_time(), ""};
        read_thread_name(getpid(), process.name);
        send_definition(GHARIAL_SAMPLER_PROCESS, (uint32_t)parent, &process, sizeof process);
        known->pid = getpid();
        known->listed_at = process.time;
        known->count = parent != 0 ? known->count : 0;
    }
    if (parent == 0 || parent == getpid()) {
        describe_images();
    }
}
