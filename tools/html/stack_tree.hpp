#pragma once

#include "tools/report/catalog.hpp"

namespace gharial::tools {

/// Call stacks that share their outer frames, with the nodes in depth-first order and siblings by name.
struct StackTree {
    struct Node {
        std::uint32_t function = 0; ///< an index into `functions`
        std::uint32_t parent = 0;
        std::uint32_t depth = 0;
    };

    std::vector<Function> functions;        ///< the first is the root's
    std::vector<std::uint32_t> function_of; ///< by FunctionId; 0 if no stack has it
    std::vector<Node> nodes;
    std::vector<std::uint32_t> node_of; ///< by StackId
    bool has_folded = false;
};

/// Of the stacks that have a weight. If that would take over `most_nodes`, the lightest paths lose their middle frames,
/// but none of those that a self figure goes to.
StackTree make_stack_tree(const Catalog& catalog, const std::vector<double>& weights, std::size_t most_nodes);

} // namespace gharial::tools
