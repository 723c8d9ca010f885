#pragma once

#include "core/events/formula.hpp"
#include "tools/capture/manifest.hpp"
#include "tools/capture/records.hpp"

#include <functional>
#include <optional>
#include <set>

namespace gharial::tools {

/// Evaluates the counters that are formulas over others, for each instance and task.
///
/// A level holds until its next value. Increases add up until every other increase in the formula has come too, so
/// inputs that are read at different times or rates still cover about the same interval.
class DerivedCounters {
public:
    /// No value is a gap: an input had one, or the formula divided by zero.
    using Output = std::function<void(const ValuePlace&, std::optional<double>)>;

    /// Whether a result counts toward overall(). Without one, all do.
    using Filter = std::function<bool(const ValuePlace&)>;

    DerivedCounters(const Manifest& manifest, Output output, Filter counts = {});

    /// A recorded value or gap of any counter, in file order.
    void add(const ValuePlace& place, std::optional<double> value);
    /// Evaluates all that has come. More may follow.
    void finish();
    /// For a reader that never ends: drops what is held for these tasks.
    void forget_tasks(const std::set<std::int32_t>& tasks);

    /// All of a counter's values, or those of one instance or one task.
    struct Scope {
        enum Kind { everything, instance, task } kind = everything;
        std::int32_t id = 0;
        bool operator<(const Scope& other) const { return std::pair(kind, id) < std::pair(other.kind, other.id); }
    };
    /// Each formula over the means of its inputs, by key. So a ratio is that of the totals, in which an idle CPU or
    /// interval weighs no more than it should.
    std::map<std::int32_t, std::map<Scope, double>> overall() const;

    /// The formulas that cannot be evaluated, and why.
    const std::vector<std::string>& warnings() const { return warnings_; }

private:
    using Owner = std::pair<std::int32_t, std::int32_t>; ///< an instance and a task

    struct Entry {
        ValuePlace place;
        std::optional<double> value;
    };
    struct Input {
        std::int32_t key;
        double multiplier;
        bool is_level;
        bool has_owners = false; ///< false: one value serves every instance and task
    };
    struct ArgumentSums {
        std::uint64_t count = 0;
        std::vector<double> sums;
    };
    struct Derived {
        std::int32_t key;
        core::Formula formula;
        std::vector<Input> inputs;
        std::map<Owner, std::vector<std::optional<double>>> held; ///< follows `inputs`
        std::map<Scope, ArgumentSums> evaluated;
        bool is_of_events = false;
    };

    void order_by_dependency(const std::vector<Derived>& waiting, const Manifest& manifest);
    void evaluate_oldest(std::size_t count);
    void evaluate_moment(Derived& derived, std::vector<Entry>& moment);
    static void hold(Derived& derived, std::size_t input, const Entry& entry, std::map<Owner, bool>& gaps);
    static void remember(Derived& derived, Owner owner, const std::vector<double>& arguments);
    static std::optional<std::vector<double>> take_arguments(Derived& derived, Owner owner);

    Output output_;
    Filter counts_;
    std::vector<Derived> derived_; ///< each after those that it uses
    std::set<std::int32_t> input_keys_;
    std::vector<Entry> pending_;
    std::vector<std::string> warnings_;
};

} // namespace gharial::tools
