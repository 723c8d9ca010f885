#pragma once

#include "tools/capture/records.hpp"

#include <array>
#include <optional>

namespace gharial::tools {

/// A thread's registers in one frame, by their DWARF numbers.
class Registers {
public:
    /// The general registers of every architecture, and one more for the program counter.
    static constexpr unsigned count = 33;
    static constexpr unsigned program_counter = count - 1;

    std::optional<std::uint64_t> get(std::uint64_t number) const {
        return number < count && (known_ >> number & 1U) != 0 ? std::optional(values_[number]) : std::nullopt;
    }

    void set(unsigned number, std::optional<std::uint64_t> value) {
        values_[number] = value.value_or(0);
        known_ = value ? known_ | std::uint64_t{1} << number : known_ & ~(std::uint64_t{1} << number);
    }

private:
    std::array<std::uint64_t, count> values_{};
    std::uint64_t known_ = 0;
};

/// What the unwinder needs to know of an instruction set. Registers have their DWARF numbers.
struct Architecture {
    enum class Kind : std::uint8_t { x86_64, x86, arm64, arm };

    Kind kind;
    unsigned word_size;
    unsigned stack_pointer;
    unsigned frame_pointer;
    unsigned return_address;

    bool has_link_register() const { return kind == Kind::arm64 || kind == Kind::arm; }
};

/// Of a process on a machine that `uname -m` names so. Null if its stacks cannot be unwound.
const Architecture* architecture_of(std::string_view machine, bool is_32_bit);

/// The registers that a sample's thread had when it last left user space.
Registers user_registers(const Sample& sample, const Architecture& architecture);

} // namespace gharial::tools
