#pragma once

#include "tools/symbols/binary.hpp"
#include "tools/symbols/kernel_symbols.hpp"

namespace gharial::tools {

/// Addresses with no symbol share one function for each binary, named like "[libc.so.6]".
struct Function {
    std::string name;
    std::string binary;

    bool operator<(const Function& other) const { return std::tie(name, binary) < std::tie(other.name, other.binary); }
};

/// An index into Symbolizer::functions().
using FunctionId = std::uint32_t;

/// Turns addresses into functions. A file is read when the first address falls in it.
class Symbolizer {
public:
    Symbolizer(const Processes& processes, KernelSymbols& kernel, SymbolPaths paths, const Target& target);

    FunctionId in_kernel(std::uint64_t address);
    FunctionId in_process(MemoryView memory, std::uint64_t address);
    /// For code that a capture cannot describe: a guest's, or a hypervisor's.
    FunctionId unknown();

    const std::vector<Function>& functions() const { return functions_; }

    /// Why some addresses have no name, or a name that could not be checked.
    std::vector<std::string> warnings() const;

private:
    struct Cached {
        MemoryView memory;
        std::uint64_t address = 0;
        FunctionId function = 0;
        bool valid = false;
    };

    Cached& cache_entry(MemoryView memory, std::uint64_t address);
    FunctionId look_up_kernel(std::uint64_t address);
    FunctionId look_up_process(MemoryView memory, std::uint64_t address);
    const Binary& binary_of(const Mapping& mapping);
    FunctionId for_symbol(std::string_view symbol, std::string_view binary);
    FunctionId intern(Function function);

    const Processes& processes_;
    KernelSymbols& kernel_;
    BinaryFinder finder_;
    std::uint64_t page_size_;

    std::vector<Cached> cache_;
    std::map<std::pair<std::size_t, bool>, std::unique_ptr<Binary>> binaries_;
    std::unordered_map<const char*, FunctionId> by_symbol_;
    std::map<Function, FunctionId> by_name_;
    std::vector<Function> functions_;

    std::map<std::string, std::string> problems_; ///< by path
    std::vector<std::string> unchecked_;
    bool saw_kernel_ = false;
};

} // namespace gharial::tools
