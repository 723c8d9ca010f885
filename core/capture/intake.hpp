#pragma once

#include "core/buffer/perf_records.hpp"
#include "core/capture/running_totals.hpp"

#include <array>
#include <map>
#include <set>

namespace gharial::core {

struct Tally {
    std::uint64_t samples = 0;
    std::uint64_t values = 0;
    std::uint64_t gaps = 0;
    std::array<std::uint64_t, apc::loss_cause_count> lost{};

    std::uint64_t all_lost() const;
    Tally& operator+=(const Tally& other);
};

/// The gate between one provider and the capture: it passes on only records that make sense, turns running totals
/// into increases, and counts what it sees. Anything else is a counted loss.
class Intake {
public:
    struct Counter {
        bool is_recorded = true;
        std::uint32_t total_bits = 0;
        bool is_surplus = false; ///< taken only since a restart, so the capture has no key for it
    };

    /// `opened` is when the provider was.
    Intake(std::int32_t source, std::vector<Counter> counters, std::size_t cpu_count, std::uint64_t opened);

    /// `time` is when the record was seen in the ring, or later.
    void take(const Record& record, std::uint64_t time, RecordSink& sink);

    /// `total` is all that the provider's side has counted so far.
    void set_lost_before_ring(apc::LossCause cause, std::uint64_t total);
    /// Writes the losses since the last call.
    void report_losses(std::uint64_t time, RecordSink& sink);

    /// The provider has stopped or died: writes its unfinished jobs, and ends what it left open.
    void end_run(std::uint64_t time, RecordSink& sink);
    /// A new process takes its place, and answered this for each counter.
    void begin_run(const std::vector<Counter>& granted);

    const Tally& tally() const { return tally_; }

private:
    bool take_values(Bytes payload, RecordSink& sink);
    bool take_perf_data(Bytes payload, RecordSink& sink);
    bool take_span(const Record& record, RecordSink& sink);
    bool check_raw(const Record& record) const;
    bool is_plausible(std::uint64_t time) const { return time >= earliest_ && time <= latest_; }
    bool check_fields(const Record& record);
    void count_lost(apc::LossCause cause, std::uint64_t count) { tally_.lost[static_cast<int>(cause)] += count; }

    std::int32_t source_;
    std::vector<Counter> counters_;
    std::size_t cpu_count_;
    std::uint64_t earliest_, latest_ = 0; ///< beyond these, a time is on a clock that was not declared
    RunningTotals totals_;
    PerfEvents perf_events_;
    std::set<std::uint32_t> open_streams_;
    std::map<std::pair<std::uint32_t, std::uint64_t>, std::vector<std::byte>> running_jobs_; ///< by queue and id
    bool is_restating_ = false;
    std::vector<std::byte> scratch_;
    Tally tally_;
    decltype(Tally::lost) lost_before_ring_{};
    decltype(Tally::lost) reported_{};
};

} // namespace gharial::core
