#pragma once

#include "tools/diff/change.hpp"
#include "tools/flame/stack_profile.hpp"

namespace gharial::tools {

/// A binary that one capture has fewer names for. It counts as one function in both, or else all of its code would
/// seem to have been replaced.
struct MergedBinary {
    std::string name; ///< of that one function
    std::size_t nameless_side = 0;
    std::set<std::string> functions; ///< that it stands for
};

/// Which functions of two captures are the same, though their builds may differ.
struct FunctionMatch {
    struct Entry {
        std::string name;
        std::string binary; ///< B's, if B has the function
        bool shares_name = false;
    };

    std::vector<Entry> entries;
    /// By FunctionId. Nothing for one that no stack holds, or that is inlined in a merged binary.
    Both<std::vector<std::optional<std::size_t>>> entry_of;
    std::vector<MergedBinary> merged;
};

FunctionMatch match_functions(const Both<StackProfile>& profiles);

} // namespace gharial::tools
