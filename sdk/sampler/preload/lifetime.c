/* Follows the program's threads, forks, execs and exits. */
#include "preload.h"

#include <stdarg.h>
#include <stdlib.h>

struct thread_beginning {
    void* (*function)(void*);
    void* argument;
};

static bool is_sampling(void) {
    return __atomic_load_n(&preload.pid, __ATOMIC_RELAXED) == getpid();
}

static int start_caller(void) {
    struct gharial_sampler_options options = preload.options;
    options.context = &preload_thread.allocations;
    return gharial_sampler_start(0, &options);
}

static void start_caller_or_say_why_not(void) {
    const int error = start_caller();
    if (error != 0) {
        say("thread %d is not sampled: %s", (int)caller_tid(),
            error == EINVAL ? "that signal cannot be handled" : strerror(error));
    }
}

static void start_again_in_child(void) {
    if (preload.pid != 0) {
        /* The annotation library makes its thread anew, which is not to be sampled. */
        preload.pid = 0;
        preload.is_forked = true;
        start_caller_or_say_why_not();
        preload.pid = getpid();
    }
}

static void finish(void) {
    if (!is_sampling()) {
        return;
    }
    struct control_time before;
    begin_control(&before);
    __atomic_store_n(&preload.pid, 0, __ATOMIC_RELAXED);
    const int error = stop_all_threads();
    if (error != 0) {
        say("%s is incomplete: %s", sampler.file.path, strerror(error));
    }
    end_control(&before);
}

static void flush_before_exec(void) {
    if (!is_sampling()) {
        return;
    }
    struct control_time before;
    begin_control(&before);
    for (struct sampled_thread* thread = sampler.threads; thread != NULL; thread = thread->next) {
        if (thread->is_running) {
            lock_thread(thread);
            take_reading(thread, 0);
            flush_thread(thread, FLUSH_BEFORE_EXEC);
            unlock_thread(thread);
        }
    }
    if (!preload.is_forked) {
        describe_images();
    }
    end_control(&before);
}

static void* run_sampled(void* argument) {
    const struct thread_beginning beginning = *(struct thread_beginning*)argument;
    free(argument);
    if (is_sampling()) {
        start_caller_or_say_why_not();
    }
    return beginning.function(beginning.argument);
}

WRAPPER int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*function)(void*),
                           void* argument) {
    __typeof__(&pthread_create) next = NEXT(pthread_create);
    struct thread_beginning* beginning =
        is_sampling() && !preload.is_main_thread_only ? NEXT(malloc)(sizeof *beginning) : NULL;
    if (beginning == NULL) {
        return next(thread, attributes, function, argument);
    }
    *beginning = (struct thread_beginning){function, argument};
    const int error = next(thread, attributes, run_sampled, beginning);
    if (error != 0) {
        free(beginning);
    }
    return error;
}

static void describe_images_now(void) {
    if (is_sampling()) {
        struct control_time before;
        begin_control(&before);
        describe_images();
        end_control(&before);
    }
}

/* Afterwards too, so that what next takes its addresses is dated later. */
WRAPPER int dlclose(void* library) {
    describe_images_now();
    const int result = NEXT(dlclose)(library);
    describe_images_now();
    return result;
}

WRAPPER void _exit(int status) {
    if (preload.is_forked && is_sampling()) {
        sampler.images.is_unsafe = true;
    }
    finish();
    for (;;) {
        syscall(SYS_exit_group, status);
    }
}

WRAPPER void _Exit(int status) {
    _exit(status);
}

/* Found at the start, since a child of vfork must not call dlsym. */
struct exec_functions {
    __typeof__(&execve) by_path;
    __typeof__(&execvpe) by_search;
    __typeof__(&fexecve) by_descriptor;
};

static struct exec_functions next_execs(void) {
    return (struct exec_functions){NEXT(execve), NEXT(execvpe), NEXT(fexecve)};
}

WRAPPER int execve(const char* path, char* const words[], char* const environment[]) {
    flush_before_exec();
    return next_execs().by_path(path, words, environment);
}

WRAPPER int execvpe(const char* file, char* const words[], char* const environment[]) {
    flush_before_exec();
    return next_execs().by_search(file, words, environment);
}

WRAPPER int fexecve(int fd, char* const words[], char* const environment[]) {
    flush_before_exec();
    return next_execs().by_descriptor(fd, words, environment);
}

WRAPPER int execv(const char* path, char* const words[]) {
    return execve(path, words, environ);
}

WRAPPER int execvp(const char* file, char* const words[]) {
    return execvpe(file, words, environ);
}

static int exec_list(__typeof__(&execve) exec, const char* path, const char* first, va_list rest,
                     bool has_environment) {
    size_t count = 1;
    va_list counting;
    va_copy(counting, rest);
    while (va_arg(counting, char*) != NULL) {
        ++count;
    }
    va_end(counting);
    char* words[count + 1];
    words[0] = (char*)first;
    for (size_t index = 1; index <= count; ++index) {
        words[index] = va_arg(rest, char*);
    }
    return exec(path, words, has_environment ? va_arg(rest, char**) : environ);
}

#define EXEC_LIST(name, exec, has_environment)                                                                         \
    WRAPPER int name(const char* path, const char* first, ...) {                                                       \
        va_list rest;                                                                                                  \
        va_start(rest, first);                                                                                         \
        const int result = exec_list(exec, path, first, rest, has_environment);                                        \
        va_end(rest);                                                                                                  \
        return result;                                                                                                 \
    }

EXEC_LIST(execl, execve, false)
EXEC_LIST(execle, execve, true)
EXEC_LIST(execlp, execvpe, false)

__attribute__((constructor)) static void begin_preloaded(void) {
    const int saved_errno = errno;
    next_execs();
    if (read_preload_settings() && choose_output()) {
        start_caller_or_say_why_not();
        preload.pid = local.own != NULL ? getpid() : 0;
        /* After the libraries' own handlers, so that it runs after them. */
        pthread_atfork(NULL, NULL, start_again_in_child);
    } else {
        say("%s runs without sampling", program_invocation_short_name);
    }
    errno = saved_errno;
}

__attribute__((destructor)) static void end_preloaded(void) {
    finish();
}
