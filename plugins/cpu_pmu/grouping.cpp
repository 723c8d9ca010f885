#include "plugins/cpu_pmu/grouping.hpp"

#include <gharial/parse.hpp>
#include <gharial/pmu/names.hpp>

#include <algorithm>

namespace gharial::cpu {

Grouping::Grouping(std::size_t events, std::function<bool(const Group&)> fits) : fits_(std::move(fits)) {
    for (std::size_t event = 0; event < events; ++event) {
        groups_.push_back({event});
    }
}

bool Grouping::join(const Group& events) {
    const auto is_involved = [&](const Group& group) {
        return std::find_first_of(group.begin(), group.end(), events.begin(), events.end()) != group.end();
    };
    if (std::count_if(groups_.begin(), groups_.end(), is_involved) < 2) {
        return true;
    }
    Group merged;
    for (const Group& group : groups_) {
        if (is_involved(group)) {
            merged.insert(merged.end(), group.begin(), group.end());
        }
    }
    std::sort(merged.begin(), merged.end());
    if (!fits_(merged)) {
        return false;
    }
    std::erase_if(groups_, is_involved);
    groups_.push_back(std::move(merged));
    return true;
}

void Grouping::join_metrics(std::vector<Group> metrics, const Group& cycles) {
    // A formula may name an input twice.
    for (Group& inputs : metrics) {
        std::sort(inputs.begin(), inputs.end());
        inputs.erase(std::unique(inputs.begin(), inputs.end()), inputs.end());
    }
    std::stable_sort(metrics.begin(), metrics.end(),
                     [](const Group& a, const Group& b) { return a.size() > b.size(); });
    for (Group& inputs : metrics) {
        if (!join(inputs)) {
            for (const std::size_t event : cycles) {
                std::erase(inputs, event);
            }
            join(inputs);
        }
    }
}

std::vector<std::vector<std::string>> parse_groups(std::string_view text) {
    std::vector<std::vector<std::string>> groups;
    while (!text.empty()) {
        groups.emplace_back();
        for (std::string_view names = take_until(text, ','); !names.empty();) {
            groups.back().emplace_back(trim(take_until(names, '+')));
        }
    }
    return groups;
}

std::vector<std::string> names_in(std::string_view formula, std::string_view prefix) {
    std::vector<std::string> names;
    for (std::size_t start = 0; (start = formula.find(prefix)) != std::string_view::npos;) {
        formula.remove_prefix(start);
        names.emplace_back(formula.begin(), std::find_if_not(formula.begin(), formula.end(), pmu::is_name_character));
        formula.remove_prefix(std::max<std::size_t>(names.back().size(), 1));
    }
    return names;
}

} // namespace gharial::cpu
