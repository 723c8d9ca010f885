#ifndef GHARIAL_SAMPLER_PRELOAD_H
#define GHARIAL_SAMPLER_PRELOAD_H

#include "../src/state.h"

#include <dlfcn.h>

#define WRAPPER __attribute__((visibility("default")))

/* The function of that name that the program would have called. */
#define NEXT(name)                                                                                                     \
    __extension__({                                                                                                    \
        static void* found; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */                           \
        (__typeof__(&(name)))find_next(&found, #name);                                                                 \
    })

struct preload_settings {
    struct gharial_sampler_options options;
    bool is_main_thread_only;
    pid_t pid; /* of the process that is being sampled; a child of vfork has another */
    bool is_forked;
};

struct preload_local {
    struct gharial_sampler_allocations allocations;
    bool is_looking_up;
};

/* NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): libc's functions bring no handle */
static struct preload_settings preload;
static __thread struct preload_local preload_thread __attribute__((tls_model("initial-exec")));
/* NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables) */

/* NULL for a call that dlsym itself makes. */
static inline void* find_next(void** found, const char* name) {
    void* function = __atomic_load_n(found, __ATOMIC_RELAXED);
    if (__builtin_expect(function == NULL, 0) && !preload_thread.is_looking_up) {
        const int saved_errno = errno;
        __atomic_store_n(&preload_thread.is_looking_up, true, __ATOMIC_SEQ_CST);
        function = dlsym(RTLD_NEXT, name);
        __atomic_store_n(&preload_thread.is_looking_up, false, __ATOMIC_SEQ_CST);
        __atomic_store_n(found, function, __ATOMIC_RELAXED);
        errno = saved_errno;
    }
    return function;
}

/* allocations.c */
static struct gharial_sampler_allocations read_thread_allocations(void* context);

/* settings.c. Each says what is wrong, and returns false. */
static bool read_preload_settings(void);
static bool choose_output(void);
__attribute__((format(printf, 1, 2))) static void say(const char* format, ...);

#endif
