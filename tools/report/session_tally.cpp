#include "tools/report/session_tally.hpp"

namespace gharial::tools {
namespace {

// Instances that were off together count once.
std::uint64_t covered_time(std::vector<std::pair<Time, Time>>& intervals) {
    std::sort(intervals.begin(), intervals.end());
    std::uint64_t covered = 0;
    Time reached = before_start;
    for (const auto& [from, to] : intervals) {
        const Time start = std::max(from, reached);
        if (to > start) {
            covered += static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(start);
            reached = to;
        }
    }
    return covered;
}

} // namespace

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
    ProviderFigures& figures = providers_[loss.provider].figures;
    figures.lost += loss.count;
    figures.lost_by_cause[std::string(apc::name_of(loss.cause))] += loss.count;
}

void SessionTally::on_perf_loss(std::uint64_t count) {
    on_loss({.provider = apc::no_provider, .cause = apc::LossCause::kernel, .count = count});
}

void SessionTally::on_power_off(const PowerOffRecord& interval) {
    providers_[interval.provider].off.emplace_back(interval.from, interval.to);
}

void SessionTally::on_clock(std::int32_t provider, std::int64_t /*its_time*/, Time /*time*/) {
    ++providers_[provider].figures.clock_snapshots;
}

std::string SessionTally::provider_name(std::int32_t provider) const {
    const auto found = providers_.find(provider);
    return found == providers_.end() ? "" : found->second.figures.name;
}

std::int32_t SessionTally::provider_named(std::string_view name) const {
    const auto found = std::find_if(providers_.begin(), providers_.end(),
                                    [&](const auto& entry) { return entry.second.figures.name == name; });
    return found == providers_.end() ? apc::no_provider : found->first;
}

void SessionTally::finish(Report& report) {
    for (auto& [number, provider] : providers_) {
        provider.figures.powered_off_ns = covered_time(provider.off);
        report.lost += provider.figures.lost;
        for (const auto& [cause, count] : provider.figures.lost_by_cause) {
            report.lost_by_cause[cause] += count;
        }
        if (!provider.figures.name.empty()) {
            report.providers.push_back(provider.figures);
        }
    }
    for (const auto& [provider, text] : notes_) {
        report.notes.push_back({provider_name(provider), text});
    }
    report.refused = refused_;
    report.command = command_;
    report.dump = dump_;
    report.end = end_;
}

} // namespace gharial::tools
