#include "core/capture/opening.hpp"

#include "core/apc/format.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/capture/memory_budget.hpp"

#include <gharial/abi/provider.h>

namespace gharial::core {
namespace {

/// Attaching to thousands of threads on a slow board takes a while.
constexpr std::uint64_t opening_limit = 10 * second;

double rate_for(Provider& provider, const Session& session) {
    constexpr double usual_rate = 10;
    const auto own = session.providers.find(lower_case(provider.name()));
    const auto asked = own != session.providers.end() && own->second.rate ? own->second.rate : session.poll_rate;
    const std::optional<double> limit = provider.rules().rate;
    if (asked && limit && *asked > *limit) {
        provider.warn(formatted("the board file limits it to {:g} reads a second", *limit));
        return *limit;
    }
    return asked.value_or(limit.value_or(provider.about.default_rate != 0 ? provider.about.default_rate : usual_rate));
}

CaptureInfo describe_plan(const Registry& registry, const std::vector<PlannedCounter>& plan, const Session& session) {
    CaptureInfo info{
        .machine = registry.machine(), .events_xml = registry.catalog().to_xml(), .command = session.command};
    for (const Provider& provider : registry.providers()) {
        info.providers.push_back(
            {.name = provider.name(), .version = provider.about.version, .is_isolated = provider.is_isolated()});
    }
    for (const PlannedCounter& planned : plan) {
        const bool is_wanted = planned.refusal.empty();
        if (is_wanted && !planned.is_derived()) {
            info.providers[planned.provider->number()].counters.push_back(info.counters.size());
        }
        info.counters.push_back(
            {.name = planned.info->name,
             .provider = planned.provider != nullptr ? planned.provider->number() : apc::no_provider,
             .grant = is_wanted ? apc::Grant::taken : apc::Grant::refused,
             .reason = planned.refusal,
             .multiplier = planned.info->multiplier,
             .decimals = planned.info->decimals,
             .event_code = planned.event_code,
             .sample_period = planned.sample_period});
    }
    for (const CounterInfo& counter : registry.catalog().counters()) {
        if (registry.why_unavailable(counter).empty()) {
            info.offered_counters.push_back(counter.name);
        }
    }
    return info;
}

message::Open request_for(const CapturedProvider& provider, const std::vector<PlannedCounter>& plan,
                          const Targets& targets) {
    message::Open request{.pids = targets.pids};
    request.flags |= targets.system_wide ? GHARIAL_REQUEST_SYSTEM_WIDE : 0;
    request.flags |= targets.launched ? GHARIAL_REQUEST_LAUNCHED : 0;
    for (const std::size_t place : provider.counters) {
        message::Counter& counter = request.counters.emplace_back(as_message(*plan[place].info));
        counter.flags |= plan[place].event_code ? GHARIAL_COUNTER_HAS_EVENT : 0;
        counter.event_code = plan[place].event_code.value_or(0);
        counter.sample_period = plan[place].sample_period;
    }
    return request;
}

/// False if it is not open after all.
bool take_answer(OpenProvider& open, std::optional<message::Opened> opened, CaptureInfo& info, Notes& notes) {
    Provider& provider = *open.provider;
    CapturedProvider& captured = info.providers[provider.number()];
    const bool is_open = opened && provider.accept(opened->answer) && opened->answer.status == GHARIAL_OK;
    if (!is_open) {
        for (const std::size_t place : captured.counters) {
            info.counters[place].grant = apc::Grant::refused;
            info.counters[place].reason = provider.is_ok() ? "its provider found nothing to record" : provider.reason();
        }
        return false;
    }

    opened->grants.resize(captured.counters.size());
    for (std::size_t index = 0; index < captured.counters.size(); ++index) {
        const message::Grant& grant = opened->grants[index];
        CapturedCounter& counter = info.counters[captured.counters[index]];
        counter.grant = static_cast<apc::Grant>(std::min<std::uint32_t>(grant.grant, GHARIAL_GRANT_REFUSED));
        if (counter.grant == apc::Grant::refused) {
            counter.reason = grant.reason.empty() ? "its provider gave no reason" : grant.reason;
            notes.add(formatted("{} is not recorded: {}", counter.name, counter.reason));
        }
        open.counters.push_back({counter.grant != apc::Grant::refused, grant.total_bits});
    }
    captured.rate = opened->rate;
    info.sample_rate = std::max(info.sample_rate, opened->sample_rate);
    info.wants_kernel_symbols = info.wants_kernel_symbols || opened->wants_kernel_symbols != 0;
    for (const message::Pair& attribute : opened->attributes) {
        info.attributes.emplace(attribute.name, attribute.value);
    }
    return true;
}

void settle(CaptureInfo& info, const Registry& registry, const Session& session) {
    std::int32_t next_key = apc::first_counter_key;
    for (CapturedCounter& counter : info.counters) {
        counter.key = counter.grant == apc::Grant::refused ? 0 : std::exchange(next_key, next_key + 2);
    }
    for (const Provider& provider : registry.providers()) {
        info.providers[provider.number()].state = provider.state();
        info.providers[provider.number()].reason = provider.reason();
    }
    const auto call_graph = session.shared.find("call_graph");
    info.has_call_stacks = call_graph == session.shared.end() || !equal_ignoring_case(call_graph->second.value, "none");
}

} // namespace

Opening open_providers(Registry& registry, const std::vector<PlannedCounter>& plan, const Session& session,
                       const Board& board, const Targets& targets, Notes& notes) {
    Opening opening{.info = describe_plan(registry, plan, session)};
    std::vector<Provider*> needed;
    MemoryBudget wanted{.store = wanted_store(session)};
    for (Provider& provider : registry.providers()) {
        const bool has_counters = !opening.info.providers[provider.number()].counters.empty();
        if (provider.is_ok() && (has_counters || (provider.about.flags & GHARIAL_PROVIDER_ALWAYS_OPEN) != 0)) {
            needed.push_back(&provider);
            wanted.rings.push_back(provider.ring()->capacity());
        } else {
            provider.hang_up();
        }
    }
    const MemoryBudget budget = fit_memory(wanted, board);
    opening.store_bytes = budget.store;
    if (budget.store < wanted.store) {
        notes.add(formatted("{}: the board's memory leaves {} for this buffer mode, in place of {}",
                            board.memory_origin.text(), byte_size_text(budget.store), byte_size_text(wanted.store)));
    }

    for (std::size_t i = 0; i < needed.size(); ++i) {
        message::Open request = request_for(opening.info.providers[needed[i]->number()], plan, targets);
        request.rate = rate_for(*needed[i], session);
        request.ring_bytes = budget.rings[i];
        needed[i]->ask(request);
    }
    const std::uint64_t asked = now();
    for (std::size_t i = 0; i < needed.size(); ++i) {
        OpenProvider open{needed[i], budget.rings[i], registry.machine().topology.cpus.size(), asked};
        if (take_answer(open, needed[i]->await<message::Opened>(asked, opening_limit, "while opening"), opening.info,
                        notes)) {
            opening.providers.push_back(std::move(open));
        }
    }
    settle(opening.info, registry, session);
    return opening;
}

} // namespace gharial::core
