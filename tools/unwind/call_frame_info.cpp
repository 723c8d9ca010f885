#include "tools/unwind/call_frame_info.hpp"

#include <dwarf.h>

#include <cstdlib>
#include <utility>

namespace gharial::tools {
namespace {

Expression copied_operations(std::span<const Dwarf_Op> operations) {
    Expression expression;
    for (const Dwarf_Op& operation : operations) {
        expression.push_back({operation.atom, operation.number, operation.number2});
    }
    return expression;
}

/// libdw says where a register is: in another, in memory, or nowhere but with a known value.
Expression value_at_location(std::span<const Dwarf_Op> location) {
    if (location.back().atom == DW_OP_regx) {
        return {{DW_OP_bregx, location.back().number, 0}};
    }
    if (location.back().atom == DW_OP_stack_value) {
        return copied_operations(location.first(location.size() - 1));
    }
    Expression expression = copied_operations(location);
    expression.push_back({DW_OP_deref});
    return expression;
}

std::optional<FrameRule> rule_in(Dwarf_CFI* table, std::uint64_t address, const Architecture& architecture) {
    Dwarf_Frame* found = nullptr;
    if (table == nullptr || dwarf_cfi_addrframe(table, address, &found) != 0) {
        return std::nullopt;
    }
    const std::unique_ptr<Dwarf_Frame, decltype(&std::free)> frame(found, std::free);
    FrameRule rule;
    Dwarf_Op* operations = nullptr;
    std::size_t count = 0;
    rule.return_address = static_cast<unsigned>(dwarf_frame_info(found, nullptr, nullptr, &rule.is_signal));
    if (rule.return_address >= Registers::count || dwarf_frame_cfa(found, &operations, &count) != 0) {
        return std::nullopt;
    }
    rule.frame_address = copied_operations({operations, count});
    for (unsigned number = 0; number < Registers::count; ++number) {
        std::array<Dwarf_Op, 3> room{};
        if (dwarf_frame_register(found, static_cast<int>(number), room.data(), &operations, &count) != 0) {
            continue;
        }
        if (count == 0) {
            // "Undefined" is believed only of the return address: libdw says it of rbx, which calls preserve.
            rule.is_outermost = rule.is_outermost || (number == rule.return_address && operations != nullptr);
            continue;
        }
        rule.saved.push_back({number, value_at_location({operations, count})});
        if (number == architecture.frame_pointer && count == 2 && operations[1].atom == DW_OP_plus_uconst) {
            rule.frame_pointer_offset = static_cast<std::int64_t>(operations[1].number);
        }
    }
    return rule;
}

} // namespace

CallFrameInfo::CallFrameInfo(const Binary& binary) : binary_(binary) {
    if (binary.code() != nullptr) {
        exception_frames_.reset(dwarf_getcfi_elf(binary.code()->handle()));
    }
}

std::optional<FrameRule> CallFrameInfo::rule_at(std::uint64_t link_address, const Architecture& architecture) {
    if (auto rule = rule_in(exception_frames_.get(), link_address, architecture)) {
        return rule;
    }
    // Opening these uncompresses all of a file's debug information, and most binaries never need it.
    if (!std::exchange(opened_debug_frames_, true)) {
        for (const ElfFile* file : {binary_.code(), binary_.debug_file()}) {
            if (file != nullptr &&
                (file->section(".debug_frame") != nullptr || file->section(".zdebug_frame") != nullptr)) {
                debug_frames_.push_back(open_dwarf(*file));
            }
        }
    }
    for (const DwarfHandle& dwarf : debug_frames_) {
        if (auto rule = rule_in(dwarf_getcfi(dwarf.get()), link_address, architecture)) {
            return rule;
        }
    }
    return std::nullopt;
}

} // namespace gharial::tools
