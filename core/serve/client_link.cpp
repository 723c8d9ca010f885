#include "core/serve/client_link.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"

namespace gharial::core {

ClientLink::ClientLink(wire::Connection connection, Signals& signals, double timeout_seconds)
    : connection_(std::move(connection)), signals_(signals), timeout_(from_seconds(timeout_seconds)),
      last_progress_(now()) {}

std::optional<int> ClientLink::take_ending_signal() {
    while (const auto number = signals_.next()) {
        if (*number != SIGCHLD && *number != SIGUSR2) {
            return number;
        }
    }
    return std::nullopt;
}

bool ClientLink::await_greeting() {
    constexpr int most_lines = 64;
    const std::uint64_t deadline = now() + std::min(timeout_, 10 * second);
    for (int lines = 0; lines < most_lines && now() < deadline && !take_ending_signal();) {
        if (const auto line = connection_.take_line()) {
            if (*line == wire::client_greeting) {
                return true;
            }
            ++lines;
        } else if (connection_.has_input_ended()) {
            break;
        } else {
            connection_.wait(deadline, true, signals_.fd());
        }
    }
    return false;
}

wire::Message ClientLink::await_command() {
    for (const std::uint64_t deadline = now() + timeout_;;) {
        send_some();
        if (const auto number = take_ending_signal()) {
            throw Error(formatted("the server is ending ({})", signal_name(*number)));
        }
        if (failure_) {
            throw Error(*failure_);
        }
        if (auto message = connection_.take_message()) {
            return std::move(*message);
        }
        if (connection_.has_input_ended()) {
            throw Error("the client has gone");
        }
        if (now() >= deadline) {
            throw Error(formatted("no whole command came in {:g} s", to_seconds(timeout_)));
        }
        connection_.wait(deadline, true, signals_.fd());
    }
}

void ClientLink::reply(wire::Response type, std::string_view body) {
    connection_.queue(type, body);
    await_unsent_at_most(0);
}

void ClientLink::send_some() {
    if (failure_) {
        return;
    }
    const bool has_sent = connection_.send_some();
    // A slow link frees room in the kernel long before there is enough for another send.
    const std::size_t in_transit = connection_.unsent() != 0 ? connection_.in_transit() : 0;
    if (has_sent || connection_.unsent() == 0 || in_transit != last_in_transit_) {
        last_progress_ = now();
    }
    last_in_transit_ = in_transit;
    if (connection_.send_error() != 0) {
        failure_ = system_failure("cannot send to the client", connection_.send_error()).what();
    } else if (now() - last_progress_ > timeout_) {
        failure_ = formatted("the client has read nothing for {:g} s", to_seconds(timeout_));
    }
}

void ClientLink::await_unsent_at_most(std::size_t bytes) {
    for (send_some(); !failure_ && connection_.unsent() > bytes; send_some()) {
        connection_.wait(now() + 250 * millisecond, false);
    }
}

void ClientLink::close() {
    await_unsent_at_most(0);
    connection_.end_output();
    // Closing with input unread would reset the connection, and the client could lose the end of its capture.
    std::size_t in_transit = connection_.in_transit();
    std::uint64_t progress = now();
    while (!failure_ && !connection_.has_input_ended() && now() - progress < (in_transit != 0 ? timeout_ : second)) {
        connection_.wait(now() + 100 * millisecond, true);
        connection_.discard_input();
        if (const std::size_t left = connection_.in_transit(); left != in_transit) {
            in_transit = left;
            progress = now();
        }
    }
}

} // namespace gharial::core
