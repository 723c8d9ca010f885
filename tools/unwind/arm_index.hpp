#pragma once

#include "tools/symbols/elf_file.hpp"
#include "tools/unwind/frame_rule.hpp"

namespace gharial::tools {

/// The rule from a 32-bit Arm file's .ARM.exidx, which libdw does not read. It describes a function's body, so it is
/// wrong inside a prologue or an epilogue.
std::optional<FrameRule> arm_index_rule(const ElfFile& file, std::uint64_t link_address);

} // namespace gharial::tools
