#pragma once

#include "core/apc/frame_buffer.hpp"

#include <vector>

namespace gharial::core {

/// Writes APC's perf data frames, in which each word of the kernel's records is a packed number.
class PerfPacker {
public:
    /// `records` is a whole number of words.
    void write_frame(std::int32_t cpu, std::string_view records, FrameBuffer& out);

private:
    /// Returns the end of what it wrote.
    char* pack_sample(std::string_view sample, char* out);

    // The outer frames of a stack change least, so they are copied from the frame's last sample.
    std::string_view last_sample_;
    const char* last_end_ = nullptr;
    std::vector<std::uint32_t> tail_sizes_{0}; ///< at N, the bytes that its last N words took
};

} // namespace gharial::core
