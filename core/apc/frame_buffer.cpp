#include "core/apc/frame_buffer.hpp"

#include <algorithm>

namespace gharial::core {

void FrameBuffer::bytes(std::string_view data) {
    advance(std::copy(data.begin(), data.end(), room(data.size())));
}

void FrameBuffer::str(std::string_view text) {
    p32(static_cast<std::int32_t>(text.size()));
    bytes(text);
}

void FrameBuffer::cstr(std::string_view text) {
    bytes(text.substr(0, text.find('\0')));
    p32(0);
}

std::size_t FrameBuffer::begin_length() {
    const std::size_t place = size_;
    advance(room(sizeof(std::uint32_t)) + sizeof(std::uint32_t));
    return place;
}

void FrameBuffer::end_length(std::size_t place) {
    const auto length = static_cast<std::uint32_t>(size_ - place - sizeof(std::uint32_t));
    std::memcpy(memory_.get() + place, &length, sizeof length);
}

void FrameBuffer::begin_frame(apc::Frame type) {
    frame_start_ = begin_length();
    p32(static_cast<std::int32_t>(type));
}

void FrameBuffer::grow(std::size_t needed) {
    capacity_ = std::max(needed, capacity_ * 2);
    auto larger = std::make_unique_for_overwrite<char[]>(capacity_);
    std::copy_n(memory_.get(), size_, larger.get());
    memory_ = std::move(larger);
}

} // namespace gharial::core
