#pragma once

#include "core/base/clock.hpp"
#include "core/base/unique_fd.hpp"
#include "core/provider/messages.hpp"

namespace gharial::core {

struct Message {
    message::Type type;
    std::vector<std::byte> payload;

    template <typename Fields>
    std::optional<Fields> as() const {
        return type == Fields::type ? decode<Fields>(payload) : std::nullopt;
    }
};

/// One end of a control channel: messages over a stream socket, where no call outlasts its deadline.
class Channel {
public:
    static std::pair<UniqueFd, UniqueFd> make_sockets();

    explicit Channel(UniqueFd socket) : socket_(std::move(socket)) {}

    int fd() const { return socket_.get(); }

    /// False if the peer has gone, or the deadline passed.
    template <typename Fields>
    bool send(const Fields& fields, std::uint64_t deadline = never) {
        return send_bytes(Fields::type, encode(fields), deadline);
    }

    /// Nothing if the deadline passed or the channel ended. It reads no further than one message, so fd() is ready
    /// whenever another is.
    std::optional<Message> receive(std::uint64_t deadline);

    bool has_part_of_message() const { return !partial_.empty(); }

    /// The peer has gone, or sent something that is not a message.
    bool has_ended() const { return has_ended_; }

    /// Tells the peer that nothing more will be sent.
    void hang_up();

private:
    bool send_bytes(message::Type type, Bytes payload, std::uint64_t deadline);
    bool send_all(Bytes rest, std::uint64_t deadline);
    bool fill(std::size_t size, std::uint64_t deadline);
    bool await(short events, std::uint64_t deadline) const;

    UniqueFd socket_;
    std::vector<std::byte> partial_;
    bool has_ended_ = false;
};

} // namespace gharial::core
