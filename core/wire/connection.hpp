#pragma once

#include "core/base/clock.hpp"
#include "core/base/unique_fd.hpp"

#include <deque>
#include <optional>
#include <string>

namespace gharial::wire {

struct Message {
    std::uint8_t type;
    std::string body;

    template <typename Type>
    bool is(Type other) const {
        return type == static_cast<std::uint8_t>(other);
    }
};

/// Adds one message, as it goes on the wire.
void append_message(std::string& out, std::uint8_t type, std::string_view body);

/// Either end of the protocol, over a socket or a pair of pipes. Only `wait` waits. Memory follows the bytes that have
/// come, and not the length that a message claims.
class Connection {
public:
    Connection(core::UniqueFd socket, std::size_t largest_body);
    Connection(core::UniqueFd input, core::UniqueFd output, std::size_t largest_body);

    /// Nothing if a whole one has not come. Throws Error for a length that is too large.
    std::optional<Message> take_message();
    /// A line of the handshake, without its end.
    std::optional<std::string> take_line();
    /// Nothing more will come, beyond what is waiting to be taken.
    bool has_input_ended() const { return has_input_ended_; }
    bool has_part_of_message() const { return taken_ < received_.size(); }
    void discard_input();

    template <typename Type>
    void queue(Type type, std::string_view body = {}) {
        std::string bytes;
        append_message(bytes, static_cast<std::uint8_t>(type), body);
        queue_bytes(std::move(bytes));
    }
    /// Whole messages, or the handshake's lines.
    void queue_bytes(std::string bytes);
    /// The same, ahead of all that has not begun to go.
    void queue_bytes_first(std::string bytes);
    /// Sends what the peer has room for. Returns whether anything went.
    bool send_some();
    std::size_t unsent() const { return unsent_; }
    std::size_t unsent_pieces() const { return outgoing_.size(); }
    /// An errno value once a send has failed, after which nothing is queued; else 0.
    int send_error() const { return send_error_; }
    /// What the kernel has taken and the peer has not.
    std::size_t in_transit() const;
    /// The peer reads the end of the stream.
    void end_output();

    /// Until the deadline, `other_fd` is readable, something that is unsent can go, or, if wanted, input comes.
    void wait(std::uint64_t deadline, bool wants_input, int other_fd = -1) const;
    int input_fd() const { return input_.get(); }

private:
    bool receive_some();
    std::string_view waiting() const { return std::string_view(received_).substr(taken_); }
    int output_fd() const { return is_one_socket_ ? input_.get() : output_.get(); }

    core::UniqueFd input_;
    core::UniqueFd output_;
    bool is_one_socket_;
    std::size_t largest_body_;
    std::string received_;
    std::size_t taken_ = 0;
    bool has_input_ended_ = false;
    std::deque<std::string> outgoing_;
    std::size_t sent_of_first_ = 0;
    std::size_t unsent_ = 0;
    int send_error_ = 0;
};

} // namespace gharial::wire
