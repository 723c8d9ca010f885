#include "tools/report/derived_counters.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <algorithm>
#include <cmath>

namespace gharial::tools {
namespace {

// The file is only roughly in time order, so this many values wait to be sorted.
constexpr std::size_t reorder_window = 1U << 18U;

} // namespace

DerivedCounters::DerivedCounters(const Manifest& manifest, Output output, Filter counts)
    : output_(std::move(output)), counts_(std::move(counts)) {
    std::map<std::string, std::int32_t> keys;
    for (const auto& [key, counter] : manifest.counters) {
        keys.emplace(core::lower_case(counter.name), key);
    }
    std::vector<Derived> found;
    for (const auto& [key, counter] : manifest.counters) {
        if (counter.formula.empty()) {
            continue;
        }
        try {
            Derived derived{.key = key, .formula = core::Formula(counter.formula)};
            for (const std::string& name : derived.formula.inputs()) {
                const auto input = keys.find(core::lower_case(name));
                if (input == keys.end()) {
                    throw core::Error(name + " was not recorded");
                }
                const CounterLabel& label = manifest.counters.at(input->second);
                derived.inputs.push_back({input->second, label.multiplier, !label.is_increase()});
                input_keys_.insert(input->second);
            }
            found.push_back(std::move(derived));
        } catch (const core::Error& error) {
            warnings_.push_back(core::formatted("cannot evaluate {}: {}", counter.name, error.what()));
        }
    }
    order_by_dependency(found, manifest);
}

void DerivedCounters::order_by_dependency(const std::vector<Derived>& waiting, const Manifest& manifest) {
    std::set<std::int32_t> unplaced;
    for (const Derived& derived : waiting) {
        unplaced.insert(derived.key);
    }
    for (std::size_t before = 0; before != unplaced.size();) {
        before = unplaced.size();
        for (const Derived& derived : waiting) {
            const bool ready = std::none_of(derived.inputs.begin(), derived.inputs.end(),
                                            [&](const Input& input) { return unplaced.contains(input.key); });
            if (ready && unplaced.erase(derived.key) != 0) {
                derived_.push_back(derived);
            }
        }
    }
    for (const std::int32_t key : unplaced) {
        warnings_.push_back(core::formatted("cannot evaluate {}: its formula leads to a circle of formulas",
                                            manifest.counters.at(key).name));
    }
}

void DerivedCounters::add(const ValuePlace& place, std::optional<double> value) {
    if (input_keys_.contains(place.key)) {
        pending_.push_back({place, value});
        if (pending_.size() >= 2 * reorder_window) {
            evaluate_oldest(reorder_window);
        }
    }
}

void DerivedCounters::finish() {
    evaluate_oldest(pending_.size());
}

void DerivedCounters::forget_tasks(const std::set<std::int32_t>& tasks) {
    for (Derived& derived : derived_) {
        std::erase_if(derived.held, [&](const auto& entry) { return tasks.contains(entry.first.second); });
        for (const std::int32_t task : tasks) {
            derived.evaluated.erase({Scope::task, task});
        }
    }
}

void DerivedCounters::evaluate_oldest(std::size_t count) {
    std::stable_sort(pending_.begin(), pending_.end(),
                     [](const Entry& a, const Entry& b) { return a.place.time < b.place.time; });
    std::size_t done = 0;
    std::vector<Entry> moment;
    while (done < count) {
        moment.clear();
        for (const Time time = pending_[done].place.time;
             done < pending_.size() && pending_[done].place.time == time;) {
            moment.push_back(pending_[done++]);
        }
        for (Derived& derived : derived_) {
            evaluate_moment(derived, moment);
        }
    }
    pending_.erase(pending_.begin(), pending_.begin() + static_cast<std::ptrdiff_t>(done));
}

// Results join `moment`, where later formulas find them.
void DerivedCounters::evaluate_moment(Derived& derived, std::vector<Entry>& moment) {
    std::map<Owner, bool> gaps; // each owner with news, and whether any of it is a gap
    for (const Entry& entry : moment) {
        for (std::size_t input = 0; input < derived.inputs.size(); ++input) {
            if (derived.inputs[input].key == entry.place.key) {
                hold(derived, input, entry, gaps);
            }
        }
    }
    const Time time = moment.front().place.time;
    for (const auto& [owner, has_gap] : gaps) {
        std::optional<double> result;
        std::optional<std::vector<double>> arguments;
        if (has_gap) {
            for (std::size_t input = 0; input < derived.inputs.size(); ++input) {
                if (!derived.inputs[input].is_level) {
                    derived.held.at(owner)[input].reset();
                }
            }
        } else if (arguments = take_arguments(derived, owner); arguments) {
            result = derived.formula.evaluate(*arguments);
        } else {
            continue;
        }
        moment.push_back({{time, derived.key, owner.first, owner.second, derived.is_of_events},
                          result && std::isfinite(*result) ? result : std::nullopt});
        output_(moment.back().place, moment.back().value);
        if (arguments && (!counts_ || counts_(moment.back().place))) {
            remember(derived, owner, *arguments);
        }
    }
}

void DerivedCounters::hold(Derived& derived, std::size_t input, const Entry& entry, std::map<Owner, bool>& gaps) {
    Input& source = derived.inputs[input];
    derived.is_of_events = derived.is_of_events || entry.place.is_of_event;
    const bool is_for_all = entry.place.instance == all_instances;
    if (is_for_all && !derived.held.empty()) {
        for (auto& [owner, values] : derived.held) {
            values[input].reset();
            gaps[owner] = true;
        }
        return;
    }
    const Owner owner{is_for_all ? 0 : entry.place.instance, entry.place.task};
    source.has_owners = source.has_owners || owner != Owner{};
    std::optional<double>& held = derived.held.try_emplace(owner, derived.inputs.size()).first->second[input];
    if (entry.value) {
        held = *entry.value * source.multiplier + (source.is_level ? 0 : held.value_or(0));
    } else {
        held.reset();
    }
    gaps[owner] = gaps[owner] || !entry.value;
}

void DerivedCounters::remember(Derived& derived, Owner owner, const std::vector<double>& arguments) {
    for (const Scope scope : {Scope{}, Scope{Scope::instance, owner.first}, Scope{Scope::task, owner.second}}) {
        ArgumentSums& seen = derived.evaluated[scope];
        seen.sums.resize(arguments.size());
        std::transform(arguments.begin(), arguments.end(), seen.sums.begin(), seen.sums.begin(), std::plus());
        ++seen.count;
    }
}

std::map<std::int32_t, std::map<DerivedCounters::Scope, double>> DerivedCounters::overall() const {
    std::map<std::int32_t, std::map<Scope, double>> results;
    for (const Derived& derived : derived_) {
        for (const auto& [scope, seen] : derived.evaluated) {
            std::vector<double> means = seen.sums;
            for (std::size_t i = 0; i < means.size(); ++i) {
                const Input& input = derived.inputs[i];
                const auto inner = results.find(input.key);
                const bool is_derived = inner != results.end() && inner->second.contains(scope);
                means[i] = is_derived ? inner->second.at(scope) * input.multiplier
                                      : means[i] / static_cast<double>(seen.count);
            }
            if (const auto value = derived.formula.evaluate(means); value && std::isfinite(*value)) {
                results[derived.key][scope] = *value;
            }
        }
    }
    return results;
}

std::optional<std::vector<double>> DerivedCounters::take_arguments(Derived& derived, Owner owner) {
    std::vector<std::optional<double>>& own = derived.held.at(owner);
    const auto shared = derived.held.find(Owner{});
    std::vector<double> arguments;
    for (std::size_t i = 0; i < derived.inputs.size(); ++i) {
        const bool is_shared =
            derived.inputs[i].is_level && !derived.inputs[i].has_owners && shared != derived.held.end();
        const std::optional<double> value = is_shared ? shared->second[i] : own[i];
        if (!value) {
            return std::nullopt;
        }
        arguments.push_back(*value);
    }
    for (std::size_t i = 0; i < derived.inputs.size(); ++i) {
        if (!derived.inputs[i].is_level) {
            own[i].reset();
        }
    }
    return arguments;
}

} // namespace gharial::tools
