/* The environment. It is read and changed directly, since bash has a getenv and a setenv of its own. */
#include "preload.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/auxv.h>

#define SETTING "GHARIAL_SAMPLER_"

static void say(const char* format, ...) {
    char text[PATH_MAX + 256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    dprintf(STDERR_FILENO, "gharial sampler: %s\n", text);
}

/* NULL if it is unset or empty. */
static const char* setting(const char* name) {
    const size_t size = strlen(name);
    for (char** entry = environ; entry != NULL && *entry != NULL; ++entry) {
        if (strncmp(*entry, name, size) == 0 && (*entry)[size] == '=') {
            return (*entry)[size + 1] != '\0' ? *entry + size + 1 : NULL;
        }
    }
    return NULL;
}

static bool read_choice(const char* name, const char* usual, const char* other, bool* is_other) {
    const char* text = setting(name);
    *is_other = text != NULL && strcasecmp(text, other) == 0;
    if (text != NULL && !*is_other && strcasecmp(text, usual) != 0) {
        say("%s is '%s', and must be %s or %s", name, text, usual, other);
        return false;
    }
    return true;
}

static bool read_number(const char* name, long long least, long long most, long long* number) {
    const char* text = setting(name);
    char* end = NULL;
    *number = text != NULL ? strtoll(text, &end, 10) : 0;
    if (text != NULL && (*end != '\0' || *number < least || *number > most)) {
        say("%s is '%s', and must be a whole number from %lld to %lld", name, text, least, most);
        return false;
    }
    return true;
}

static bool has_only_known_settings(void) {
    static const char* const known[] = {
        "OUTPUT=", "MODE=", "PERIOD_US=", "THREADS=", "CALLS=", "PERF=", "SIGNAL=", "JOIN="};
    for (char** entry = environ; entry != NULL && *entry != NULL; ++entry) {
        bool is_known = strncmp(*entry, SETTING, strlen(SETTING)) != 0;
        for (size_t index = 0; !is_known && index < sizeof known / sizeof *known; ++index) {
            is_known = strncmp(*entry + strlen(SETTING), known[index], strlen(known[index])) == 0;
        }
        if (!is_known) {
            say("%.*s is no setting; after " SETTING " comes OUTPUT, MODE, PERIOD_US, THREADS, CALLS, PERF or SIGNAL",
                (int)strcspn(*entry, "="), *entry);
            return false;
        }
    }
    return true;
}

static bool read_preload_settings(void) {
    bool is_wall = false;
    bool without_calls = false;
    bool without_perf = false;
    long long period = 0;
    long long signal = 0;
    if (getauxval(AT_SECURE) != 0) {
        say("this program has more privileges than its user");
        return false;
    }
    if (!has_only_known_settings() || !read_choice(SETTING "MODE", "cpu", "wall", &is_wall) ||
        !read_choice(SETTING "THREADS", "all", "main", &preload.is_main_thread_only) ||
        !read_choice(SETTING "CALLS", "1", "0", &without_calls) ||
        !read_choice(SETTING "PERF", "1", "0", &without_perf) ||
        !read_number(SETTING "PERIOD_US", LEAST_PERIOD_US, UINT32_MAX, &period) ||
        !read_number(SETTING "SIGNAL", 1, SIGRTMAX, &signal)) {
        return false;
    }
    preload.options =
        (struct gharial_sampler_options){.mode = is_wall ? GHARIAL_SAMPLER_WALL_TIME : GHARIAL_SAMPLER_CPU_TIME,
                                         .period_us = (uint32_t)period,
                                         .signal = (int)signal,
                                         .without_perf = without_perf,
                                         .without_calls = without_calls,
                                         .read_allocations = read_thread_allocations};
    return true;
}

/* The programs that this one runs add to the same file. */
static void invite_descendants(void) {
    static char invitation[sizeof SETTING "JOIN=" + PATH_MAX];
    size_t count = 0;
    while (environ != NULL && environ[count] != NULL) {
        ++count;
    }
    char** entries = calloc(count + 2, sizeof *entries);
    if (entries != NULL) {
        snprintf(invitation, sizeof invitation, SETTING "JOIN=%s", sampler.file.path);
        for (size_t index = 0; index < count; ++index) {
            entries[index + 1] = environ[index];
        }
        entries[0] = invitation;
        environ = entries;
    }
}

static bool choose_output(void) {
    enum { RECORDER_PATIENCE_MS = 2000 };
    const char* joined = setting(SETTING "JOIN");
    const char* path = joined != NULL ? joined : setting(SETTING "OUTPUT");
    char usual_path[32];
    if (path == NULL) {
        if (gharial_link_await(RECORDER_PATIENCE_MS)) {
            return true;
        }
        snprintf(usual_path, sizeof usual_path, "gharial-%d.sampler", (int)getpid());
        path = usual_path;
    }
    const int error = open_file(path, joined != NULL);
    if (error != 0) {
        say("cannot write %s: %s", path,
            error == EEXIST   ? "it exists, and is never replaced; remove it, or change " SETTING "OUTPUT"
            : error == EINVAL ? "it is not a regular file"
                              : strerror(error));
        return false;
    }
    if (path == usual_path) {
        say("writing %s; open it with gharial report", path);
    }
    if (joined == NULL) {
        invite_descendants();
    }
    return true;
}
