/* A simulated NPU, in place of a vendor's driver: two devices of four cores, with a clock and a job queue.
 *
 * It works in frames of 100 ms. In each, core N gets a job at 5 ms, begins it at 10 + N ms, and takes 5 * (N + 1) ms.
 * The second device is off from 70 to 90 ms. The first frame overruns the trace buffer. */
#ifndef NPU_DRIVER_H
#define NPU_DRIVER_H

#include <stdbool.h>
#include <stdint.h>

enum {
    npu_devices = 2,
    npu_cores_each = 4,
    npu_cores = npu_devices * npu_cores_each,
    npu_slots = 2,            /* for events; the last can take turns between two */
    npu_clock_rate = 19200000 /* on paper. It runs 5% fast, and its 32 bits wrap 150 ms after power-on */
};

struct npu_event {
    enum { npu_job_began, npu_job_ended, npu_trace_overran, npu_powered_down, npu_powered_up } kind;
    uint32_t unit; /* a job's core, or the device */
    uint32_t time;
    uint32_t submitted, began; /* of a job, as are the next two */
    uint64_t job;
    const char* model;
    uint32_t packets_lost;
};

struct npu {
    uint64_t frames; /* to run before it idles; 0 for no end */
    bool wedges;     /* after the last frame, on a job that never ends */
    uint64_t epoch;  /* the host's time at power-on; the rest are ticks since then */
    uint64_t started, stopped, position;
    uint64_t next_event;
};

/* `now` is the host's time in nanoseconds. */
void npu_power_on(struct npu* npu, uint64_t frames, bool wedges, uint64_t now);
void npu_start(struct npu* npu, uint64_t now);
void npu_stop(struct npu* npu, uint64_t now);
uint32_t npu_clock(const struct npu* npu, uint64_t now);

/* Takes the next event from the log, if there is one by now. */
bool npu_next_event(struct npu* npu, uint64_t now, struct npu_event* event);

/* Registers, as latched by the latest call above. Cycles are running totals. A slot counts `code` events in each busy
 * tick, on all cores together. */
uint32_t npu_latched_time(const struct npu* npu);
uint32_t npu_cycles(const struct npu* npu);
uint32_t npu_busy_cycles(const struct npu* npu, uint32_t core);
uint64_t npu_slot_count(const struct npu* npu, uint64_t code, bool takes_turns);

#endif
