#pragma once

#include "tools/symbols/symbolizer.hpp"

namespace gharial::tools {

/// Replaces `stack` with a sample's functions, innermost first. It is never left empty.
void resolve_stack(const Sample& sample, MemoryView memory, Symbolizer& symbolizer, std::vector<FunctionId>& stack);

} // namespace gharial::tools
