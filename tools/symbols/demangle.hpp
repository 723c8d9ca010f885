#pragma once

#include <string>
#include <string_view>

namespace gharial::tools {

/// A C++ or Rust name without its parameters or hash, as perf shows it. Any other name is returned as it is.
std::string demangled(std::string_view symbol);

} // namespace gharial::tools
