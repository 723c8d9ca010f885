#include "tools/report/selection.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/input/words.hpp"
#include "tools/report/near_choices.hpp"
#include "tools/report/quantity.hpp"

namespace gharial::tools {
namespace {

void check_span_pattern(const std::string& pattern, const Survey& found) {
    const bool names_queue = pattern.find('/') != std::string::npos;
    std::map<std::string, std::string> choices;
    for (const auto& entry : found.spans) {
        const auto& [queue, name] = entry.first;
        if (matches_span(pattern, queue, name)) {
            return;
        }
        const std::string path = core::formatted("{}/{}", queue, name);
        choices.emplace(names_queue ? path : name, core::in_quotes(names_queue ? path : name));
    }
    throw core::Error(
        core::formatted("--during {} matches no span; {}", core::in_quotes(pattern), near_choices(pattern, choices)));
}

} // namespace

Selection::Selection(const Capture& capture, Filters filters)
    : filters_(std::move(filters)), keeps_all_(!filters_.any()) {
    if (keeps_all_) {
        return;
    }
    Survey found = survey(capture, filters_.during);
    choose_times(found);
    check_cpus(found);
    if (!filters_.processes.empty() || !filters_.threads.empty()) {
        tasks_ = std::make_unique<TaskChoice>(filters_, found);
    }
}

void Selection::choose_times(const Survey& found) {
    if (filters_.from && *filters_.from > found.duration) {
        throw core::Error(core::formatted("--from {} is after the end; this capture lasts {}",
                                          duration_text(*filters_.from), duration_text(found.duration)));
    }
    for (const std::string& pattern : filters_.during) {
        check_span_pattern(pattern, found);
    }
    const TimeSet spans = filters_.during.empty() ? TimeSet() : TimeSet(found.during);
    times_ = spans.within(filters_.from.value_or(before_start), filters_.to.value_or(std::numeric_limits<Time>::max()));
    if (times_.stretches().empty()) {
        const auto& all = spans.stretches();
        throw core::Error(filters_.during.empty() || all.empty()
                              ? "the filters leave no time"
                              : core::formatted("no span of --during is within --from and --to; they lie from {} to {}",
                                                duration_text(all.front().from), duration_text(all.back().to)));
    }
}

void Selection::check_cpus(const Survey& found) const {
    if (!filters_.cpus.empty() &&
        std::none_of(found.cpus.begin(), found.cpus.end(), [&](std::int32_t cpu) { return has_cpu(cpu); })) {
        throw core::Error(core::formatted("--cpu {} matches no CPU; this capture has {}", cpu_list_text(filters_.cpus),
                                          found.cpus.empty() ? "none" : cpu_list_text(found.cpus)));
    }
}

bool Selection::has_value(const ValuePlace& place, const CounterLabel& label) const {
    if (keeps_all_) {
        return true;
    }
    const bool is_of_cpu = place.is_of_event || (label.per_cpu && place.instance != all_instances);
    const bool is_of_task = place.is_of_event || place.task > 0;
    return times_.contains(place.time) && (!is_of_cpu || has_cpu(place.instance)) &&
           (!is_of_task || has_task({.tid = place.task}, place.time));
}

bool Selection::has_span(const SpanRecord& span) const {
    const Task task{span.task.pid > 0 ? span.task.pid : -1, span.task.tid > 0 ? span.task.tid : -1};
    return times_.contains(span.time) && ((task.pid < 0 && task.tid < 0) || has_task(task, span.time));
}

void Selection::finish(Report& report) const {
    if (keeps_all_) {
        return;
    }
    report.filter = {.given = filters_,
                     .from = start(),
                     .to = std::max(std::min(times_.stretches().back().to, report.duration), start()),
                     .duration = static_cast<Time>(times_.length_within(0, report.duration))};
    const bool has_values = std::any_of(report.counters.begin(), report.counters.end(), [&](const auto& counter) {
        return tasks_ ? !counter.tasks.empty() : counter.series.values != 0;
    });
    if (report.threads.empty() && report.events.empty() && report.spans.empty() && report.markers.empty() &&
        report.images.empty() && !has_values) {
        report.warnings.emplace_back("the filters together match no sample, switch, event, span or value");
    }
}

} // namespace gharial::tools
