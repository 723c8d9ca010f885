#pragma once

#include "tools/html/counter_points.hpp"
#include "tools/html/numbering.hpp"
#include "tools/html/page_limits.hpp"
#include "tools/html/sampled_runs.hpp"
#include "tools/report/observer.hpp"

namespace gharial::tools {

/// What the page shows over time, gathered from a pass over the capture. Ids are still the catalog's.
struct PageRecords : Observer {
    /// A lane of spans.
    struct Track {
        std::string provider;
        std::string queue;
        std::string instance;
        std::optional<ThreadId> thread;

        bool operator<(const Track& other) const {
            return std::tie(provider, queue, instance, thread) <
                   std::tie(other.provider, other.queue, other.instance, other.thread);
        }
    };

    /// A time for which a provider was down, or an instance powered off.
    struct Silence {
        std::string provider;
        std::int32_t instance = all_instances;
        Time from = 0;
        Time to = 0;
    };

    /// Of a custom activity map.
    struct Job {
        std::uint64_t id = 0;
        std::vector<std::uint64_t> after;
    };

    struct Image {
        Time time = 0;
        std::uint32_t from = 0; ///< one of `annotators`
        std::string text;
        std::string_view format;
        std::size_t size = 0;
        std::optional<std::string> file; ///< while there is room
    };

    PageRecords();

    Interests interests() const override;
    void on_begin(const Capture& capture, const std::shared_ptr<const Catalog>& known) override;
    void on_sample(const ProfileSample& sample) override;
    void on_wait(const OffCpuWait& wait) override;
    void on_run(const RunSlice& slice) override;
    void on_value(const ValuePlace& place, const Number& value) override;
    void on_gap(const ValuePlace& place) override;
    void on_span(const Span& span) override;
    void on_marker(const Marker& marker, std::optional<ThreadId> thread) override;
    void on_loss(const Loss& loss) override;
    void on_power_off(const PowerOff& interval) override;

    std::shared_ptr<const Catalog> catalog;
    Intervals samples{page_limits::samples};
    Intervals waits{page_limits::waits};
    Intervals runs{page_limits::runs};
    SampledRuns sampled_runs{page_limits::runs};
    Intervals spans{page_limits::spans};
    Intervals markers{page_limits::markers};
    Intervals losses{page_limits::marks}; ///< `place` is one of `losers`
    CounterPoints points{page_limits::counter_points};
    Numbering<const SourceLine*> lines; ///< the first is null
    Numbering<Track> tracks;
    Numbering<std::string> span_names;
    Numbering<std::string> losers;
    std::vector<Silence> silences;
    Numbering<std::string> marker_texts;
    Numbering<std::optional<ThreadId>> annotators; ///< nothing is the kernel
    std::vector<Job> jobs;
    bool lacks_jobs = false;
    std::vector<Image> images;
    std::size_t image_bytes = 0;
};

/// "level", "increase" or "event": how a counter's values are drawn.
std::string_view chart_kind(const CounterLabel& label);

} // namespace gharial::tools
