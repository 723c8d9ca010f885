#include "tools/unwind/arm_instructions.hpp"

#include "tools/capture/cursor.hpp"

#include <algorithm>

namespace gharial::tools {
namespace {

constexpr unsigned arm_sp = 13;
constexpr unsigned arm_lr = 14;
constexpr unsigned arm_pc = 15;

/// Follows the instructions with the stack pointer kept as a register plus an offset, so one run serves every sample.
class ArmFrameBuilder {
public:
    explicit ArmFrameBuilder(std::string_view instructions) : instructions_(instructions) {}

    std::optional<FrameRule> build() {
        constexpr unsigned finish = 0xb0;
        while (!instructions_.empty()) {
            const unsigned code = next_byte();
            if (code == finish) {
                break;
            }
            // Once the stack pointer has come from memory, it is no longer a register plus an offset.
            if (was_popped(arm_sp) || !follow(code)) {
                return std::nullopt;
            }
        }
        rule_.frame_address = register_plus(base_, offset_);
        rule_.return_address = was_popped(arm_pc) ? arm_pc : arm_lr;
        rule_.is_signal = was_popped(arm_pc) && was_popped(arm_sp);
        return rule_;
    }

private:
    unsigned next_byte() { return instructions_.raw<std::uint8_t>(); }
    bool was_popped(unsigned number) const { return (popped_ >> number & 1U) != 0; }

    bool advance(std::int64_t bytes) {
        offset_ += bytes;
        return true;
    }

    bool pop(unsigned mask) {
        for (unsigned left = mask; left != 0; left &= left - 1) {
            rule_.saved.push_back(
                {static_cast<unsigned>(std::countr_zero(left)), word_at_register_plus(base_, offset_)});
            offset_ += 4;
        }
        popped_ |= mask;
        return mask != 0;
    }

    bool advance_far() {
        std::int64_t words = 0;
        for (unsigned shift = 0; shift < 32; shift += 7) {
            const unsigned byte = next_byte();
            words |= static_cast<std::int64_t>(byte & 0x7fU) << shift;
            if (byte < 0x80) {
                return advance(0x204 + 4 * words);
            }
        }
        return false;
    }

    bool follow(unsigned code) {
        const unsigned low = code & 0xfU;
        if (code < 0x80) {
            const std::int64_t bytes = 4 * (code & 0x3fU) + 4;
            return advance(code < 0x40 ? bytes : -bytes);
        }
        switch (code >> 4U) {
        case 0x8: return pop((low << 8U | next_byte()) << 4U);
        case 0x9:
            base_ = low;
            offset_ = 0;
            return low != arm_sp && low != arm_pc && !was_popped(low);
        case 0xa: return pop(((2U << (low & 7U)) - 1) << 4U | (low >= 8 ? 1U << arm_lr : 0));
        default: return follow_rare(code);
        }
    }

    // Floating-point and coprocessor registers matter only for the room that they take.
    bool follow_rare(unsigned code) {
        const unsigned in_code = (code & 7U) + 1;
        switch (code) {
        case 0xb1: return pop(next_byte() & 0xfU);
        case 0xb2: return advance_far();
        case 0xb3: return advance(8 * ((next_byte() & 0xfU) + 1) + 4);
        case 0xc7: return advance(4 * std::popcount(next_byte() & 0xfU));
        case 0xc6:
        case 0xc8:
        case 0xc9: return advance(8 * ((next_byte() & 0xfU) + 1));
        default: break;
        }
        switch (code & ~7U) {
        case 0xb8: return advance(8 * in_code + 4);
        case 0xc0:
        case 0xd0: return advance(8 * in_code);
        default: return false;
        }
    }

    Cursor instructions_;
    FrameRule rule_;
    unsigned base_ = arm_sp;
    std::int64_t offset_ = 0;
    unsigned popped_ = 0;
};

} // namespace

std::optional<FrameRule> arm_instructions_rule(std::string_view instructions) {
    try {
        return ArmFrameBuilder(instructions).build();
    } catch (const Malformed&) {
        return std::nullopt;
    }
}

} // namespace gharial::tools
