#pragma once

#include "core/apc/cursor.hpp"
#include "core/apc/fold_memory.hpp"
#include "core/apc/frame_buffer.hpp"

#include <span>

namespace gharial::core {

/// Takes what repeats out of perf data, so that zstd has less to do and does it better. PerfUnfolder puts it back.
class PerfFolder {
public:
    /// `body` is a perf data frame after its type. False, with nothing written, if it is not whole records.
    bool fold(Cursor body, FrameBuffer& out);
    /// The same from the kernel's own bytes.
    bool fold_unpacked(std::int32_t cpu, std::string_view records, FrameBuffer& out);

    /// The words of the last frame that no earlier one is known to hold, and its times.
    std::span<const std::uint64_t> new_words() const { return new_words_; }

private:
    bool unpack_records(Cursor body);
    void fold_words(std::int32_t cpu_number, FrameBuffer& out);
    char* fold_record(std::span<std::uint64_t> record, fold::Cpu& cpu, char* out);
    char* put(std::uint64_t word, char* out);

    fold::Memory memory_;
    std::vector<std::uint64_t> words_;
    std::size_t word_count_ = 0;
    std::vector<std::uint64_t> new_words_;
    FrameBuffer times_;
};

} // namespace gharial::core
