#pragma once

// The numbers of gatord's protocol, and of our additions. See docs/protocol.md.

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gharial::wire {

constexpr std::string_view client_greeting = "STREAMLINE";
constexpr std::string_view server_greeting = "GATOR "; ///< and then the protocol's version
constexpr std::size_t longest_greeting_line = 64;

constexpr std::size_t largest_command = std::size_t{1} << 20;

/// A client that requests XML of this type turns the additions on. gatord answers NAK.
constexpr std::string_view additions_request = "gharial";
constexpr int additions_version = 1;

enum class Command : std::uint8_t {
    request_xml = 0,
    deliver_xml = 1,
    start = 2,
    stop = 3,
    disconnect = 4,
    ping = 5,
    exit = 6,
    request_current_config = 7,

    deliver_session = 0x40, ///< answered by ack
    query = 0x41,           ///< answered by messages and a result, and then ack
};

enum class Response : std::uint8_t {
    xml = 1,
    data = 3,
    ack = 4,
    nak = 5,
    current_config = 6,
    log = 7,
    activity_started = 8,
    error = 0xff,

    message = 0x40,  ///< one line for the user, at any time
    result = 0x41,   ///< a query's standard output
    document = 0x42, ///< after start and before the data: a file's name, a NUL, and its text
};

} // namespace gharial::wire
