/* A provider for the simulated NPU of driver.h. It says all that an accelerator's vendor needs to. */
#include "driver.h"
#include "npu_events.h"

#include <gharial/abi.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Cores are instances from 0, and the devices follow them. The other numbers are ours to choose too. */
enum { first_device = npu_cores, the_clock = 0, trace_stream = 0, highest_rate = 50 };

struct provider {
    const gharial_host_clock* clock;
    const gharial_host_gaps* gaps;
    const gharial_host_names* names;
    const gharial_host_options* options;
    const gharial_host_raw* raw;
    const gharial_host_spans* spans;

    const gharial_request* request;
    int32_t client; /* the process whose jobs these are */
    struct npu npu;
    bool is_off[npu_devices];
    uint32_t off_since[npu_devices];
    int64_t jobs_finished; /* since the last read */
};

static void* create(const gharial_host* host) {
    const struct provider tables = {.clock = host->get_extension(host, GHARIAL_EXT_CLOCK),
                                    .gaps = host->get_extension(host, GHARIAL_EXT_GAPS),
                                    .names = host->get_extension(host, GHARIAL_EXT_NAMES),
                                    .options = host->get_extension(host, GHARIAL_EXT_OPTIONS),
                                    .raw = host->get_extension(host, GHARIAL_EXT_RAW),
                                    .spans = host->get_extension(host, GHARIAL_EXT_SPANS)};
    const bool has_all = tables.clock && tables.gaps && tables.names && tables.options && tables.raw && tables.spans;
    struct provider* self = has_all ? malloc(sizeof *self) : NULL;
    if (self == NULL) {
        host->set_reason(host, has_all ? "out of memory" : "this gharial lacks an extension that it needs");
        return NULL;
    }
    *self = tables;
    return self;
}

static void destroy(void* self, const gharial_host* host) {
    (void)host;
    free(self);
}

static gharial_status describe(void* self, const gharial_host* host) {
    (void)self;
    host->add_events(host, "npu.xml", npu_events_xml);
    host->withdraw_counter(host, "npu_fp64", "this model has no such unit");
    return GHARIAL_OK;
}

static bool is_event(const gharial_counter* counter) {
    return (counter->flags & GHARIAL_COUNTER_HAS_EVENT) != 0;
}

static void assign_slots(const gharial_request* request) {
    gharial_counter* in_last_slot = NULL;
    for (uint32_t index = 0, events = 0; index < request->counter_count; ++index) {
        gharial_counter* counter = request->counters[index];
        if (!is_event(counter)) {
            continue;
        }
        counter->total_bits = 64;
        if (++events <= npu_slots) {
            in_last_slot = counter;
        } else if (events == npu_slots + 1) {
            counter->grant = in_last_slot->grant = GHARIAL_GRANT_MULTIPLEXED;
        } else {
            counter->grant = GHARIAL_GRANT_REFUSED;
            counter->reason = "every slot is taken";
        }
    }
}

static gharial_status open_npu(void* state, const gharial_host* host, gharial_request* request) {
    struct provider* self = state;
    if (strcmp(self->options->value(host, "claimed"), "true") == 0) {
        host->set_reason(host, "the vendor's debugger has the counters");
        return GHARIAL_BUSY;
    }
    assign_slots(request);
    request->rate = request->rate > highest_rate ? highest_rate : request->rate;
    self->request = request;
    self->client = request->pid_count != 0 ? request->pids[0] : 0;
    self->jobs_finished = 0;
    memset(self->is_off, 0, sizeof self->is_off);

    const uint64_t now = host->now(host);
    npu_power_on(&self->npu, strtoull(self->options->value(host, "frames"), NULL, 10),
                 strcmp(self->options->value(host, "wedge"), "true") == 0, now);
    self->clock->declare_device_clock(host, the_clock, npu_clock_rate, 32);
    self->clock->sync(host, the_clock, npu_clock(&self->npu, now), now);
    self->clock->use_device_clock(host, the_clock);
    return GHARIAL_OK;
}

