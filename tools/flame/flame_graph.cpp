#include "tools/flame/flame_graph.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "tools/flame/flame_svg.hpp"
#include "tools/report/quantity.hpp"

#include <algorithm>

namespace gharial::tools {
namespace {

using FrameKind = FlameTree::Kind;

FlameTree tree_of(const StackProfile& profile) {
    const Catalog& catalog = *profile.catalog;
    FlameTree tree;
    std::vector<FlameTree::FrameId> by_function;
    for (const Function& function : catalog.functions) {
        const FrameKind kind = function.in_kernel ? FrameKind::kernel : FrameKind::user;
        by_function.push_back(tree.intern(function.name, function.inlined ? FrameKind::inlined : kind));
    }
    std::vector<FlameTree::FrameId> stack;
    for (const StackProfile::Entry& entry : profile.entries) {
        const std::vector<FrameId>& frames = catalog.stacks[entry.stack].frames;
        stack = {tree.intern(catalog.threads[entry.thread].name, FrameKind::other)};
        std::transform(frames.rbegin(), frames.rend(), std::back_inserter(stack),
                       [&](FrameId frame) { return by_function[catalog.frames[frame].function]; });
        if (frames.empty()) {
            stack.push_back(tree.intern("[no stack]", FrameKind::other));
        }
        tree.add(stack, entry.weight);
    }
    return tree;
}

/// Readers of the format also take a leading # for a comment, and a number after a last space for a weight.
std::string folded_name(const FlameTree::Frame& frame) {
    const std::string name = core::printable(frame.name);
    const std::size_t before_number = name.find_last_not_of("0123456789.");
    std::string result;
    for (std::size_t index = 0; index < name.size(); ++index) {
        const char letter = name[index];
        const bool misleads =
            letter == ';' || (letter == '#' && index == 0) || (letter == ' ' && (index == 0 || index == before_number));
        result += misleads ? core::formatted("\\x{:02x}", static_cast<int>(letter)) : std::string(1, letter);
    }
    return frame.kind == FrameKind::inlined ? result + "_[i]" : result;
}

std::uint32_t base_colour(FrameKind kind, bool off_cpu) {
    switch (kind) {
    case FrameKind::user: return off_cpu ? 0x86b6e6 : 0xf0a868;
    case FrameKind::kernel: return off_cpu ? 0xb8b0e0 : 0xe4d070;
    case FrameKind::inlined: return 0x94d4c0;
    case FrameKind::other: break;
    }
    return 0xd0d0d0;
}

/// A function has the same shade wherever it is, and in every graph.
FramePaint paint_of(const FlameTree::Frame& frame, bool off_cpu) {
    constexpr std::uint32_t shades = 24;
    constexpr std::uint32_t green_and_blue = 0x000101;
    std::uint32_t hash = 0;
    for (const char letter : frame.name) {
        hash = hash * 31 + static_cast<unsigned char>(letter);
    }
    return {base_colour(frame.kind, off_cpu) + hash % shades * green_and_blue};
}

std::vector<std::string> lines_about(const StackProfile& profile, std::uint64_t weight) {
    const Report& report = profile.report;
    std::string amount =
        profile.off_cpu ? duration_text(weight) + " off the CPU" : core::formatted("{} samples", weight);
    if (profile.is_timed) {
        amount += ", or " + duration_text(static_cast<double>(weight) * profile.period) + " of CPU time,";
    } else if (!profile.off_cpu && !report.sampled_events.empty()) {
        amount += " of " + core::join(report.sampled_events, " and ");
    }
    std::vector<std::string> lines{
        core::formatted("{} in {}{}", amount, duration_text(report.chosen_duration()),
                        report.lost != 0 ? core::formatted("; {} records lost", report.lost) : "")};
    if (!report.command.empty()) {
        lines.push_back("command: " + core::join(report.command, " "));
    }
    if (report.damage) {
        lines.push_back(report.damage->text());
    }
    return lines;
}

} // namespace

std::string folded_stacks(const StackProfile& profile) {
    const FlameTree tree = tree_of(profile);
    const std::vector<FlameTree::Node>& nodes = tree.nodes();
    std::vector<std::uint64_t> own(nodes.size());
    std::unordered_map<FlameTree::FrameId, std::string> names;
    for (std::size_t node = 1; node < nodes.size(); ++node) {
        own[node] = nodes[node].weights[0];
        own[nodes[node].parent] -= nodes[node].weights[0];
        if (const auto [name, is_new] = names.try_emplace(nodes[node].frame); is_new) {
            name->second = folded_name(tree.frame_of(nodes[node]));
        }
    }
    std::map<std::string, std::uint64_t> lines;
    for (std::size_t leaf = 1; leaf < nodes.size(); ++leaf) {
        if (own[leaf] != 0) {
            std::vector<std::string> stack;
            for (std::size_t node = leaf; node != 0; node = nodes[node].parent) {
                stack.push_back(names[nodes[node].frame]);
            }
            std::reverse(stack.begin(), stack.end());
            lines[core::join(stack, ";")] += own[leaf];
        }
    }
    std::string text;
    while (!lines.empty()) {
        const auto line = lines.extract(lines.begin());
        text += core::formatted("{} {}\n", line.key(), line.mapped());
    }
    return text;
}

std::string flame_graph(const StackProfile& profile, const std::string& capture_name) {
    const FlameTree tree = tree_of(profile);
    const bool off_cpu = profile.off_cpu;
    const std::uint64_t all = tree.nodes().front().weights[0];
    FlameLegend legend{.heading = (off_cpu ? "Off-CPU flame graph of " : "Flame graph of ") +
                                  std::string(profile.report.filter ? "part of " : "") + capture_name,
                       .lines = lines_about(profile, all),
                       .key = {{{base_colour(FrameKind::other, off_cpu)}, "thread"},
                               {{base_colour(FrameKind::user, off_cpu)}, "user space"},
                               {{base_colour(FrameKind::kernel, off_cpu)}, "kernel"},
                               {{base_colour(FrameKind::inlined, off_cpu)}, "inlined"}}};
    legend.paint = [&](const FlameTree::Node& node) { return paint_of(tree.frame_of(node), off_cpu); };
    legend.figures = [&](const FlameTree::Node& node) {
        const auto weight = static_cast<double>(node.weights[0]);
        return core::formatted("{} {}, {:.2f}%{}", node.weights[0],
                               off_cpu ? "ns = " + duration_text(weight) : "samples",
                               all != 0 ? 100 * weight / static_cast<double>(all) : 100,
                               tree.frame_of(node).kind == FrameKind::inlined ? ", inlined" : "");
    };
    return flame_svg(tree, legend);
}

} // namespace gharial::tools
