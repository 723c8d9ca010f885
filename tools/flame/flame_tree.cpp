#include "tools/flame/flame_tree.hpp"

namespace gharial::tools {

FlameTree::FlameTree() {
    nodes_.push_back({.frame = intern("all", Kind::other)});
}

FlameTree::FrameId FlameTree::intern(const std::string& name, Kind kind) {
    const auto [entry, is_new] = frame_ids_.try_emplace({name, kind}, static_cast<FrameId>(frames_.size()));
    if (is_new) {
        frames_.push_back({name, kind});
    }
    return entry->second;
}

void FlameTree::add(std::span<const FrameId> stack, std::uint64_t weight, std::size_t side) {
    std::size_t node = 0;
    nodes_[node].weights[side] += weight;
    for (const FrameId frame : stack) {
        const auto [child, is_new] = children_.try_emplace(std::uint64_t{node} << 32 | frame, nodes_.size());
        if (is_new) {
            nodes_.push_back({.parent = node, .frame = frame});
        }
        node = child->second;
        nodes_[node].weights[side] += weight;
    }
}

} // namespace gharial::tools
