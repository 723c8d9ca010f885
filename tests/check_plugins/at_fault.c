/* A sound provider, but for the one fault that the environment variable FAULT names. */
#include <gharial/abi.h>

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define TABLE(type, id) ((const type*)host->get_extension(host, id))

#ifdef OUTSIDE_FUNCTION
int OUTSIDE_FUNCTION(void);
#endif

struct state {
    const gharial_request* request;
    void* volatile held;
    int opens;
    uint64_t reads;
    uint64_t opened;
};

/* Not static, so that a build without the version script exports it. */
int has_fault(const char* name) {
    const char* fault = getenv("FAULT");
    return fault != NULL && strcmp(fault, name) == 0;
}

static gharial_status refuse(const gharial_host* host, gharial_status status, const char* reason) {
    host->set_reason(host, reason);
    return status;
}

static void* wait_for_ever(void* unused) {
    (void)unused;
    for (;;) {
        pause();
    }
    return NULL;
}

static void* emit_one(void* host) {
    const gharial_value value = {0};
    ((const gharial_host*)host)->emit(host, GHARIAL_NOW, &value, 1);
    return NULL;
}

static void* create(const gharial_host* host) {
    (void)host;
    return has_fault("create_fails") ? NULL : calloc(1, sizeof(struct state));
}

static void destroy(void* self, const gharial_host* host) {
    (void)host;
    free(self);
    if (has_fault("crash_in_destroy")) {
        abort();
    }
}

static gharial_status probe(void* self, const gharial_host* host) {
    (void)self;
    if (has_fault("needs_device")) {
        char path[4096];
        snprintf(path, sizeof path, "%s/dev/at_fault%s", host->root,
                 TABLE(gharial_host_options, GHARIAL_EXT_OPTIONS)->value(host, "unit"));
        return access(path, F_OK) == 0 ? GHARIAL_OK : refuse(host, GHARIAL_UNAVAILABLE, "no such device");
    }
    return has_fault("no_reason") ? GHARIAL_UNAVAILABLE : has_fault("answers_errno") ? -5 : GHARIAL_OK;
}

static gharial_status describe(void* self, const gharial_host* host) {
    (void)self;
    host->add_events(host, "at_fault.xml",
                     has_fault("bad_xml") ? "<events>\n<category name='A'>\n<event counter='a b'/></category></events>"
                                          : "<events><category name='A'><event counter='first' class='absolute'/>"
                                            "<event counter='second' class='absolute'/></category></events>");
    if (has_fault("emits_in_describe")) {
        emit_one((void*)host);
    }
    return GHARIAL_OK;
}

static gharial_status open_counters(void* self, const gharial_host* host, gharial_request* request) {
    struct state* state = self;
    if (++state->opens > 1 && has_fault("opens_once")) {
        return refuse(host, GHARIAL_BUSY, "still held");
    }
    if (state->opens == 3 && has_fault("crash_on_reopening")) {
        abort();
    }
    state->request = request;
    state->opened = host->now(host);
    pthread_t thread;
    if (has_fault("leaks_descriptor")) {
        open("/dev/null", O_RDONLY);
    } else if (has_fault("leaks_heap")) {
        state->held = malloc(24);
    } else if (has_fault("leaks_mapping")) {
        state->held = mmap(NULL, 4096, PROT_READ, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    } else if (has_fault("leaks_thread")) {
        pthread_create(&thread, NULL, wait_for_ever, NULL);
    } else if (has_fault("clock_never_paired")) {
        TABLE(gharial_host_clock, GHARIAL_EXT_CLOCK)->use_device_clock(host, 1);
    }
    return GHARIAL_OK;
}

static void misbehave_in_read(struct state* state, const gharial_host* host) {
    pthread_t thread;
    if (has_fault("crash_in_read")) {
        raise(SIGKILL);
    } else if (has_fault("exit_in_read")) {
        _exit(0);
    } else if (has_fault("hang_in_read")) {
        wait_for_ever(NULL);
    } else if (has_fault("slow_read")) {
        usleep(30000);
    } else if (has_fault("leaks_in_read")) {
        state->held = malloc(100);
    } else if (has_fault("emits_on_thread") && pthread_create(&thread, NULL, emit_one, (void*)host) == 0) {
        pthread_join(thread, NULL);
    } else if (has_fault("prints")) {
        puts("chatter");
        fflush(stdout);
    }
}

static gharial_status read_counters(void* self, const gharial_host* host) {
    struct state* state = self;
    ++state->reads;
    misbehave_in_read(state, host);
    if (has_fault("reads_fail") || (has_fault("dead_after_close") && state->opens > 1)) {
        return refuse(host, GHARIAL_FAILED, "bus error");
    }
    const uint64_t stamp = has_fault("time_backwards")       ? state->opened - state->reads
                           : has_fault("wall_clock")         ? (uint64_t)time(NULL) * 1000000000
                           : has_fault("clock_never_paired") ? state->reads
                                                             : GHARIAL_NOW;
    const uint32_t count = has_fault("silent") ? 0 : has_fault("ignores_request") ? 2 : state->request->counter_count;
    for (uint32_t index = 0; index < count; ++index) {
        gharial_value value = {.counter = index};
#ifdef OUTSIDE_FUNCTION
        value.as.integer = OUTSIDE_FUNCTION();
#endif
        host->emit(host, stamp, &value, 1);
    }
    return GHARIAL_OK;
}

static const gharial_option* option_at(void* self, const gharial_host* host, uint32_t index) {
    (void)self;
    (void)host;
    static const gharial_option options[] = {
        {.size = sizeof options[0], .type = GHARIAL_OPTION_INTEGER, .maximum = 7, .name = "unit", .default_value = "0"},
        {.size = sizeof options[0],
         .type = GHARIAL_OPTION_INTEGER,
         .maximum = 7,
         .name = "unit",
         .default_value = "9"}};
    return index == 0 ? &options[has_fault("bad_default")] : NULL;
}

static const void* get_extension(const char* id) {
    static const gharial_provider_options options = {sizeof options, option_at};
    return strcmp(id, GHARIAL_EXT_OPTIONS) == 0 ? &options : NULL;
}

const gharial_provider* gharial_entry(void) {
    static const gharial_provider table = {
        .size = sizeof table,
        .abi_version = GHARIAL_ABI_VERSION,
        .default_rate = 50,
        .create = create,
        .destroy = destroy,
        .probe = probe,
        .describe = describe,
        .open = open_counters,
        .read = read_counters,
        .get_extension = get_extension,
    };
    return &table;
}
