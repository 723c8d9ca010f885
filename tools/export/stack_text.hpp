#pragma once

#include "tools/report/catalog.hpp"

namespace gharial::tools {

/// "main;parse;read".
inline std::string stack_text(const Catalog& catalog, StackId stack) {
    const std::vector<FrameId>& frames = catalog.stacks[stack].frames;
    std::string text;
    for (auto frame = frames.rbegin(); frame != frames.rend(); ++frame) {
        text.append(frame == frames.rbegin() ? "" : ";").append(catalog.function_of(*frame).name);
    }
    return text;
}

} // namespace gharial::tools
