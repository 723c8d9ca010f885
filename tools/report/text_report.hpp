#pragma once

#include "tools/report/report.hpp"

namespace gharial::tools {

struct TextLayout {
    std::size_t top = 20; ///< rows of each table but the counters; 0 for all
    std::size_t width = 100;
    bool lines = false; ///< source lines were asked for
};

std::string text_report(const Report& report, const TextLayout& layout);

} // namespace gharial::tools
