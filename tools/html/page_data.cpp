#include "tools/html/page_data.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/html/packed_data.hpp"
#include "tools/html/page_charts.hpp"
#include "tools/html/stack_tree.hpp"
#include "tools/report/json_report.hpp"
#include "tools/report/quantity.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>

namespace gharial::tools {
namespace {

using Json = nlohmann::json;

std::string filters_in_words(const Filters& filters) {
    const auto seconds = [](Time time) { return core::formatted("{} s", static_cast<double>(time) / 1e9); };
    std::vector<std::string> cpus;
    for (const std::int32_t cpu : filters.cpus) {
        cpus.push_back(std::to_string(cpu));
    }
    std::vector<std::string> parts;
    for (const auto& [word, text] : {std::pair("from ", filters.from ? seconds(*filters.from) : ""),
                                     {"up to ", filters.to ? seconds(*filters.to) : ""},
                                     {"process ", core::join(filters.processes, " or ")},
                                     {"thread ", core::join(filters.threads, " or ")},
                                     {"CPU ", core::join(cpus, " or ")},
                                     {"during ", core::join(filters.during, " or ")}}) {
        if (!text.empty()) {
            parts.push_back(word + text);
        }
    }
    return core::join(parts, ", ");
}

/// Even as text, a control code could hide or reorder what is around it.
Json with_printable_text(Json json) {
    if (json.is_string()) {
        return core::printable(json.get_ref<const std::string&>());
    }
    if (!json.is_structured()) {
        return json;
    }
    Json result = json.is_array() ? Json::array() : Json::object();
    for (const auto& item : json.items()) {
        (json.is_array() ? result.emplace_back() : result[core::printable(item.key())]) =
            with_printable_text(std::move(item.value()));
    }
    return result;
}

/// Adds each stack's share of the rows.
void add_stack_shares(const Intervals& table, std::vector<double>& shares) {
    double sum = 0;
    for (const Interval& row : table.rows()) {
        sum += static_cast<double>(row.weight) + 1e-9;
    }
    for (const Interval& row : table.rows()) {
        shares[row.key.what] += (static_cast<double>(row.weight) + 1e-9) / sum;
    }
}

Intervals with_nodes(Intervals table, const StackTree& tree) {
    for (Interval& row : table.rows()) {
        row.key.what = tree.node_of[row.key.what];
    }
    return table;
}

class PageWriter {
public:
    PageWriter(const Report& report, PageRecords& records)
        : report_(report), records_(records), catalog_(*records.catalog) {}

    std::string write(const std::string& title) {
        const Filters filters = report_.filter ? report_.filter->given : Filters{};
        header_["title"] = title;
        header_["filter"] = filters_in_words(filters);
        header_["is_patchy"] = !filters.during.empty();
        header_["simplified"] = Json::array();
        choose_runs();
        set_extent();
        add_figures();
        add_threads();
        add_stacks();
        add_rows("samples", "Samples", records_.samples);
        add_rows("waits", "Waits off the CPU", records_.waits);
        add_rows("runs", "Runs on the cores", records_.runs);
        add_rows("spans", "Spans", records_.spans);
        add_rows("markers", "Markers", records_.markers);
        add_tracks();
        add_annotations();
        add_marks();
        header_["counters"] = add_charts(report_, records_, from_, columns_);
        if (records_.points.has_merged()) {
            simplified("The longest counters are charted from means over time. Their extremes and sums are kept.");
        }
        header_["columns"] = columns_.layout();
        // The report's JSON has U+FFFD for invalid bytes, and names must match it.
        const std::string valid = header_.dump(-1, ' ', false, Json::error_handler_t::replace);
        return columns_.text_with(with_printable_text(Json::parse(valid)).dump());
    }

private:
    void simplified(std::string text) { header_["simplified"].push_back(std::move(text)); }

    // From a pid namespace, the scheduler's tracepoint gives other ids than the samples have.
    void choose_runs() {
        std::vector<bool> has_run(catalog_.threads.size());
        for (const Interval& run : records_.runs.rows()) {
            has_run[run.key.thread] = true;
        }
        Intervals sampled = records_.sampled_runs.finish();
        std::array<double, 2> time_by_match{};
        for (const Interval& run : sampled.rows()) {
            time_by_match[has_run[run.key.thread] ? 1 : 0] += static_cast<double>(run.weight);
        }
        const bool has_switches = time_by_match[1] >= time_by_match[0];
        header_["has_switches"] = has_switches;
        if (!has_switches) {
            records_.runs = std::move(sampled);
        }
    }

    void set_extent() {
        const Time latest =
            std::max({bounded_time(report_.duration), records_.samples.latest(), records_.waits.latest(),
                      records_.runs.latest(), records_.spans.latest(), records_.markers.latest(),
                      report_.images.empty() ? 0 : bounded_time(report_.images.back().time)});
        from_ = report_.filter ? bounded_time(report_.filter->from) : 0;
        header_["extent"] = {from_, std::max(report_.filter ? report_.filter->to : latest, from_ + 1)};
    }

