#include "tools/annotate/message_sink.hpp"

#include <algorithm>
#include <utility>

namespace gharial::tools {

void MessageSink::on_stream_data(std::int32_t stream, std::string_view bytes) {
    streams_.try_emplace(stream, *this).first->second.feed(bytes);
}

void MessageSink::on_stream_closed(std::int32_t stream) {
    if (const auto closed = streams_.find(stream); closed != streams_.end()) {
        damaged_ += closed->second.lacks_end() ? 1 : 0;
        closed->second.release();
        streams_.erase(closed);
    }
}

std::uint64_t MessageSink::damaged() const {
    return damaged_ +
           std::count_if(streams_.begin(), streams_.end(), [](const auto& entry) { return entry.second.lacks_end(); });
}

void MessageSink::Stream::on_hello(const annotate_wire::Hello& hello) {
    hello_ = hello;
    has_hello_ = owner_.has_streams_ = true;
}

bool MessageSink::Stream::wants(std::uint8_t type, std::uint32_t body_size) {
    constexpr std::size_t longest_plain = std::size_t{32} << 10;
    constexpr std::size_t longest = std::size_t{128} << 20;
    constexpr std::size_t most_held = std::size_t{512} << 20;
    if (!owner_.wants(static_cast<annotate_wire::Type>(type))) {
        return false;
    }
    if (body_size > longest_plain) {
        if (body_size > std::min(longest, most_held - owner_.held_)) {
            ++owner_.damaged_;
            return false;
        }
        owner_.held_ += held_ = body_size;
    }
    return true;
}

void MessageSink::Stream::on_message(std::uint8_t type, std::string_view body) {
    release();
    if (const auto message = annotate_wire::decode(type, body)) {
        owner_.on_message(hello_, *message);
    } else {
        ++owner_.damaged_;
    }
}

void MessageSink::Stream::release() {
    owner_.held_ -= std::exchange(held_, 0);
}

} // namespace gharial::tools
