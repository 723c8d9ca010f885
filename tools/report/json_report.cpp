#include "tools/report/json_report.hpp"

#include <nlohmann/json.hpp>

namespace gharial::tools {
namespace {

using Json = nlohmann::json;

Json json_of(const Number& number) {
    const auto* integer = std::get_if<std::int64_t>(&number);
    return integer != nullptr ? Json(*integer) : Json(as_real(number));
}

Json json_of(const Series& series) {
    Json result = {{"values", series.values},
                   {"sum", json_of(series.sum)},
                   {"min", json_of(series.min)},
                   {"max", json_of(series.max)}};
    if (series.overall) {
        result["overall"] = *series.overall;
    }
    return result;
}

Json json_of(const CounterFigures& counter) {
    Json result = json_of(counter.series);
    result["provider"] = counter.provider;
    result["title"] = counter.label.title;
    result["label"] = counter.label.label;
    result["units"] = counter.label.units;
    result["class"] = counter.label.value_class;
    result["multiplier"] = counter.label.multiplier;
    result["gaps"] = counter.gaps;
    result["first_ns"] = counter.series.values != 0 ? Json(counter.first) : Json();
    result["last_ns"] = counter.series.values != 0 ? Json(counter.last) : Json();
    result["multiplexed"] = counter.multiplexed;
    result["estimated"] = counter.estimated;
    if (!counter.label.formula.empty()) {
        result["formula"] = counter.label.formula;
    }
    Json& instances = result["instances"] = Json::object();
    for (const auto& [number, instance] : counter.instances) {
        instances[instance.name] = json_of(instance.series);
    }
    Json& tasks = result["tasks"] = Json::object();
    for (const auto& [id, task] : counter.tasks) {
        Json& entry = tasks[std::to_string(id)] = json_of(task.series);
        entry["name"] = task.name;
    }
    return result;
}

Json json_of(const LossCounts& counts) {
    Json result(counts);
    for (int cause = 0; cause < apc::loss_cause_count; ++cause) {
        result.emplace(std::string(apc::name_of(static_cast<apc::LossCause>(cause))), 0);
    }
    return result;
}

Json json_of(const ProviderFigures& provider) {
    Json result = {{"state", apc::name_of(provider.state)},
                   {"reason", provider.reason},
                   {"version", provider.version},
                   {"isolated", provider.isolated},
                   {"poll_rate", provider.rate},
                   {"clock_snapshots", provider.clock_snapshots},
                   {"lost", provider.lost},
                   {"lost_by_cause", json_of(provider.lost_by_cause)},
                   {"powered_off_ns", provider.powered_off_ns}};
    for (const Outage& outage : provider.outages) {
        result["outages"].push_back({{"time_ns", outage.time},
                                     {"duration_ns", outage.duration},
                                     {"cause", outage.cause},
                                     {"restarted", outage.restarted}});
    }
    return result;
}

Json json_of(const FunctionFigures& function) {
    return {{"name", function.name}, {"binary", function.binary}, {"self", function.self}, {"total", function.total}};
}

Json json_of(const LineFigures& line) {
    return {{"file", line.file}, {"line", line.line}, {"function", line.function}, {"self", line.self}};
}

Json json_of(const WaitTimes& times) {
    Json result;
    for (std::size_t reason = 0; reason < wait_reason_names.size(); ++reason) {
        result[std::string(wait_reason_names[reason])] = times.by_reason[reason];
    }
    return result;
}

Json json_of(const WaitingFunction& function) {
    return {{"name", function.name},
            {"binary", function.binary},
            {"self_ns", function.self},
            {"total_ns", function.times.total()},
            {"by_reason", json_of(function.times)}};
}

Json json_of(const WaitingStack& stack) {
    Json frames = Json::array();
    for (const WaitingStack::Frame& frame : stack.frames) {
        frames.push_back({{"name", frame.name}, {"inlined", frame.inlined}, {"kernel", frame.in_kernel}});
    }
    return {{"frames", std::move(frames)}, {"total_ns", stack.times.total()}, {"by_reason", json_of(stack.times)}};
}

Json json_of(const ThreadFigures& thread) {
    return {{"pid", thread.task.pid},
            {"tid", thread.task.tid},
            {"name", thread.name},
            {"samples", thread.samples},
            {"context_switches", thread.context_switches}};
}

Json json_of_durations(const Series& durations, Json labels) {
    labels["count"] = durations.values;
    labels["total_ns"] = json_of(durations.sum);
    labels["min_ns"] = json_of(durations.min);
    labels["max_ns"] = json_of(durations.max);
    return labels;
}

void add_percentiles(const Percentiles& percentiles, Json& figures) {
    figures["p50_ns"] = percentiles.p50;
    figures["p90_ns"] = percentiles.p90;
    figures["p95_ns"] = percentiles.p95;
    figures["p99_ns"] = percentiles.p99;
}

Json json_of(const SpanFigures& span) {
    Json result = json_of_durations(
        span.durations, {{"provider", span.provider}, {"queue", span.queue}, {"name", span.name}, {"pids", span.pids}});
    add_percentiles(span.percentiles, result);
    if (span.unfinished != 0) {
        result["unfinished"] = span.unfinished;
    }
    if (span.waits.values != 0) {
        result["wait"] = json_of_durations(span.waits, Json::object());
        add_percentiles(span.wait_percentiles, result["wait"]);
    }
    for (const auto& [number, instance] : span.instances) {
        result["instances"][instance.name] = json_of_durations(instance.series, Json::object());
    }
    return result;
}

Json json_of(const MarkerFigures& marker) {
    return {{"text", marker.text}, {"count", marker.count}, {"first_ns", marker.first}, {"last_ns", marker.last}};
}

Json json_of_id(std::int32_t id) {
    return id >= 0 ? Json(id) : Json();
}

Json json_of(const ImageFigures& image) {
    return {{"time_ns", image.time},
            {"pid", json_of_id(image.task.pid)},
            {"tid", json_of_id(image.task.tid)},
            {"text", image.text},
            {"format", image.format},
            {"bytes", image.bytes}};
}

Json json_of(const RunQueueFigures& thread) {
    return json_of_durations(thread.waits, {{"pid", json_of_id(thread.task.pid)},
                                            {"tid", thread.task.tid},
                                            {"name", thread.name},
                                            {"max_at_ns", thread.longest_at}});
}

Json json_of(const InterruptFigures& interrupt) {
    return json_of_durations(interrupt.durations, {{"kind", interrupt.is_soft ? "softirq" : "irq"},
                                                   {"number", interrupt.number ? Json(*interrupt.number) : Json()},
                                                   {"name", interrupt.name}});
}

Json json_of(const SyscallFigures& syscall) {
    return json_of_durations(syscall.durations,
                             {{"name", syscall.name}, {"calls", syscall.calls}, {"errors", syscall.errors}});
}

Json json_of(const ClusterFrequencies& cluster) {
    Json times = Json::array();
    for (const auto& [hertz, time] : cluster.times) {
        times.push_back({{"hz", hertz}, {"time_ns", time}});
    }
    return {{"cluster", cluster.name},
            {"cpus", cluster.cpus},
            {"times", std::move(times)},
            {"unknown_ns", cluster.unknown},
            {"mean_hz", cluster.known() != 0 ? Json(cluster.mean_hertz()) : Json()}};
}

Json json_of(const FilterFigures& filter) {
    return {{"from_ns", filter.from},          {"to_ns", filter.to},
            {"duration_ns", filter.duration},  {"processes", filter.given.processes},
            {"threads", filter.given.threads}, {"cpus", filter.given.cpus},
            {"during", filter.given.during}};
}

Json json_of(const EndRecord& end) {
    return {{"time_ns", end.time},
            {"kind", apc::name_of(end.kind)},
            {"cause", end.cause},
            {"exit_status", end.exit_status ? Json(*end.exit_status) : Json()}};
}

Json json_of(const Note& note) {
    return {{"provider", note.provider.empty() ? Json() : Json(note.provider)}, {"text", note.text}};
}

template <typename Item>
Json json_list(const std::vector<Item>& items) {
    Json list = Json::array();
    for (const Item& item : items) {
        list.push_back(json_of(item));
    }
    return list;
}

void add_short_stacks(const Report& report, Json& root) {
    const ShortStacks& stacks = report.short_stacks;
    const auto all = static_cast<double>(std::max<std::uint64_t>(report.samples, 1));
    root["cut_stacks"] = {{"count", stacks.cut()},
                          {"share", static_cast<double>(stacks.cut()) / all},
                          {"by_cause", {{"depth_limit", stacks.depth_limit}, {"stack_copy", stacks.stack_copy}}}};
    root["broken_stacks"] = {{"count", stacks.no_rule}, {"share", static_cast<double>(stacks.no_rule) / all}};
}

void add_trace(const TraceFigures& trace, Json& root) {
    root["run_queue"] = json_list(trace.run_queue);
    root["interrupts"] = json_list(trace.interrupts);
    root["syscalls"] = json_list(trace.syscalls);
    Json& health = root["trace"] = {{"overruns", Json::object()},
                                    {"bad_pages", trace.bad_pages},
                                    {"bad_lines", trace.bad_lines},
                                    {"bad_records", trace.bad_records},
                                    {"unknown_records", trace.unknown_records}};
    for (const auto& [cpu, count] : trace.overruns) {
        health["overruns"][std::to_string(cpu)] = count;
    }
}

void add_off_cpu(const Report& report, Json& root) {
    if (!report.off_cpu) {
        root["off_cpu"] = nullptr;
        return;
    }
    root["off_cpu"] = {{"total_ns", report.off_cpu->times.total()},
                       {"by_reason", json_of(report.off_cpu->times)},
                       {"functions", json_list(report.off_cpu->functions)},
                       {"stacks", json_list(report.off_cpu->stacks)}};
    for (std::size_t i = 0; i < report.threads.size(); ++i) {
        Json& thread = root["threads"][i];
        thread["off_cpu_ns"] = report.threads[i].off_cpu.total();
        thread["off_cpu_by_reason"] = json_of(report.threads[i].off_cpu);
    }
}

} // namespace

std::string json_report(const Report& report) {
    Json root;
    root["complete"] = !report.damage;
    root["damage"] =
        report.damage ? Json{{"offset", report.damage->offset}, {"reason", report.damage->reason}} : Json();
    root["duration_ns"] = report.duration;
    root["filter"] = report.filter ? json_of(*report.filter) : Json();
    root["uname"] = report.uname;
    root["command"] = report.command;
    root["end"] = report.end ? json_of(*report.end) : Json();
    root["dump"] = report.dump ? Json{{"time_ns", report.dump->time}, {"cause", report.dump->cause}} : Json();
    root["samples"] = report.samples;
    root["sampled_events"] = report.sampled_events;
    root["samples_by_event"] = report.samples_by_event;
    root["events"] = report.events;
    root["functions"] = json_list(report.functions);
    root["threads"] = json_list(report.threads);
    root["inlined"] = json_list(report.inlined);
    root["lines"] = json_list(report.lines);
    add_short_stacks(report, root);
    add_off_cpu(report, root);
    add_trace(report.trace, root);
    root["aux"] = {{"bytes", report.aux.bytes}, {"records", report.aux.records}, {"truncated", report.aux.truncated}};
    root["refused"] = report.refused;
    root["spans"] = json_list(report.spans);
    root["markers"] = json_list(report.markers);
    root["images"] = json_list(report.images);
    root["frequencies"] = json_list(report.frequencies);
    root["lost"] = report.lost;
    root["lost_by_cause"] = json_of(report.lost_by_cause);
    root["notes"] = json_list(report.notes);
    root["warnings"] = report.warnings;
    root["counters"] = root["providers"] = Json::object();
    for (const CounterFigures& counter : report.counters) {
        root["counters"][counter.label.name] = json_of(counter);
    }
    for (const ProviderFigures& provider : report.providers) {
        root["providers"][provider.name] = json_of(provider);
    }
    // ASCII only, so that no name can carry a control code to a terminal.
    return root.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

} // namespace gharial::tools
