#include "core/capture/opening.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/capture/memory_budget.hpp"
#include "core/config/values.hpp"

#include <gharial/abi/provider.h>
#include <gharial/runtime_directory.hpp>

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>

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
    // A plugin may give any number, so it gets the range that users have.
    const double wish = provider.about.default_rate;
    return asked.value_or(limit.value_or(wish > 0 ? std::clamp(wish, slowest_rate, fastest_rate) : usual_rate));
}

/// Nothing for a provider that captures can share, or where there is no place for locks.
UniqueFd lock_if_exclusive(Provider& provider) {
    const auto folder = (provider.about.flags & GHARIAL_PROVIDER_EXCLUSIVE) != 0 ? runtime_directory() : std::nullopt;
    if (!folder) {
        return {};
    }
    const std::string path = formatted("{}/provider-{}.lock", *folder, lower_case(provider.name()));
    UniqueFd lock(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, S_IRUSR | S_IWUSR));
    if (lock && ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        provider.accept({GHARIAL_BUSY, "another capture is using it"});
    }
    return lock;
}

void refuse_counters_of(const Provider& provider, CaptureInfo& info) {
    for (const std::size_t place : info.providers[provider.number()].counters) {
        info.counters[place].grant = apc::Grant::refused;
        info.counters[place].reason = provider.is_ok() ? "its provider found nothing to record" : provider.reason();
    }
}

message::Open request_for(const CapturedProvider& provider, const std::vector<PlannedCounter>& plan,
                          const Targets& targets, const Session& session) {
    message::Open request{.pids = targets.pids};
    request.flags |= targets.system_wide ? GHARIAL_REQUEST_SYSTEM_WIDE : 0;
    request.flags |= targets.launched ? GHARIAL_REQUEST_LAUNCHED : 0;
    request.flags |= session.is_plain ? GHARIAL_REQUEST_PLAIN_APC : 0;
    request.flags |= session.buffer_mode == BufferMode::flight ? GHARIAL_REQUEST_FLIGHT : 0;
    for (const std::size_t place : provider.counters) {
        message::Counter& counter = request.counters.emplace_back(as_message(*plan[place].info));
        counter.flags |= plan[place].event_code ? GHARIAL_COUNTER_HAS_EVENT : 0;
        counter.flags |= plan[place].is_by_default ? GHARIAL_COUNTER_BY_DEFAULT : 0;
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
        refuse_counters_of(provider, info);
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

void note_states(CaptureInfo& info, const Registry& registry) {
    for (const Provider& provider : registry.providers()) {
        info.providers[provider.number()].state = provider.state();
        info.providers[provider.number()].reason = provider.reason();
    }
}

} // namespace

Opening open_providers(Registry& registry, const std::vector<PlannedCounter>& plan, const Session& session,
                       const Board& board, const Targets& targets, Notes& notes,
                       const std::optional<CounterKeys>& promised) {
    Opening opening{.info = describe_plan(registry, plan, session, promised)};
    std::vector<Provider*> needed;
    MemoryBudget wanted{.store = wanted_store(session)};
    for (Provider& provider : registry.providers()) {
        const bool has_counters = !opening.info.providers[provider.number()].counters.empty();
        const bool is_needed = has_counters || (provider.about.flags & GHARIAL_PROVIDER_ALWAYS_OPEN) != 0;
        if (provider.is_ok() && is_needed) {
            opening.locks.push_back(lock_if_exclusive(provider));
        }
        if (provider.is_ok() && is_needed) {
            needed.push_back(&provider);
            wanted.rings.push_back(provider.ring()->capacity());
        } else {
            refuse_counters_of(provider, opening.info);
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
        message::Open request = request_for(opening.info.providers[needed[i]->number()], plan, targets, session);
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
    note_states(opening.info, registry);
    give_keys(opening.info, promised);
    return opening;
}

} // namespace gharial::core
