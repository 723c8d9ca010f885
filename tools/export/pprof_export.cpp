#include "tools/export/pprof_export.hpp"

#include "core/base/error.hpp"
#include "tools/export/pprof_fields.hpp"
#include "tools/export/pprof_tables.hpp"
#include "tools/report/observer.hpp"

namespace gharial::tools {
namespace {

/// Adds up the samples and waits of each stack and thread, and then writes them.
class PprofProfile final : public Observer {
public:
    Interests interests() const override { return {.samples = true, .waits = true, .frames = FrameDetail::addresses}; }
    void on_begin(const Capture& /*capture*/, const std::shared_ptr<const Catalog>& catalog) override {
        catalog_ = catalog;
    }

    void on_sample(const ProfileSample& sample) override {
        Weights& weights = weights_[{sample.stack, sample.thread, std::nullopt}];
        ++weights.samples;
        weights.periods += sample.period;
        periods_ += sample.period;
        is_clock_ = sample.event->is_clock();
    }

    void on_wait(const OffCpuWait& wait) override {
        weights_[{wait.stack, wait.thread, wait.reason}].off_cpu += static_cast<std::uint64_t>(wait.duration);
    }

    void write(const Report& report, std::string_view shown_first, GzipFile& file) const {
        PprofTables tables(*catalog_, file);
        write_heading(report, shown_first, tables, file);
        for (const auto& [key, weights] : weights_) {
            std::vector<std::uint64_t> values{weights.samples, weights.periods, weights.off_cpu};
            values.resize(report.off_cpu ? 3 : 2);
            tables.write(pprof::profile::sample,
                         labels_of(key, tables)
                             .packed(pprof::sample::location_id, tables.locations(std::get<0>(key)))
                             .packed(pprof::sample::value, values));
        }
        tables.finish();
    }

private:
    using Key = std::tuple<StackId, ThreadId, std::optional<WaitReason>>;
    struct Weights {
        std::uint64_t samples = 0;
        std::uint64_t periods = 0;
        std::uint64_t off_cpu = 0;
    };

    void write_heading(const Report& report, std::string_view shown_first, PprofTables& tables, GzipFile& file) const {
        const auto value_type = [&](std::string_view type, std::string_view unit) {
            return ProtoMessage()
                .number(pprof::value_type::type, tables.string(type))
                .number(pprof::value_type::unit, tables.string(unit));
        };
        const ProtoMessage period_type = is_clock_ ? value_type("cpu", "nanoseconds") : value_type("events", "count");
        ProtoMessage heading;
        heading.message(pprof::profile::sample_type, value_type("samples", "count"))
            .message(pprof::profile::sample_type, period_type)
            .message(pprof::profile::period_type, period_type)
            .number(pprof::profile::period, report.samples != 0 ? periods_ / report.samples : 0)
            .number(pprof::profile::duration_nanos, report.chosen_duration())
            .number(pprof::profile::default_sample_type, tables.string(shown_first));
        if (report.off_cpu) {
            heading.message(pprof::profile::sample_type, value_type("off_cpu", "nanoseconds"));
        }
        const auto add_comment = [&](const std::string& title, const std::string& text) {
            if (!text.empty()) {
                heading.number(pprof::profile::comment, tables.string(title + ": " + text));
            }
        };
        add_comment("machine", report.uname);
        add_comment("command", core::join(report.command, " "));
        add_comment("sampled", core::join(report.sampled_events, ", "));
        for (const std::string& caveat : caveats_of(report)) {
            add_comment("warning", caveat);
        }
        file.write(heading.bytes());
    }

    // Ids are text too: pprof would show a number as a size, and drop a zero.
    ProtoMessage labels_of(const Key& key, PprofTables& tables) const {
        ProtoMessage labels;
        const auto add = [&](std::string_view name, std::string_view text) {
            if (!text.empty()) {
                labels.message(pprof::sample::label, ProtoMessage()
                                                         .number(pprof::label::key, tables.string(name))
                                                         .number(pprof::label::text, tables.string(text)));
            }
        };
        const auto& [stack, thread_id, reason] = key;
        const CatalogThread& thread = catalog_->threads[thread_id];
        const StackEnd end = catalog_->stacks[stack].end;
        add("process", thread.process_name);
        add("thread", thread.name);
        add("pid", thread.task.pid >= 0 ? std::to_string(thread.task.pid) : "");
        add("tid", std::to_string(thread.task.tid));
        add("stack", end == StackEnd::whole ? "" : end == StackEnd::no_rule ? "broken" : "cut");
        add("wait", reason ? wait_reason_names[static_cast<std::size_t>(*reason)] : "");
        return labels;
    }

    std::shared_ptr<const Catalog> catalog_;
    std::map<Key, Weights> weights_;
    std::uint64_t periods_ = 0;
    bool is_clock_ = true;
};

} // namespace

std::vector<std::string> export_pprof(const ExportRequest& request) {
    OutputFile file(request.output);
    PprofProfile profile;
    const Report report = analyse(request.capture, request.analysis, &profile);
    if (request.off_cpu) {
        require_off_cpu(report, request.capture);
    }
    GzipFile compressed(file);
    profile.write(report, request.off_cpu ? "off_cpu" : "samples", compressed);
    compressed.finish();
    file.commit();
    std::vector<std::string> warnings = caveats_of(report);
    if (report.samples == 0 && !request.off_cpu) {
        warnings.emplace_back("the profile has no samples");
    }
    return warnings;
}

} // namespace gharial::tools
