#pragma once

#include "tools/flame/flame_tree.hpp"

#include <functional>

namespace gharial::tools {

struct FramePaint {
    std::uint32_t colour = 0; ///< 0xRRGGBB, light enough for black text
    bool outlined = false;
};

/// What a flame graph says, apart from its shape.
struct FlameLegend {
    std::string heading;
    std::vector<std::string> lines;
    std::vector<std::pair<FramePaint, std::string>> key;

    /// A node's width is its weights times these.
    std::array<double, 2> scales{1, 0};
    std::function<FramePaint(const FlameTree::Node&)> paint;
    /// Follows the name, in brackets. It has none of its own, because the script finds the name's end by them.
    std::function<std::string(const FlameTree::Node&)> figures;
};

/// A standalone SVG file, with the root on top.
std::string flame_svg(const FlameTree& tree, const FlameLegend& legend);

} // namespace gharial::tools
