#pragma once

#include "core/buffer/ring_reader.hpp"
#include "core/capture/opening.hpp"
#include "core/capture/outages.hpp"
#include "core/host/restart.hpp"

namespace gharial::core {

/// One open provider, from start to stop: drains its ring, watches it, and replaces its process if that dies or hangs.
/// No call waits for the provider.
class Supervised {
public:
    explicit Supervised(const OpenProvider& open);

    Provider& provider() const { return provider_; }
    const Tally& tally() const { return intake_.tally(); }

    void ask_to_start(std::uint64_t time);
    void ask_to_stop(std::uint64_t time);
    void ask_to_restate();
    /// It owes an answer to start or stop.
    bool is_awaited() const { return provider_.is_running() && (awaits_start_ || awaits_stop_); }
    void extend_deadlines(std::uint64_t by);

    /// Takes its messages, and fails it if an answer is overdue.
    void listen();
    /// While recording. `has_message` if its channel is ready.
    void attend(bool has_message, bool is_tick, RecordSink& sink);
    /// Passes on all that is in its ring, and any new loss, gap or failure.
    void drain(RecordSink& sink);
    /// Once it is no longer awaited after ask_to_stop.
    void finish(RecordSink& sink);

private:
    void drain_ring(RecordSink& sink);
    void watch_for_a_hang(std::uint64_t time);
    void advance_restart(RecordSink& sink);
    void record_state(RecordSink& sink);

    Provider& provider_;
    std::uint64_t ring_bytes_;
    std::vector<Intake::Counter> first_grants_;
    std::optional<RingReader> ring_; ///< while it can be trusted
    Intake intake_;
    Outages outages_;
    std::optional<Restart> restart_;

    bool awaits_start_ = false;
    bool awaits_stop_ = false;
    bool is_failure_taken_ = false;
    std::uint64_t asked_ = 0;
    std::uint64_t last_data_ = 0;
    std::uint64_t stopped_at_ = never;

    std::uint64_t last_tick_ = 0;
    std::uint64_t watched_read_ = 0; ///< when it began
    std::uint64_t hung_for_ = 0;
};

} // namespace gharial::core