/* All that a reader needs before any data. */
static gharial_status restate(void* state, const gharial_host* host) {
    const struct provider* self = state;
    char name[32];
    for (uint32_t core = 0; core < npu_cores; ++core) {
        snprintf(name, sizeof name, "npu%u/core%u", core / npu_cores_each, core % npu_cores_each);
        self->names->name_instance(host, GHARIAL_ALL, core, name);
    }
    for (uint32_t device = 0; device < npu_devices; ++device) {
        snprintf(name, sizeof name, "npu%u", device);
        self->names->name_instance(host, GHARIAL_ALL, first_device + device, name);
        snprintf(name, sizeof name, "npu%u/inference", device);
        self->spans->name_queue(host, device, name);
    }
    if (self->client != 0) {
        self->names->name_task(host, self->client, 0, "client");
    }
    self->raw->open_stream(host, trace_stream, "NPU-TRACE 1");
    return GHARIAL_OK;
}

static void emit_counter(const struct provider* self, const gharial_host* host, uint32_t index) {
    const gharial_counter* counter = self->request->counters[index];
    const struct npu* npu = &self->npu;
    const bool is_busy = strcmp(counter->name, "npu_busy") == 0;
    gharial_value values[npu_cores] = {{.counter = index, .instance = first_device}};
    uint32_t count = 1;
    if (is_busy || strcmp(counter->name, "npu_cycles") == 0) {
        count = 0;
        for (uint32_t core = 0; core < npu_cores; ++core) {
            const uint32_t total = is_busy ? npu_busy_cycles(npu, core) : npu_cycles(npu);
            values[count] = (gharial_value){.counter = index, .instance = core, .as.integer = total};
            count += self->is_off[core / npu_cores_each] ? 0 : 1;
        }
    } else if (strcmp(counter->name, "npu_power") == 0) {
        for (count = 0; count < npu_devices; ++count) {
            values[count] = (gharial_value){.counter = index,
                                            .instance = first_device + count,
                                            .type = self->is_off[count] ? GHARIAL_VALUE_MISSING : GHARIAL_VALUE_REAL,
                                            .as.real = strtod(self->options->value(host, "watts"), NULL)};
        }
    } else if (strcmp(counter->name, "npu_memory") == 0) {
        values[0].pid = self->client;
        values[0].as.integer = INT64_C(6) << 30;
    } else if (strcmp(counter->name, "npu_jobs") == 0) {
        values[0].as.integer = self->jobs_finished;
    } else {
        const bool takes_turns = counter->grant == GHARIAL_GRANT_MULTIPLEXED;
        values[0].flags = takes_turns ? GHARIAL_VALUE_ESTIMATED : 0;
        values[0].as.integer = (int64_t)npu_slot_count(npu, counter->event_code, takes_turns) * (takes_turns ? 2 : 1);
    }
    host->emit(host, npu_latched_time(npu), values, count);
}

static void emit_counters(struct provider* self, const gharial_host* host) {
    for (uint32_t index = 0; index < self->request->counter_count; ++index) {
        if (self->request->counters[index]->grant != GHARIAL_GRANT_REFUSED) {
            emit_counter(self, host, index);
        }
    }
    self->jobs_finished = 0;
}

/* The host holds a job that has begun, so it is not lost if it never ends. */
static void take_job(struct provider* self, const gharial_host* host, const struct npu_event* event) {
    const bool has_ended = event->kind == npu_job_ended;
    const gharial_span job = {
        .size = sizeof job,
        .queue = event->unit / npu_cores_each,
        .begin = event->began,
        .end = event->time,
        .pid = self->client,
        .tid = self->client,
        .name = event->model,
        .id = event->job,
        .submitted = event->submitted,
        .instance = event->unit,
        .flags = GHARIAL_SPAN_HAS_INSTANCE | GHARIAL_SPAN_HAS_SUBMITTED | (has_ended ? 0 : GHARIAL_SPAN_UNFINISHED),
    };
    self->spans->emit(host, &job);
    if (has_ended) {
        ++self->jobs_finished;
        enum { longest_line = 64 };
        char* line = self->raw->reserve(host, GHARIAL_RAW_STREAM, trace_stream, 0, longest_line, 0);
        if (line != NULL) {
            self->raw->commit(host, (uint32_t)snprintf(line, longest_line, "core %u is done\n", event->unit));
        } else {
            self->gaps->lost(host, 1);
        }
    }
}

