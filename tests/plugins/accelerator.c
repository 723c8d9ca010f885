/* A made-up accelerator, in plain C, that uses each part of the ABI with figures that tests can predict. It has two
 * devices of four cores, a job queue, and a 32-bit clock that runs 5% faster than its nominal rate and wraps
 * a quarter of a second in. */
#include "accelerator_events.h"

#include <gharial/abi.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { cores = 8, cycles_each_read = 40000, millisecond = 1000000, highest_rate = 50 };

struct accelerator {
    const gharial_request* request;
    int64_t reads;
    uint64_t epoch;
};

#define TABLE(type, id) ((const type*)host->get_extension(host, id))

static uint64_t device_time(const struct accelerator* self, uint64_t host_time) {
    return (uint32_t)(uint64_t)(4294967296.0 + ((double)(host_time - self->epoch) - 1.25e9) * 0.0192 * 1.05);
}

static int named(const gharial_counter* counter, const char* name) {
    return strcmp(counter->name, name) == 0;
}

static void* create(const gharial_host* host) {
    (void)host;
    return calloc(1, sizeof(struct accelerator));
}

static void destroy(void* self, const gharial_host* host) {
    (void)host;
    free(self);
}

static gharial_status describe(void* self, const gharial_host* host) {
    (void)self;
    host->add_events(host, "accelerator.xml", accelerator_events_xml);
    host->withdraw_counter(host, "acc_absent", "this model has no such unit");
    return GHARIAL_OK;
}

static gharial_status open_device(void* state, const gharial_host* host, gharial_request* request) {
    struct accelerator* self = state;
    self->request = request;
    request->rate = request->rate > highest_rate ? highest_rate : request->rate;
    for (uint32_t index = 0; index < request->counter_count; ++index) {
        gharial_counter* counter = request->counters[index];
        if (named(counter, "acc_shared")) {
            counter->grant = GHARIAL_GRANT_MULTIPLEXED;
        } else if (named(counter, "acc_slotless")) {
            counter->grant = GHARIAL_GRANT_REFUSED;
            counter->reason = "every slot is taken";
        }
    }
    /* As if it had been running, and paired, for a second. */
    const gharial_host_clock* clock = TABLE(gharial_host_clock, GHARIAL_EXT_CLOCK);
    self->epoch = host->now(host) - 1000 * (uint64_t)millisecond;
    clock->declare_device_clock(host, 1, 19200000, 32);
    clock->use_device_clock(host, 1);
    clock->sync(host, 1, device_time(self, self->epoch), self->epoch);
    return GHARIAL_OK;
}

static gharial_status restate(void* state, const gharial_host* host) {
    const struct accelerator* self = state;
    const gharial_host_names* names = TABLE(gharial_host_names, GHARIAL_EXT_NAMES);
    for (uint32_t core = 0; core < cores; ++core) {
        char name[32];
        snprintf(name, sizeof name, "npu%u/core%u", core / 4, core % 4);
        names->name_instance(host, GHARIAL_ALL, core, name);
    }
    if (self->request->pid_count != 0) {
        names->name_task(host, self->request->pids[0], 0, "client");
    }
    TABLE(gharial_host_spans, GHARIAL_EXT_SPANS)->name_queue(host, 3, "inference");
    TABLE(gharial_host_raw, GHARIAL_EXT_RAW)->open_stream(host, 9, "ACCELERATOR 1");
    return GHARIAL_OK;
}

static void emit_counter(const struct accelerator* self, const gharial_host* host, uint32_t index, uint64_t time) {
    const gharial_counter* counter = self->request->counters[index];
    gharial_value value = {.counter = index};
    if (named(counter, "acc_cycles") || named(counter, "acc_busy")) {
        for (; value.instance < cores && (self->reads > 1 || named(counter, "acc_cycles")); ++value.instance) {
            value.as.integer = named(counter, "acc_busy") ? cycles_each_read / cores * value.instance
                                                          : self->reads * cycles_each_read % 65536;
            host->emit(host, time, &value, 1);
        }
        return;
    }
    if (named(counter, "acc_power")) {
        value.type = self->reads == 2 ? GHARIAL_VALUE_MISSING : GHARIAL_VALUE_FLOAT;
        value.as.real = strtod(TABLE(gharial_host_options, GHARIAL_EXT_OPTIONS)->value(host, "watts"), NULL);
    } else if (named(counter, "acc_memory")) {
        value.pid = self->request->pid_count != 0 ? self->request->pids[0] : 0;
        value.as.integer = INT64_MAX - 1;
    } else if (named(counter, "acc_shared")) {
        value.flags = GHARIAL_VALUE_ESTIMATED;
        value.as.integer = 3;
    } else if ((counter->flags & GHARIAL_COUNTER_HAS_EVENT) != 0) {
        value.as.integer = (int64_t)counter->event_code;
    } else {
        return;
    }
    host->emit(host, time, &value, 1);
}

