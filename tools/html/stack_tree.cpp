#include "tools/html/stack_tree.hpp"

#include "tools/report/wait_reason.hpp"

#include <algorithm>
#include <utility>

namespace gharial::tools {
namespace {

constexpr std::uint32_t folded_function = 1;

struct CallPath {
    std::vector<std::uint32_t> functions; ///< outermost first
    StackId stack = no_stack;
};

void number_functions(const Catalog& catalog, const std::vector<double>& weights, StackTree& tree) {
    tree.function_of.resize(catalog.functions.size());
    std::vector<FunctionId> used;
    for (StackId stack = 0; stack < weights.size(); ++stack) {
        for (std::size_t depth = 0; weights[stack] > 0 && depth < catalog.stacks[stack].frames.size(); ++depth) {
            const FunctionId id = catalog.frames[catalog.stacks[stack].frames[depth]].function;
            if (std::exchange(tree.function_of[id], 1) == 0) {
                used.push_back(id);
            }
        }
    }
    std::sort(used.begin(), used.end(),
              [&](FunctionId a, FunctionId b) { return catalog.functions[a] < catalog.functions[b]; });
    tree.functions = {{.name = "all"}, {.name = "(rare callers)"}};
    for (const FunctionId id : used) {
        tree.function_of[id] = static_cast<std::uint32_t>(tree.functions.size());
        tree.functions.push_back(catalog.functions[id]);
    }
}

void grow(std::vector<CallPath>& paths, StackTree& tree) {
    std::sort(paths.begin(), paths.end(),
              [](const CallPath& a, const CallPath& b) { return a.functions < b.functions; });
    tree.nodes.assign(1, {});
    std::vector<std::uint32_t> branch{0};
    for (const CallPath& path : paths) {
        std::size_t depth = 0;
        while (depth < path.functions.size() && depth + 1 < branch.size() &&
               tree.nodes[branch[depth + 1]].function == path.functions[depth]) {
            ++depth;
        }
        branch.resize(depth + 1);
        for (; depth < path.functions.size(); ++depth) {
            tree.nodes.push_back({path.functions[depth], branch.back(), static_cast<std::uint32_t>(depth + 1)});
            branch.push_back(static_cast<std::uint32_t>(tree.nodes.size() - 1));
        }
        tree.node_of[path.stack] = branch.back();
    }
}

/// Keeps the outer `kept` frames, the innermost, its symbol, and the one that a wait would be charged to.
bool fold(std::vector<std::uint32_t>& path, std::size_t kept, const std::vector<Function>& functions) {
    std::vector<std::uint32_t> tail;
    bool has_symbol = false;
    bool has_caller = false;
    bool has_user = false;
    for (std::size_t depth = path.size(); depth-- > kept;) {
        const Function& function = functions[path[depth]];
        const bool is_symbol = !function.inlined && path[depth] != folded_function;
        const bool is_caller = is_symbol && !is_scheduler(function.name);
        const bool is_user = is_symbol && !function.in_kernel;
        if (tail.empty() || (is_symbol && !has_symbol) || (is_caller && !has_caller) || (is_user && !has_user)) {
            tail.push_back(path[depth]);
        }
        has_symbol = has_symbol || is_symbol;
        has_caller = has_caller || is_caller;
        has_user = has_user || is_user;
    }
    if (kept + tail.size() + 1 >= path.size()) {
        return false;
    }
    path.resize(kept);
    path.push_back(folded_function);
    path.insert(path.end(), tail.rbegin(), tail.rend());
    return true;
}

std::vector<double> node_weights(const StackTree& tree, const std::vector<double>& weights) {
    std::vector<double> totals(tree.nodes.size());
    for (StackId stack = 0; stack < weights.size(); ++stack) {
        totals[tree.node_of[stack]] += weights[stack];
    }
    for (std::size_t node = tree.nodes.size() - 1; node > 0; --node) {
        totals[tree.nodes[node].parent] += totals[node];
    }
    return totals;
}

void fold_to_fit(const std::vector<CallPath>& paths, const std::vector<double>& weights, std::size_t most_nodes,
                 StackTree& tree) {
    const std::vector<StackTree::Node> whole = tree.nodes;
    const std::vector<std::uint32_t> node_of = tree.node_of;
    const std::vector<double> totals = node_weights(tree, weights);
    std::vector<double> ranked = totals;
    std::sort(ranked.begin(), ranked.end(), std::greater<>());
    for (std::size_t kept = most_nodes / 2; kept > 0 && tree.nodes.size() > most_nodes; kept /= 4) {
        std::vector<CallPath> folded = paths;
        for (CallPath& path : folded) {
            std::uint32_t node = node_of[path.stack];
            while (node != 0 && totals[node] <= ranked[kept]) {
                node = whole[node].parent;
            }
            tree.has_folded = fold(path.functions, whole[node].depth, tree.functions) || tree.has_folded;
        }
        grow(folded, tree);
    }
}

} // namespace

StackTree make_stack_tree(const Catalog& catalog, const std::vector<double>& weights, std::size_t most_nodes) {
    StackTree tree;
    number_functions(catalog, weights, tree);
    std::vector<CallPath> paths;
    for (StackId stack = 0; stack < weights.size(); ++stack) {
        if (const std::vector<FrameId>& frames = catalog.stacks[stack].frames; weights[stack] > 0) {
            CallPath& path = paths.emplace_back(CallPath{std::vector<std::uint32_t>(frames.size()), stack});
            std::transform(frames.rbegin(), frames.rend(), path.functions.begin(),
                           [&](FrameId frame) { return tree.function_of[catalog.frames[frame].function]; });
        }
    }
    tree.node_of.resize(weights.size());
    grow(paths, tree);
    if (tree.nodes.size() > most_nodes) {
        fold_to_fit(paths, weights, most_nodes, tree);
    }
    return tree;
}

} // namespace gharial::tools
