#include "core/capture/outlook.hpp"

#include "core/apc/format.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <gharial/parse.hpp>

namespace gharial::core {
namespace {

void describe_session(const Session& session, CaptureInfo& info) {
    const auto shared_is = [&](const char* name, std::string_view value) {
        const auto setting = session.shared.find(name);
        return setting != session.shared.end() && equal_ignoring_case(setting->second.value, value);
    };
    info.has_call_stacks = !shared_is("call_graph", "none");
    info.has_off_cpu = shared_is("off_cpu", "true");
    info.is_plain = session.is_plain;
    info.is_streaming = session.buffer_mode == BufferMode::streaming;
    info.templates = session.templates;
    if (const auto& awaited = session.awaited) {
        info.awaited_process = {{"process_name", awaited->name},
                                {"package_name", awaited->is_package ? awaited->name : ""},
                                {"activity_name", awaited->activity},
                                {"activity_arguments", awaited->activity_arguments}};
    }
}

} // namespace

CaptureInfo describe_plan(const Registry& registry, const std::vector<PlannedCounter>& plan, const Session& session,
                          const std::optional<CounterKeys>& promised) {
    CaptureInfo info{
        .machine = registry.machine(), .events_xml = registry.catalog().to_xml(), .command = session.command};
    for (const Provider& provider : registry.providers()) {
        info.providers.push_back(
            {.name = provider.name(), .version = provider.about.version, .is_isolated = provider.is_isolated()});
        if (!provider.is_ok() && session.is_plain) {
            info.warnings.push_back(
                formatted("{} is {}: {}", provider.name(), apc::name_of(provider.state()), provider.reason()));
        }
    }
    for (const PlannedCounter& planned : plan) {
        const bool is_too_late = planned.refusal.empty() && promised && !promised->contains(planned.info->name);
        const bool is_wanted = planned.refusal.empty() && !is_too_late;
        if (is_wanted && !planned.is_derived()) {
            info.providers[planned.provider->number()].counters.push_back(info.counters.size());
        }
        info.counters.push_back(
            {.name = planned.info->name,
             .provider = planned.provider != nullptr ? planned.provider->number() : apc::no_provider,
             .grant = is_wanted ? apc::Grant::taken : apc::Grant::refused,
             .reason = is_too_late ? "it appeared after the client was told the keys" : planned.refusal,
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
    describe_session(session, info);
    return info;
}

void give_keys(CaptureInfo& info, const std::optional<CounterKeys>& promised) {
    std::int32_t next_key = apc::first_counter_key;
    for (CapturedCounter& counter : info.counters) {
        if (counter.grant != apc::Grant::refused) {
            counter.key = promised ? promised->at(counter.name) : std::exchange(next_key, next_key + 2);
        }
    }
}

CaptureInfo foresee_capture(const Registry& registry, const Session& session, Notes& notes) {
    CaptureInfo info = describe_plan(registry, plan_counters(registry, session, notes), session, std::nullopt);
    give_keys(info, std::nullopt);
    for (const Provider& provider : registry.providers()) {
        for (const message::Pair& option : provider.option_values) {
            if (provider.is_ok() && option.name == "sample_rate") {
                info.sample_rate = std::max<std::uint32_t>(info.sample_rate, to_unsigned(option.value).value_or(0));
            }
        }
    }
    return info;
}

CounterKeys keys_of(const CaptureInfo& info) {
    CounterKeys keys;
    for (const CapturedCounter& counter : info.counters) {
        if (counter.key != 0) {
            keys.emplace(counter.name, counter.key);
        }
    }
    return keys;
}

} // namespace gharial::core
