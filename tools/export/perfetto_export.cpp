#include "tools/export/perfetto_export.hpp"

#include "core/base/format.hpp"
#include "tools/capture/capture.hpp"
#include "tools/export/perfetto_counters.hpp"
#include "tools/export/perfetto_fields.hpp"
#include "tools/export/perfetto_ftrace.hpp"
#include "tools/export/perfetto_samples.hpp"
#include "tools/export/perfetto_spans.hpp"
#include "tools/export/perfetto_threads.hpp"

#include <gharial/parse.hpp>

namespace gharial::tools {
namespace {

/// From "Linux host 6.1.0 #1 SMP aarch64 GNU/Linux". The release says how to read a thread's state.
ProtoMessage system_info_of(std::string_view uname) {
    using namespace perfetto::utsname;
    constexpr std::string_view suffix = " GNU/Linux";
    uname.remove_suffix(uname.ends_with(suffix) ? suffix.size() : 0);
    ProtoMessage names;
    names.text(sysname, take_word(uname));
    take_word(uname);
    names.text(release, take_word(uname));
    const std::size_t last_word = uname.rfind(' ') + 1;
    names.text(version, trim(uname.substr(0, last_word))).text(machine, uname.substr(last_word));
    return ProtoMessage().message(perfetto::system_info::utsname, names);
}

/// The writers of one trace.
struct PerfettoParts {
    PerfettoParts(OutputFile& file, const CaptureIndex& index, const Catalog& catalog, bool has_every_switch)
        : packets(file, index.summary().value_or(Summary{}).start, core::join(catalog.sampled_events, ", ")),
          tracks(packets), samples(packets, catalog), ftrace(packets, catalog, has_every_switch),
          counters(tracks, catalog, index), spans(packets, tracks, catalog) {}

    PacketWriter packets;
    PerfettoTracks tracks;
    PerfettoSamples samples;
    PerfettoFtrace ftrace;
    PerfettoCounters counters;
    PerfettoSpans spans;
    PerfettoThreads threads;
};

class PerfettoTrace final : public Observer {
public:
    PerfettoTrace(OutputFile& file, const Filters& filters, bool has_every_switch)
        : file_(file), from_(filters.from.value_or(0)), to_(filters.to), has_every_switch_(has_every_switch) {}

    Interests interests() const override {
        return {.samples = true,
                .waits = true,
                .scheduling = !has_every_switch_,
                .values = true,
                .spans = true,
                .kernel_spans = true,
                .kernel_events = true,
                .markers = true};
    }

    void on_begin(const Capture& capture, const std::shared_ptr<const Catalog>& catalog) override {
        catalog_ = catalog;
        parts_ = std::make_unique<PerfettoParts>(file_, capture.index(), *catalog, has_every_switch_);
        if (const auto& summary = capture.index().summary()) {
            parts_->packets.write(perfetto::packet::system_info, system_info_of(summary->uname));
        }
    }

    void on_sample(const ProfileSample& sample) override { parts_->samples.add(sample); }
    void on_wait(const OffCpuWait& wait) override { parts_->spans.add(wait); }
    void on_run(const RunSlice& slice) override { parts_->ftrace.add(slice); }
    void on_value(const ValuePlace& place, const Number& value) override { parts_->counters.add(place, value); }
    void on_span(const Span& span) override { parts_->spans.add(span); }
    void on_marker(const Marker& marker, std::optional<ThreadId> thread) override { parts_->spans.add(marker, thread); }
    void on_power_off(const PowerOff& interval) override { parts_->spans.add(interval); }
    void on_kernel_event(const TraceEvent& event, KernelNames& names) override {
        parts_->ftrace.add(event, names);
        parts_->threads.add(event);
    }
    void on_overrun(const TraceOverrun& overrun) override {
        parts_->ftrace.add(overrun);
        overruns_ += overrun.count;
    }

