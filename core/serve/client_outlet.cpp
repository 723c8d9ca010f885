#include "core/serve/client_outlet.hpp"

#include "core/apc/documents.hpp"
#include "core/base/error.hpp"
#include "core/base/fields.hpp"
#include "core/base/format.hpp"

namespace gharial::core {
namespace {

/// With this much unsent, no more is taken from the providers.
constexpr std::size_t backlog_limit = std::size_t{1} << 20;
constexpr std::size_t batch_limit = std::size_t{128} << 10;

} // namespace

ClientOutlet::ClientOutlet(ClientLink& link, const Session& session)
    : link_(link), live_period_(session.live_rate_ms != 0 ? session.live_rate_ms * millisecond : second) {}

FrameSink& ClientOutlet::open(const CaptureInfo& info) {
    if (!info.is_plain) {
        const auto send = [this](std::string name, const std::string& text) {
            link_.connection().queue(wire::Response::document, name.append(1, '\0').append(text));
        };
        send("events.xml", info.events_xml);
        send("counters.xml", counters_xml(info));
        send("captured.xml", captured_xml(info));
    }
    return *this;
}

void ClientOutlet::write(std::string_view frames, Then then) {
    if (link_.failure()) {
        return;
    }
    size_ += frames.size();
    while (!frames.empty()) {
        const auto size = load<std::uint32_t>(reinterpret_cast<const std::byte*>(frames.data()));
        wire::append_message(batch_, static_cast<std::uint8_t>(wire::Response::data), frames.substr(sizeof size, size));
        frames.remove_prefix(sizeof size + size);
    }
    // Flushes come on ticks, so this one sends if the next would be too late.
    const bool is_due = then == Then::flush && now() + longest_tick > next_send_ + 5 * millisecond;
    if (is_due || then == Then::end || batch_.size() >= batch_limit) {
        next_send_ = is_due ? now() + live_period_ : next_send_;
        link_.connection().queue_bytes(std::exchange(batch_, {}));
        await_unsent_at_most(!may_wait_ ? SIZE_MAX : then == Then::end ? 0 : backlog_limit);
    }
}

void ClientOutlet::await_unsent_at_most(std::size_t bytes) {
    wire::Connection& connection = link_.connection();
    for (link_.send_some(); !link_.failure() && connection.unsent() > bytes; link_.send_some()) {
        connection.wait(now() + 250 * millisecond, hears_pings_);
        try {
            while (const auto command = hears_pings_ ? connection.take_message() : std::nullopt) {
                hears_pings_ = !command->is(wire::Command::ping) || !obey(*command);
            }
        } catch (const Error&) {
            hears_pings_ = false; // the capture is ending anyway
        }
    }
}

bool ClientOutlet::is_backed_up() const {
    return link_.connection().unsent() >= backlog_limit;
}

std::uint64_t ClientOutlet::next_attention() const {
    if (has_more_commands_) {
        return 0;
    }
    return link_.connection().unsent() != 0 ? now() + 2 * millisecond : never;
}

std::optional<std::string> ClientOutlet::attend() {
    constexpr int most_commands = 64; // so that a flood of them cannot starve the capture
    wire::Connection& connection = link_.connection();
    has_more_commands_ = true;
    try {
        for (int count = 0; count < most_commands && has_more_commands_; ++count) {
            const auto command = connection.take_message();
            has_more_commands_ = command.has_value();
            if (auto cause = command ? obey(*command) : std::nullopt) {
                return cause;
            }
        }
    } catch (const Error& error) {
        return formatted("from the client, {}", error.what());
    }
    link_.send_some();
    if (!has_more_commands_ && connection.has_input_ended()) {
        return "the client has gone";
    }
    return link_.failure();
}

std::optional<std::string> ClientOutlet::obey(const wire::Message& command) {
    using wire::Command;
    switch (static_cast<Command>(command.type)) {
    case Command::stop:
    case Command::exit: return "the client stopped it";
    case Command::ping: {
        constexpr std::size_t most_waiting = 10'000;
        if (link_.connection().unsent_pieces() > most_waiting) {
            return "the client sends pings and reads no answers";
        }
        // Ahead of the data, since Streamline gives up on a target that is slow to answer.
        std::string answer;
        wire::append_message(answer, static_cast<std::uint8_t>(wire::Response::ack), {});
        link_.connection().queue_bytes_first(std::move(answer));
        return std::nullopt;
    }
    case Command::request_xml:
    case Command::deliver_xml:
    case Command::start:
    case Command::disconnect:
    case Command::request_current_config: return std::nullopt;
    default: return formatted("the client sent the unknown command {}", command.type);
    }
}

} // namespace gharial::core
