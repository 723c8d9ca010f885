#pragma once

#include "tools/capture/records.hpp"
#include "tools/symbols/function.hpp"

namespace gharial::tools {

class Processes;
class Symbolizer;

/// Names the functions whose calls were recorded. Without symbols, an address is its own name.
class CallNames {
public:
    CallNames() = default;
    CallNames(const Processes& processes, Symbolizer& symbolizer) : processes_(&processes), symbolizer_(&symbolizer) {}

    /// It holds until the next call.
    std::string_view name(std::int32_t pid, Time time, std::uint64_t address);
    /// Nothing for code that has no symbol.
    std::optional<FunctionId> function(std::int32_t pid, Time time, std::uint64_t address);

private:
    const Processes* processes_ = nullptr;
    Symbolizer* symbolizer_ = nullptr;
    std::string unnamed_;
};

} // namespace gharial::tools
