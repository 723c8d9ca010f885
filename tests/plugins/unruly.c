/* A provider with one fault, which its file's name gives so that it can come before any option does:
 * FAULT_in_CALL.so, such as crash_in_load.so. A restarted process behaves if the name goes on with _once, and
 * cannot open with _then_busy or _then_stuck.
 * Its counter, NAME_value, is a running total that gains 1 on each read. It begins a job that never ends. */
#define _GNU_SOURCE
#include <gharial/abi.h>

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct state {
    char name[64], fault[32], call[32];
    bool is_cured;
    int64_t reads, leaked;
};

static struct state* state(void) {
    static struct state one;
    Dl_info file;
    if (one.name[0] == '\0' && dladdr(&one, &file) != 0) {
        sscanf(strrchr(file.dli_fname, '/') + 1, "%63[^.]", one.name);
        sscanf(one.name, "%31[^_]_in_%31[^_]", one.fault, one.call);
    }
    return &one;
}

static bool has_fault(const char* fault) {
    return strcmp(state()->fault, fault) == 0;
}

static bool leak_a_mebibyte(void) {
    char* block = mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    state()->leaked += block != MAP_FAILED ? 1 : 0;
    return block != MAP_FAILED;
}

/* Fills its ring from that offset on. */
static void scribble(int byte, unsigned long from, unsigned long size) {
    FILE* maps = fopen("/proc/self/maps", "r");
    for (char line[512]; fgets(line, sizeof line, maps) != NULL;) {
        if (strstr(line, "gharial-ring") != NULL) {
            memset((char*)strtoul(line, NULL, 16) + from, byte, size);
        }
    }
    fclose(maps);
}

static void flood(const gharial_host* host) {
    for (int number = 0; host != NULL && number < 20000; ++number) {
        char line[32];
        snprintf(line, sizeof line, "line %d", number);
        host->log(host, GHARIAL_LOG_DEBUG, line);
        const gharial_value value = {.type = GHARIAL_VALUE_MISSING};
        host->emit(host, GHARIAL_NOW, &value, 1);
    }
}

static void enter(const char* call, const gharial_host* host) {
    enum { channel = 3, most_to_leak = 256 };
    if (state()->is_cured || strcmp(state()->call, call) != 0) {
        return;
    }
    if (has_fault("crash")) {
        abort();
    } else if (has_fault("exit")) {
        _exit(7);
    } else if (has_fault("leak")) {
        while (state()->leaked < most_to_leak && leak_a_mebibyte()) {
        }
        fprintf(stderr, "%s leaked %d MiB\n", state()->name, (int)state()->leaked);
        abort();
    } else if (has_fault("scribble")) {
        scribble(0x55, 0, 4096);
    } else if (has_fault("miscount")) {
        scribble(0xff, 8, 8);
    } else if (has_fault("wipe")) {
        const gharial_value value = {.type = GHARIAL_VALUE_MISSING};
        host->emit(host, GHARIAL_NOW, &value, 1);
        scribble(0, 128, 200000);
    } else if (has_fault("flood")) {
        flood(host);
    } else if (has_fault("stall")) {
        usleep(2200000);
    } else if (has_fault("garble")) {
        dprintf(channel, "this was meant for a log file\n");
    } else if (has_fault("hangup")) {
        close(channel);
    }
    while (has_fault("hang") || has_fault("hangup")) {
        pause();
    }
}

__attribute__((constructor)) static void on_load(void) {
    enter("load", NULL);
}

__attribute__((destructor)) static void on_unload(void) {
    enter("unload", NULL);
}

static void* create(const gharial_host* host) {
    enter("create", host);
    return state();
}

#define CALL(Result, name, result)                                                                                     \
    static Result on_##name(void* self, const gharial_host* host) {                                                    \
        (void)self;                                                                                                    \
        enter(#name, host);                                                                                            \
        return result;                                                                                                 \
    }
CALL(gharial_status, probe, GHARIAL_OK)
CALL(gharial_status, restate, GHARIAL_OK)
CALL(void, checks, )
CALL(void, stop, )
CALL(void, close, )
CALL(void, destroy, )

static const gharial_option* option_at(void* self, const gharial_host* host, uint32_t index) {
    (void)self, (void)index;
    enter("options", host);
    return NULL;
}

