#include "tools/unwind/unwinder.hpp"

#include "tools/unwind/conventions.hpp"

namespace gharial::tools {
namespace {

/// One sample's walk, from the innermost frame outwards.
class StackWalk {
public:
    StackWalk(FrameRules& rules, const Architecture& architecture, const Sample& sample, MemoryView memory)
        : rules_(rules), architecture_(architecture), registers_(user_registers(sample, architecture)),
          stack_(registers_.get(architecture.stack_pointer).value_or(0), sample.user_stack, architecture.word_size),
          stack_goes_on_(sample.user_stack_filled), code_{CodeAddress::Space::process, sample.task.pid, memory,
                                                          registers_.get(Registers::program_counter).value_or(0)} {}

    StackEnd run(std::vector<CodeAddress>& frames) {
        // The largest copy holds fewer frames than this, so only a loop of signal frames gets here.
        constexpr std::size_t most_frames = 16384;
        here_ = rules_.at(code_, architecture_);
        for (std::size_t count = 0; count < most_frames; ++count) {
            frames.push_back(code_);
            if (const auto end = step()) {
                return *end;
            }
        }
        return StackEnd::no_rule;
    }

private:
    bool is(Architecture::Kind kind) const { return architecture_.kind == kind; }

    /// Nothing if it reached the caller.
    std::optional<StackEnd> step() {
        // Nothing in the vdso calls out of it, so such a return address was put there by the kernel.
        if (is(Architecture::Kind::arm64) && here_.in_vdso && !callee_in_vdso_ && !interrupted_) {
            return follow(arm64_signal_rule());
        }
        if (is(Architecture::Kind::arm) && stack_pointer_is_guess_) {
            return StackEnd::no_rule;
        }
        if (here_.rule != nullptr) {
            return here_.rule->is_outermost ? StackEnd::whole : follow(*here_.rule);
        }
        if (looks_frameless()) {
            const auto end = follow(frameless_rule(architecture_));
            // 32-bit code may have pushed registers and left no record of it.
            stack_pointer_is_guess_ = is(Architecture::Kind::arm);
            return end;
        }
        // 32-bit Arm has three layouts of frame, and Thumb code follows none.
        if (is(Architecture::Kind::arm)) {
            return StackEnd::no_rule;
        }
        const auto end = follow(frame_pointer_rule(architecture_));
        // An arm64 frame record can lie anywhere in its frame.
        stack_pointer_is_guess_ = is(Architecture::Kind::arm64);
        return end;
    }

    // A function that has made a call has a link register that points into itself, or that its frame record repeats.
    bool looks_frameless() {
        const auto link = registers_.get(architecture_.return_address);
        if (!interrupted_ || !architecture_.has_link_register() || !link || !here_.in_vdso) {
            return false;
        }
        const auto pointer = registers_.get(architecture_.frame_pointer);
        StackCopy trial = stack_;
        const bool recorded = is(Architecture::Kind::arm64) && pointer && trial.word_at(*pointer + 8) == link;
        return !recorded && code_.memory.find(code_in(*link)) != here_.mapping;
    }

    /// A return address without the bits that are not address.
    std::uint64_t code_in(std::uint64_t value) {
        if (is(Architecture::Kind::arm)) {
            return value & ~std::uint64_t{1};
        }
        if (is(Architecture::Kind::arm64)) {
            // A pointer's signature takes the bits above the kernel's address size, which captures do not give.
            for (const unsigned bits : {52U, 48U, 47U, 42U, 39U, 36U}) {
                const std::uint64_t address = value & ((std::uint64_t{1} << bits) - 1);
                if (address >> 36U == 0 || code_.memory.find(address - 1) != nullptr) {
                    return address;
                }
            }
        }
        return value;
    }

    std::optional<std::uint64_t> frame_address(const FrameRule& rule) {
        const auto pointer = registers_.get(architecture_.frame_pointer);
        if (stack_pointer_is_guess_ && pointer && rule.frame_pointer_offset) {
            return *pointer - static_cast<std::uint64_t>(*rule.frame_pointer_offset);
        }
        return evaluate(rule.frame_address, registers_, std::nullopt, stack_);
    }

    Registers caller_registers(const FrameRule& rule) {
        const auto address = frame_address(rule);
        Registers caller = registers_;
        caller.set(architecture_.stack_pointer, address);
        // Only code that was interrupted can still have its return address in a register.
        if (!interrupted_ || !architecture_.has_link_register()) {
            caller.set(rule.return_address, std::nullopt);
        }
        for (const FrameRule::Saved& saved : rule.saved) {
            // An epilogue's rules still name the slots that it has popped, which lie below the copy.
            const auto value = evaluate(saved.value, registers_, address, stack_);
            if (value || !interrupted_ || stack_.outrun() || saved.number == rule.return_address) {
                caller.set(saved.number, value);
            }
        }
        return caller;
    }

    std::optional<StackEnd> follow(const FrameRule& rule) {
        Registers caller = caller_registers(rule);
        const auto returns_to = caller.get(rule.return_address);
        const auto stack_pointer = caller.get(architecture_.stack_pointer);
        if (!returns_to || !stack_pointer) {
            return stack_.outrun() && stack_goes_on_ ? StackEnd::stack_copy : StackEnd::no_rule;
        }
        // A call takes stack, except that of a leaf with a link register. A signal may change stacks.
        const std::uint64_t least = registers_.get(architecture_.stack_pointer).value_or(0) + (interrupted_ ? 0 : 1);
        if (*stack_pointer < least && !rule.is_signal) {
            return StackEnd::no_rule;
        }
        if (*returns_to == 0) {
            return here_.rule != nullptr ? StackEnd::whole : StackEnd::no_rule;
        }
        const std::uint64_t address = code_in(*returns_to);
        caller.set(Registers::program_counter, address);
        registers_ = caller;
        code_.address = rule.is_signal ? address : address - 1;
        interrupted_ = rule.is_signal;
        stack_pointer_is_guess_ = false;
        callee_in_vdso_ = here_.in_vdso;
        here_ = rules_.at(code_, architecture_);
        return here_.mapping == nullptr ? std::optional(StackEnd::no_rule) : std::nullopt;
    }

    FrameRules& rules_;
    const Architecture& architecture_;
    Registers registers_;
    StackCopy stack_;
    bool stack_goes_on_;

    CodeAddress code_;
    FrameRules::Found here_;
    bool interrupted_ = true; ///< this frame stopped anywhere, and not at a call
    bool callee_in_vdso_ = false;
    bool stack_pointer_is_guess_ = false;
};

} // namespace

StackEnd Unwinder::unwind(const Sample& sample, MemoryView memory, std::vector<CodeAddress>& frames) {
    const Architecture* architecture = architecture_of(machine_, sample.user_is_32_bit);
    if (architecture == nullptr) {
        saw_unknown_machine_ = true;
        return StackEnd::no_rule;
    }
    return StackWalk(rules_, *architecture, sample, memory).run(frames);
}

std::vector<std::string> Unwinder::warnings() const {
    if (saw_unknown_machine_) {
        return {"copied stacks cannot be unwound for the architecture '" + machine_ + "'; record with frame pointers"};
    }
    return {};
}

} // namespace gharial::tools