static gharial_status read_device(void* state, const gharial_host* host) {
    struct accelerator* self = state;
    const uint64_t now = host->now(host);
    const uint64_t time = device_time(self, now);
    TABLE(gharial_host_clock, GHARIAL_EXT_CLOCK)->sync(host, 1, time, now);
    ++self->reads;
    for (uint32_t index = 0; index < self->request->counter_count; ++index) {
        emit_counter(self, host, index, time);
    }

    const gharial_span job = {.size = sizeof job,
                              .queue = 3,
                              .begin = device_time(self, now - 10 * (uint64_t)millisecond),
                              .end = time,
                              .pid = self->request->pid_count != 0 ? self->request->pids[0] : 0,
                              .name = "resnet"};
    TABLE(gharial_host_spans, GHARIAL_EXT_SPANS)->emit(host, &job);

    const gharial_host_raw* raw = TABLE(gharial_host_raw, GHARIAL_EXT_RAW);
    char* unit = raw->reserve(host, GHARIAL_RAW_STREAM, 9, 0, 100, GHARIAL_RAW_WAIT);
    if (unit != NULL) {
        raw->commit(host, (uint32_t)snprintf(unit, 100, "job done\n"));
    }
    if (self->reads == 1) {
        const gharial_host_gaps* gaps = TABLE(gharial_host_gaps, GHARIAL_EXT_GAPS);
        gaps->lost(host, 7);
        gaps->powered_off(host, cores, device_time(self, now - 20 * (uint64_t)millisecond), time);
    }
    return GHARIAL_OK;
}

static const gharial_option* option_at(void* self, const gharial_host* host, uint32_t index) {
    (void)self;
    (void)host;
    static const gharial_option watts = {.size = sizeof watts,
                                         .type = GHARIAL_OPTION_REAL,
                                         .maximum = 100,
                                         .name = "watts",
                                         .description = "What it draws",
                                         .default_value = "1.2345678"};
    return index == 0 ? &watts : NULL;
}

static void run_checks(void* self, const gharial_host* host) {
    (void)self;
    TABLE(gharial_host_doctor, GHARIAL_EXT_DOCTOR)
        ->report(host, "firmware", GHARIAL_CHECK_LIMITED, "version 1 has two slots", "install version 2");
}

static const void* get_extension(const char* id) {
    static const gharial_provider_options options = {sizeof options, option_at};
    static const gharial_provider_doctor doctor = {sizeof doctor, run_checks};
    static const gharial_provider_restate fresh_start = {sizeof fresh_start, restate};
    static const gharial_provider_window window = {sizeof window, restate, NULL};
    return strcmp(id, GHARIAL_EXT_OPTIONS) == 0   ? (const void*)&options
           : strcmp(id, GHARIAL_EXT_DOCTOR) == 0  ? (const void*)&doctor
           : strcmp(id, GHARIAL_EXT_RESTATE) == 0 ? (const void*)&fresh_start
           : strcmp(id, GHARIAL_EXT_WINDOW) == 0  ? (const void*)&window
                                                  : NULL;
}

const gharial_provider* gharial_entry(void) {
    static const gharial_provider table = {
        .size = sizeof table,
        .abi_version = GHARIAL_ABI_VERSION,
        .title = "A made-up accelerator",
        .version = "3.1",
        .default_rate = 20,
        .create = create,
        .destroy = destroy,
        .describe = describe,
        .open = open_device,
        .read = read_device,
        .get_extension = get_extension,
    };
    return &table;
}
