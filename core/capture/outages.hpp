#pragma once

#include "core/capture/intake.hpp"
#include "core/host/provider.hpp"

namespace gharial::core {

/// The times for which one provider is down during a capture: their gaps and records, and when to try it again.
class Outages {
public:
    Outages(Provider& provider, Intake& intake) : provider_(provider), intake_(intake) {}

    void set_start(std::uint64_t time) { start_ = time; }
    bool is_down() const { return current_.has_value(); }

    /// The provider has failed, and lost its server. That begins an outage, unless it was down already.
    void take_failure(RecordSink& sink);
    /// Counts the reads that it has missed by then.
    void count_gaps(std::uint64_t until, RecordSink& sink);
    void end(std::uint64_t time, bool is_back, RecordSink& sink);

    bool is_restart_due(std::uint64_t time);
    /// Tells the user too.
    void count_restart();
    std::uint32_t restarts() const { return restarts_; }

    /// Why it is not, or was not always, ok.
    std::string reason() const;

private:
    struct Outage {
        std::uint64_t from;
        std::string cause;
        std::uint64_t next_gap;
    };

    std::uint32_t most_restarts() const;

    Provider& provider_;
    Intake& intake_;
    std::uint64_t start_ = 0; ///< of the capture
    std::uint64_t up_since_ = 0;
    std::optional<Outage> current_;
    std::string first_cause_;
    std::uint64_t failed_at_ = 0;
    std::uint32_t restarts_ = 0;
};

} // namespace gharial::core
