#include "tools/export/perfetto_ftrace.hpp"

#include "tools/export/perfetto_fields.hpp"
#include "tools/trace/event_fields.hpp"

#include <array>

namespace gharial::tools {
namespace {

/// An event that Perfetto draws. Its fields are numbered from 1, in this order.
struct KnownEvent {
    std::string_view name;
    perfetto::Field payload;
    bool is_of_schedule;
    std::array<std::string_view, 7> fields;
};

constexpr KnownEvent known_events[] = {
    {"sched_switch",
     perfetto::ftrace_event::sched_switch,
     true,
     {"prev_comm", "prev_pid", "prev_prio", "prev_state", "next_comm", "next_pid", "next_prio"}},
    {"sched_waking", perfetto::ftrace_event::sched_waking, true, {"comm", "pid", "prio", "success", "target_cpu"}},
    {"sched_wakeup", perfetto::ftrace_event::sched_wakeup, true, {"comm", "pid", "prio", "success", "target_cpu"}},
    {"cpu_frequency", perfetto::ftrace_event::cpu_frequency, false, {"state", "cpu_id"}},
    {"cpu_idle", perfetto::ftrace_event::cpu_idle, false, {"state", "cpu_id"}},
};

ProtoMessage generic_field(const DecodedField& field) {
    using namespace perfetto::generic_event;
    ProtoMessage message;
    message.text(field_name, field.name);
    if (const auto* integer = std::get_if<std::int64_t>(&field.value)) {
        message.number(field.is_signed ? field_int : field_uint, *integer);
    } else if (const auto* text = std::get_if<std::string_view>(&field.value)) {
        message.text(field_text, text->substr(0, text->size() - (text->ends_with('\n') ? 1 : 0)));
    } else if (const auto* items = std::get_if<std::vector<std::int64_t>>(&field.value)) {
        std::string list;
        for (const std::int64_t item : *items) {
            append_decimal(list += list.empty() ? "" : ",", item, field.is_signed);
        }
        message.text(field_text, list);
    }
    return message;
}

/// As sched_switch gives it, in every kernel. Perfetto has no state for "unknown".
int state_after(RunSlice::End end) {
    constexpr int runnable = 0;
    constexpr int sleeping = 1;
    constexpr int dead = 0x10;
    return end == RunSlice::End::preempted ? runnable : end == RunSlice::End::exited ? dead : sleeping;
}

} // namespace

void SwitchSurvey::on_kernel_event(const TraceEvent& event, KernelNames& /*names*/) {
    if (event.kind->role != EventRole::task_switch) {
        return;
    }
    const auto previous = event.integer("prev_pid");
    const auto next = event.integer("next_pid");
    std::int64_t& running = running_.try_emplace(event.cpu, previous.value_or(0)).first->second;
    is_broken_ = is_broken_ || event.is_line || !next || previous != running;
    running = next.value_or(0);
}

PerfettoFtrace::Cpu* PerfettoFtrace::cpu_numbered(std::int32_t number) {
    constexpr std::int32_t most_cpus = 1024;
    return number >= 0 && number < most_cpus ? &cpus_[number] : nullptr;
}

void PerfettoFtrace::append(std::int32_t cpu, Time time, std::int32_t tid, std::uint32_t field,
                            const ProtoMessage& payload) {
    using namespace perfetto;
    constexpr std::size_t bundle_size = std::size_t{16} << 10U;
    Cpu* known = cpu_numbered(cpu);
    if (known == nullptr) {
        ++left_out_;
        return;
    }
    known->events.message(ftrace_bundle::event, ProtoMessage()
                                                    .number(ftrace_event::timestamp, packets_.timestamp(time))
                                                    .number(ftrace_event::pid, std::max(tid, 0))
                                                    .message(field, payload));
    if (known->events.bytes().size() >= bundle_size) {
        flush(cpu);
    }
}

void PerfettoFtrace::flush(std::int32_t cpu) {
    ProtoMessage& events = cpus_[cpu].events;
    if (!events.empty()) {
        packets_.write(perfetto::packet::ftrace_events,
                       ProtoMessage().number(perfetto::ftrace_bundle::cpu, cpu).append(events));
        events.clear();
    }
}

bool PerfettoFtrace::add_known(const TraceEvent& event) {
    const auto* known = std::find_if(std::begin(known_events), std::end(known_events),
                                     [&](const KnownEvent& candidate) { return candidate.name == event.kind->name; });
    if (known == std::end(known_events) || (known->is_of_schedule && !has_every_switch_) ||
        !event.integer(known->fields[1])) {
        return false;
    }
    ProtoMessage payload;
    for (std::uint32_t index = 0; index < known->fields.size() && !known->fields[index].empty(); ++index) {
        if (const std::string_view field = known->fields[index]; field.ends_with("comm")) {
            payload.text(index + 1, event.string(field));
        } else if (const auto value = event.integer(field)) {
            payload.number(index + 1, *value);
        }
    }
    append(event.cpu, event.time, event.task.tid, known->payload, payload);
    return true;
}

// Perfetto knows events by their bare names. The group tells apart those that would share one.
std::string_view PerfettoFtrace::name_of(const EventKind& kind) {
    auto owner = kinds_by_name_.find(kind.name);
    owner = owner != kinds_by_name_.end() ? owner : kinds_by_name_.emplace(kind.name, kind.number).first;
    const bool is_shared = owner->second != kind.number || kind.role == EventRole::task_switch ||
                           kind.role == EventRole::probe_entry || kind.role == EventRole::probe_return;
    return is_shared ? kind.path : kind.name;
}

void PerfettoFtrace::add(const TraceEvent& event, const KernelNames& names) {
    if (add_known(event)) {
        return;
    }
    ProtoMessage payload;
    payload.text(perfetto::generic_event::name, name_of(*event.kind));
    for (const DecodedField& field : decode_fields(event, names)) {
        payload.message(perfetto::generic_event::field, generic_field(field));
    }
    append(event.cpu, event.time, event.task.tid, perfetto::ftrace_event::generic, payload);
}

void PerfettoFtrace::add(const TraceOverrun& overrun) {
    if (Cpu* cpu = cpu_numbered(overrun.cpu)) {
        flush(overrun.cpu);
        cpu->events.number(perfetto::ftrace_bundle::lost_events, true);
        cpu->overruns += overrun.count;
    }
}

void PerfettoFtrace::add_switch(std::int32_t cpu, Time time, const RunSlice* from, const RunSlice* to) {
    using namespace perfetto::sched_switch;
    // Perfetto would show a thread with no priority as real-time.
    constexpr int normal_priority = 120;
    const CatalogThread idle{.task = {0, 0}, .name = "swapper"};
    const CatalogThread& previous = from != nullptr ? catalog_.threads[from->thread] : idle;
    const CatalogThread& next = to != nullptr ? catalog_.threads[to->thread] : idle;
    append(cpu, time, previous.task.tid, perfetto::ftrace_event::sched_switch,
           ProtoMessage()
               .text(prev_comm, previous.name)
               .number(prev_pid, std::max(previous.task.tid, 0))
               .number(prev_prio, normal_priority)
               .number(prev_state, state_after(from != nullptr ? from->end : RunSlice::End::preempted))
               .text(next_comm, next.name)
               .number(next_pid, std::max(next.task.tid, 0))
               .number(next_prio, normal_priority));
}

void PerfettoFtrace::add(const RunSlice& slice) {
    Cpu* cpu = cpu_numbered(slice.cpu);
    if (cpu == nullptr) {
        ++left_out_;
        return;
    }
    const RunSlice* previous = cpu->running ? &*cpu->running : nullptr;
    if (previous != nullptr && time_after(previous->time, previous->duration) < slice.time) {
        add_switch(slice.cpu, time_after(previous->time, previous->duration), previous, nullptr);
        previous = nullptr;
    }
    add_switch(slice.cpu, slice.time, previous, &slice);
    cpu->running = slice;
}

void PerfettoFtrace::finish() {
    using namespace perfetto::ftrace_stats;
    ProtoMessage before;
    ProtoMessage after;
    for (const auto& [number, known] : cpus_) {
        if (known.running) {
            add_switch(number, time_after(known.running->time, known.running->duration), &*known.running, nullptr);
        }
        flush(number);
        if (known.overruns != 0) {
            before.message(cpu_stats, ProtoMessage().number(cpu, number).number(overrun, 0));
            after.message(cpu_stats, ProtoMessage().number(cpu, number).number(overrun, known.overruns));
        }
    }
    if (!after.empty()) {
        packets_.write(0, perfetto::packet::ftrace_stats, before.number(phase, Phase::start));
        packets_.write(0, perfetto::packet::ftrace_stats, after.number(phase, Phase::end));
    }
}

} // namespace gharial::tools
