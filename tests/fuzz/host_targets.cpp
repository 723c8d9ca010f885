// What the agent is sent: by a client, and by a provider's process.

#include "core/apc/encoder.hpp"
#include "core/buffer/ring_reader.hpp"
#include "core/capture/intake.hpp"
#include "core/flight/history.hpp"
#include "core/host/options.hpp"
#include "core/provider/channel.hpp"
#include "core/wire/connection.hpp"
#include "core/wire/entries.hpp"
#include "core/wire/protocol.hpp"
#include "tests/fuzz/input.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/memory_capture.hpp"

#include <sys/socket.h>

namespace gharial::fuzz {
namespace {

/// A socket whose peer has sent these bytes, or as many as fit, and gone.
core::UniqueFd socket_holding(std::string_view bytes) {
    auto [near, far] = core::Channel::make_sockets();
    ::send(far.get(), bytes.data(), bytes.size(), MSG_DONTWAIT);
    return std::move(near);
}

bool run_wire(std::string_view input) {
    wire::Connection connection(socket_holding(input), wire::largest_command);
    std::optional<std::string> line;
    do {
        line = connection.take_line();
    } while (line && *line != wire::client_greeting);
    std::string again;
    while (const auto message = connection.take_message()) {
        wire::append_message(again, message->type, message->body);
    }
    require(input.find(again) != std::string_view::npos, "the messages are the bytes that were sent");
    return line && !connection.has_part_of_message();
}

bool run_wire_session(std::string_view input) {
    core::Session session;
    wire::decode_session(input, session);
    wire::encode_session(session);
    return true;
}

bool run_wire_query(std::string_view input) {
    const std::string body = wire::encode_query(wire::decode_query(input));
    require(wire::encode_query(wire::decode_query(body)) == body, "a query survives the wire");
    return true;
}

template <typename Fields>
bool is_message_of(const core::Message& message) {
    const auto fields = message.as<Fields>();
    if (fields) {
        const std::vector<std::byte> again = core::encode(*fields);
        require(again.size() <= message.payload.size() &&
                    std::equal(again.begin(), again.end(), message.payload.begin()),
                "a message encodes as it came");
    }
    return fields.has_value();
}

template <typename... Fields>
bool is_message_of_any(const core::Message& message) {
    return (is_message_of<Fields>(message) || ...);
}

bool run_provider_messages(std::string_view input) {
    using namespace core::message;
    core::Channel channel(socket_holding(input));
    bool are_all_known = true;
    while (const auto message = channel.receive(0)) {
        are_all_known &= is_message_of_any<Hello, Log, Loaded, Described, Adopted, Checked, Opened, Stopped>(*message);
        if (const auto loaded = message->as<Loaded>()) {
            core::Settings settings;
            for (const auto& option : loaded->options) {
                settings[option.name].value = option.default_value;
            }
            core::resolve_options("acme", loaded->options, {{}, {}, settings});
        }
    }
    return are_all_known && !channel.has_part_of_message();
}

bool run_provider_ring(std::string_view input) {
    constexpr std::size_t capacity = 512;
    const auto memory = core::RingMemory::create(capacity);
    core::RingReader reader(memory, capacity);
    bool is_sound = true;
    // Each part is the writer's position, and what it has made of the memory by then.
    while (is_sound && !input.empty()) {
        const std::string part = take_part(input);
        std::string_view bytes = part;
        memory->header().written = take_value<std::uint64_t>(bytes);
        bytes.copy(reinterpret_cast<char*>(memory->data()), capacity);
        is_sound = reader.drain([&](const core::Record& record) {
            require(record.payload.data() + record.payload.size() <= memory->data() + capacity,
                    "a record lies in its ring");
        });
    }
    return is_sound;
}

/// Gives each record to the encoder, and to the flight recorder's history.
struct BothDestinations : core::RecordSink {
    explicit BothDestinations(core::Encoder& stream) : encoder(stream) {}

    void take(std::int32_t source, const core::Record& record) override {
        encoder.take(source, record);
        history.append(record, 1);
        if (history.data_bytes() > 1024) {
            history.forget_oldest(1024);
        }
    }

    core::Encoder& encoder;
    core::History history{256};
};

/// Each part is a byte for the record's type, and its payload.
bool run_provider_records(std::string_view input) {
    constexpr std::uint64_t start = 5 * core::second;
    constexpr std::uint64_t end = 7 * core::second;
    const core::CaptureInfo info{.providers = {{.name = "acme", .counters = {0, 1, 2}}},
                                 .counters = {{.name = "level", .provider = 0, .key = 4},
                                              {.name = "total", .provider = 0, .key = 6},
                                              {.name = "real", .provider = 0, .key = 8, .decimals = 3}}};
    core::FrameBuffer frames;
    core::Encoder encoder(info, start, frames);
    BothDestinations destinations(encoder);
    core::Intake intake(0, {{true, 0}, {true, 16}, {true, 64}}, 2, start);
    while (!input.empty()) {
        const std::string part = take_part(input);
        std::string_view rest = part;
        const auto type = static_cast<core::RecordType>(take_value<std::uint8_t>(rest));
        const core::Bytes bytes = std::as_bytes(std::span(rest));
        const std::vector<std::byte> aligned(bytes.begin(), bytes.end());
        intake.take({type, aligned}, end, destinations);
    }
    intake.end_run(end, destinations);
    intake.report_losses(end, destinations);
    encoder.finish(end, {.cause = "the input ended"});

    test::MemoryCapture capture(frames.contents());
    const auto damage = capture.replay({}).damage;
    require(!damage, "whatever a provider sends, the capture is complete: " + (damage ? damage->text() : ""));
    return intake.tally().lost[static_cast<int>(apc::LossCause::malformed)] == 0;
}

} // namespace

std::vector<Target> host_targets() {
    return {{"wire", run_wire},
            {"wire_session", run_wire_session},
            {"wire_query", run_wire_query},
            {"provider_messages", run_provider_messages},
            {"provider_ring", run_provider_ring},
            {"provider_records", run_provider_records}};
}

} // namespace gharial::fuzz