static gharial_status describe(void* self, const gharial_host* host) {
    (void)self;
    enter("describe", host);
    char xml[512];
    snprintf(xml, sizeof xml,
             "<events><category name='Unruly'><event counter='%s_value' total_bits='16' default='yes'/>"
             "</category></events>",
             state()->name);
    host->add_events(host, "unruly.c", xml);
    return GHARIAL_OK;
}

static gharial_status adopt(void* self, const gharial_host* host, const char* counter,
                            const gharial_attribute* attributes, uint32_t count) {
    (void)self, (void)counter, (void)attributes, (void)count;
    enter("adopt", host);
    return GHARIAL_NOTHING;
}

static gharial_status on_open(void* self, const gharial_host* host, gharial_request* request) {
    (void)self;
    const bool is_restarted = (request->flags & GHARIAL_REQUEST_RESTARTED) != 0;
    state()->is_cured = is_restarted && strstr(state()->name, "_once") != NULL;
    if (is_restarted && (request->flags & GHARIAL_REQUEST_LAUNCHED) != 0) {
        host->log(host, GHARIAL_LOG_WARNING, "it was told that the command is still held");
    }
    if (is_restarted && strstr(state()->name, "_then_busy") != NULL) {
        host->set_reason(host, "the device is still held");
        return GHARIAL_BUSY;
    }
    while (is_restarted && strstr(state()->name, "_then_stuck") != NULL) {
        pause();
    }
    enter("open", host);
    return GHARIAL_OK;
}

static gharial_status on_start(void* self, const gharial_host* host) {
    (void)self;
    enter("start", host);
    const gharial_host_spans* spans = host->get_extension(host, GHARIAL_EXT_SPANS);
    const gharial_span job = {
        .size = sizeof job, .begin = GHARIAL_NOW, .name = "endless", .id = 1, .flags = GHARIAL_SPAN_UNFINISHED};
    spans->emit(host, &job);
    return GHARIAL_OK;
}

/* A fault in "read" comes in the third. */
static gharial_status on_read(void* self, const gharial_host* host) {
    (void)self;
    if (++state()->reads == 3 || (state()->reads > 3 && has_fault("wipe"))) {
        enter("read", host);
    }
    if (has_fault("drip")) {
        leak_a_mebibyte();
    }
    /* Descriptions pile up, until the flight recorder asks for them afresh. */
    const gharial_host_names* names = host->get_extension(host, GHARIAL_EXT_NAMES);
    for (int pid = 1; pid < 200 && strcmp(state()->call, "restate") == 0; ++pid) {
        names->name_task(host, pid, 0, "a process with rather a long name");
    }
    const gharial_value value = {.as.integer = state()->reads};
    host->emit(host, GHARIAL_NOW, &value, 1);
    return GHARIAL_OK;
}

static const void* get_extension(const char* id) {
    static const gharial_provider_adopt adopter = {sizeof adopter, adopt};
    static const gharial_provider_doctor doctor = {sizeof doctor, on_checks};
    static const gharial_provider_options options = {sizeof options, option_at};
    static const gharial_provider_restate fresh_start = {sizeof fresh_start, on_restate};
    static const gharial_provider_window window = {sizeof window, on_start, on_stop};
    return strcmp(id, GHARIAL_EXT_ADOPT) == 0     ? (const void*)&adopter
           : strcmp(id, GHARIAL_EXT_DOCTOR) == 0  ? (const void*)&doctor
           : strcmp(id, GHARIAL_EXT_OPTIONS) == 0 ? (const void*)&options
           : strcmp(id, GHARIAL_EXT_RESTATE) == 0 ? (const void*)&fresh_start
           : strcmp(id, GHARIAL_EXT_WINDOW) == 0  ? (const void*)&window
                                                  : NULL;
}

const gharial_provider* gharial_entry(void) {
    static const gharial_provider table = {.size = sizeof table,
                                           .abi_version = GHARIAL_ABI_VERSION,
                                           .create = create,
                                           .destroy = on_destroy,
                                           .probe = on_probe,
                                           .describe = describe,
                                           .open = on_open,
                                           .read = on_read,
                                           .close = on_close,
                                           .get_extension = get_extension};
    enter("entry", NULL);
    return &table;
}
