#pragma once

#include "tools/unwind/frame_rules.hpp"
#include "tools/unwind/stack_end.hpp"

namespace gharial::tools {

/// Walks the user stacks that samples copied.
class Unwinder {
public:
    /// `machine` is as `uname -m` gives it.
    Unwinder(Binaries& binaries, std::string machine) : rules_(binaries), machine_(std::move(machine)) {}

    /// Appends the interrupted instruction, and then one inside each call that led to it.
    StackEnd unwind(const Sample& sample, MemoryView memory, std::vector<CodeAddress>& frames);

    std::vector<std::string> warnings() const;

private:
    FrameRules rules_;
    std::string machine_;
    bool saw_unknown_machine_ = false;
};

} // namespace gharial::tools
