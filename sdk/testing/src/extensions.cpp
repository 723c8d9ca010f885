// The host's side of each header under gharial/abi/ext. What describes perf records and CPUs is accepted, and not kept.

#include "host_state.hpp"

namespace gharial::testing {
namespace {

using std::int32_t;
using std::uint32_t;
using std::uint64_t;
using HostTable = const gharial_host*;

/// Null if the call is not allowed.
HostState* enter(HostTable host, std::string_view function, Phase phase = Phase::open) {
    HostState& state = HostState::of(host);
    return state.allows(function, phase) ? &state : nullptr;
}

/// The two ends of a period, on the host's clock.
std::optional<std::pair<uint64_t, uint64_t>> checked_period(HostState& state, uint64_t from, uint64_t to,
                                                            const std::string& what) {
    const auto last = state.checked_time(to, what);
    const auto first = from == GHARIAL_NOW ? state.call_time : state.timeline.to_host(from, state.now());
    if (!last || !first) {
        return std::nullopt;
    }
    // Two readings of a system clock go into the conversions, so they may differ a little from the ends' own order.
    if (*first > *last && from > to) {
        state.violate(Violation::Kind::time, what + " ends before it begins", "give both ends on the clock in use");
        return std::nullopt;
    }
    return std::pair(*first, std::max(*first, *last));
}

constexpr gharial_host_clock fake_clock{
    .size = sizeof fake_clock,
    .use_system_clock = [](HostTable host, int32_t id) -> gharial_status {
        HostState* state = enter(host, "use_system_clock");
        return state != nullptr && state->timeline.use_system_clock(id) ? GHARIAL_OK : GHARIAL_UNAVAILABLE;
    },
    .declare_device_clock =
        [](HostTable host, uint32_t clock, uint64_t rate, uint32_t bits) {
            if (HostState* state = enter(host, "declare_device_clock")) {
                state->timeline.declare_device_clock(clock, rate, bits);
            }
        },
    .sync =
        [](HostTable host, uint32_t clock, uint64_t device_time, uint64_t host_time) {
            if (HostState* state = enter(host, "sync")) {
                state->timeline.sync(clock, device_time, host_time);
            }
        },
    .use_device_clock =
        [](HostTable host, uint32_t clock) {
            if (HostState* state = enter(host, "use_device_clock")) {
                state->timeline.use_device_clock(clock);
            }
        },
};

constexpr gharial_host_cpus fake_cpus{
    .size = sizeof fake_cpus,
    .name_cpu = [](HostTable host, auto...) { enter(host, "name_cpu", Phase::in_describe); },
};

constexpr gharial_host_doctor fake_doctor{
    .size = sizeof fake_doctor,
    .report =
        [](HostTable host, const char* name, uint32_t result, const char* finding, const char* fix) {
            if (HostState* state = enter(host, "report", Phase::in_checks)) {
                state->description.checks.push_back({text_from(name), result, text_from(finding), text_from(fix)});
            }
        },
};

constexpr gharial_host_gaps fake_gaps{
    .size = sizeof fake_gaps,
    .lost =
        [](HostTable host, uint64_t count) {
            if (HostState* state = enter(host, "lost")) {
                state->capture.lost += count;
            }
        },
    .powered_off =
        [](HostTable host, uint32_t instance, uint64_t from, uint64_t to) {
            HostState* state = enter(host, "powered_off");
            if (const auto ends = state != nullptr ? checked_period(*state, from, to, "an off period") : std::nullopt) {
                state->capture.off_periods.push_back({instance, ends->first, ends->second});
            }
        },
};

void check_instance_name(HostState& state, uint32_t counter, uint32_t instance, const std::string& name) {
    for (const auto& [owner, known] : state.instance_names) {
        const bool shares_a_counter = owner.first == counter || owner.first == GHARIAL_ALL || counter == GHARIAL_ALL;
        if (shares_a_counter && owner.second != instance && known == name) {
            state.violate(Violation::Kind::values, "two instances of one counter are both named " + name,
                          "put each one's number in its name: readers go by the name");
        }
    }
    state.instance_names[{counter, instance}] = name;
}

constexpr gharial_host_names fake_names{
    .size = sizeof fake_names,
    .name_instance =
        [](HostTable host, uint32_t counter, uint32_t instance, const char* name) {
            if (HostState* state = enter(host, "name_instance")) {
                state->capture.instances[instance] = text_from(name);
                check_instance_name(*state, counter, instance, text_from(name));
            }
        },
    .name_task = [](HostTable host, auto...) { enter(host, "name_task"); },
};

constexpr gharial_host_options fake_options{
    .size = sizeof fake_options,
    .value = [](HostTable host, const char* name) -> const char* {
        HostState* state = enter(host, "an option's value", Phase::from_probe);
        if (state == nullptr) {
            return nullptr;
        }
        const auto value = state->option_values.find(text_from(name));
        return value != state->option_values.end() ? value->second.c_str() : nullptr;
    },
};

constexpr gharial_host_perf fake_perf{
    .size = sizeof fake_perf,
    .declare_event = [](HostTable host, auto...) { enter(host, "declare_event"); },
    .bind_ids = [](HostTable host, auto...) { enter(host, "bind_ids"); },
    .trace_format = [](HostTable host, auto...) { enter(host, "trace_format"); },
    .existing_thread = [](HostTable host, auto...) { enter(host, "existing_thread"); },
    .existing_maps = [](HostTable host, auto...) { enter(host, "existing_maps"); },
    .build_id = [](HostTable host, auto...) { enter(host, "build_id"); },
    .cpu_state = [](HostTable host, auto...) { enter(host, "cpu_state"); },
    .want_kernel_symbols = [](HostTable host) { enter(host, "want_kernel_symbols", Phase::in_open); },
    .set_sample_rate = [](HostTable host, auto...) { enter(host, "set_sample_rate", Phase::in_open); },
    .set_attribute = [](HostTable host, auto...) { enter(host, "set_attribute", Phase::in_open); },
    .lost_in_kernel = fake_gaps.lost,
    .aux_timer = [](HostTable host, auto...) { enter(host, "aux_timer"); },
};

void* reserve_unit(HostTable host, uint32_t kind, uint32_t channel, uint64_t /*position*/, uint32_t size,
                   uint32_t /*flags*/) {
    HostState* state = enter(host, "reserve");
    if (state == nullptr) {
        return nullptr;
    }
    if (kind > GHARIAL_RAW_STREAM || size > GHARIAL_RAW_MAX_UNIT ||
        (kind == GHARIAL_RAW_STREAM && state->capture.streams.count(channel) == 0)) {
        state->violate(Violation::Kind::values, "it reserved a unit that is too large, or of no known kind or stream",
                       "open the stream first, and keep each unit within GHARIAL_RAW_MAX_UNIT");
        return nullptr;
    }
    std::string& bytes = state->reserved.emplace(RawUnit{kind, channel, {}}).bytes;
    bytes.reserve(std::max<uint32_t>(size, 64)); // on the heap, where it is aligned
    bytes.resize(size);
    return bytes.data();
}

void commit_unit(HostTable host, uint32_t size) {
    HostState* state = enter(host, "commit");
    if (state == nullptr) {
        return;
    }
    if (size > (state->reserved ? state->reserved->bytes.size() : 0)) {
        state->violate(Violation::Kind::values, "it committed more than it had reserved",
                       "reserve the largest size that the unit can have");
    } else if (size != 0) {
        state->capture.raw.emplace_back(std::move(*state->reserved)).bytes.resize(size);
    }
    state->reserved.reset();
}

constexpr gharial_host_raw fake_raw{
    .size = sizeof fake_raw,
    .reserve = reserve_unit,
    .commit = commit_unit,
    .open_stream =
        [](HostTable host, uint32_t stream, const char* greeting) {
            if (HostState* state = enter(host, "open_stream")) {
                state->capture.streams[stream] = text_from(greeting);
            }
        },
    .close_stream =
        [](HostTable host, uint32_t stream) {
            if (HostState* state = enter(host, "close_stream")) {
                state->capture.streams.erase(stream);
            }
        },
};

void take_span(HostTable host, const gharial_span* given) {
    HostState* state = enter(host, "a span's emit");
    if (state == nullptr) {
        return;
    }
    if (!GHARIAL_HAS(gharial_span, given, name)) {
        state->violate(Violation::Kind::values, "a span's size is not set", "set it to sizeof(gharial_span)");
        return;
    }
    const auto span = known_part<gharial_span>(given);
    const bool is_unfinished = (span.flags & GHARIAL_SPAN_UNFINISHED) != 0;
    const auto ends = checked_period(*state, span.begin, is_unfinished ? GHARIAL_NOW : span.end, "a span");
    if (!ends) {
        return;
    }
    Job job{span.queue, ends->first, ends->second, span.pid, span.tid, text_from(span.name), span.id, is_unfinished};
    if ((span.flags & GHARIAL_SPAN_HAS_INSTANCE) != 0) {
        job.instance = span.instance;
    }
    if ((span.flags & GHARIAL_SPAN_HAS_SUBMITTED) != 0) {
        job.submitted =
            span.submitted == GHARIAL_NOW ? state->call_time : state->timeline.to_host(span.submitted, state->now());
    }
    state->capture.jobs.push_back(std::move(job));
}

constexpr gharial_host_spans fake_spans{
    .size = sizeof fake_spans,
    .name_queue =
        [](HostTable host, uint32_t queue, const char* name) {
            if (HostState* state = enter(host, "name_queue")) {
                state->capture.queues[queue] = text_from(name);
            }
        },
    .emit = take_span,
};

constexpr gharial_host_wake fake_wake{
    .size = sizeof fake_wake,
    .watch =
        [](HostTable host, int32_t fd, uint32_t events) {
            if (HostState* state = enter(host, "watch")) {
                state->capture.watches[fd] = events;
            }
        },
    .unwatch =
        [](HostTable host, int32_t fd) {
            if (HostState* state = enter(host, "unwatch")) {
                state->capture.watches.erase(fd);
            }
        },
};

} // namespace

const void* find_host_extension(std::string_view id) {
    static constexpr std::pair<std::string_view, const void*> tables[] = {
        {GHARIAL_EXT_CLOCK, &fake_clock}, {GHARIAL_EXT_CPUS, &fake_cpus},   {GHARIAL_EXT_DOCTOR, &fake_doctor},
        {GHARIAL_EXT_GAPS, &fake_gaps},   {GHARIAL_EXT_NAMES, &fake_names}, {GHARIAL_EXT_OPTIONS, &fake_options},
        {GHARIAL_EXT_PERF, &fake_perf},   {GHARIAL_EXT_RAW, &fake_raw},     {GHARIAL_EXT_SPANS, &fake_spans},
        {GHARIAL_EXT_WAKE, &fake_wake},
    };
    for (const auto& [name, table] : tables) {
        if (name == id) {
            return table;
        }
    }
    return id == GHARIAL_EXT_SYSTEM ? system_extension() : nullptr;
}

} // namespace gharial::testing
