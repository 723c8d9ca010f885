#pragma once

#include "tools/symbols/binaries.hpp"
#include "tools/symbols/code_address.hpp"
#include "tools/symbols/function.hpp"
#include "tools/symbols/jit_symbols.hpp"
#include "tools/symbols/kernel_image.hpp"

#include <set>

namespace gharial::tools {

/// Turns addresses into functions and lines. Its results hold as long as it does.
class Symbolizer {
public:
    Symbolizer(Binaries& binaries, KernelSymbols& kernel, const KernelImage& image, JitSymbols& jit,
               bool inlined_frames)
        : binaries_(binaries), kernel_(kernel), image_(image), jit_(jit), inlined_frames_(inlined_frames) {}

    /// The functions inlined at an address, innermost first, and then the one whose symbol covers it.
    const std::vector<FunctionId>& frames_at(const CodeAddress& code);

    /// Null without debug information. Equal lines are one object.
    const SourceLine* line_at(const CodeAddress& code);

    const std::vector<Function>& functions() const { return functions_; }

    /// Why some addresses have no name, or a name that could not be checked.
    std::vector<std::string> warnings() const;

private:
    FileAddress locate(const CodeAddress& code);
    std::vector<FunctionId> look_up_frames(const CodeAddress& code);
    FunctionId look_up_kernel(std::uint64_t address, std::string_view symbol);
    FunctionId look_up_process(const CodeAddress& code, std::string_view symbol);
    FunctionId for_symbol(std::string_view symbol, std::string_view binary, bool in_kernel);
    FunctionId intern(Function function);

    Binaries& binaries_;
    KernelSymbols& kernel_;
    const KernelImage& image_;
    JitSymbols& jit_;
    bool inlined_frames_;

    AddressCache<const std::vector<FunctionId>*> frames_cache_;
    AddressCache<const SourceLine*> lines_cache_;
    std::set<std::vector<FunctionId>> frames_;
    std::set<SourceLine> lines_;
    std::unordered_map<const char*, FunctionId> by_symbol_;
    std::unordered_map<const char*, FunctionId> by_inlined_name_;
    std::map<Function, FunctionId> by_name_;
    std::vector<Function> functions_;
    bool saw_kernel_ = false;
};

} // namespace gharial::tools
