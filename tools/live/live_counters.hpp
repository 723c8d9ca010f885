#pragma once

#include "tools/capture/capture.hpp"
#include "tools/live/live_health.hpp"
#include "tools/live/task_names.hpp"
#include "tools/report/derived_counters.hpp"

namespace gharial::tools {

struct SeriesId {
    std::int32_t instance = 0;
    std::int32_t task = 0;

    auto operator<=>(const SeriesId&) const = default; // NOLINT(modernize-use-nullptr): a fault of Clang 14
};

/// Its figures are as recorded, before the counter's multiplier.
struct LiveSeries {
    double latest = 0;
    double total = 0;      ///< of the values that are not negative
    double recent_sum = 0; ///< since LiveCounters::begin_interval
    std::uint64_t recent_count = 0;
    Time time = before_start;
    Time gap_time = before_start;
    std::uint64_t heard = 0; ///< on this machine's clock
    int steadiness = 0;      ///< above 0 if values mostly come once for each of the provider's polls
};

struct LiveCounter {
    CounterLabel label;
    std::int32_t provider = apc::no_provider;
    bool has_instances = false;
    Time latest = 0; ///< of a value or a gap
    std::map<SeriesId, LiveSeries> series;

    bool is_increase() const { return label.is_increase(); }
};

/// What each counter reads now, derived ones included, in bounded memory.
class LiveCounters final : public Sink {
public:
    static constexpr std::size_t most_series = 100'000;

    LiveCounters(Capture& capture, const LiveHealth& health, TaskNames& names, std::size_t most_tasks);

    const std::map<std::int32_t, LiveCounter>& all() const { return counters_; }
    /// False in a gap, and once values that were due have stopped coming.
    bool is_current(const LiveCounter& counter, SeriesId id, const LiveSeries& series) const;
    /// Distinct within the counter.
    std::map<std::int32_t, std::string> instance_names(std::int32_t key) const;
    /// Values for which there was no room.
    std::uint64_t dropped() const { return dropped_; }
    /// How long the slowest provider may be silent.
    std::uint64_t longest_silence() const;
    std::vector<std::string> take_warnings() { return std::exchange(warnings_, {}); }

    /// For a counter that only the data declares. Returns its key.
    std::int32_t declare(const CounterLabel& label);
    void evaluate_formulas();
    void forget_silent_tasks();
    void begin_interval();

    void on_value(const ValuePlace& given, const Number& value) override;
    void on_gap(const ValuePlace& given) override;
    void on_grant(const GrantRecord& grant) override;
    void on_provider(const ProviderRecord& provider) override;
    void on_instance(const InstanceRecord& instance) override;
    void on_power_off(const PowerOffRecord& interval) override;

private:
    DerivedCounters& derived();
    bool store(const ValuePlace& place, double value);
    bool store_gap(const ValuePlace& place);
    LiveSeries* admit(LiveCounter& counter, SeriesId id);
    double poll_period(std::int32_t provider) const;
    std::uint64_t allowed_silence(std::int32_t provider) const;

    Capture& capture_;
    const LiveHealth& health_;
    TaskNames& names_;
    std::size_t most_tasks_;
    std::map<std::int32_t, LiveCounter> counters_;
    std::optional<DerivedCounters> derived_;
    std::map<std::tuple<std::int32_t, std::int32_t, std::int32_t>, std::string> instance_names_;
    std::map<std::int32_t, std::size_t> series_by_task_;
    std::size_t series_count_ = 0;
    std::uint64_t dropped_ = 0;
    std::vector<std::string> warnings_;
};

} // namespace gharial::tools
