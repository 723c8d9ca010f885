#include "tools/capture/frame_reader.hpp"

#include "core/base/format.hpp"
#include "tools/capture/cursor.hpp"

#include <algorithm>
#include <utility>

namespace gharial::tools {

std::optional<RawFrame> FrameReader::next() {
    constexpr std::size_t header_size = sizeof(std::uint32_t);
    offset_ += frame_size_;
    begin_ += std::exchange(frame_size_, 0);

    const std::string_view header = peek(header_size);
    if (header.empty()) {
        return std::nullopt;
    }
    if (header.size() < header_size) {
        frame_size_ = header.size();
        return RawFrame{.bytes = {}, .whole = false};
    }
    const std::uint32_t length = Cursor(header).u32();
    if (length == 0 || length > longest_frame) {
        throw Malformed(core::formatted("a frame cannot be {} bytes long", length));
    }
    const std::string_view frame = peek(header_size + length);
    frame_size_ = frame.size();
    RawFrame found{.bytes = frame.substr(header_size), .whole = frame.size() == header_size + length};
    if (found.bytes.starts_with(static_cast<char>(apc::Frame::folded_perf_data))) {
        core::PerfUnfolder& unfolder = unfolder_ ? *unfolder_ : unfolder_.emplace();
        found.bytes = found.whole ? unfolder.unfold(Cursor(found.bytes.substr(1))) : std::string_view();
    }
    return found;
}

// The buffer grows only as bytes arrive, so a false length costs no more than the data that is there.
std::string_view FrameReader::peek(std::size_t size) {
    constexpr std::size_t piece = 256U << 10U;
    if (end_ - begin_ < size && begin_ > 0) {
        std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
        end_ -= std::exchange(begin_, 0);
    }
    while (end_ - begin_ < size) {
        buffer_.resize(std::max(buffer_.size(), end_ + piece));
        const std::size_t got = source_.read({buffer_.data() + end_, piece});
        if (got == 0) {
            break;
        }
        end_ += got;
    }
    return {buffer_.data() + begin_, std::min(size, end_ - begin_)};
}

} // namespace gharial::tools
