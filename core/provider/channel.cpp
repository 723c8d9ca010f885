#include "core/provider/channel.hpp"

#include "core/base/error.hpp"

#include <poll.h>
#include <sys/socket.h>

namespace gharial::core {
namespace {

struct MessageHeader {
    std::uint32_t size;
    message::Type type;
};

constexpr std::size_t largest_message = std::size_t{128} << 20;

} // namespace

std::pair<UniqueFd, UniqueFd> Channel::make_sockets() {
    int ends[2];
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        throw system_failure("cannot make a control channel", errno);
    }
    return {UniqueFd(ends[0]), UniqueFd(ends[1])};
}

bool Channel::send_bytes(message::Type type, Bytes payload, std::uint64_t deadline) {
    const MessageHeader header{static_cast<std::uint32_t>(payload.size()), type};
    return send_all(std::as_bytes(std::span(&header, 1)), deadline) && send_all(payload, deadline);
}

bool Channel::send_all(Bytes rest, std::uint64_t deadline) {
    while (!rest.empty()) {
        const ssize_t sent = ::send(fd(), rest.data(), rest.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent >= 0) {
            rest = rest.subspan(sent);
        } else if (errno != EAGAIN || !await(POLLOUT, deadline)) {
            return false;
        }
    }
    return true;
}

std::optional<Message> Channel::receive(std::uint64_t deadline) {
    if (!fill(sizeof(MessageHeader), deadline)) {
        return std::nullopt;
    }
    const auto header = load<MessageHeader>(partial_.data());
    has_ended_ = has_ended_ || header.size > largest_message;
    if (has_ended_ || !fill(sizeof header + header.size, deadline)) {
        return std::nullopt;
    }
    Message whole{header.type, std::exchange(partial_, {})};
    whole.payload.erase(whole.payload.begin(), whole.payload.begin() + sizeof header);
    return whole;
}

void Channel::hang_up() {
    ::shutdown(fd(), SHUT_WR);
}

bool Channel::fill(std::size_t size, std::uint64_t deadline) {
    std::byte piece[16384];
    while (!has_ended_ && partial_.size() < size) {
        const ssize_t got = ::recv(fd(), piece, std::min(sizeof piece, size - partial_.size()), MSG_DONTWAIT);
        if (got > 0) {
            partial_.insert(partial_.end(), piece, piece + got);
        } else if (got == 0 || errno != EAGAIN) {
            has_ended_ = true;
        } else if (!await(POLLIN, deadline)) {
            return false;
        }
    }
    return !has_ended_;
}

bool Channel::await(short events, std::uint64_t deadline) const {
    pollfd watched{fd(), events, 0};
    while (now() < deadline) {
        const timespec timeout = time_until(deadline);
        if (::ppoll(&watched, 1, &timeout, nullptr) > 0) {
            return true;
        }
    }
    return false;
}

} // namespace gharial::core
