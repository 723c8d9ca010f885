#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

namespace gharial::fuzz {

/// One parser. `run` answers whether it took the input; throwing core::Error is a refusal too, and any other
/// exception is a fault.
struct Target {
    std::string_view name;
    bool (*run)(std::string_view input);
};

std::vector<Target> capture_targets();
std::vector<Target> config_targets();
std::vector<Target> host_targets();
std::vector<Target> kernel_targets();
std::vector<Target> program_targets();
std::vector<Target> symbol_targets();
std::vector<Target> table_targets();

/// For what must hold whatever the input.
inline void require(bool holds, std::string_view what) {
    if (!holds) {
        std::fprintf(stderr, "gharial-fuzz: it is not true that %.*s\n", static_cast<int>(what.size()), what.data());
        std::abort();
    }
}

} // namespace gharial::fuzz
