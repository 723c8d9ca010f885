#pragma once

#include "core/base/error.hpp"

#include <cstdint>

namespace gharial::core {

/// Where a server listens, or a client connects.
struct Address {
    enum class Kind { tcp, abstract, path };
    static constexpr std::uint16_t usual_port = 8080;

    Kind kind = Kind::tcp;
    std::string name; ///< a host, empty for every interface; an abstract socket's name without its @; or a path
    std::uint16_t port = usual_port;

    std::string text() const;
};

/// HOST:PORT, [IPV6]:PORT, :PORT, HOST, @NAME, or a path with a slash in it. Throws Error.
Address parse_address(std::string_view text, const Origin& origin);

} // namespace gharial::core
