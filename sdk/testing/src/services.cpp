// The functions of gharial_host, and the rules for calling them.

#include "host_state.hpp"

#include <algorithm>
#include <ctime>

namespace gharial::testing {
namespace {

constexpr std::uint64_t one_second = 1'000'000'000;

/// Empty if it may be called now.
std::string_view when_allowed(const HostState& state, Phase phase) {
    switch (phase) {
    case Phase::loaded: break;
    case Phase::from_probe: return state.is_probed ? "" : "from probe on";
    case Phase::in_describe: return state.call == "describe" ? "" : "in describe";
    case Phase::in_checks: return state.call == "run_checks" ? "" : "in run_checks";
    case Phase::open: return state.request ? "" : "from the entry of open to the return of close";
    case Phase::in_open: return state.call == "open" ? "" : "in open";
    }
    return "";
}

bool is_sound(HostState& state, const gharial_value& value) {
    const auto refuse = [&state](std::string what, const char* fix) {
        state.violate(Violation::Kind::values, std::move(what), fix);
        return false;
    };
    if (value.counter >= state.request->counters.size()) {
        return refuse("a value's counter is beyond those that were asked for",
                      "give the index in gharial_request.counters, which holds only what the user chose");
    }
    const std::string& name = state.request->asked[value.counter].name;
    if (state.request->counters[value.counter].grant == GHARIAL_GRANT_REFUSED) {
        return refuse("it emitted " + name + ", which it had refused", "emit only the counters that open took");
    }
    const bool is_gap_in_all = value.instance == GHARIAL_ALL && value.type == GHARIAL_VALUE_MISSING;
    if (value.type > GHARIAL_VALUE_MISSING || value.pid < 0 || value.tid < 0 ||
        (value.instance > INT32_MAX && !is_gap_in_all)) {
        return refuse("a value of " + name + " has a type, instance, pid or tid that is out of range",
                      "start each gharial_value from zeros, and set only the fields that apply");
    }
    if (const bool has_tid = value.tid != 0;
        (has_tid || value.pid != 0) && state.is_of_threads.emplace(value.counter, has_tid).first->second != has_tid) {
        state.violate(Violation::Kind::values, name + " has values of both processes and threads",
                      "give each a counter of its own: a capture cannot tell a process from its main thread");
    }
    return true;
}

void take_values(const gharial_host* host, std::uint64_t time, const gharial_value* values, std::uint32_t count) {
    HostState& state = HostState::of(host);
    const auto host_time =
        state.allows("emit", Phase::open) && count != 0 ? state.checked_time(time, "a value") : std::nullopt;
    for (std::uint32_t index = 0; host_time && index < count; ++index) {
        const gharial_value& value = values[index];
        if (!is_sound(state, value)) {
            continue;
        }
        const std::string& name = state.request->asked[value.counter].name;
        if (state.timeline.goes_back(value, time, state.call_time)) {
            state.violate(Violation::Kind::time, "the time of " + name + " went backwards",
                          "emit each series oldest first, with GHARIAL_NOW or a clock that never steps back; declare "
                          "the width of a device clock that wraps (ext/clock.h)");
        }
        state.capture.readings.push_back({name, *host_time, value});
    }
}

void take_log(const gharial_host* host, std::uint32_t level, const char* message) {
    constexpr std::size_t most_warnings = 200;
    HostState& state = HostState::of(host);
    std::vector<std::string>& warnings = state.description.warnings;
    if (state.allows("log", Phase::loaded) && level != GHARIAL_LOG_DEBUG && warnings.size() < most_warnings &&
        std::find(warnings.begin(), warnings.end(), text_from(message)) == warnings.end()) {
        warnings.push_back(text_from(message));
    }
}

void take_reason(const gharial_host* host, const char* reason) {
    if (HostState& state = HostState::of(host); state.allows("set_reason", Phase::loaded)) {
        state.reason = text_from(reason);
    }
}

void take_events(const gharial_host* host, const char* origin, const char* xml) {
    if (HostState& state = HostState::of(host); state.allows("add_events", Phase::in_describe)) {
        state.description.events.push_back({text_from(origin), text_from(xml)});
    }
}

void take_withdrawal(const gharial_host* host, const char* counter, const char* reason) {
    if (HostState& state = HostState::of(host); state.allows("withdraw_counter", Phase::in_describe)) {
        state.description.withdrawn[text_from(counter)] = text_from(reason);
    }
}

} // namespace

bool HostState::allows(std::string_view function, Phase phase) {
    if (std::this_thread::get_id() != thread) {
        violate(Violation::Kind::lifecycle, "it called " + std::string(function) + " from a thread of its own",
                "queue the data, and hand it over in read; ext/wake.h has read called when a descriptor is ready");
        return false;
    }
    if (reserved && function != "commit") {
        reserved.reset();
        violate(Violation::Kind::lifecycle, "it called " + std::string(function) + " between reserve and commit",
                "commit each reservation, with size 0 to cancel it, before any other call to the host");
    }
    const std::string_view when = when_allowed(*this, phase);
    if (!when.empty()) {
        violate(Violation::Kind::lifecycle, "it called " + std::string(function) + " in " + std::string(call),
                "call " + std::string(function) + " only " + std::string(when));
    }
    return when.empty();
}

void HostState::violate(Violation::Kind kind, std::string what, std::string fix) {
    const std::lock_guard lock(violations_mutex);
    if (std::none_of(violations.begin(), violations.end(),
                     [&](const Violation& known) { return known.what == what; })) {
        violations.push_back({kind, std::move(what), std::move(fix)});
    }
}

std::uint64_t HostState::now() const {
    return read_system_clock(CLOCK_MONOTONIC_RAW).value_or(0) + clock_offset;
}

std::optional<std::uint64_t> HostState::checked_time(std::uint64_t time, std::string_view of_what) {
    const std::uint64_t host_now = now();
    const auto converted = time == GHARIAL_NOW ? call_time : timeline.to_host(time, host_now);
    if (!converted) {
        violate(Violation::Kind::time, std::string(of_what) + " is on a device clock that the host cannot convert",
                "call declare_device_clock and then sync before the first time on it (ext/clock.h)");
        return std::nullopt;
    }
    const bool is_ahead = static_cast<std::int64_t>(*converted - host_now) > static_cast<std::int64_t>(one_second);
    if (is_ahead || *converted == 0 ||
        static_cast<std::int64_t>(open_time - *converted) > static_cast<std::int64_t>(60 * one_second)) {
        violate(Violation::Kind::time,
                std::string(of_what) + " is stamped " + (is_ahead ? "in the future" : "long before the capture"),
                "give GHARIAL_NOW or host->now, or say which clock the times are on (ext/clock.h)");
        return std::nullopt;
    }
    return converted;
}

gharial_host make_host_table(HostState& state) {
    return {
        .size = sizeof(gharial_host),
        .abi_version = GHARIAL_ABI_VERSION,
        .host_data = &state,
        .root = state.root.c_str(),
        .get_extension = [](const gharial_host* /*host*/,
                            const char* id) { return find_host_extension(text_from(id)); },
        .now = [](const gharial_host* host) { return HostState::of(host).now(); },
        .log = take_log,
        .set_reason = take_reason,
        .add_events = take_events,
        .withdraw_counter = take_withdrawal,
        .emit = take_values,
    };
}

} // namespace gharial::testing
