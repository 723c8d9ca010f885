#pragma once

#include "core/apc/cursor.hpp"
#include "core/apc/fold_memory.hpp"
#include "core/apc/frame_buffer.hpp"

namespace gharial::core {

/// Undoes PerfFolder. It must be given each of a capture's folded frames, in order.
class PerfUnfolder {
public:
    /// `body` is a folded frame after its type. Returns the perf data frame without its length, which holds until
    /// the next call. Throws Malformed.
    std::string_view unfold(Cursor body);

private:
    void unfold_record(Cursor& records, Cursor& times, fold::Cpu& cpu);
    std::uint64_t take_word(Cursor& records);

    fold::Memory memory_;
    std::vector<std::uint64_t> record_;
    FrameBuffer frame_;
};

} // namespace gharial::core
