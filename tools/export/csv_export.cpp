#include "tools/export/csv_export.hpp"

#include "core/base/format.hpp"
#include "tools/export/annotation_text.hpp"
#include "tools/export/csv_writer.hpp"
#include "tools/export/stack_text.hpp"
#include "tools/report/observer.hpp"

namespace gharial::tools {
namespace {

template <typename Value>
std::optional<Value> cell_if(bool is_known, Value value) {
    return is_known ? std::optional(value) : std::nullopt;
}

/// Each writes its heading when it is made.
class CsvTable : public Observer {
public:
    CsvTable(CsvWriter& out, Interests wanted) : out_(out), wanted_(wanted) {}

    Interests interests() const final { return wanted_; }
    void on_begin(const Capture& /*capture*/, const std::shared_ptr<const Catalog>& known) final { catalog_ = known; }

protected:
    CsvWriter& csv() const { return out_; }
    const Catalog& catalog() const { return *catalog_; }

private:
    CsvWriter& out_;
    Interests wanted_;
    std::shared_ptr<const Catalog> catalog_;
};

class CounterRows final : public CsvTable {
public:
    explicit CounterRows(CsvWriter& out) : CsvTable(out, {.values = true}) {
        out.row("time_ns", "counter", "instance", "task", "value", "scaled", "units", "provider");
    }

    void on_value(const ValuePlace& place, const Number& value) override { add(place, value); }
    void on_gap(const ValuePlace& place) override { add(place, std::nullopt); }
    void on_loss(const Loss& loss) override {
        csv().row(loss.time, "[lost]", loss.cause, "", loss.count, loss.count, "", loss.provider);
    }

private:
    void add(const ValuePlace& place, const std::optional<Number>& value) {
        const CatalogCounter& counter = catalog().counters.at(place.key);
        const double multiplier = counter.label.multiplier;
        const bool is_for_all = !value && place.instance == all_instances;
        csv().row(place.time, counter.label.name, is_for_all ? "" : catalog().instance_name(place.key, place.instance),
                  cell_if(place.task != 0, place.task), value,
                  value && multiplier != 1 ? std::optional<Number>(as_real(*value) * multiplier) : value,
                  counter.label.units, counter.provider);
    }
};

class FunctionRows final : public CsvTable {
public:
    explicit FunctionRows(CsvWriter& out) : CsvTable(out, {}) { out.row("function", "binary", "self", "total"); }

    void on_end(const Report& report) override {
        for (const FunctionFigures& function : report.functions) {
            csv().row(function.name, function.binary, function.self, function.total);
        }
    }
};

class ThreadRows final : public CsvTable {
public:
    explicit ThreadRows(CsvWriter& out) : CsvTable(out, {}) {
        out.row("pid", "tid", "thread", "samples", "context_switches", "off_cpu_ns");
    }

    void on_end(const Report& report) override {
        for (const ThreadFigures& thread : report.threads) {
            csv().row(thread.task.pid, thread.task.tid, thread.name, thread.samples, thread.context_switches,
                      cell_if(report.off_cpu.has_value(), thread.off_cpu.total()));
        }
    }
};

class SampleRows final : public CsvTable {
public:
    explicit SampleRows(CsvWriter& out) : CsvTable(out, {.samples = true}) {
        out.row("time_ns", "cpu", "pid", "tid", "thread", "period", "function", "binary", "stack");
    }

    void on_sample(const ProfileSample& sample) override {
        const CatalogThread& thread = catalog().threads[sample.thread];
        const std::vector<FrameId>& frames = catalog().stacks[sample.stack].frames;
        const auto is_symbol = [&](FrameId frame) { return !catalog().function_of(frame).inlined; };
        const Function& function = catalog().function_of(*std::find_if(frames.begin(), frames.end() - 1, is_symbol));
        csv().row(sample.time, sample.cpu, thread.task.pid, thread.task.tid, thread.name,
                  cell_if(sample.period != 0, sample.period), function.name, function.binary,
                  stack_text(catalog(), sample.stack));
    }
};

class WaitRows final : public CsvTable {
public:
    explicit WaitRows(CsvWriter& out) : CsvTable(out, {.waits = true}) {
        out.row("time_ns", "duration_ns", "cpu", "pid", "tid", "thread", "reason", "stack");
    }

