#include "plugin_events.h"

#include <gharial/abi.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct state {
    const gharial_request* request;
    int64_t reads;
};

static void* create(const gharial_host* host) {
    (void)host;
    return calloc(1, sizeof(struct state));
}

static void destroy(void* self, const gharial_host* host) {
    (void)host;
    free(self);
}

static gharial_status describe(void* self, const gharial_host* host) {
    (void)self;
    host->add_events(host, "events.xml", plugin_events_xml);
    return GHARIAL_OK;
}

static gharial_status open_counters(void* self, const gharial_host* host, gharial_request* request) {
    (void)host;
    *(struct state*)self = (struct state){.request = request};
    return GHARIAL_OK;
}

/* A path that starts with the host's root follows --root, so a test can fake the file. */
static int read_open_files(const gharial_host* host, int64_t* count) {
    char path[4096];
    snprintf(path, sizeof path, "%s/proc/sys/fs/file-nr", host->root);
    FILE* file = fopen(path, "re");
    if (file == NULL) {
        return 0;
    }
    const int is_read = fscanf(file, "%" SCNd64, count) == 1;
    fclose(file);
    return is_read;
}

/* Called on the timer. The request holds only the counters that the user chose. */
static gharial_status read_counters(void* self, const gharial_host* host) {
    struct state* state = self;
    for (uint32_t index = 0; index < state->request->counter_count; ++index) {
        gharial_value value = {.counter = index};
        if (strcmp(state->request->counters[index]->name, "@name@_ramp") == 0) {
            value.as.integer = state->reads++ % 10;
        } else if (!read_open_files(host, &value.as.integer)) {
            value.type = GHARIAL_VALUE_MISSING;
        }
        host->emit(host, GHARIAL_NOW, &value, 1);
    }
    return GHARIAL_OK;
}

const gharial_provider* gharial_entry(void) {
    static const gharial_provider table = {
        .size = sizeof table,
        .abi_version = GHARIAL_ABI_VERSION,
        .title = "@name@",
        .version = "0.1",
        .create = create,
        .destroy = destroy,
        .describe = describe,
        .open = open_counters,
        .read = read_counters,
    };
    return &table;
}
