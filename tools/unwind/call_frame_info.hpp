#pragma once

#include "tools/symbols/binary.hpp"
#include "tools/unwind/frame_rule.hpp"

namespace gharial::tools {

/// A binary's .eh_frame and .debug_frame, read by libdw.
class CallFrameInfo {
public:
    /// `binary` must outlive this.
    explicit CallFrameInfo(const Binary& binary);

    std::optional<FrameRule> rule_at(std::uint64_t link_address, const Architecture& architecture);

private:
    const Binary& binary_;
    std::unique_ptr<Dwarf_CFI, decltype(&dwarf_cfi_end)> exception_frames_{nullptr, dwarf_cfi_end};
    std::vector<DwarfHandle> debug_frames_;
    bool opened_debug_frames_ = false;
};

} // namespace gharial::tools