    void on_wait(const OffCpuWait& wait) override {
        const CatalogThread& thread = catalog().threads[wait.thread];
        csv().row(wait.time, wait.duration, wait.cpu, thread.task.pid, thread.task.tid, thread.name,
                  wait_reason_names[static_cast<std::size_t>(wait.reason)], stack_text(catalog(), wait.stack));
    }
};

class SpanRows final : public CsvTable {
public:
    explicit SpanRows(CsvWriter& out) : CsvTable(out, {.spans = true}) {
        out.row("time_ns", "duration_ns", "provider", "queue", "name", "instance", "pid", "tid", "submitted_ns",
                "unfinished", "id", "after", "colour");
    }

    void on_span(const Span& span) override {
        if (span.kind != Span::Kind::outage) {
            const bool goes_by_number = span.instance && span.instance_name.empty();
            csv().row(span.time, span.duration, span.provider, span.queue, span.name,
                      goes_by_number ? std::to_string(*span.instance) : std::string(span.instance_name),
                      cell_if(span.task.pid > 0, span.task.pid), cell_if(span.task.tid > 0, span.task.tid),
                      span.submitted, span.unfinished ? 1 : 0, span.id, job_list_text(span.dependencies),
                      colour_text(span.colour));
        }
    }
};

class MarkerRows final : public CsvTable {
public:
    explicit MarkerRows(CsvWriter& out) : CsvTable(out, {.markers = true}) {
        out.row("time_ns", "text", "pid", "tid", "colour", "image_format", "image_bytes");
    }

    void on_marker(const Marker& marker, std::optional<ThreadId> /*thread*/) override {
        csv().row(marker.time, marker.text, cell_if(marker.task.pid > 0, marker.task.pid),
                  cell_if(marker.task.tid > 0, marker.task.tid), colour_text(marker.colour),
                  marker.image ? image_format(*marker.image) : "",
                  cell_if(marker.image.has_value(), std::uint64_t{marker.image.value_or("").size()}));
    }
};

class EventRows final : public CsvTable {
public:
    explicit EventRows(CsvWriter& out) : CsvTable(out, {.kernel_events = true}) {
        out.row("time_ns", "cpu", "pid", "tid", "thread", "event", "text");
    }

    bool wants_text(const EventKind& /*kind*/) override { return true; }
    void on_kernel_event(const TraceEvent& event, KernelNames& /*names*/) override {
        csv().row(event.time, event.cpu, cell_if(event.task.pid >= 0, event.task.pid),
                  cell_if(event.task.tid >= 0, event.task.tid), event.task_name, event.kind->path, event.text);
    }
};

template <typename Rows>
Report write_rows(const ExportRequest& request, CsvWriter& out) {
    Rows rows(out);
    return analyse(request.capture, request.analysis, &rows);
}

struct TableChoice {
    std::string_view name;
    Report (*write)(const ExportRequest&, CsvWriter&);
};

constexpr TableChoice table_choices[] = {
    {"counters", write_rows<CounterRows>}, {"functions", write_rows<FunctionRows>}, {"threads", write_rows<ThreadRows>},
    {"samples", write_rows<SampleRows>},   {"waits", write_rows<WaitRows>},         {"spans", write_rows<SpanRows>},
    {"markers", write_rows<MarkerRows>},   {"events", write_rows<EventRows>},
};

} // namespace

std::vector<std::string> csv_tables() {
    std::vector<std::string> names;
    for (const TableChoice& table : table_choices) {
        names.emplace_back(table.name);
    }
    return names;
}

std::vector<std::string> export_csv(const ExportRequest& request) {
    const TableChoice* table = table_choices;
    for (const TableChoice& choice : table_choices) {
        table = choice.name == request.table ? &choice : table;
    }
    OutputFile file(request.output);
    CsvWriter out(file);
    std::vector<std::string> warnings = caveats_of(table->write(request, out));
    file.commit();
    if (out.rows() == 1) {
        warnings.push_back(core::formatted("the table of {} is empty; --table chooses another", table->name));
    }
    return warnings;
}

} // namespace gharial::tools
