#include "tools/diff/function_changes.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace gharial::tools {
namespace {

// Not the report's figures, because a sample counts once in a total even if it holds two functions that matched.
void count_samples(const Comparison& comparison, std::size_t side, std::vector<ComparedFunction>& functions) {
    const StackProfile& profile = comparison.profiles[side];
    const Catalog& catalog = *profile.catalog;
    std::vector<const StackProfile::Entry*> last_counted(functions.size());
    for (const StackProfile::Entry& entry : profile.entries) {
        std::uint64_t own = entry.weight;
        for (const FrameId frame : catalog.stacks[entry.stack].frames) {
            const std::optional<std::size_t> index = comparison.match.entry_of[side][catalog.frames[frame].function];
            if (!index || catalog.function_of(frame).inlined) {
                continue;
            }
            functions[*index].self_samples[side] += std::exchange(own, 0);
            if (std::exchange(last_counted[*index], &entry) != &entry) {
                functions[*index].total_samples[side] += entry.weight;
            }
        }
    }
}

} // namespace

std::vector<ComparedFunction> compare_functions(const Comparison& comparison) {
    std::vector<ComparedFunction> functions;
    for (const FunctionMatch::Entry& entry : comparison.match.entries) {
        ComparedFunction& function = functions.emplace_back();
        function.name = entry.name;
        function.place = entry.binary;
        function.label =
            entry.shares_name ? entry.name + " in " + entry.binary.substr(entry.binary.rfind('/') + 1) : entry.name;
    }
    count_samples(comparison, 0, functions);
    count_samples(comparison, 1, functions);
    std::erase_if(functions, [](const ComparedFunction& of) { return of.total_samples == Both<std::uint64_t>{}; });
    for (ComparedFunction& function : functions) {
        for (const Basis basis : {Basis::time, Basis::rate, Basis::share}) {
            const auto index = static_cast<std::size_t>(basis);
            function.changes.push_back(comparison.scale.change(self_measures[index], basis, function.self_samples));
            function.changes.push_back(comparison.scale.change(total_measures[index], basis, function.total_samples));
        }
    }
    std::sort(functions.begin(), functions.end(), [](const ComparedFunction& a, const ComparedFunction& b) {
        return std::tie(a.name, a.place) < std::tie(b.name, b.place);
    });
    const std::string_view measure = self_measures[static_cast<std::size_t>(comparison.basis)];
    std::stable_sort(functions.begin(), functions.end(), [&](const ComparedFunction& a, const ComparedFunction& b) {
        return by_change(*a.find(measure), *b.find(measure));
    });
    return functions;
}

} // namespace gharial::tools
