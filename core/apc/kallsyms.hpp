#pragma once

#include "core/apc/frame_buffer.hpp"

#include <cstdint>
#include <optional>
#include <string_view>

namespace gharial::core {

/// A line of /proc/kallsyms.
struct KernelSymbol {
    std::uint64_t address = 0;
    char type = 0;
    std::string_view text; ///< "name", or "name\t[module]"

    bool is_code() const;
};

/// Nothing for a line that names no place in the kernel.
std::optional<KernelSymbol> parse_kernel_symbol(std::string_view line);

void write_kallsyms_frame(std::string_view lines, FrameBuffer& out);

} // namespace gharial::core
