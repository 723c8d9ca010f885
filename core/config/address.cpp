#include "core/config/address.hpp"

#include "core/base/format.hpp"
#include "core/config/values.hpp"
#include "core/input/words.hpp"

#include <gharial/parse.hpp>

#include <sys/un.h>

#include <algorithm>

namespace gharial::core {

std::string Address::text() const {
    if (kind != Kind::tcp) {
        return (kind == Kind::abstract ? "@" : "") + name;
    }
    return name.find(':') == std::string::npos ? formatted("{}:{}", name, port) : formatted("[{}]:{}", name, port);
}

Address parse_address(std::string_view text, const Origin& origin) {
    text = trim(text);
    const auto refusal = [&] {
        return Error(origin, "an address must be HOST:PORT, [IPV6]:PORT, :PORT, @NAME or the path of a socket, not " +
                                 in_quotes(text));
    };
    // A bare number would be taken for a host's address.
    if (text.empty() || text == "@" || to_unsigned(text) || text.find("://") != std::string_view::npos) {
        throw refusal();
    }
    if (text.starts_with('@') || text.find('/') != std::string_view::npos) {
        constexpr std::size_t longest = sizeof(sockaddr_un::sun_path) - 1;
        if (text.size() > longest) {
            throw Error(origin, formatted("a socket's name has at most {} bytes, and {} has {}", longest,
                                          in_quotes(text), text.size()));
        }
        return text.starts_with('@') ? Address{Address::Kind::abstract, std::string(text.substr(1))}
                                     : Address{Address::Kind::path, std::string(text)};
    }

    std::string_view host = text;
    std::string_view rest;
    if (text.starts_with('[')) {
        const std::size_t close = text.find(']');
        if (close == std::string_view::npos) {
            throw refusal();
        }
        host = text.substr(1, close - 1);
        rest = text.substr(close + 1);
    } else if (std::count(text.begin(), text.end(), ':') == 1) {
        host = text.substr(0, text.find(':'));
        rest = text.substr(host.size());
    }
    if ((!rest.empty() && !rest.starts_with(':')) || host.find_first_of(" \t,") != std::string_view::npos) {
        throw refusal();
    }
    Address address{Address::Kind::tcp, std::string(host == "*" ? "" : host)};
    if (!rest.empty()) {
        address.port = parse_integer(rest.substr(1), 0, UINT16_MAX, "a port", origin);
    }
    return address;
}

} // namespace gharial::core
