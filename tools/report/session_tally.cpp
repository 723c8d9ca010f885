#include "tools/report/session_tally.hpp"

#include "core/base/format.hpp"

namespace gharial::tools {

void SessionTally::on_provider(const ProviderRecord& provider) {
    ProviderFigures& figures = providers_[provider.provider].figures;
    figures.name = provider.name;
    figures.version = provider.version;
    figures.state = provider.state;
    figures.reason = provider.reason;
    figures.isolated = provider.isolated;
    figures.rate = provider.rate;
}

void SessionTally::on_grant(const GrantRecord& grant) {
    if (grant.grant == apc::Grant::refused) {
        refused_[std::string(grant.name)] = grant.reason;
    }
}

void SessionTally::on_loss(const LossRecord& loss) {
    if (!context_.selection.times().contains(loss.time)) {
        lost_at_other_times_ += loss.count;
        return;
    }
    ProviderFigures& figures = providers_[loss.provider].figures;
    figures.lost += loss.count;
    figures.lost_by_cause[std::string(apc::name_of(loss.cause))] += loss.count;
    context_.observer.on_loss(
        {loss.time, context_.capture.names().provider(loss.provider), apc::name_of(loss.cause), loss.count});
}

void SessionTally::on_perf_loss(Time time, std::int32_t cpu, std::uint64_t count) {
    if (context_.selection.has_cpu(cpu)) {
        on_loss({.provider = apc::no_provider, .time = time, .cause = apc::LossCause::kernel, .count = count});
    }
}

void SessionTally::on_power_off(const PowerOffRecord& interval) {
    const SourceNames& names = context_.capture.names();
    context_.selection.times().for_each_part(interval.from, interval.to, [&](Time start, std::int64_t duration) {
        providers_[interval.provider].off.push_back({start, start + duration});
        context_.observer.on_power_off({start, duration, names.provider(interval.provider), interval.instance,
                                        names.instance(interval.provider, interval.instance)});
    });
}

void SessionTally::on_clock(std::int32_t provider, std::int64_t /*its_time*/, Time /*time*/) {
    ++providers_[provider].figures.clock_snapshots;
}

void SessionTally::finish(Report& report) {
    for (auto& [number, provider] : providers_) {
        // Instances that were off together count once.
        provider.figures.powered_off_ns =
            TimeSet(provider.off).length_within(before_start, std::numeric_limits<Time>::max());
        report.lost += provider.figures.lost;
        for (const auto& [cause, count] : provider.figures.lost_by_cause) {
            report.lost_by_cause[cause] += count;
        }
        if (!provider.figures.name.empty()) {
            report.providers.push_back(provider.figures);
        }
    }
    for (const auto& [provider, text] : notes_) {
        report.notes.push_back({std::string(context_.capture.names().provider(provider)), text});
    }
    if (lost_at_other_times_ != 0) {
        report.warnings.push_back(core::formatted("{} more were lost outside the chosen time; a loss is dated when it "
                                                  "is noticed, so some may belong inside it",
                                                  lost_at_other_times_));
    }
    report.refused = refused_;
    report.command = command_;
    report.dump = dump_;
    report.end = end_;
}

} // namespace gharial::tools
