#include "tools/unwind/architecture.hpp"

#include "tools/capture/cursor.hpp"

namespace gharial::tools {
namespace {

using ArchitectureKind = Architecture::Kind;

constexpr Architecture x86_64_layout{ArchitectureKind::x86_64, 8, 7, 6, 16};
constexpr Architecture x86_layout{ArchitectureKind::x86, 4, 4, 5, 8};
constexpr Architecture arm64_layout{ArchitectureKind::arm64, 8, 31, 29, 30};
constexpr Architecture arm_layout{ArchitectureKind::arm, 4, 13, 11, 14};

constexpr unsigned unused_register = Registers::count;

// perf has ax, bx, cx, dx, si, di, bp, sp, ip, the flags and six segments, then r8 to r15.
unsigned x86_register(unsigned perf_number, bool is_64_bit) {
    constexpr std::array<unsigned, 9> wide{0, 3, 2, 1, 4, 5, 6, 7, Registers::program_counter};
    constexpr std::array<unsigned, 9> narrow{0, 3, 1, 2, 6, 7, 5, 4, Registers::program_counter};
    if (perf_number < wide.size()) {
        return (is_64_bit ? wide : narrow)[perf_number];
    }
    return is_64_bit && perf_number >= 16 && perf_number < 24 ? perf_number - 8 : unused_register;
}

// An arm64 kernel also gives a 32-bit process's lr, sp and pc under its own numbers for them.
unsigned arm_register(unsigned perf_number) {
    switch (perf_number) {
    case 15:
    case 32: return Registers::program_counter;
    case 30: return arm_layout.return_address;
    case 31: return arm_layout.stack_pointer;
    default: return perf_number < 15 ? perf_number : unused_register;
    }
}

unsigned dwarf_register(ArchitectureKind kind, unsigned perf_number) {
    switch (kind) {
    case ArchitectureKind::x86_64: return x86_register(perf_number, true);
    case ArchitectureKind::x86: return x86_register(perf_number, false);
    case ArchitectureKind::arm: return arm_register(perf_number);
    case ArchitectureKind::arm64: return perf_number;
    }
    return unused_register;
}

} // namespace

const Architecture* architecture_of(std::string_view machine, bool is_32_bit) {
    if (machine == "x86_64" || (machine.starts_with('i') && machine.ends_with("86"))) {
        return is_32_bit ? &x86_layout : &x86_64_layout;
    }
    if (machine == "aarch64" || machine.starts_with("arm")) {
        return is_32_bit ? &arm_layout : &arm64_layout;
    }
    return nullptr;
}

Registers user_registers(const Sample& sample, const Architecture& architecture) {
    Registers registers;
    Cursor values(sample.user_registers);
    for (std::uint64_t left = sample.event->user_register_mask; left != 0 && !values.empty(); left &= left - 1) {
        const std::uint64_t value = values.u64();
        if (const unsigned number = dwarf_register(architecture.kind, std::countr_zero(left));
            number < Registers::count) {
            registers.set(number, architecture.word_size == 4 ? static_cast<std::uint32_t>(value) : value);
        }
    }
    return registers;
}

} // namespace gharial::tools
