#include "core/capture/counter_plan.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/events/clusters.hpp"
#include "core/input/words.hpp"

#include <fnmatch.h>

#include <unordered_map>

namespace gharial::core {
namespace {

bool is_glob(std::string_view pattern) {
    return pattern.find_first_of("*?[") != std::string_view::npos;
}

class Planner {
public:
    Planner(const Registry& registry, Notes& notes) : registry_(registry), notes_(notes) {}

    void add_defaults(bool is_plain) {
        for (const CounterInfo& counter : registry_.catalog().counters()) {
            // Users should hear why their own counter is missing, but not of every default that a board lacks.
            if (counter.is_default && !counter.is_slot && (!is_plain || counts_on_cpu_pmu(counter)) &&
                (registry_.is_users(counter) || registry_.why_unavailable(counter).empty())) {
                add(counter, {});
                plan_.back().is_by_default = true;
            }
        }
    }

    void add_metric_group(const Setting& group) {
        const std::string wanted = "," + lower_case(group.value) + ",";
        bool has_added = false;
        for (const CounterInfo& counter : registry_.catalog().counters()) {
            for (const auto& [name, value] : counter.attributes) {
                if (name == "metric_groups" && ("," + lower_case(value) + ",").find(wanted) != std::string::npos &&
                    registry_.why_unavailable(counter).empty()) {
                    add(counter, {});
                    has_added = true;
                }
            }
        }
        if (!has_added) {
            throw Error(group.origin, formatted("this machine has no metric in the group {}", in_quotes(group.value)));
        }
    }

    void add_choice(const CounterChoice& choice) {
        if (is_glob(choice.pattern)) {
            return add_matches(choice);
        }
        const CounterInfo* counter = registry_.catalog().find(choice.pattern);
        if (counter == nullptr && choice.event_code) {
            counter = last_slot_of(choice.pattern);
        }
        if (counter == nullptr) {
            return report_unknown(choice);
        }
        if (counter->is_slot && !choice.event_code) {
            return reject(choice, formatted("{0} is a slot, which needs an event: write {0}:CODE", counter->name));
        }
        if (const auto place = places_.find(counter);
            counter->is_slot && place != places_.end() && plan_[place->second].event_code != choice.event_code) {
            return reject(choice, formatted("the slot {} is given two events", counter->name));
        }
        if (!counter->is_slot && choice.event_code && !choice.may_be_absent &&
            choice.event_code != counter->event_code) {
            throw Error(choice.origin, formatted("{} is not a slot, so it takes no event code", counter->name));
        }
        add(*counter, choice);
    }

    void add_trigger(const Trigger& trigger) {
        const CounterInfo* counter = registry_.catalog().find(trigger.counter);
        if (counter == nullptr) {
            throw Error(trigger.origin, unknown_text(trigger.counter));
        }
        const std::string why = counter->formula.empty() ? registry_.why_unavailable(*counter)
                                                         : "it is derived, so only the reader knows its values";
        if (!why.empty()) {
            throw Error(trigger.origin, formatted("{} cannot be a trigger: {}", counter->name, why));
        }
        if (!places_.contains(counter)) {
            add_choice({.pattern = counter->name, .origin = trigger.origin});
        }
    }

    std::vector<PlannedCounter> finish() {
        std::vector<const CounterInfo*> derived;
        for (const PlannedCounter& counter : plan_) {
            if (counter.is_derived() && counter.refusal.empty()) {
                derived.push_back(counter.info);
            }
        }
        while (!derived.empty()) {
            const CounterInfo* counter = derived.back();
            derived.pop_back();
            const bool is_by_default = plan_[places_.at(counter)].is_by_default;
            for (const std::string& name : counter->inputs) {
                const CounterInfo* input = registry_.catalog().find(name);
                // An input is wanted as much as the most wanted counter that needs it.
                const auto place = places_.find(input);
                if (place == places_.end() || (plan_[place->second].is_by_default && !is_by_default)) {
                    if (place == places_.end()) {
                        add(*input, {});
                    }
                    plan_[places_.at(input)].is_by_default = is_by_default;
                    derived.push_back(input);
                }
            }
        }
        return std::move(plan_);
    }

private:
    /// A server keeps a configuration.xml, so a fault in one choice must not spoil every later session.
    void reject(const CounterChoice& choice, const std::string& fault) {
        if (!choice.may_be_absent) {
            throw Error(choice.origin, fault);
        }
        notes_.add(formatted("{}: {}; that choice is left out", choice.origin.text(), fault));
    }

