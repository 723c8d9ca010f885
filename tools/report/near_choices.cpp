#include "tools/report/near_choices.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <algorithm>
#include <iterator>

namespace gharial::tools {

std::string near_choices(const std::string& wanted, const std::map<std::string, std::string>& choices) {
    constexpr std::size_t most_shown = 6;
    // The kernel cuts names short, and people type parts of them, so those that hold one another come first.
    const std::string lower = core::lower_case(wanted);
    std::vector<std::string> tiers[2];
    for (const auto& choice : choices) {
        const std::string name = core::lower_case(choice.first);
        const bool overlaps = name.find(lower) != std::string::npos || (name.size() > 2 && lower.starts_with(name));
        tiers[overlaps ? 0 : 1].push_back(choice.first);
    }
    std::vector<std::string> shown;
    for (std::vector<std::string>& names : tiers) {
        while (shown.size() < most_shown && !names.empty()) {
            const std::string name = core::nearest(wanted, names).value_or(names.front());
            shown.push_back(choices.at(name));
            std::erase(names, name);
        }
    }
    const std::string list = shown.empty() ? "none" : core::join(shown, ", ");
    return shown.size() == choices.size() ? "this capture has " + list
                                          : core::formatted("the nearest of its {} are {}", choices.size(), list);
}

std::string cpu_list_text(const std::set<std::int32_t>& cpus) {
    std::vector<std::string> ranges;
    for (auto first = cpus.begin(); first != cpus.end();) {
        auto last = first;
        while (std::next(last) != cpus.end() && *std::next(last) - 1 == *last) {
            ++last;
        }
        ranges.push_back(first == last ? std::to_string(*first) : core::formatted("{}-{}", *first, *last));
        first = std::next(last);
    }
    return core::join(ranges, ",");
}

} // namespace gharial::tools
