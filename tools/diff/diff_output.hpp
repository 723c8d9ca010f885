#pragma once

#include "tools/diff/verdict.hpp"
#include "tools/report/text_report.hpp"

namespace gharial::tools {

std::string text_diff(const Comparison& comparison, const std::vector<Verdict>& verdicts, const TextLayout& layout);
std::string json_diff(const Comparison& comparison, const std::vector<Verdict>& verdicts);

/// A differential flame graph, as SVG.
std::string flame_diff(const Comparison& comparison);

/// "CPU time", "CPU time a second", "share of samples".
std::string basis_text(const Comparison& comparison);

/// "hot: 100 ms → 200 ms, +100.0%".
std::string finding_text(const Verdict::Finding& finding);

} // namespace gharial::tools
