#include "tools/html/page_records.hpp"

#include "tools/sampler/sampler_keys.hpp"

#include <cmath>

namespace gharial::tools {
namespace {

void add_silence(std::vector<PageRecords::Silence>& silences, std::string_view provider, std::int32_t instance,
                 Time time, std::int64_t duration) {
    if (silences.size() < page_limits::marks) {
        const Time from = bounded_time(time);
        silences.push_back({std::string(provider), instance, from, from + bounded_time(duration)});
    }
}

std::uint32_t cpu_place(std::int32_t cpu) {
    return static_cast<std::uint32_t>(std::max(cpu, 0));
}

/// 0 for none.
std::uint32_t colour_number(Colour colour) {
    return colour ? *colour + 1 : 0;
}

std::string_view clipped(std::string_view text) {
    return text.substr(0, page_limits::text_bytes);
}

/// 0 for none.
std::uint32_t add_job(PageRecords& records, const Span& span) {
    if (!span.id || span.provider != annotation_provider) {
        return 0;
    }
    if (records.jobs.size() == page_limits::jobs) {
        records.lacks_jobs = true;
        return 0;
    }
    const auto after = span.dependencies.first(std::min(span.dependencies.size(), page_limits::dependencies_of_a_job));
    records.jobs.push_back({*span.id, {after.begin(), after.end()}});
    return static_cast<std::uint32_t>(records.jobs.size());
}

} // namespace

std::string_view chart_kind(const CounterLabel& label) {
    if (!label.formula.empty() || !label.is_increase()) {
        return "level";
    }
    const bool is_traced = !label.tracepoint.empty() || !label.enable.empty() || !label.regex.empty();
    return label.value_class == "incident" || is_traced ? "event" : "increase";
}

PageRecords::PageRecords() {
    lines.number_of(static_cast<const SourceLine*>(nullptr));
}

Interests PageRecords::interests() const {
    return {.samples = true,
            .sample_lines = true,
            .waits = true,
            .scheduling = true,
            .values = true,
            .spans = true,
            .markers = true};
}

void PageRecords::on_begin(const Capture& /*capture*/, const std::shared_ptr<const Catalog>& known) {
    catalog = known;
}

void PageRecords::on_sample(const ProfileSample& sample) {
    samples.add(sample.time, 0, 1,
                {.thread = sample.thread, .what = sample.stack, .line = lines.number_of(sample.line)});
    if (catalog->threads[sample.thread].task.tid != 0 && sample.event->key != sampler_keys::wall_ticks) {
        sampled_runs.add(sample.time, cpu_place(sample.cpu), sample.thread);
    }
}

void PageRecords::on_wait(const OffCpuWait& wait) {
    waits.add(wait.time, wait.duration, bounded_time(wait.duration),
              {.thread = wait.thread, .place = static_cast<std::uint32_t>(wait.reason), .what = wait.stack});
}

void PageRecords::on_run(const RunSlice& slice) {
    runs.add(slice.time, slice.duration, bounded_time(slice.duration),
             {.thread = slice.thread, .place = cpu_place(slice.cpu)});
}

void PageRecords::on_value(const ValuePlace& place, const Number& value) {
    if (const auto counter = catalog->counters.find(place.key); counter != catalog->counters.end()) {
        const CounterLabel& label = counter->second.label;
        points.add(place, as_real(value) * label.multiplier, chart_kind(label) == "level");
    }
}

void PageRecords::on_gap(const ValuePlace& place) {
    on_value(place, std::nan(""));
}

void PageRecords::on_span(const Span& span) {
    if (span.kind == Span::Kind::outage) {
        add_silence(silences, span.provider, all_instances, span.time, span.duration);
    }
    Track track{std::string(span.provider), std::string(span.queue), std::string(span.instance_name),
                span.kind == Span::Kind::call ? span.thread : std::nullopt};
    if (span.instance && track.instance.empty()) {
        track.instance = std::to_string(*span.instance);
    }
    spans.add(
        span.time, span.duration, bounded_time(span.duration),
        {.thread = add_job(*this, span),
         .place = tracks.number_of(track, page_limits::span_tracks, Track{.queue = "(other queues)"}),
         .what = span_names.number_of(clipped(span.name), page_limits::span_names, std::string_view("(other names)")),
         .line = colour_number(span.colour)});
}

void PageRecords::on_marker(const Marker& marker, std::optional<ThreadId> thread) {
    const std::string_view text = clipped(marker.text);
    if (!marker.image) {
        markers.add(marker.time, 0, 1,
                    {.place = annotators.number_of(thread),
                     .what = marker_texts.number_of(text, page_limits::span_names, std::string_view("(other markers)")),
                     .line = colour_number(marker.colour)});
    } else if (images.size() < page_limits::images) {
        Image& image = images.emplace_back(Image{bounded_time(marker.time), annotators.number_of(thread),
                                                 std::string(text), image_format(*marker.image), marker.image->size()});
        if (image.size <= page_limits::image_bytes - image_bytes) {
            image.file = *marker.image;
            image_bytes += image.size;
        }
    }
}

void PageRecords::on_loss(const Loss& loss) {
    losses.add(loss.time, 0, loss.count, {.place = losers.number_of(loss.provider)});
}

void PageRecords::on_power_off(const PowerOff& interval) {
    add_silence(silences, interval.provider, interval.instance, interval.time, interval.duration);
}

} // namespace gharial::tools
