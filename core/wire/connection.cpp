#include "core/wire/connection.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/wire/protocol.hpp"

#include <fcntl.h>
#include <linux/sockios.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <bit>
#include <cstring>

namespace gharial::wire {
namespace {

static_assert(std::endian::native == std::endian::little);
constexpr std::size_t header_size = 5;

void never_block(const core::UniqueFd& fd) {
    ::fcntl(fd.get(), F_SETFL, ::fcntl(fd.get(), F_GETFL) | O_NONBLOCK);
}

bool should_try_later() {
    return errno == EAGAIN || errno == EINTR;
}

} // namespace

void append_message(std::string& out, std::uint8_t type, std::string_view body) {
    const auto size = static_cast<std::uint32_t>(body.size());
    out.push_back(static_cast<char>(type));
    out.append(reinterpret_cast<const char*>(&size), sizeof size);
    out.append(body);
}

Connection::Connection(core::UniqueFd socket, std::size_t largest_body)
    : input_(std::move(socket)), is_one_socket_(true), largest_body_(largest_body) {
    never_block(input_);
}

Connection::Connection(core::UniqueFd input, core::UniqueFd output, std::size_t largest_body)
    : input_(std::move(input)), output_(std::move(output)), is_one_socket_(false), largest_body_(largest_body) {
    never_block(input_);
    never_block(output_);
}

bool Connection::receive_some() {
    if (has_input_ended_) {
        return false;
    }
    char piece[std::size_t{64} << 10];
    const ssize_t size = ::read(input_.get(), piece, sizeof piece);
    if (size <= 0) {
        has_input_ended_ = size == 0 || !should_try_later();
        return false;
    }
    received_.erase(0, std::exchange(taken_, 0));
    received_.append(piece, size);
    return true;
}

std::optional<Message> Connection::take_message() {
    do {
        const std::string_view bytes = waiting();
        if (bytes.size() < header_size) {
            continue;
        }
        std::uint32_t size = 0;
        std::memcpy(&size, bytes.data() + 1, sizeof size);
        if (size > largest_body_) {
            throw core::Error(core::formatted("a message claims {} bytes, and the most is {}", size, largest_body_));
        }
        if (bytes.size() - header_size >= size) {
            taken_ += header_size + size;
            return Message{static_cast<std::uint8_t>(bytes[0]), std::string(bytes.substr(header_size, size))};
        }
    } while (receive_some());
    return std::nullopt;
}

std::optional<std::string> Connection::take_line() {
    do {
        const std::string_view bytes = waiting().substr(0, longest_greeting_line);
        const std::size_t end = bytes.find_first_of(std::string_view("\n\r\0", 3));
        if (end != std::string_view::npos || bytes.size() == longest_greeting_line) {
            taken_ += end != std::string_view::npos ? end + 1 : bytes.size();
            return std::string(bytes.substr(0, end));
        }
    } while (receive_some());
    return std::nullopt;
}

void Connection::discard_input() {
    receive_some();
    taken_ = received_.size();
}

void Connection::queue_bytes(std::string bytes) {
    if (send_error_ == 0 && !bytes.empty()) {
        unsent_ += bytes.size();
        outgoing_.push_back(std::move(bytes));
    }
}

void Connection::queue_bytes_first(std::string bytes) {
    if (send_error_ == 0 && !bytes.empty()) {
        unsent_ += bytes.size();
        outgoing_.insert(outgoing_.begin() + (sent_of_first_ != 0 ? 1 : 0), std::move(bytes));
    }
}

bool Connection::send_some() {
    const std::size_t before = unsent_;
    while (!outgoing_.empty()) {
        const std::string_view rest = std::string_view(outgoing_.front()).substr(sent_of_first_);
        ssize_t sent = ::send(output_fd(), rest.data(), rest.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno == ENOTSOCK) {
            sent = ::write(output_fd(), rest.data(), rest.size());
        }
        if (sent < 0 && should_try_later()) {
            break;
        }
        if (sent < 0) {
            send_error_ = errno;
            outgoing_.clear();
            unsent_ = sent_of_first_ = 0;
            return false;
        }
        unsent_ -= sent;
        sent_of_first_ += sent;
        if (sent_of_first_ == outgoing_.front().size()) {
            outgoing_.pop_front();
            sent_of_first_ = 0;
        }
    }
    return unsent_ != before;
}

std::size_t Connection::in_transit() const {
    int bytes = 0;
    if (::ioctl(output_fd(), SIOCOUTQ, &bytes) != 0 && ::ioctl(output_fd(), FIONREAD, &bytes) != 0) {
        return 0;
    }
    return bytes;
}

void Connection::end_output() {
    ::shutdown(output_fd(), SHUT_WR);
    output_.reset();
}

void Connection::wait(std::uint64_t deadline, bool wants_input, int other_fd) const {
    pollfd watched[] = {{wants_input && !has_input_ended_ ? input_.get() : -1, POLLIN, 0},
                        {unsent_ != 0 ? output_fd() : -1, POLLOUT, 0},
                        {other_fd, POLLIN, 0}};
    const timespec timeout = core::time_until(deadline);
    ::ppoll(watched, std::size(watched), &timeout, nullptr);
}

} // namespace gharial::wire