    /// gatord records nothing else by default.
    bool counts_on_cpu_pmu(const CounterInfo& counter) const {
        const auto& clusters = registry_.machine().clusters;
        return counter.event_code && std::any_of(clusters.begin(), clusters.end(), [&](const std::string& cluster) {
                   return !cluster.empty() && counter.name.starts_with(cluster);
               });
    }

    /// gatord's files may name a PMU alone, and mean its highest slot.
    const CounterInfo* last_slot_of(const std::string& pmu) const {
        const CounterInfo* last = nullptr;
        for (int slot = 0; const CounterInfo* next = registry_.catalog().find(formatted("{}_cnt{}", pmu, slot));
             ++slot) {
            last = next;
        }
        return last;
    }

    void add(const CounterInfo& counter, const CounterChoice& choice) {
        const auto [place, is_new] = places_.emplace(&counter, plan_.size());
        if (is_new) {
            plan_.push_back(
                {&counter, registry_.provider_of(counter), counter.event_code, 0, registry_.why_unavailable(counter)});
        }
        PlannedCounter& planned = plan_[place->second];
        planned.is_by_default = false;
        if (counter.is_slot) {
            planned.event_code = choice.event_code;
        }
        planned.sample_period = choice.sample_period != 0 ? choice.sample_period : planned.sample_period;
        if (is_new && !planned.refusal.empty()) {
            notes_.add(formatted("{} is not recorded: {}", counter.name, planned.refusal));
        }
    }

    void add_matches(const CounterChoice& choice) {
        const CounterInfo* unavailable = nullptr;
        bool has_added = false;
        for (const CounterInfo& counter : registry_.catalog().counters()) {
            if (counter.is_slot || !counter_matches(choice.pattern, counter.name)) {
                continue;
            }
            if (registry_.is_users(counter) || registry_.why_unavailable(counter).empty()) {
                add(counter, choice);
                has_added = true;
            } else {
                unavailable = &counter;
            }
        }
        if (!has_added && unavailable != nullptr) {
            notes_.add(formatted("nothing that {} matches is recorded: {}", choice.pattern,
                                 registry_.why_unavailable(*unavailable)));
        } else if (!has_added) {
            report_unknown(choice);
        }
    }

    /// A provider that is off has described nothing, so a name that starts with its own may well be right.
    void report_unknown(const CounterChoice& choice) {
        for (const Provider& provider : registry_.providers()) {
            if (!provider.is_ok() && lower_case(choice.pattern).starts_with(lower_case(provider.name()))) {
                return notes_.add(formatted("{} is not recorded: {} is {}: {}", choice.pattern, provider.name(),
                                            apc::name_of(provider.state()), provider.reason()));
            }
        }
        if (!choice.may_be_absent) {
            throw Error(choice.origin, unknown_text(choice.pattern));
        }
        notes_.add(formatted("{}: {} is not recorded: this machine has no such counter", choice.origin.text(),
                             choice.pattern));
    }

    std::string unknown_text(const std::string& pattern) const {
        std::vector<std::string> names;
        for (const CounterInfo& counter : registry_.catalog().counters()) {
            names.push_back(counter.name);
        }
        std::string text = (is_glob(pattern) ? "no counter matches " : "unknown counter ") + in_quotes(pattern);
        if (const auto guess = nearest(pattern, names)) {
            text += formatted("; the nearest is '{}', and `gharial list` shows them all", *guess);
        }
        for (const Provider& provider : registry_.providers()) {
            if (provider.state() == apc::ProviderState::disabled || provider.state() == apc::ProviderState::failed) {
                text +=
                    formatted("; {} is {} ({})", provider.name(), apc::name_of(provider.state()), provider.reason());
            }
        }
        return text;
    }

    const Registry& registry_;
    Notes& notes_;
    std::vector<PlannedCounter> plan_;
    std::unordered_map<const CounterInfo*, std::size_t> places_;
};

} // namespace

bool counter_matches(const std::string& pattern, const std::string& name) {
    return ::fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD | FNM_NOESCAPE) == 0;
}

std::vector<PlannedCounter> plan_counters(const Registry& registry, const Session& session, Notes& notes) {
    Planner planner(registry, notes);
    if (session.counters) {
        const std::vector<std::string> clusters = registry.machine().distinct_clusters();
        for (CounterChoice choice : *session.counters) {
            for (std::string& name : for_each_cluster(choice.pattern, clusters)) {
                choice.pattern = std::move(name);
                planner.add_choice(choice);
            }
        }
    } else {
        planner.add_defaults(session.is_plain);
    }
    for (const Setting& group : session.metric_groups) {
        planner.add_metric_group(group);
    }
    for (const Trigger& trigger : session.flight.triggers) {
        planner.add_trigger(trigger);
    }
    return planner.finish();
}

} // namespace gharial::core
