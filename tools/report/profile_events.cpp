#include "tools/report/profile_events.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <fnmatch.h>
#include <linux/perf_event.h>

namespace gharial::tools {
namespace {

/// Each cluster's PMU has a type of its own, which generic events keep in the top half of their config.
bool is_same_on_another_cluster(const PerfEvent& left, const PerfEvent& right) {
    const bool are_both_own_types = left.type >= PERF_TYPE_RAW && right.type >= PERF_TYPE_RAW;
    return (left.type == right.type || are_both_own_types) &&
           static_cast<std::uint32_t>(left.config) == static_cast<std::uint32_t>(right.config);
}

} // namespace

std::set<std::int32_t> choose_profile_events(const CaptureIndex& index, const EventTally& names,
                                             const std::string& pattern, Report& report) {
    std::set<std::int32_t> chosen;
    std::vector<std::string> others;
    const PerfEvent* first = nullptr;
    for (const std::int32_t key : index.samplers()) {
        const auto event = index.events().find(key);
        if (event == index.events().end()) {
            continue;
        }
        first = first != nullptr ? first : &event->second;
        std::string name = names.event_name(event->second);
        const bool is_wanted = pattern.empty() ? is_same_on_another_cluster(*first, event->second)
                                               : ::fnmatch(pattern.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
        if (is_wanted) {
            chosen.insert(key);
        }
        std::vector<std::string>& list = is_wanted ? report.sampled_events : others;
        if (std::find(list.begin(), list.end(), name) == list.end()) {
            list.push_back(std::move(name));
        }
    }
    if (!pattern.empty() && chosen.empty()) {
        throw core::Error(core::formatted("--event {} matches no sampled event; this capture has {}", pattern,
                                          others.empty() ? "none" : core::join(others, ", ")));
    }
    if (pattern.empty() && !others.empty()) {
        report.warnings.push_back(core::formatted("the profile is of {} alone; --event shows {}",
                                                  core::join(report.sampled_events, " and "),
                                                  core::join(others, " or ")));
    }
    return chosen;
}

} // namespace gharial::tools
