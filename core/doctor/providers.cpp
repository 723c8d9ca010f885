#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/capture/sources.hpp"
#include "core/doctor/checks.hpp"

#include <algorithm>

namespace gharial::core {
namespace {

class Discard final : public RecordSink {
    void take(std::int32_t /*source*/, const Record& /*record*/) override {}
};

std::vector<Check> own_checks(Registry& registry) {
    std::vector<Check> checks;
    // One at a time, since they may try the same hardware.
    for (Provider& provider : registry.providers()) {
        provider.ask(message::RunChecks{});
        const auto checked = provider.await<message::Checked>(now(), 10 * second, "in its checks");
        for (const message::Check& check : checked.value_or(message::Checked()).checks) {
            const auto result = static_cast<Check::Result>(std::min<std::uint32_t>(check.result, 2));
            checks.push_back({check.name, result, check.finding, check.fix, provider.name()});
        }
    }
    return checks;
}

/// The default counters, and one from each provider that has no default.
std::vector<PlannedCounter> trial_plan(const Registry& registry, Notes& notes) {
    std::vector<PlannedCounter> plan = plan_counters(registry, {}, notes);
    std::set<const Provider*> covered;
    for (const PlannedCounter& counter : plan) {
        covered.insert(counter.refusal.empty() ? counter.provider : nullptr);
    }
    for (const CounterInfo& counter : registry.catalog().counters()) {
        if (!counter.is_slot && counter.formula.empty() && registry.why_unavailable(counter).empty() &&
            covered.insert(registry.provider_of(counter)).second) {
            plan.push_back({&counter, registry.provider_of(counter), counter.event_code});
        }
    }
    return plan;
}

Check trial_result(const Provider& provider, const Tally& tally, bool was_opened) {
    Check check{.name = "trial capture", .provider = provider.name()};
    if (provider.state() == apc::ProviderState::failed) {
        check.result = Check::Result::failed;
        check.finding = provider.reason();
        check.fix = formatted("repair or replace {}, or set providers.{}.enabled to false in the board file",
                              provider.path(), provider.name());
    } else if (!provider.is_ok()) {
        check.result = Check::Result::limited;
        check.finding = provider.reason();
        check.fix = formatted("if this board has no use for it, set providers.{}.enabled to false in the board file",
                              provider.name());
    } else if (tally.gaps + tally.all_lost() != 0) {
        check.result = Check::Result::limited;
        check.finding = formatted("{} values, {} gaps, {} lost", tally.values, tally.gaps, tally.all_lost());
        check.fix = "act on its warnings, or leave out the counters that fail with -C";
    } else {
        check.finding = was_opened ? formatted("it opened, and gave {} values", tally.values)
                                   : "it loaded, and has nothing to record";
    }
    return check;
}

} // namespace

std::vector<Check> check_providers(Registry& registry, const Environment& environment, Notes& notes) {
    std::vector<Check> checks = own_checks(registry);

    const Opening opening =
        open_providers(registry, trial_plan(registry, notes), {}, environment.board, {.pids = {::getpid()}}, notes);
    Sources sources(opening.providers, registry.wake_fd(), notes);
    Discard discard;
    sources.start(discard);
    sources.stop(discard);

    for (const Provider& provider : registry.providers()) {
        const bool was_opened = std::any_of(opening.providers.begin(), opening.providers.end(),
                                            [&](const OpenProvider& open) { return open.provider == &provider; });
        const bool is_explained = std::any_of(checks.begin(), checks.end(), [&](const Check& check) {
            return check.provider == provider.name() && check.result != Check::Result::passed;
        });
        if (provider.state() != apc::ProviderState::disabled &&
            (provider.state() != apc::ProviderState::unavailable || !is_explained)) {
            checks.push_back(trial_result(provider, sources.tally_of(provider), was_opened));
        }
    }
    std::stable_sort(checks.begin(), checks.end(),
                     [](const Check& left, const Check& right) { return left.provider < right.provider; });
    return checks;
}

} // namespace gharial::core
