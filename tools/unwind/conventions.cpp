#include "tools/unwind/conventions.hpp"

namespace gharial::tools {

FrameRule frameless_rule(const Architecture& architecture) {
    const unsigned pushed = architecture.has_link_register() ? 0 : architecture.word_size;
    FrameRule rule{.frame_address = register_plus(architecture.stack_pointer, pushed),
                   .return_address = architecture.return_address};
    if (pushed != 0) {
        rule.saved.push_back({rule.return_address, word_at_register_plus(architecture.stack_pointer, 0)});
    }
    return rule;
}

FrameRule frame_pointer_rule(const Architecture& architecture) {
    const unsigned pointer = architecture.frame_pointer;
    return {.frame_address = register_plus(pointer, 2 * architecture.word_size),
            .saved = {{pointer, word_at_register_plus(pointer, 0)},
                      {architecture.return_address, word_at_register_plus(pointer, architecture.word_size)}},
            .return_address = architecture.return_address};
}

FrameRule arm64_signal_rule() {
    // The kernel pushed a siginfo, then a ucontext whose sigcontext has the fault address, x0 to x30, sp and pc.
    constexpr unsigned stack_pointer = 31;
    constexpr std::int64_t first_register = 128 + 176 + 8;
    FrameRule rule{.frame_address = register_plus(stack_pointer, 0),
                   .return_address = Registers::program_counter,
                   .is_signal = true};
    for (unsigned number = 0; number < Registers::count; ++number) {
        rule.saved.push_back({number, word_at_register_plus(stack_pointer, first_register + 8 * number)});
    }
    return rule;
}

} // namespace gharial::tools