    template <typename Row>
    void keep_first_rows(std::vector<Row>& rows, std::string_view what) {
        if (rows.size() > page_limits::table_rows) {
            simplified(core::formatted("The table of {} has the first {} of {} rows.", what, page_limits::table_rows,
                                       rows.size()));
            rows.resize(page_limits::table_rows);
        }
    }

    // The page works the profile out for itself, so those parts stay behind.
    void add_figures() {
        Report figures = report_;
        figures.functions = figures.inlined = {};
        figures.lines = {};
        figures.threads = {};
        figures.images = {};
        if (figures.off_cpu) {
            figures.off_cpu = OffCpuFigures{.times = figures.off_cpu->times};
        }
        for (CounterFigures& counter : figures.counters) {
            counter.instances = counter.tasks = {};
        }
        std::stable_sort(figures.spans.begin(), figures.spans.end(), [](const SpanFigures& a, const SpanFigures& b) {
            return as_real(a.durations.sum) > as_real(b.durations.sum);
        });
        std::stable_sort(figures.trace.run_queue.begin(), figures.trace.run_queue.end(),
                         [](const RunQueueFigures& a, const RunQueueFigures& b) {
                             return as_real(a.waits.max) > as_real(b.waits.max);
                         });
        keep_first_rows(figures.spans, "spans");
        keep_first_rows(figures.markers, "markers");
        keep_first_rows(figures.trace.run_queue, "waits for a CPU");
        header_["report"] = Json::parse(json_report(figures));
    }

    // The busiest come first, and the idle task last.
    void add_threads() {
        std::map<ThreadId, std::array<std::uint64_t, 3>> weights;
        const std::array tables{&records_.samples, &records_.runs, &records_.waits};
        for (std::size_t table = 0; table < tables.size(); ++table) {
            for (const Interval& row : tables[table]->rows()) {
                weights[row.key.thread][table] += catalog_.threads[row.key.thread].task.tid == 0 ? 0 : row.weight;
            }
        }
        std::vector<std::pair<ThreadId, std::array<std::uint64_t, 3>>> order(weights.begin(), weights.end());
        std::stable_sort(order.begin(), order.end(), [](const auto& a, const auto& b) { return a.second > b.second; });
        std::vector<std::uint32_t> number_of(catalog_.threads.size());
        Json& threads = header_["threads"] = Json::array();
        for (const auto& entry : order) {
            const CatalogThread& thread = catalog_.threads[entry.first];
            number_of[entry.first] = static_cast<std::uint32_t>(threads.size());
            threads.push_back({{"pid", thread.task.pid}, {"tid", thread.task.tid}, {"name", thread.name}});
        }
        for (Intervals* table : tables) {
            for (Interval& row : table->rows()) {
                row.key.thread = number_of[row.key.thread];
            }
        }
    }

    // Rows merge only if their stacks are equal, so where time alone cannot make them fit, more stacks are folded.
    StackTree fit_stacks() {
        constexpr std::size_t fewest_nodes = 10'000;
        std::vector<double> shares(catalog_.stacks.size());
        add_stack_shares(records_.samples, shares);
        add_stack_shares(records_.waits, shares);
        for (std::size_t most = page_limits::stack_nodes;;) {
            StackTree tree = make_stack_tree(catalog_, shares, most);
            Intervals samples = with_nodes(records_.samples, tree);
            most = std::min(most, tree.nodes.size()) / 4;
            if (samples.shrink() || most < fewest_nodes) {
                records_.samples = std::move(samples);
                records_.waits = with_nodes(std::move(records_.waits), tree);
                return tree;
            }
        }
    }

    void add_stacks() {
        const StackTree tree = fit_stacks();
        if (tree.has_folded) {
            simplified(
                "The rarest call paths have \"(rare callers)\" in place of their middle frames. Self figures are "
                "exact, and the totals of those frames read low.");
        }
        PackedColumns::Column& functions = columns_["node.function"];
        PackedColumns::Column& climbs = columns_["node.climb"];
        for (std::size_t node = 0; node < tree.nodes.size(); ++node) {
            functions.add(tree.nodes[node].function);
            climbs.add(node == 0 ? 0 : tree.nodes[node - 1].depth + 1 - tree.nodes[node].depth);
        }
        Numbering<std::string> binaries;
        for (const Function& function : tree.functions) {
            header_["functions"].push_back(function.name);
            columns_["function.binary"].add(binaries.number_of(function.binary));
            columns_["function.flags"].add((function.inlined ? 1 : 0) | (function.in_kernel ? 2 : 0) |
                                           (is_scheduler(function.name) ? 4 : 0));
        }
        Numbering<std::string> files;
        for (const SourceLine* line : records_.lines.values()) {
            columns_["line.file"].add(files.number_of(line != nullptr ? line->file : ""));
            columns_["line.number"].add(line != nullptr ? std::max(line->number, 0) : 0);
            columns_["line.function"].add(line != nullptr ? tree.function_of.at(line->function) : 0);
        }
        header_["binaries"] = binaries.values();
        header_["files"] = files.values();
    }