/* Totals are taken on both sides of a time without power, so that no increase is lost. */
static void take_power(struct provider* self, const gharial_host* host, const struct npu_event* event) {
    const uint32_t device = event->unit;
    if (event->kind == npu_powered_down) {
        emit_counters(self, host);
        self->is_off[device] = true;
        self->off_since[device] = event->time;
        return;
    }
    for (uint32_t core = 0; core < npu_cores_each; ++core) {
        self->gaps->powered_off(host, device * npu_cores_each + core, self->off_since[device], event->time);
    }
    self->is_off[device] = false;
    emit_counters(self, host);
}

static gharial_status read_npu(void* state, const gharial_host* host) {
    struct provider* self = state;
    const uint64_t now = host->now(host);
    self->clock->sync(host, the_clock, npu_clock(&self->npu, now), now);
    for (struct npu_event event; npu_next_event(&self->npu, now, &event);) {
        if (event.kind == npu_job_began || event.kind == npu_job_ended) {
            take_job(self, host, &event);
        } else if (event.kind == npu_trace_overran) {
            self->gaps->lost(host, event.packets_lost);
        } else {
            take_power(self, host, &event);
        }
    }
    emit_counters(self, host);
    return GHARIAL_OK;
}

static gharial_status start(void* state, const gharial_host* host) {
    struct provider* self = state;
    restate(self, host);
    const uint64_t now = host->now(host);
    npu_start(&self->npu, now);
    self->clock->sync(host, the_clock, npu_clock(&self->npu, now), now);
    emit_counters(self, host);
    return GHARIAL_OK;
}

static void stop(void* state, const gharial_host* host) {
    npu_stop(&((struct provider*)state)->npu, host->now(host));
}

static const gharial_option* option_at(void* self, const gharial_host* host, uint32_t index) {
    (void)self;
    (void)host;
    enum { size = sizeof(gharial_option) };
    static const gharial_option options[] = {
        {size, GHARIAL_OPTION_INTEGER, 0, 1000000, "frames", "How many to run, or 0 for no end", "0", NULL, 0, 0},
        {size, GHARIAL_OPTION_BOOLEAN, 0, 0, "wedge", "Follow them with a job that never ends", "false", NULL, 0, 0},
        {size, GHARIAL_OPTION_BOOLEAN, 0, 0, "claimed", "Act as if a debugger had it", "false", NULL, 0, 0},
        {size, GHARIAL_OPTION_REAL, 0, 100, "watts", "What each device draws", "1.2345678", NULL, 0, 0},
    };
    return index < sizeof options / sizeof options[0] ? &options[index] : NULL;
}

static void run_checks(void* self, const gharial_host* host) {
    (void)self;
    const gharial_host_doctor* doctor = host->get_extension(host, GHARIAL_EXT_DOCTOR);
    doctor->report(host, "firmware", GHARIAL_CHECK_LIMITED, "version 1 has two slots", "install version 2");
}

static const void* get_extension(const char* id) {
    static const gharial_provider_options options = {sizeof options, option_at};
    static const gharial_provider_doctor doctor = {sizeof doctor, run_checks};
    static const gharial_provider_restate fresh_start = {sizeof fresh_start, restate};
    static const gharial_provider_window window = {sizeof window, start, stop};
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
        .title = "A simulated NPU",
        .version = "3.1",
        .default_rate = 20,
        .create = create,
        .destroy = destroy,
        .describe = describe,
        .open = open_npu,
        .read = read_npu,
        .get_extension = get_extension,
    };
    return &table;
}
