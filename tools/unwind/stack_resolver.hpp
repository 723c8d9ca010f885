#pragma once

#include "tools/capture/capture_index.hpp"
#include "tools/symbols/symbolizer.hpp"
#include "tools/unwind/unwinder.hpp"

namespace gharial::tools {

struct CallStack {
    std::vector<FunctionId> frames;         ///< innermost first, inlined ones included; never empty
    std::span<const CodeAddress> addresses; ///< the same, less the inlined ones
    StackEnd end = StackEnd::whole;
};

/// Gives each sample its stack: what the kernel walked, then what can be unwound from a copy.
class StackResolver {
public:
    StackResolver(const CaptureIndex& index, const Processes& processes, Symbolizer& symbolizer, Unwinder& unwinder)
        : processes_(processes), symbolizer_(symbolizer), unwinder_(unwinder),
          max_stack_(index.summary().value_or(Summary{}).max_stack), events_set_limits_(index.has_own_stream()) {}

    /// The result holds until the next call.
    const CallStack& resolve(const Sample& sample);

private:
    StackEnd add_callchain(const Sample& sample, MemoryView memory, bool kernel_only);

    const Processes& processes_;
    Symbolizer& symbolizer_;
    Unwinder& unwinder_;
    std::uint64_t max_stack_;
    bool events_set_limits_; ///< gatord declares a limit of 4, and then records without it
    std::vector<CodeAddress> addresses_;
    CallStack stack_;
};

} // namespace gharial::tools