    void add_rows(const std::string& name, std::string_view noun, Intervals& table) {
        constexpr std::size_t most_exact_rows = 100'000;
        table.shrink();
        std::vector<Interval>& rows = table.rows();
        std::stable_sort(rows.begin(), rows.end(),
                         [](const Interval& a, const Interval& b) { return a.start < b.start; });
        const Time grain = std::max<Time>(rows.size() > most_exact_rows ? 1000 : 1, table.slot() / 16);
        header_["tables"][name] = {{"grain", grain}, {"slot", table.slot()}};
        if (table.slot() != 0) {
            simplified(core::formatted("{} are merged within {}, so the edges of a selection are that rough.", noun,
                                       quantity_text(static_cast<double>(table.slot()) / 1e9, "s")));
        }
        std::vector<PackedColumns::Column*> columns;
        for (const char* field : {".start", ".length", ".weight", ".thread", ".place", ".what", ".line"}) {
            columns.push_back(&columns_[name + field]);
        }
        const auto steps = [&](Time time) {
            return static_cast<std::uint64_t>(std::max<Time>(time - from_, 0) / grain);
        };
        std::uint64_t before = 0;
        for (const Interval& row : rows) {
            const std::uint64_t start = steps(row.start);
            const std::array<std::uint64_t, 7> fields{start - before, steps(row.end) - start, row.weight,
                                                      row.key.thread, row.key.place,          row.key.what,
                                                      row.key.line};
            for (std::size_t field = 0; field < fields.size(); ++field) {
                columns[field]->add(fields[field]);
            }
            before = start;
        }
    }

    std::string thread_label(ThreadId id) const {
        return core::formatted("{} ({})", catalog_.threads[id].name, catalog_.threads[id].task.tid);
    }

    void add_annotations() {
        Json& annotators = header_["annotators"] = Json::array();
        for (const std::optional<ThreadId>& thread : records_.annotators.values()) {
            annotators.push_back(thread ? thread_label(*thread) : "the kernel");
        }
        header_["marker_texts"] = records_.marker_texts.values();
        if (records_.marker_texts.has_overflowed()) {
            simplified(
                core::formatted("The timeline tells apart the first {} texts of markers.", page_limits::span_names));
        }
        Json& jobs = header_["jobs"] = Json::array();
        for (const PageRecords::Job& job : records_.jobs) {
            jobs.push_back({{"id", job.id}, {"after", job.after}});
        }
        if (records_.lacks_jobs) {
            simplified(core::formatted("The first {} jobs have their numbers and dependencies.", page_limits::jobs));
        }
        add_images();
    }

    void add_images() {
        std::stable_sort(records_.images.begin(), records_.images.end(),
                         [](const PageRecords::Image& a, const PageRecords::Image& b) { return a.time < b.time; });
        Json& images = header_["images"] = Json::array();
        std::size_t held = 0;
        for (const PageRecords::Image& image : records_.images) {
            held += image.file ? 1 : 0;
            images.push_back({{"time", image.time},
                              {"from", image.from},
                              {"text", image.text},
                              {"format", image.format},
                              {"bytes", image.size},
                              {"data", image.file ? Json(base64_of(*image.file)) : Json()}});
        }
        if (held < report_.images.size()) {
            simplified(core::formatted("The page holds {} of {} images; `gharial export --format images` gives all.",
                                       held, report_.images.size()));
        }
    }

    void add_tracks() {
        Json& tracks = header_["tracks"] = Json::array();
        for (const PageRecords::Track& track : records_.tracks.values()) {
            std::string name = track.instance.empty() ? track.queue : track.queue + " on " + track.instance;
            if (track.thread) {
                name += " in " + thread_label(*track.thread);
            }
            tracks.push_back({{"provider", track.provider}, {"name", name}});
        }
        header_["span_names"] = records_.span_names.values();
        if (records_.tracks.has_overflowed() || records_.span_names.has_overflowed()) {
            simplified(core::formatted("The timeline tells apart the first {} queues and {} names of spans.",
                                       page_limits::span_tracks, page_limits::span_names));
        }
    }

    void add_marks() {
        records_.losses.shrink();
        std::vector<Interval>& rows = records_.losses.rows();
        std::sort(rows.begin(), rows.end(), [](const Interval& a, const Interval& b) { return a.start < b.start; });
        Json& losses = header_["losses"] = Json::array();
        for (const Interval& loss : rows) {
            losses.push_back(
                {{"provider", records_.losers.values()[loss.key.place]}, {"time", loss.start}, {"count", loss.weight}});
        }
        Json& silences = header_["silences"] = Json::array();
        for (const PageRecords::Silence& silence : records_.silences) {
            silences.push_back({{"provider", silence.provider},
                                {"instance", silence.instance},
                                {"from", silence.from},
                                {"to", silence.to}});
        }
        if (silences.size() == page_limits::marks) {
            simplified(
                core::formatted("The charts show the first {} times for which a device was off.", page_limits::marks));
        }
    }

    const Report& report_;
    PageRecords& records_;
    const Catalog& catalog_;
    Json header_;
    PackedColumns columns_;
    Time from_ = 0;
};

} // namespace

std::string page_data(const std::string& title, const Report& report, PageRecords& records) {
    return PageWriter(report, records).write(title);
}

} // namespace gharial::tools
