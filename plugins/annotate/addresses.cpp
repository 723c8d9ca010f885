#include "plugins/annotate/addresses.hpp"

#include <gharial/files.hpp>
#include <gharial/parse.hpp>

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <cstddef>

namespace gharial::annotate {
namespace {

constexpr std::size_t longest_name = 96;
constexpr std::string_view queue_suffix = "-queue";

struct Address {
    union {
        sockaddr any;
        sockaddr_un local;
        sockaddr_in ip4;
        sockaddr_in6 ip6;
    };
    socklen_t size;
};

Address abstract_address(const std::string& name) {
    Address address{.local = {.sun_family = AF_UNIX}};
    address.size = offsetof(sockaddr_un, sun_path) + 1 + name.copy(address.local.sun_path + 1, name.size());
    return address;
}

std::array<Address, 2> loopback_addresses(std::uint16_t port) {
    return {Address{.ip4 = {AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}}, .size = sizeof(sockaddr_in)},
            Address{.ip6 = {AF_INET6, htons(port), 0, in6addr_loopback}, .size = sizeof(sockaddr_in6)}};
}

Handle socket_for(const Address& address) {
    return Handle(::socket(address.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
}

/// Returns 0 or an errno value.
int add_listener(const Address& address, Role role, std::vector<Listener>& listeners) {
    constexpr int on = 1;
    Handle socket = socket_for(address);
    if (!socket || ::setsockopt(socket.fd(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        ::bind(socket.fd(), &address.any, address.size) != 0 || ::listen(socket.fd(), SOMAXCONN) != 0) {
        return errno;
    }
    listeners.push_back({role, std::move(socket)});
    return 0;
}

/// The queue's socket is the lock. A program turns to the data socket as soon as it finds the parent.
Claim claim_abstract(const std::string& name) {
    Claim claimed;
    const Address queue = abstract_address(name + std::string(queue_suffix));
    claimed.error = add_listener(queue, Role::queue, claimed.listeners);
    if (claimed.error == EADDRINUSE) {
        if (Handle holder = socket_for(queue); ::connect(holder.fd(), &queue.any, queue.size) == 0) {
            return {.holder = std::move(holder)};
        }
        return {.error = EADDRINUSE, .is_changing_hands = true};
    }
    if (claimed.error == 0) {
        claimed.error = add_listener(abstract_address(name), Role::data, claimed.listeners);
    }
    if (claimed.error == 0) {
        claimed.error = add_listener(abstract_address(name + "-parent"), Role::parent, claimed.listeners);
    }
    return claimed.error == 0 ? std::move(claimed) : Claim{.error = claimed.error};
}

/// As with gatord, a port that cannot be had is no fault: few programs are built to use one.
void add_port(std::uint16_t port, Role role, std::vector<Listener>& listeners, const Host& host) {
    for (const Address& address : loopback_addresses(port)) {
        if (const int error = add_listener(address, role, listeners)) {
            host.debug("cannot listen on port " + std::to_string(port) + ": " + error_text(error));
        }
    }
}

} // namespace

Addresses::Addresses(const Host& host) : name(host.option("socket")) {
    if (name.size() > longest_name) {
        throw std::runtime_error("its option socket may have at most " + std::to_string(longest_name) + " bytes");
    }
    if (std::string_view ports = host.option("annotation_ports"); !ports.empty()) {
        const std::uint64_t parent = to_unsigned(take_until(ports, ',')).value_or(0);
        const std::uint64_t data = to_unsigned(ports).value_or(0);
        if (parent == 0 || data == 0 || parent == data || std::max(parent, data) > UINT16_MAX) {
            throw std::runtime_error("its option annotation_ports must be two different ports, such as 8082,8083");
        }
        parent_port = static_cast<std::uint16_t>(parent);
        data_port = static_cast<std::uint16_t>(data);
    }
}

Claim claim(const Addresses& addresses, const Host& host, bool follows_holder) {
    constexpr int tries = 50;
    constexpr useconds_t pause = 10'000;
    Claim claimed = addresses.name.empty() ? Claim{} : claim_abstract(addresses.name);
    // One that was killed lets go of them in any order. gatord keeps them, and must not delay every start.
    for (int tried = 1;
         claimed.error == EADDRINUSE && tried < (follows_holder || claimed.is_changing_hands ? tries : 2); ++tried) {
        ::usleep(pause);
        claimed = claim_abstract(addresses.name);
    }
    if (!claimed.holder && claimed.error == 0 && addresses.data_port != 0) {
        add_port(addresses.data_port, Role::data, claimed.listeners, host);
        add_port(addresses.parent_port, Role::parent, claimed.listeners, host);
    }
    return claimed;
}

} // namespace gharial::annotate
