// Messages come out of a stream as they went in, however its bytes are split on the way.

#include "core/provider/channel.hpp"
#include "core/wire/connection.hpp"
#include "core/wire/entries.hpp"
#include "core/wire/protocol.hpp"
#include "tests/unit/properties/chance.hpp"

#include <gharial/annotate_wire/stream.hpp>

#include <sys/socket.h>

namespace gharial::test {
namespace {

using Messages = std::vector<std::pair<int, std::string>>;

Messages random_messages(Chance& chance) {
    Messages messages(1 + chance.below(20));
    for (auto& [type, body] : messages) {
        type = static_cast<int>(chance.below(256));
        body = chance.bytes(chance.one_in(3) ? 0 : 200);
    }
    return messages;
}

/// Calls `after_each` when each piece can be read from the socket's peer.
template <typename Then>
void send_in_pieces(Chance& chance, const core::UniqueFd& socket, std::string_view bytes, Then after_each) {
    while (!bytes.empty()) {
        const std::string_view piece = chance.take_piece(bytes);
        ASSERT_EQ(::write(socket.get(), piece.data(), piece.size()), std::ssize(piece));
        after_each();
    }
}

TEST(WireProtocol, MessagesSurviveAnySplit) {
    for_seeds(50, [](Chance& chance) {
        const Messages sent = random_messages(chance);
        std::string bytes;
        for (const auto& [type, body] : sent) {
            wire::append_message(bytes, type, body);
        }
        auto sockets = core::Channel::make_sockets();
        wire::Connection connection(std::move(sockets.first), wire::largest_command);
        Messages received;
        send_in_pieces(chance, sockets.second, bytes, [&] {
            while (const auto message = connection.take_message()) {
                received.emplace_back(message->type, message->body);
            }
        });
        EXPECT_EQ(received, sent);
        EXPECT_FALSE(connection.has_part_of_message());
    });
}

TEST(WireProtocol, ASessionArrivesAsItWasTyped) {
    for_seeds(100, [](Chance& chance) {
        core::Session sent{.command = {chance.bytes(30, 1), chance.bytes(1, 1), "=" + chance.bytes(30, 1)},
                           .working_directory = chance.bytes(30, 1),
                           .pids = {static_cast<int>(1 + chance.below(INT32_MAX))},
                           .duration_seconds = static_cast<double>(chance.below(1 << 20)) / 64,
                           .poll_rate = static_cast<double>(1 + chance.below(100'000)) / 7};
        const core::CounterChoice counter{"slot", chance.number(), 1 + chance.below(1 << 30), chance.one_in(2)};
        sent.counters = {counter};
        sent.providers["acme"].options["device"].value = chance.bytes(30, 1);

        core::Session received;
        wire::decode_session(wire::encode_session(sent), received);
        const auto fields = [](const core::Session& session) {
            const core::CounterChoice& choice = session.counters.value().at(0);
            return std::tuple(session.command, session.working_directory, session.pids, session.duration_seconds,
                              session.poll_rate, choice.event_code, choice.sample_period, choice.may_be_absent,
                              session.providers.at("acme").options.at("device").value);
        };
        EXPECT_EQ(fields(received), fields(sent));
    });
}

core::message::Opened random_answer(Chance& chance) {
    core::message::Opened answer{.answer = {GHARIAL_BUSY, chance.bytes(20)}, .rate = 0.5};
    for (std::uint64_t left = chance.below(5); left > 0; --left) {
        answer.grants.push_back({1, static_cast<std::uint32_t>(chance.number()), chance.bytes(20)});
        answer.attributes.push_back({chance.bytes(20), chance.bytes(20)});
    }
    return answer;
}

TEST(ProviderChannel, MessagesSurviveAnySplit) {
    for_seeds(50, [](Chance& chance) {
        auto tap = core::Channel::make_sockets();
        core::Channel sender(std::move(tap.first));
        std::vector<std::vector<std::byte>> sent;
        while (sent.size() < 5) {
            const core::message::Opened answer = random_answer(chance);
            ASSERT_TRUE(sender.send(answer));
            sent.push_back(core::encode(answer));
        }
        std::string bytes(1 << 16, '\0');
        bytes.resize(::recv(tap.second.get(), bytes.data(), bytes.size(), MSG_DONTWAIT));

        auto sockets = core::Channel::make_sockets();
        core::Channel receiver(std::move(sockets.first));
        std::vector<std::vector<std::byte>> received;
        send_in_pieces(chance, sockets.second, bytes, [&] {
            while (const auto message = receiver.receive(0)) {
                received.push_back(core::encode(message->as<core::message::Opened>().value()));
            }
        });
        EXPECT_EQ(received, sent);
    });
}

TEST(ProviderChannel, NoPartOfAMessagePassesForAWholeOne) {
    for_seeds(30, [](Chance& chance) {
        const std::vector<std::byte> bytes = core::encode(random_answer(chance));
        for (std::size_t size = 0; size <= bytes.size(); ++size) {
            EXPECT_EQ(core::decode<core::message::Opened>({bytes.data(), size}).has_value(), size == bytes.size());
        }
    });
}

/// Wants the messages of odd types.
struct OddMessages : annotate_wire::StreamParser {
    void on_hello(const annotate_wire::Hello& hello) override { from = hello.fields(); }
    bool wants(std::uint8_t type, std::uint32_t /*body_size*/) override { return type % 2 == 1; }
    void on_message(std::uint8_t type, std::string_view body) override { messages.emplace_back(type, body); }

    std::string from;
    Messages messages;
};

TEST(AnnotationStream, WantedMessagesSurviveAnySplit) {
    for_seeds(100, [](Chance& chance) {
        const annotate_wire::Hello hello{static_cast<std::int32_t>(chance.number()), 7};
        std::string bytes = hello.greeting() + "\n" + hello.fields();
        Messages sent = random_messages(chance);
        for (const auto& [type, body] : sent) {
            annotate_wire::append_message_header(bytes, type, body.size());
            bytes += body;
        }
        OddMessages parser;
        for (std::string_view rest = bytes; !rest.empty();) {
            ASSERT_TRUE(parser.feed(chance.take_piece(rest)));
        }
        std::erase_if(sent, [](const auto& message) { return message.first % 2 == 0; });
        EXPECT_EQ(parser.from, hello.fields());
        EXPECT_EQ(parser.messages, sent);
        EXPECT_FALSE(parser.is_cut());
    });
}

} // namespace
} // namespace gharial::test
