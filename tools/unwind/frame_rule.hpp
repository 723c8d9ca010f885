#pragma once

#include "tools/unwind/expression.hpp"

namespace gharial::tools {

/// How to get the caller's registers at one instruction. Those that it does not list are unchanged.
struct FrameRule {
    struct Saved {
        unsigned number;
        Expression value;
    };

    Expression frame_address; ///< the caller's stack pointer, unless `saved` has another
    std::vector<Saved> saved;
    unsigned return_address = 0; ///< the register that then holds where the caller goes on
    bool is_outermost = false;
    bool is_signal = false; ///< the "caller" was interrupted, so its address is exact

    /// Where the caller's frame pointer lies, from the frame address.
    std::optional<std::int64_t> frame_pointer_offset;
};

} // namespace gharial::tools
