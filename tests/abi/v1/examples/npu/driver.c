#include "driver.h"

enum {
    ticks_per_ms = npu_clock_rate / 1000 * 105 / 100,
    ticks_per_frame = 100 * ticks_per_ms,
    cycles_per_tick = 50,
    submit_ms = 5,
    /* A frame's events, in time order. */
    first_end = npu_cores,
    overrun = 2 * npu_cores,
    power_down,
    power_up,
    events_per_frame
};

static uint64_t ms(uint64_t count) {
    return count * ticks_per_ms;
}

static uint64_t begin_of(uint32_t core) {
    return ms(10 + core);
}

static uint64_t length_of(uint32_t core) {
    return ms(5 * (core + 1));
}

static uint64_t least(uint64_t left, uint64_t right) {
    return left < right ? left : right;
}

static uint64_t ticks_at(const struct npu* npu, uint64_t now) {
    return (now - npu->epoch) / 1000000 * ticks_per_ms + (now - npu->epoch) % 1000000 * ticks_per_ms / 1000000;
}

static uint32_t shown(uint64_t ticks) {
    return (uint32_t)(ticks - ms(150));
}

void npu_power_on(struct npu* npu, uint64_t frames, bool wedges, uint64_t now) {
    *npu = (struct npu){.frames = frames != 0 ? frames : UINT32_MAX, .wedges = wedges, .epoch = now};
}

void npu_start(struct npu* npu, uint64_t now) {
    npu->started = npu->position = ticks_at(npu, now);
    npu->stopped = UINT64_MAX;
}

void npu_stop(struct npu* npu, uint64_t now) {
    npu->stopped = ticks_at(npu, now);
}

uint32_t npu_clock(const struct npu* npu, uint64_t now) {
    return shown(ticks_at(npu, now));
}

/* Fills in the next event but for its time, which it returns; UINT64_MAX if there is none. */
static uint64_t peek(const struct npu* npu, struct npu_event* event) {
    const uint64_t frame = npu->next_event / events_per_frame;
    const uint32_t step = npu->next_event % events_per_frame;
    const uint64_t base = npu->started + frame * ticks_per_frame;
    const bool is_wedge = npu->wedges && frame == npu->frames && step == 0;
    if (frame >= npu->frames && !is_wedge) {
        return UINT64_MAX;
    }
    if (step == overrun) {
        *event = (struct npu_event){.kind = npu_trace_overran, .packets_lost = frame == 0 ? 7 : 0};
        return base + ms(60);
    }
    if (step >= power_down) {
        *event = (struct npu_event){.kind = step == power_down ? npu_powered_down : npu_powered_up, .unit = 1};
        return base + ms(step == power_down ? 70 : 90);
    }
    /* The first core's job ends before the last two begin. */
    static const uint8_t order[2 * npu_cores] = {0, 1, 2, 3, 4, 5, first_end, 6, 7, 9, 10, 11, 12, 13, 14, 15};
    const bool is_end = order[step] >= first_end;
    const uint32_t core = order[step] % npu_cores;
    const char* model = core < npu_cores_each ? "detect" : "classify";
    *event = (struct npu_event){.kind = is_end ? npu_job_ended : npu_job_began,
                                .unit = core,
                                .submitted = shown(base + ms(submit_ms)),
                                .began = shown(base + begin_of(core)),
                                .job = frame * npu_cores + core + 1,
                                .model = is_wedge ? "runaway" : model};
    return base + begin_of(core) + (is_end ? length_of(core) : 0);
}

bool npu_next_event(struct npu* npu, uint64_t now, struct npu_event* event) {
    const uint64_t limit = least(ticks_at(npu, now), npu->stopped);
    const uint64_t time = peek(npu, event);
    npu->position = least(time, limit);
    npu->next_event += time <= limit ? 1 : 0;
    event->time = shown(time);
    return time <= limit;
}

static uint64_t busy_ticks(const struct npu* npu, uint32_t core) {
    const uint64_t elapsed = least(npu->position - npu->started, npu->frames * ticks_per_frame);
    const uint64_t in_frame = elapsed % ticks_per_frame;
    return elapsed / ticks_per_frame * length_of(core) +
           least(in_frame - least(in_frame, begin_of(core)), length_of(core));
}

uint32_t npu_latched_time(const struct npu* npu) {
    return shown(npu->position);
}

uint32_t npu_cycles(const struct npu* npu) {
    return shown(npu->position) * (uint32_t)cycles_per_tick;
}

/* These start just short of their wrap. */
uint32_t npu_busy_cycles(const struct npu* npu, uint32_t core) {
    return (uint32_t)(busy_ticks(npu, core) * cycles_per_tick - 1000);
}

uint64_t npu_slot_count(const struct npu* npu, uint64_t code, bool takes_turns) {
    uint64_t ticks = 0;
    for (uint32_t core = 0; core < npu_cores; ++core) {
        ticks += busy_ticks(npu, core);
    }
    return ticks * code / (takes_turns ? 2 : 1);
}
