#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/report/near_choices.hpp"
#include "tools/report/quantity.hpp"
#include "tools/report/text_sections.hpp"

namespace gharial::tools {
namespace {

std::string loss_text(std::uint64_t lost, const LossCounts& by_cause) {
    std::vector<std::string> causes;
    for (const auto& [cause, count] : by_cause) {
        causes.push_back(core::formatted("{} {}", cause, count));
    }
    return lost == 0 ? "0 lost" : core::formatted("{} lost ({})", lost, core::join(causes, ", "));
}

void add_filter_lines(const Report& report, const FilterFigures& filter, std::vector<std::string>& lines) {
    const Filters& given = filter.given;
    std::vector<std::string> parts;
    const auto add_list = [&](std::string_view what, const std::vector<std::string>& items) {
        if (!items.empty()) {
            parts.push_back(core::formatted("{} {}", what, core::join(items, " or ")));
        }
    };
    add_list("process", given.processes);
    add_list("thread", given.threads);
    if (!given.cpus.empty()) {
        parts.push_back("CPU " + cpu_list_text(given.cpus));
    }
    add_list("during", given.during);
    if (given.from || given.to || !given.during.empty()) {
        parts.push_back(core::formatted("from {} to {} of {}", duration_text(filter.from), duration_text(filter.to),
                                        duration_text(report.duration)));
    }
    lines.push_back("only: " + core::join(parts, ", "));
    const auto is_whole = [](const CounterFigures& counter) {
        return counter.series.values != 0 && counter.tasks.empty();
    };
    if ((!given.processes.empty() || !given.threads.empty()) &&
        std::any_of(report.counters.begin(), report.counters.end(), is_whole)) {
        lines.emplace_back("counters that do not tell tasks apart are not narrowed to these");
    }
}

} // namespace

void add_overview_text(const Report& report, TextPage& page) {
    std::vector<std::string> lines{core::formatted(
        "{} samples in {}, {}{}", report.samples, duration_text(report.chosen_duration()),
        loss_text(report.lost, report.lost_by_cause), report.damage ? "; incomplete, see the warnings" : "")};
    if (report.filter) {
        add_filter_lines(report, *report.filter, lines);
    }
    if (const auto& events = report.sampled_events; !events.empty() && events.front() != "software:cpu-clock") {
        lines.push_back("sampled on: " + core::join(events, ", "));
    }
    if (!report.command.empty()) {
        lines.push_back("command: " + core::join(report.command, " "));
    }
    if (!report.uname.empty()) {
        lines.push_back("machine: " + report.uname);
    }
    if (report.aux.bytes != 0 || report.aux.records != 0) {
        lines.push_back(core::formatted("aux data, not decoded: {} in {} records, {} truncated",
                                        core::byte_size_text(report.aux.bytes), report.aux.records,
                                        report.aux.truncated));
    }
    if (!report.trace.overruns.empty()) {
        std::vector<std::string> cpus;
        cpus.reserve(report.trace.overruns.size());
        for (const auto& [cpu, count] : report.trace.overruns) {
            cpus.push_back(core::formatted("{} on CPU {}", count, cpu));
        }
        lines.push_back("kernel events overrun: " + core::join(cpus, ", "));
    }
    if (report.dump) {
        lines.push_back(core::formatted("dumped at {}: {}", duration_text(report.dump->time), report.dump->cause));
    }
    if (report.end) {
        lines.push_back("ended: " + report.end->cause);
    }
    page.add_paragraphs("Capture", lines);
}

void add_providers_text(const Report& report, TextPage& page) {
    std::vector<std::string> lines;
    for (const ProviderFigures& provider : report.providers) {
        std::string line = core::formatted("{}: {}", provider.name, apc::name_of(provider.state));
        if (provider.state == apc::ProviderState::ok || provider.lost != 0) {
            line += ", " + loss_text(provider.lost, provider.lost_by_cause);
        }
        if (provider.powered_off_ns != 0) {
            line += ", powered off for " + duration_text(provider.powered_off_ns);
        }
        lines.push_back(provider.reason.empty() ? line : line + ": " + provider.reason);
        for (const Outage& outage : provider.outages) {
            const std::string time = duration_text(outage.time);
            const std::string length = duration_text(outage.duration);
            lines.push_back(
                outage.restarted
                    ? core::formatted("{}: down at {} for {}: {}", provider.name, time, length, outage.cause)
                    : core::formatted("{}: down from {} on: {}", provider.name, time, outage.cause));
        }
    }
    page.add_paragraphs("Providers", lines);
}

void add_messages_text(const Report& report, TextPage& page) {
    std::vector<std::string> refused;
    refused.reserve(report.refused.size());
    for (const auto& [counter, reason] : report.refused) {
        refused.push_back(core::formatted("{}: {}", counter, reason));
    }
    page.add_paragraphs("Refused counters", refused);
    std::vector<std::string> notes;
    notes.reserve(report.notes.size());
    for (const Note& note : report.notes) {
        notes.push_back(note.provider.empty() ? note.text : note.provider + ": " + note.text);
    }
    page.add_paragraphs("Notes from the recording", notes);
    page.add_paragraphs("Warnings", report.warnings);
}

} // namespace gharial::tools