    // A counter's track cannot have a hole, so a mark says that the value before does not hold.
    void on_gap(const ValuePlace& place) override {
        ProtoMessage details = describe_event("gap", catalog_->counters.at(place.key).label.name);
        if (place.instance != all_instances) {
            annotate(details, "instance", catalog_->instance_name(place.key, place.instance));
        }
        mark("gaps in counters", place.time, details);
    }

    void on_loss(const Loss& loss) override {
        ProtoMessage details = describe_event("loss", loss.cause);
        annotate(details, "provider", loss.provider);
        annotate(details, "count", static_cast<std::int64_t>(loss.count));
        mark("lost data", loss.time, details);
        kernel_losses_ += loss.cause == apc::name_of(apc::LossCause::kernel) ? loss.count : 0;
    }

    void on_end(const Report& report) override {
        parts_->spans.finish();
        parts_->ftrace.finish();
        parts_->counters.finish(report.counters);
        parts_->threads.write(*catalog_, from_, parts_->packets);
        warnings_ = caveats_of(report);
        if (const std::uint64_t count = parts_->ftrace.left_out(); count != 0) {
            warnings_.push_back(core::formatted("{} events are left out: Perfetto takes CPUs 0 to 1023", count));
        }
        write_moments(report);
        if (kernel_losses_ > overruns_) {
            parts_->packets.write(from_, perfetto::packet::perf_sample,
                                  ProtoMessage()
                                      .number(perfetto::perf_sample::cpu, 0)
                                      .number(perfetto::perf_sample::kernel_records_lost, kernel_losses_ - overruns_));
        }
    }

    const std::vector<std::string>& warnings() const { return warnings_; }

private:
    void mark(std::string_view track, Time time, const ProtoMessage& details) {
        parts_->tracks.instant(parts_->tracks.group(track), time, details);
    }

    // These also make the timeline as long as the capture.
    void write_moments(const Report& report) {
        ProtoMessage start = describe_event("capture", "start");
        annotate(start, "machine", report.uname);
        annotate(start, "command", core::join(report.command, " "));
        mark("capture", from_, start);
        if (report.dump) {
            ProtoMessage dump = describe_event("capture", "dump");
            annotate(dump, "cause", report.dump->cause);
            mark("capture", report.dump->time, dump);
        }
        ProtoMessage end = describe_event("capture", report.damage ? "cut" : "end");
        if (!warnings_.empty()) {
            annotate(end, "warnings", core::join(warnings_, "; "));
        }
        mark("capture", std::max(from_, std::min(to_.value_or(report.duration), report.duration)), end);
    }

    OutputFile& file_;
    Time from_;
    std::optional<Time> to_;
    bool has_every_switch_;
    std::shared_ptr<const Catalog> catalog_;
    std::unique_ptr<PerfettoParts> parts_;
    std::uint64_t kernel_losses_ = 0;
    std::uint64_t overruns_ = 0;
    std::vector<std::string> warnings_;
};

// The kernel's own switches have priorities and exact states, but only a pass over them tells whether any are missing.
bool keeps_every_switch(const ExportRequest& request) {
    if (request.analysis.filters.any()) {
        return false;
    }
    const Capture capture(request.capture);
    const auto& formats = capture.index().trace_formats();
    const bool follows_some_threads = !capture.index().attribute("ftrace.threads").empty();
    if (follows_some_threads || std::none_of(formats.begin(), formats.end(),
                                             [](const auto& each) { return each.second.name == "sched_switch"; })) {
        return false;
    }
    SwitchSurvey survey;
    analyse(request.capture, {.symbols = {.inlined_frames = false}}, &survey);
    return survey.has_every_switch();
}

} // namespace

std::vector<std::string> export_perfetto(const ExportRequest& request) {
    OutputFile file(request.output);
    PerfettoTrace trace(file, request.analysis.filters, keeps_every_switch(request));
    analyse(request.capture, request.analysis, &trace);
    file.commit();
    return trace.warnings();
}

} // namespace gharial::tools
