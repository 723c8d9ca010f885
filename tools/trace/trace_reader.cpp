#include "tools/trace/trace_reader.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <linux/perf_event.h>

#include <queue>

namespace gharial::tools {
namespace {

constexpr std::size_t most_in_batch = 32768;
constexpr std::size_t most_batch_bytes = std::size_t{4} << 20U;

std::string short_list(const std::set<std::string>& names) {
    constexpr std::size_t most_named = 8;
    const std::size_t named = std::min(names.size(), most_named);
    const std::string text = core::join({names.begin(), std::next(names.begin(), named)}, ", ");
    return named == names.size() ? text : core::formatted("{} and {} more", text, names.size() - named);
}

} // namespace

TraceReader::TraceReader(const Capture& capture, const TraceStore& store, const Processes& processes,
                         KernelSymbols& kernel)
    : capture_(capture), store_(store), kinds_(capture), threads_(processes, capture.index()),
      names_(kernel, capture.index()), printer_(names_, kinds_.pages().long_size) {}

std::unique_ptr<EventSource> TraceReader::open(const Lane& lane, TraceDamage& damage) {
    const auto start = static_cast<std::uint64_t>(capture_.index().summary().value_or(Summary{}).start);
    const EventSource::Context context{store_, kinds_, damage, start};
    switch (lane.form) {
    case Lane::Form::pages: return page_source(context, lane);
    case Lane::Form::lines: return line_source(context, lane);
    default: return sample_source(context, lane, sampled_kinds_);
    }
}

// Several perf events, and ftrace too, may have seen the same hits. Each kind is taken from one: ftrace if it has any.
void TraceReader::choose_samples() {
    using Merit = std::tuple<bool, std::uint64_t, std::int32_t>; // it has fields, its hits, its key
    std::map<const EventKind*, Merit> best;
    for (const auto& [key, count] : store_.sample_counts()) {
        const PerfEvent& event = capture_.index().events().at(key);
        Merit& merit = best[&kinds_.with_id(event.config)];
        merit = std::max(merit, Merit{(event.sample_type & PERF_SAMPLE_RAW) != 0, count, key});
    }
    for (const Lane& lane : store_.lanes()) {
        if (lane.form != Lane::Form::samples) {
            TraceDamage counted_later;
            const auto source = open(lane, counted_later);
            for (TraceItem item; !best.empty() && source->next(item);) {
                best.erase(item.event.kind);
            }
        }
    }
    for (const auto& [kind, merit] : best) {
        sampled_kinds_[std::get<std::int32_t>(merit)] = kind;
    }
}

void TraceReader::read(const std::vector<TraceSink*>& sinks) {
    sinks_ = sinks;
    choose_samples();
    std::vector<std::unique_ptr<EventSource>> sources;
    std::vector<TraceItem> heads(store_.lanes().size());
    using Turn = std::pair<Time, std::size_t>;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
    const auto advance = [&](std::size_t lane) {
        if (sources[lane]->next(heads[lane])) {
            turns.emplace(heads[lane].event.time, lane);
        }
    };
    for (const Lane& lane : store_.lanes()) {
        sources.push_back(open(lane, damage_));
        advance(sources.size() - 1);
    }
    while (!turns.empty()) {
        const std::size_t lane = turns.top().second;
        turns.pop();
        accept(heads[lane]);
        advance(lane);
    }
    flush();
    for (TraceSink* sink : sinks_) {
        sink->on_trace_end();
    }
}

bool TraceReader::needs_printer(const TraceEvent& event) const {
    return !event.record.empty() && uses_[event.kind->number].wants_text && event.kind->role != EventRole::marker &&
           event.kind->role != EventRole::stack;
}

void TraceReader::accept(const TraceItem& item) {
    if (const EventKind* kind = item.event.kind) {
        uses_.resize(std::max(uses_.size(), kind->number + 1));
        if (Use& use = uses_[kind->number]; use.hits++ == 0) {
            for (TraceSink* sink : sinks_) {
                use.wants_text = sink->wants_text(*kind) || use.wants_text;
            }
        }
    }
    const std::size_t size = item.event.record.size() + item.event.text.size() + item.event.task_name.size();
    if (batch_.size() == most_in_batch || batch_bytes_.size() + size > batch_bytes_.capacity()) {
        flush();
    }
    if (batch_.empty()) {
        if (!needs_printer(item.event)) {
            deliver(item, std::nullopt);
            return;
        }
        batch_bytes_.reserve(std::max(size, most_batch_bytes));
    }
    TraceEvent& copy = batch_.emplace_back(item).event;
    for (std::string_view* view : {&copy.record, &copy.text, &copy.task_name}) {
        batch_bytes_ += *view;
        *view = std::string_view(batch_bytes_).substr(batch_bytes_.size() - view->size());
    }
}

void TraceReader::flush() {
    std::vector<const TraceEvent*> to_print;
    for (const TraceItem& item : batch_) {
        if (needs_printer(item.event)) {
            to_print.push_back(&item.event);
        }
    }
    std::span<const TraceEvent* const> unprinted(to_print);
    std::vector<std::optional<std::string_view>> texts;
    std::size_t next_text = 0;
    for (const TraceItem& item : batch_) {
        const bool is_printed = needs_printer(item.event);
        if (is_printed && next_text == texts.size()) {
            texts = printer_.print(unprinted);
            unprinted = unprinted.subspan(texts.size());
            next_text = 0;
        }
        deliver(item, is_printed ? texts[next_text++] : std::nullopt);
    }
    batch_.clear();
    batch_bytes_.clear();
}

void TraceReader::deliver(TraceItem item, std::optional<std::string_view> printed) {
    TraceEvent& event = item.event;
    if (event.kind == nullptr) {
        overruns_[event.cpu] += item.lost;
        for (TraceSink* sink : sinks_) {
            sink->on_overrun({event.time, event.cpu, item.lost});
        }
        return;
    }
    threads_.complete(event);
    if (Use& use = uses_[event.kind->number]; use.wants_text && !use.has_unknown_string && !event.record.empty()) {
        const std::vector<TraceField>& fields = event.kind->format.fields;
        use.has_unknown_string = std::any_of(fields.begin(), fields.end(), [&](const TraceField& field) {
            return field.is_text_pointer && !names_.string_of(field, event.record);
        });
    }
    if (printed) {
        text_ = printed->substr(0, printed->find_last_not_of('\n') + 1);
        append_unnamed_addresses(text_, event, names_);
        event.text = text_;
    } else if (event.kind->role == EventRole::marker) {
        event.text = event.marker_text();
    } else if (!event.record.empty() && uses_[event.kind->number].wants_text) {
        text_.clear();
        append_fields(text_, event, names_);
        event.text = text_;
    }
    for (TraceSink* sink : sinks_) {
        sink->on_trace_event(event);
    }
}

std::map<std::string, std::uint64_t> TraceReader::hits() const {
    std::map<std::string, std::uint64_t> by_path;
    for (std::size_t number = 0; number < uses_.size(); ++number) {
        if (uses_[number].hits != 0) {
            by_path[kinds_.all()[number].path] += uses_[number].hits;
        }
    }
    return by_path;
}

std::vector<std::string> TraceReader::warnings() const {
    std::vector<std::string> lines;
    if (!store_.fault().empty()) {
        lines.push_back("the capture's later kernel events are left out: " + store_.fault());
    }
    const auto has_pages = [](const Lane& lane) {
        return lane.form == Lane::Form::pages && !(lane.tail.empty() && lane.spooled.empty());
    };
    if (kinds_.pages().is_guess && std::any_of(store_.lanes().begin(), store_.lanes().end(), has_pages)) {
        lines.emplace_back("the capture does not say how ftrace's pages are laid out, so that is a guess");
    }
    const auto add_count = [&](std::uint64_t count, std::string_view what) {
        if (count != 0) {
            lines.push_back(core::formatted("{} {}", count, what));
        }
    };
    add_count(damage_.bad_pages, "ftrace pages are skipped: they are blank, cut or damaged");
    add_count(damage_.bad_lines, "lines of ftrace's text are skipped: they are not events");
    add_count(damage_.bad_records, "kernel events are skipped: their sizes do not fit their formats");
    add_count(damage_.unknown_records, "kernel events are skipped: the capture has no format for them");

    std::set<std::string> pointers;
    std::set<std::string> opaque;
    for (std::size_t number = 0; number < uses_.size(); ++number) {
        const EventKind& kind = kinds_.all()[number];
        for (const TraceField& field : kind.format.fields) {
            if (uses_[number].wants_text &&
                ((field.is_text_pointer && uses_[number].has_unknown_string) || field.is_opaque)) {
                (field.is_opaque ? opaque : pointers).insert(kind.path + '.' + field.name);
            }
        }
    }
    const auto add_list = [&](const std::set<std::string>& names, std::string_view what) {
        if (!names.empty()) {
            lines.push_back(core::formatted("{}: {}", what, short_list(names)));
        }
    };
    add_list(pointers, "these fields are shown as addresses, because their text stayed in the target's memory");
    add_list(opaque, "these fields are kept as bytes, because their types are unknown");
    add_list(printer_.unprintable(), "these events are shown field by field, because their print formats fail");
    return lines;
}

} // namespace gharial::tools
