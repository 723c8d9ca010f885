#include "plugins/annotate/socket_source.hpp"

#include "plugins/annotate/addresses.hpp"
#include "plugins/annotate/peer.hpp"
#include "plugins/annotate/socket_client.hpp"

#include <gharial/files.hpp>

#include <poll.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>

namespace gharial::annotate {
namespace {

/// Of connections, or of new ones on a listener, before the other sources have their turn.
constexpr int most_in_a_round = 32;

/// A connection that cannot be accepted now, for want of a descriptor or of room, must not keep the thread awake.
constexpr std::uint32_t on_each_arrival = EPOLLIN | EPOLLET;

void send_byte(const Handle& socket) {
    ::send(socket.fd(), "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

std::string why_unclaimed(const Addresses& addresses, int error) {
    return error == EADDRINUSE ? "@" + addresses.name + " is busy: another program, such as gatord, has it"
                               : "cannot listen on @" + addresses.name + ": " + error_text(error);
}

class SocketSource final : public Source {
public:
    SocketSource(Context& context, Addresses addresses)
        : context_(context), host_(context.host), addresses_(std::move(addresses)), allowances_(host_),
          most_connections_(host_.integer_option("max_connections")), epoll_(::epoll_create1(EPOLL_CLOEXEC)) {
        if (!epoll_) {
            throw std::runtime_error("cannot make an epoll descriptor: " + error_text(errno));
        }
        host_.wake(&gharial_host_wake::watch, epoll_.fd(), POLLIN);
        take_addresses(false);
    }

    ~SocketSource() override {
        // The queue's goes last, so that the next capture finds the others free.
        while (!claim_.listeners.empty()) {
            claim_.listeners.pop_back();
        }
    }

    bool read() override {
        std::array<epoll_event, most_in_a_round> ready{};
        const int count = has_stopped_ ? 0 : ::epoll_wait(epoll_.fd(), ready.data(), ready.size(), 0);
        bool has_worked = false;
        for (int place = 0; place < count; ++place) {
            has_worked = attend(ready[place].data.fd) || has_worked;
        }
        return has_worked;
    }

    // A program that has just ended left all that it sent in the kernel, perhaps on a connection not yet accepted.
    void stop() override {
        if (claim_.holder) {
            hear_holder(false);
        }
        has_stopped_ = true;
        drain_clients();
        for (const Listener& listener : claim_.listeners) {
            for (int left = SOMAXCONN; left > 0 && accept_one(listener); --left) {
                drain_clients();
            }
        }
        for (const auto& [fd, connection] : connections_) {
            send_byte(connection.socket);
        }
    }

private:
    struct Connection {
        Handle socket;
        std::int32_t peer = 0;
        std::unique_ptr<SocketClient> client; ///< null on the parent socket
    };
    struct Waiting {
        Handle socket;
        bool is_told = false;
    };
    enum class Received : std::uint8_t { some, nothing, end };

    bool watch(const Handle& socket, std::uint32_t events = EPOLLIN, int operation = EPOLL_CTL_ADD) const {
        epoll_event event{.events = events, .data = {.fd = socket.fd()}};
        return ::epoll_ctl(epoll_.fd(), operation, socket.fd(), &event) == 0;
    }

    /// Closing is not enough while a forked child has a copy.
    void unwatch(const Handle& socket) const { ::epoll_ctl(epoll_.fd(), EPOLL_CTL_DEL, socket.fd(), nullptr); }

    void take_addresses(bool follows_holder) {
        claim_ = claim(addresses_, host_, follows_holder);
        for (const Listener& listener : claim_.listeners) {
            watch(listener.socket, on_each_arrival);
        }
        if (claim_.holder) {
            watch(claim_.holder);
            host_.debug("@" + addresses_.name + " is busy: another capture has it");
        } else if (claim_.error == EADDRINUSE) {
            host_.warn(why_unclaimed(addresses_, claim_.error) + ", so nothing from Arm's library is recorded");
        } else if (claim_.error != 0) {
            host_.debug(why_unclaimed(addresses_, claim_.error));
        }
    }

    bool attend(int fd) {
        if (const auto connection = connections_.find(fd); connection != connections_.end()) {
            if (receive(connection->second) == Received::end) {
                drop(connection);
            }
            return true;
        }
        if (fd == claim_.holder.fd()) {
            hear_holder(true);
            return true;
        }
        int accepted = 0;
        for (const Listener& listener : claim_.listeners) {
            while (listener.socket.fd() == fd && accepted < most_in_a_round && accept_one(listener)) {
                if (++accepted == most_in_a_round) {
                    watch(listener.socket, on_each_arrival, EPOLL_CTL_MOD); // for the rest
                }
            }
        }
        return accepted != 0;
    }

    void hear_holder(bool may_take_over) {
        char byte = 0;
        const ssize_t size = ::recv(claim_.holder.fd(), &byte, 1, 0);
        if (size > 0 && !std::exchange(has_told_of_holder_, true)) {
            host_.warn("@" + addresses_.name +
                       " is busy: what Arm's library sends goes to an earlier capture, until that ends");
        } else if (size == 0 || (size < 0 && errno != EAGAIN)) {
            unwatch(claim_.holder);
            if (may_take_over) {
                take_addresses(true);
            }
        }
    }

    /// The other providers need descriptors too, and one of them may raise the limit at any time.
    std::size_t connection_limit() const {
        rlimit limit{};
        ::getrlimit(RLIMIT_NOFILE, &limit);
        return std::min<rlim_t>(most_connections_, limit.rlim_cur / 4);
    }

    bool accept_one(const Listener& listener) {
        if (listener.role == Role::queue && !has_room_in_queue()) {
            return false;
        }
        Handle socket(::accept4(listener.socket.fd(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
        if (!socket) {
            return false;
        }
        if (listener.role == Role::queue) {
            queue_.push_back({std::move(socket)});
            tell_queue();
            return true;
        }
        const Peer caller = peer_of(socket);
        if (!may_annotate(caller, context_.request)) {
            if (listener.role == Role::data && !std::exchange(has_told_of_stranger_, true)) {
                host_.warn("the annotations of other users' programs, such as process " + std::to_string(caller.pid) +
                           ", are left out; a system-wide capture takes them");
            }
            return true;
        }
        const std::int32_t peer = caller.pid;
        const auto own = connections_of_.find(peer);
        const std::size_t limit = connection_limit();
        if (connections_.size() >= limit || (own != connections_of_.end() && own->second >= limit / 2) ||
            !watch(socket)) {
            if (listener.role == Role::data) {
                allowances_.lose(peer,
                                 "a connection is refused, as annotate.max_connections or `ulimit -n` allows no more");
            }
            return true;
        }
        ++connections_of_[peer];
        Connection connection{std::move(socket), peer};
        if (listener.role == Role::data) {
            connection.client = std::make_unique<SocketClient>(context_, allowances_, peer);
        }
        connections_.emplace(connection.socket.fd(), std::move(connection));
        tell_queue();
        return true;
    }

    // One that is turned away tries again, so with too many the rest are left in the listener's backlog.
    bool has_room_in_queue() {
        constexpr std::size_t longest_queue = 32;
        std::erase_if(queue_, [](const Waiting& waiting) {
            pollfd state{waiting.socket.fd(), POLLIN, 0};
            return ::poll(&state, 1, 0) > 0;
        });
        return queue_.size() < longest_queue;
    }

    /// The captures that wait lose nothing until a program comes, so only then do they warn.
    void tell_queue() {
        for (Waiting& waiting : queue_) {
            if (!connections_.empty() && !std::exchange(waiting.is_told, true)) {
                send_byte(waiting.socket);
            }
        }
    }

    Received receive(const Connection& connection) {
        buffer_.resize(GHARIAL_RAW_MAX_UNIT);
        const ssize_t size = ::recv(connection.socket.fd(), buffer_.data(), buffer_.size(), 0);
        if (size < 0 && errno == EAGAIN) {
            return Received::nothing;
        }
        // Only data connections have anything to say.
        return size > 0 && connection.client &&
                       connection.client->take({buffer_.data(), static_cast<std::size_t>(size)})
                   ? Received::some
                   : Received::end;
    }

    std::map<int, Connection>::iterator drop(std::map<int, Connection>::iterator connection) {
        if (connection->second.client) {
            connection->second.client->end();
        }
        if (--connections_of_[connection->second.peer] == 0) {
            connections_of_.erase(connection->second.peer);
        }
        unwatch(connection->second.socket);
        return connections_.erase(connection);
    }

    void drain_clients() {
        for (auto connection = connections_.begin(); connection != connections_.end();) {
            if (!connection->second.client) {
                ++connection;
                continue;
            }
            // Nothing more can come over a Unix socket, and the count bounds a flood over TCP.
            constexpr int most_reads = 128;
            ::shutdown(connection->second.socket.fd(), SHUT_RD);
            for (int left = most_reads; left > 0 && receive(connection->second) == Received::some; --left) {
            }
            connection = drop(connection);
        }
    }

    Context& context_;
    const Host& host_;
    Addresses addresses_;
    Allowances allowances_;
    std::size_t most_connections_;
    Handle epoll_;
    std::map<int, Connection> connections_;              ///< by descriptor
    std::map<std::int32_t, std::size_t> connections_of_; ///< by peer
    std::vector<Waiting> queue_;
    Claim claim_;
    std::vector<char> buffer_;
    bool has_told_of_holder_ = false;
    bool has_told_of_stranger_ = false;
    bool has_stopped_ = false;
};

} // namespace

std::vector<Option> socket_options() {
    const auto number = [](const char* name, const char* description, const char* usual, std::int64_t least,
                           std::int64_t most) {
        return Option{.type = GHARIAL_OPTION_INTEGER,
                      .minimum = least,
                      .maximum = most,
                      .name = name,
                      .description = description,
                      .default_value = usual,
                      .flags = GHARIAL_OPTION_SIZES_MEMORY};
    };
    // The addresses are text, which no client of the server can set.
    return {{.name = "socket",
             .description = "the abstract socket for Arm's library; empty for none",
             .default_value = "streamline-annotate"},
            {.name = "annotation_ports",
             .description = "the loopback's ports for Arm's library built for TCP: 8082,8083",
             .default_value = "",
             .flags = GHARIAL_OPTION_SHARED},
            number("max_connections", "to those sockets; one program gets half", "1024", 4, 16384),
            number("program_rate_kib", "KiB a second that one program may send there", "32768", 1, 1 << 30),
            number("image_memory_kib", "KiB for images that are arriving; one program gets half", "32768", 0, 1 << 18)};
}

void check_sockets(const Host& host) {
    const Addresses addresses(host);
    if (addresses.name.empty()) {
        return host.check_passed("Arm's sockets", "turned off");
    }
    if (const Claim claimed = claim(addresses, host); claimed.holder) {
        host.check_limited("Arm's sockets", "@" + addresses.name + " is busy: another capture has it",
                           "wait for that capture to end");
    } else if (claimed.error != 0) {
        host.check_limited("Arm's sockets", why_unclaimed(addresses, claimed.error),
                           claimed.error == EADDRINUSE ? "stop that program" : "allow the agent Unix sockets");
    } else {
        host.check_passed("Arm's sockets", "@" + addresses.name + " is free");
    }
}

std::unique_ptr<Source> open_sockets(Context& context) {
    Addresses addresses(context.host);
    if (addresses.name.empty() && addresses.data_port == 0) {
        return nullptr;
    }
    return std::make_unique<SocketSource>(context, std::move(addresses));
}

} // namespace gharial::annotate
