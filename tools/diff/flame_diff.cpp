#include "core/base/format.hpp"
#include "tools/diff/diff_output.hpp"
#include "tools/flame/flame_svg.hpp"

#include <algorithm>
#include <cmath>

namespace gharial::tools {
namespace {

constexpr std::uint32_t noise_colour = 0xdcdcdc;
/// From the slightest change to the greatest.
constexpr Both<std::uint32_t> more_colours{0xffd8c8, 0xf4644c};
constexpr Both<std::uint32_t> less_colours{0xd0e4fc, 0x5494ec};

std::uint32_t blend(const Both<std::uint32_t>& colours, double strength) {
    std::uint32_t result = 0;
    for (const int shift : {16, 8, 0}) {
        const double from = colours[0] >> shift & 0xff;
        const double to = colours[1] >> shift & 0xff;
        result |= static_cast<std::uint32_t>(std::lround(from + (to - from) * strength)) << shift;
    }
    return result;
}

FramePaint paint_for(const Change& change) {
    if (change.is_noise() || !change.difference()) {
        return {noise_colour};
    }
    const double a = change.values[0].value_or(0);
    const double b = change.values[1].value_or(0);
    return {blend(b > a ? more_colours : less_colours, std::abs(b - a) / std::max(a, b)), a == 0 || b == 0};
}

// Threads are left out, because their names often differ from run to run.
FlameTree tree_of_both(const Comparison& comparison) {
    FlameTree tree;
    std::vector<FlameTree::FrameId> by_entry;
    for (const FunctionMatch::Entry& entry : comparison.match.entries) {
        by_entry.push_back(tree.intern(entry.name, FlameTree::Kind::user));
    }
    std::vector<FlameTree::FrameId> stack;
    for (std::size_t side = 0; side < side_names.size(); ++side) {
        const Catalog& catalog = *comparison.profiles[side].catalog;
        for (const StackProfile::Entry& entry : comparison.profiles[side].entries) {
            stack.clear();
            for (const FrameId frame : catalog.stacks[entry.stack].frames) {
                if (const auto index = comparison.match.entry_of[side][catalog.frames[frame].function]) {
                    stack.push_back(by_entry[*index]);
                }
            }
            std::reverse(stack.begin(), stack.end());
            tree.add(stack, entry.weight, side);
        }
    }
    return tree;
}

} // namespace

std::string flame_diff(const Comparison& comparison) {
    const Basis basis = comparison.basis;
    const auto change_at = [&](const FlameTree::Node& node) {
        return comparison.scale.change("", basis, node.weights);
    };
    FlameLegend legend{
        .heading = "Change from A to B in " + basis_text(comparison),
        .key = {{{more_colours[1]}, "more in B"},
                {{less_colours[1]}, "less in B"},
                {{noise_colour}, "within sampling noise"},
                {{more_colours[1], true}, "new in B"},
                {{less_colours[1], true}, "gone from B"}},
        .scales = {comparison.scale.worth(basis, 0).value_or(0), comparison.scale.worth(basis, 1).value_or(0)}};
    const Change& duration = *comparison.capture.find("duration");
    for (std::size_t side = 0; side < side_names.size(); ++side) {
        const Report& report = comparison.profiles[side].report;
        legend.lines.push_back(core::formatted("{}: {} samples in {}{}, {}", side_names[side], report.samples,
                                               duration.value_text(duration.values[side]),
                                               report.damage ? ", incomplete" : "", comparison.paths[side]));
    }
    for (const MergedBinary& binary : comparison.match.merged) {
        legend.lines.push_back(core::formatted("{} lacks the symbols of {}, so its functions are not told apart.",
                                               side_names[binary.nameless_side], binary.name));
    }
    legend.lines.emplace_back(
        "A frame's width is A's and B's together. Its colour is the change with all that it calls.");
    legend.paint = [&](const FlameTree::Node& node) { return paint_for(change_at(node)); };
    legend.figures = [&](const FlameTree::Node& node) {
        const Change change = change_at(node);
        return core::formatted("{} → {}, {}{}; {} → {} samples", change.value_text(change.values[0]),
                               change.value_text(change.values[1]), change.relative_text(),
                               change.is_noise() ? ", within noise" : "", node.weights[0], node.weights[1]);
    };
    return flame_svg(tree_of_both(comparison), legend);
}

} // namespace gharial::tools
