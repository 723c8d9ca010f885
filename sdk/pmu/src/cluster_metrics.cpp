#include "cluster_events.hpp"
#include "formula.hpp"

#include <gharial/parse.hpp>
#include <gharial/pmu/names.hpp>

#include <algorithm>

namespace gharial::pmu {
namespace {

/// Rewrites a table's formula over one cluster's counters.
class MetricBinder {
public:
    MetricBinder(const Cluster& cluster, const CoreEntry& core, std::optional<unsigned> revision)
        : cluster_(cluster), core_(core), revision_(revision) {}

    /// Nothing if an input is unknown, or is lacking and `allow_lacking` is not set, or if it needs no counter.
    std::optional<std::string> bind(const std::string& formula, bool allow_lacking) {
        allow_lacking_ = allow_lacking;
        expansions_ = 0;
        auto bound = expand(formula, 0);
        return bound && bound->find(cluster_.id) != std::string::npos ? bound : std::nullopt;
    }

private:
    std::optional<std::string> expand(const std::string& formula, int depth) {
        constexpr int deepest = 4;
        constexpr int most_expansions = 64;
        if (depth > deepest || ++expansions_ > most_expansions) {
            return std::nullopt;
        }
        return rename_inputs(formula, [&](std::string_view name) { return resolve(name, depth); });
    }

    std::optional<std::string> resolve(std::string_view name, int depth) {
        if (const Definition* definition = find_definition(name)) {
            const auto expanded = expand(definition->formula, depth + 1);
            return expanded ? std::optional("(" + *expanded + ")") : std::nullopt;
        }
        if (same_name(name, "SLOTS")) {
            return slots() > 0 ? std::optional(std::to_string(slots())) : std::nullopt;
        }
        // The cycle counter takes no slot, and is recorded by default anyway.
        if (same_name(name, "CPU_CYCLES")) {
            return input("ccnt");
        }
        for (const Event& event : cluster_.events) {
            if (same_name(event.name, name) && (allow_lacking_ || event.lacking.empty())) {
                return input(event.name);
            }
        }
        return std::nullopt;
    }

    std::string input(const std::string& suffix) const { return "{" + cluster_.id + "_" + suffix + "}"; }

    const Definition* find_definition(std::string_view name) const {
        for (const CoreEntry* core = &core_; core != nullptr; core = core->base.get()) {
            for (const Definition& definition : core->definitions) {
                if (same_name(definition.name, name) &&
                    (!definition.until || (revision_ && *revision_ <= *definition.until))) {
                    return &definition;
                }
            }
        }
        return nullptr;
    }

    std::uint64_t slots() const {
        const bool is_shown = cluster_.pmu && cluster_.pmu->caps.contains("slots");
        const std::uint64_t shown = is_shown ? to_unsigned(cluster_.pmu->caps.at("slots"), 0).value_or(0) : 0;
        return shown != 0 ? shown : core_.slots;
    }

    const Cluster& cluster_;
    const CoreEntry& core_;
    std::optional<unsigned> revision_;
    bool allow_lacking_ = false;
    int expansions_ = 0;
};

} // namespace

std::vector<Metric> metrics_of(const Cluster& cluster, const CoreEntry& core, std::optional<unsigned> revision) {
    MetricBinder binder(cluster, core, revision);
    std::vector<Metric> metrics;
    // Of the formulas for one id, the first that can be counted wins. Failing that one is kept for its reason.
    for (const bool allow_lacking : {false, true}) {
        for (const CoreEntry* owner = &core; owner != nullptr; owner = owner->base.get()) {
            for (const MetricEntry& entry : owner->metrics) {
                const bool is_known = std::any_of(metrics.begin(), metrics.end(),
                                                  [&](const Metric& metric) { return same_name(metric.id, entry.id); });
                if (auto formula = is_known ? std::nullopt : binder.bind(entry.formula, allow_lacking)) {
                    metrics.push_back({entry.id, entry.title, entry.name, std::move(*formula), entry.units,
                                       entry.description, entry.groups});
                }
            }
        }
    }
    return metrics;
}

} // namespace gharial::pmu
