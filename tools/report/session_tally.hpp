#pragma once

#include "tools/report/tally_context.hpp"

namespace gharial::tools {

/// How the recording went: providers, losses, notes, and how it began and ended.
class SessionTally final : public Sink {
public:
    explicit SessionTally(const TallyContext& context) : context_(context) {}

    void on_provider(const ProviderRecord& provider) override;
    void on_grant(const GrantRecord& grant) override;
    void on_loss(const LossRecord& loss) override;
    void on_perf_loss(Time time, std::int32_t cpu, std::uint64_t count) override;
    void on_power_off(const PowerOffRecord& interval) override;
    void on_clock(std::int32_t provider, std::int64_t its_time, Time time) override;
    void on_note(std::int32_t provider, std::string_view text) override { notes_.emplace_back(provider, text); }
    void on_command(const std::vector<std::string>& words) override { command_ = words; }
    void on_dump(const Moment& trigger) override { dump_ = trigger; }
    void on_end(const EndRecord& end) override { end_ = end; }

    void finish(Report& report);

private:
    struct Provider {
        ProviderFigures figures;
        std::vector<TimeSet::Stretch> off;
    };

    const TallyContext& context_;
    std::uint64_t lost_at_other_times_ = 0;
    std::map<std::int32_t, Provider> providers_;
    std::map<std::string, std::string> refused_;
    std::vector<std::pair<std::int32_t, std::string>> notes_;
    std::vector<std::string> command_;
    std::optional<Moment> dump_;
    std::optional<EndRecord> end_;
};

} // namespace gharial::tools
