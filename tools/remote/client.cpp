// The client's handshake and requests. Its capture is in client_capture.cpp.

#include "tools/remote/client.hpp"

#include "core/apc/format.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/input/text_file.hpp"
#include "core/input/words.hpp"
#include "core/input/xml.hpp"
#include "core/wire/entries.hpp"
#include "tools/remote/server_error.hpp"

#include <gharial/parse.hpp>

#include <poll.h>

namespace gharial::tools {
namespace {

using core::formatted;
using wire::Command;
using wire::Response;

class ServerIsBusy : public LinkError {
public:
    using LinkError::LinkError;
};

std::string request_for(std::string_view type) {
    return core::write_xml({.name = "request", .attributes = {{"type", std::string(type)}}});
}

/// gatord's messages have several lines, and some markup.
std::string one_line(std::string_view text) {
    constexpr std::size_t longest = 4096;
    std::string line(trim(text.substr(0, longest)));
    std::replace(line.begin(), line.end(), '\n', ' ');
    return core::printable(line);
}

} // namespace

Client::Client(Route& route, RemoteContext& context) : route_(route), context_(context) {
    // gatord counts a session as running until it has reaped its process.
    for (std::uint64_t last_try = 0;;) {
        connection_.emplace(route_.connect());
        name_ = route_.name();
        last_try = last_try != 0 ? last_try : core::now() + std::min(context_.patience(), 5 * core::second);
        try {
            greet();
            send(Command::request_xml, request_for(wire::additions_request));
            const wire::Message reply = await_reply();
            has_additions_ = reply.is(Response::xml);
            if (!has_additions_ && !reply.is(Response::nak)) {
                throw unexpected(reply);
            }
            return;
        } catch (const ServerIsBusy&) {
            if (core::now() >= last_try) {
                throw;
            }
            connection_.reset();
            context_.wait(core::now() + 200 * core::millisecond);
            context_.check_interruption();
        }
    }
}

Client::~Client() {
    if (!is_in_setup_) {
        return;
    }
    // Once the server has closed, it is nearly ready for the next connection.
    send(Command::disconnect);
    for (const std::uint64_t deadline = core::now() + core::second;
         !connection_->has_input_ended() && core::now() < deadline; connection_->discard_input()) {
        connection_->wait(deadline, true);
        connection_->send_some();
    }
}

void Client::greet() {
    connection_->queue_bytes(formatted("VERSION {}\n{}\n", apc::protocol_version, wire::client_greeting));
    last_heard_ = core::now();
    std::optional<std::string> line;
    while (!(line = connection_->take_line())) {
        context_.check_interruption();
        await_input(core::never);
    }
    const auto version = line->starts_with(wire::server_greeting)
                             ? to_integer(std::string_view(*line).substr(wire::server_greeting.size()))
                             : std::nullopt;
    if (!version) {
        throw failure("this is neither `gharial serve` nor gatord: it answered " + core::in_quotes(*line));
    }
    if (*version != apc::protocol_version) {
        context_.console().warn(formatted("{} speaks protocol {}, and gharial knows {}, so its capture may not open",
                                          name_, *version, apc::protocol_version));
    }
}

core::Error Client::failure(std::string_view text) const {
    return core::Error(formatted("{}: {}", name_, one_line(text)));
}

core::Error Client::unexpected(const wire::Message& message) const {
    return failure(message.is(Response::error) ? message.body
                                               : formatted("a message of type {} came out of turn", message.type));
}

void Client::send(Command command, std::string_view body) {
    connection_->queue(command, body);
    connection_->send_some();
}

std::optional<wire::Message> Client::take_message() {
    // On a slow link, one large message may take longer than the timeout.
    if (context_.wait(0, connection_->input_fd(), POLLIN)) {
        last_heard_ = core::now();
    }
    try {
        return connection_->take_message();
    } catch (const core::Error& error) {
        throw failure(error.what());
    }
}

/// Returns whether `other_fd` is ready.
bool Client::await_input(std::uint64_t deadline, int other_fd) {
    if (connection_->has_input_ended()) {
        throw LinkError(failure("the connection was closed").what());
    }
    const std::uint64_t limit = last_heard_ + context_.patience();
    if (core::now() >= limit) {
        throw LinkError(failure(formatted("nothing came for {:g} s", core::to_seconds(context_.patience()))).what());
    }
    connection_->send_some();
    if (other_fd < 0) {
        connection_->wait(std::min(deadline, limit), true, context_.signals().fd());
        return false;
    }
    pollfd watched[] = {
        {other_fd, POLLIN, 0}, {connection_->input_fd(), POLLIN, 0}, {context_.signals().fd(), POLLIN, 0}};
    const timespec timeout = core::time_until(std::min(deadline, limit));
    ::ppoll(watched, std::size(watched), &timeout, nullptr);
    return watched[0].revents != 0;
}

void Client::show(std::string_view line) {
    constexpr std::size_t most_lines = 5000;
    if (++lines_shown_ <= most_lines) {
        context_.console().say(
            formatted("{}: {}", name_, lines_shown_ < most_lines ? one_line(line) : "its further lines are left out"));
    }
}

wire::Message Client::await_reply() {
    last_heard_ = core::now();
    for (;;) {
        context_.check_interruption();
        std::optional<wire::Message> message = take_message();
        if (!message) {
            await_input(core::never);
        } else if (message->is(Response::error) && message->body.starts_with("Session already in progress")) {
            throw ServerIsBusy(failure("gatord has another client (Session already in progress)").what());
        } else if (message->is(Response::error)) {
            throw unexpected(*message);
        } else if (message->body.size() > core::largest_user_file) {
            throw failure("an answer is larger than " + core::byte_size_text(core::largest_user_file));
        } else if (message->is(Response::message)) {
            show(message->body);
        } else if (!message->is(Response::log)) {
            return std::move(*message);
        }
    }
}

std::string Client::await_body(Response type, std::string_view subject) {
    wire::Message reply = await_reply();
    if (reply.is(Response::nak)) {
        throw failure(formatted("it refused {}{}{}", subject, reply.body.empty() ? "" : ": ", reply.body));
    }
    if (!reply.is(type)) {
        throw unexpected(reply);
    }
    return std::move(reply.body);
}

std::string Client::request_xml(std::string_view type) {
    send(Command::request_xml, request_for(type));
    return await_body(Response::xml, formatted("the request for its {}", type));
}

std::string Client::request_current_config() {
    send(Command::request_current_config);
    return await_body(Response::current_config, "the request for its state");
}

void Client::deliver_xml(std::string_view document) {
    send(Command::deliver_xml, document);
    await_body(Response::ack, "a document");
}

void Client::deliver_session(const core::Session& session) {
    send(Command::deliver_session, wire::encode_session(session));
    await_body(Response::ack, "the session");
}

std::string Client::query(const core::Query& query) {
    send(Command::query, wire::encode_query(query));
    const std::string result = await_body(Response::result, "the query");
    await_body(Response::ack, "the query");
    std::string text;
    for (std::string_view rest = result; !rest.empty();) {
        text.append(core::printable(take_until(rest, '\n'))).push_back('\n');
    }
    return text;
}

} // namespace gharial::tools
