/* Counts each thread's allocations. The allocator stays the program's own, so free needs no wrapper. */
#include "preload.h"

#include <malloc.h>
#include <stdlib.h>

static struct gharial_sampler_allocations read_thread_allocations(void* context) {
    const struct gharial_sampler_allocations* totals = context;
    return (struct gharial_sampler_allocations){__atomic_load_n(&totals->count, __ATOMIC_RELAXED),
                                                __atomic_load_n(&totals->bytes, __ATOMIC_RELAXED)};
}

static inline void* counted(void* memory, size_t size) {
    struct gharial_sampler_allocations* totals = &preload_thread.allocations;
    if (memory != NULL) {
        __atomic_store_n(&totals->count, totals->count + 1, __ATOMIC_RELAXED);
        __atomic_store_n(&totals->bytes, totals->bytes + size, __ATOMIC_RELAXED);
    }
    return memory;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): they are lists */
#define COUNTED(name, parameters, arguments, bytes)                                                                    \
    WRAPPER void* name parameters {                                                                                    \
        __typeof__(&name) next = NEXT(name);                                                                           \
        return next != NULL ? counted(next arguments, bytes) : NULL;                                                   \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

COUNTED(malloc, (size_t size), (size), size)
COUNTED(calloc, (size_t count, size_t size), (count, size), (count * size))
COUNTED(realloc, (void* memory, size_t size), (memory, size), size)
COUNTED(aligned_alloc, (size_t alignment, size_t size), (alignment, size), size)
COUNTED(memalign, (size_t alignment, size_t size), (alignment, size), size)
COUNTED(valloc, (size_t size), (size), size)

WRAPPER int posix_memalign(void** memory, size_t alignment, size_t size) {
    const int error = NEXT(posix_memalign)(memory, alignment, size);
    counted(error == 0 ? *memory : NULL, size);
    return error;
}
