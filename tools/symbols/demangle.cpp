#include "tools/symbols/demangle.hpp"

// Otherwise libiberty declares basename() in a way that clashes with glibc's.
#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace gharial::tools {

std::string demangled(std::string_view symbol) {
    // "@plt" or a version follows the mangled part.
    const std::size_t suffix = std::min(symbol.find('@'), symbol.size());
    const std::string mangled(symbol.substr(0, suffix));
    // Rust's older names are also valid C++ names, so it goes first.
    for (const auto demangle : {rust_demangle, cplus_demangle_v3}) {
        const std::unique_ptr<char, decltype(&std::free)> name(demangle(mangled.c_str(), DMGL_NO_OPTS), std::free);
        if (name) {
            return std::string(name.get()).append(symbol.substr(suffix));
        }
    }
    return std::string(symbol);
}

} // namespace gharial::tools
