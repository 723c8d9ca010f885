#include <gharial/annotate_wire/stream.hpp>

#include <optional>

namespace gharial::annotate_wire {
namespace {

void append_word(std::string& to, std::uint32_t word) {
    for (unsigned shift = 0; shift < 32; shift += 8) {
        to += static_cast<char>(word >> shift);
    }
}

std::uint32_t word_at(std::string_view bytes, std::size_t offset) {
    std::uint32_t word = 0;
    for (unsigned place = 0; place < 4; ++place) {
        word |= std::uint32_t{static_cast<unsigned char>(bytes[offset + place])} << (8 * place);
    }
    return word;
}

/// Versions 3 to 5 differ only in which messages they have.
std::optional<Hello> parse_hello(std::string_view bytes) {
    if (!bytes.starts_with("ANNOTATE ") || bytes[9] < '3' || bytes[9] > '5' || bytes[10] != '\n') {
        return std::nullopt;
    }
    return Hello{static_cast<std::int32_t>(word_at(bytes, 11)), static_cast<std::int32_t>(word_at(bytes, 15)),
                 static_cast<std::uint8_t>(bytes[19]), bytes[9]};
}

} // namespace

std::string Hello::fields() const {
    std::string bytes;
    append_word(bytes, static_cast<std::uint32_t>(tid));
    append_word(bytes, static_cast<std::uint32_t>(pid));
    bytes += static_cast<char>(has_global_ids);
    return bytes;
}

void append_message_header(std::string& to, std::uint8_t type, std::size_t body_size) {
    to += static_cast<char>(type);
    append_word(to, static_cast<std::uint32_t>(body_size));
}

bool StreamParser::feed(std::string_view bytes) {
    // An empty body is whole as soon as its header is.
    while (state_ != State::foreign && (!bytes.empty() || awaited_ == 0)) {
        const std::string_view piece = bytes.substr(0, awaited_ - pending_.size());
        bytes.remove_prefix(piece.size());
        if (piece.size() == awaited_) {
            take_part(piece);
        } else if (state_ == State::skipping) {
            awaited_ -= piece.size();
        } else {
            pending_.reserve(awaited_);
            if ((pending_ += piece).size() == awaited_) {
                std::string whole;
                whole.swap(pending_); // so that an idle stream holds no memory
                take_part(whole);
            }
        }
    }
    return state_ != State::foreign;
}

void StreamParser::take_part(std::string_view part) {
    if (state_ == State::header) {
        type_ = static_cast<std::uint8_t>(part[0]);
        awaited_ = word_at(part, 1);
        state_ = wants(type_, word_at(part, 1)) ? State::body : State::skipping;
        return;
    }
    if (state_ == State::hello) {
        const auto hello = parse_hello(part);
        if (!hello) {
            state_ = State::foreign;
            return;
        }
        on_hello(*hello);
    } else if (state_ == State::body) {
        on_message(type_, part);
    }
    state_ = State::header;
    awaited_ = message_header_size;
}

} // namespace gharial::annotate_wire
