#pragma once

#include <cstdint>
#include <string>
#include <tuple>

namespace gharial::tools {

/// Addresses with no symbol share one function for each binary, named like "[libc.so.6]".
struct Function {
    std::string name;
    std::string binary;
    bool inlined = false; ///< its copies inside other functions, which are kept apart from its own symbol
    bool in_kernel = false;

    bool operator<(const Function& other) const {
        return std::tie(name, binary, inlined) < std::tie(other.name, other.binary, other.inlined);
    }
};

/// An index into Symbolizer::functions().
using FunctionId = std::uint32_t;

struct SourceLine {
    std::string file;
    int number = 0;
    FunctionId function = 0; ///< the innermost

    bool operator<(const SourceLine& other) const {
        return std::tie(number, function, file) < std::tie(other.number, other.function, other.file);
    }
};

} // namespace gharial::tools
