#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace gharial::tools {

/// Stacks merged from the outside in. It holds one capture's, or two side by side.
class FlameTree {
public:
    enum class Kind : std::uint8_t { other, user, kernel, inlined };

    struct Frame {
        std::string name;
        Kind kind = Kind::other;
    };
    using FrameId = std::uint32_t;

    struct Node {
        std::size_t parent = 0;
        FrameId frame = 0;
        std::array<std::uint64_t, 2> weights{}; ///< of each side, with all that it calls
    };

    FlameTree();

    /// Frames of one name and kind are one.
    FrameId intern(const std::string& name, Kind kind);
    /// `stack` has the outermost first.
    void add(std::span<const FrameId> stack, std::uint64_t weight, std::size_t side = 0);

    /// The root is first, and each comes after its parent.
    const std::vector<Node>& nodes() const { return nodes_; }
    const Frame& frame_of(const Node& node) const { return frames_[node.frame]; }

private:
    std::vector<Frame> frames_;
    std::map<std::pair<std::string, Kind>, FrameId> frame_ids_;
    std::vector<Node> nodes_;
    std::unordered_map<std::uint64_t, std::size_t> children_; ///< by parent and frame
};

} // namespace gharial::tools
