#pragma once

#include <string>
#include <vector>

namespace gharial::tools {

struct SymbolOptions {
    std::string sysroot; ///< a copy of the target's root; empty for this machine's
    std::vector<std::string> debug_directories;
    std::string vmlinux; ///< may be empty
    bool use_debuginfod = false;
    bool inlined_frames = true;
};

} // namespace gharial::tools
