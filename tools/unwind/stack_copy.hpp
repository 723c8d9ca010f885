#pragma once

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace gharial::tools {

/// The top of a thread's stack, as a sample copied it.
class StackCopy {
public:
    StackCopy(std::uint64_t start, std::string_view bytes, unsigned word_size)
        : start_(start), bytes_(bytes), word_size_(word_size) {}

    std::optional<std::uint64_t> word_at(std::uint64_t address) {
        const std::uint64_t offset = wrapped(address) - start_;
        if (offset >= bytes_.size() || bytes_.size() - offset < word_size_) {
            // A frame pointer that holds something else points anywhere, and a real frame is seldom this large.
            constexpr std::uint64_t largest_frame = 8U << 20U;
            outrun_ = outrun_ || offset < largest_frame;
            return std::nullopt;
        }
        std::uint64_t word = 0;
        std::memcpy(&word, bytes_.data() + offset, word_size_);
        return word;
    }

    std::uint64_t wrapped(std::uint64_t value) const {
        return word_size_ == 4 ? static_cast<std::uint32_t>(value) : value;
    }

    /// Whether a read fell on the stack, but past the end of the copy.
    bool outrun() const { return outrun_; }

private:
    std::uint64_t start_;
    std::string_view bytes_;
    unsigned word_size_;
    bool outrun_ = false;
};

} // namespace gharial::tools
