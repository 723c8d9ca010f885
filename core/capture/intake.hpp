#pragma once

#include "core/buffer/perf_records.hpp"
#include "core/capture/running_totals.hpp"

#include <array>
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
    };

    Intake(std::int32_t source, std::vector<Counter> counters);

    void take(const Record& record, RecordSink& sink);

    /// `total` is all that the provider's side has counted so far.
    void set_lost_before_ring(apc::LossCause cause, std::uint64_t total);
    /// Writes the losses since the last call.
    void report_losses(std::uint64_t time, RecordSink& sink);

    void forget_idle_tasks() { totals_.forget_idle_tasks(); }

    const Tally& tally() const { return tally_; }

private:
    bool take_values(Bytes payload, RecordSink& sink);
    bool check_raw(const Record& record);
    bool check_fields(const Record& record);
    void count_lost(apc::LossCause cause, std::uint64_t count) { tally_.lost[static_cast<int>(cause)] += count; }

    std::int32_t source_;
    std::vector<Counter> counters_;
    RunningTotals totals_;
    PerfEvents perf_events_;
    std::set<std::uint32_t> open_streams_;
    std::vector<std::byte> checked_values_;
    Tally tally_;
    decltype(Tally::lost) lost_before_ring_{};
    decltype(Tally::lost) reported_{};
};

} // namespace gharial::core
