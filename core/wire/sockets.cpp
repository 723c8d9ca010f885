#include "core/wire/sockets.hpp"

#include "core/base/clock.hpp"
#include "core/base/format.hpp"

#include <gharial/runtime_directory.hpp>

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <cstring>
#include <memory>

namespace gharial::wire {
namespace {

using core::Address;
using core::UniqueFd;

struct Endpoint {
    sockaddr_storage storage{};
    socklen_t size = sizeof storage;

    sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
    template <typename Family>
    Family& as() {
        return *reinterpret_cast<Family*>(&storage);
    }
};

void set_option(const UniqueFd& socket, int level, int name, int value) {
    ::setsockopt(socket.get(), level, name, &value, sizeof value);
}

Endpoint unix_endpoint(const Address& address) {
    const std::size_t skip = address.kind == Address::Kind::abstract ? 1 : 0;
    Endpoint endpoint;
    auto& local = endpoint.as<sockaddr_un>();
    local.sun_family = AF_UNIX;
    address.name.copy(local.sun_path + skip, sizeof local.sun_path - 1);
    endpoint.size = offsetof(sockaddr_un, sun_path) + 1 + address.name.size();
    return endpoint;
}

/// With no host: every interface, IPv6 first, for a server; this machine for a client.
std::vector<Endpoint> endpoints_of(const Address& address, int flags) {
    if (address.kind != Address::Kind::tcp) {
        return {unix_endpoint(address)};
    }
    addrinfo hints{};
    hints.ai_flags = flags | AI_NUMERICSERV;
    hints.ai_socktype = SOCK_STREAM;
    addrinfo* first = nullptr;
    const char* host = address.name.empty() ? nullptr : address.name.c_str();
    if (const int error = ::getaddrinfo(host, std::to_string(address.port).c_str(), &hints, &first)) {
        throw core::Error(core::formatted("cannot find the host {}: {}", address.name, ::gai_strerror(error)));
    }
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(first, ::freeaddrinfo);
    std::vector<Endpoint> endpoints;
    for (const addrinfo* item = first; item != nullptr; item = item->ai_next) {
        Endpoint endpoint{.size = item->ai_addrlen};
        std::memcpy(&endpoint.storage, item->ai_addr, item->ai_addrlen);
        const auto is_same = [&](const Endpoint& other) {
            return std::memcmp(&other.storage, &endpoint.storage, endpoint.size) == 0;
        };
        if (std::none_of(endpoints.begin(), endpoints.end(), is_same)) {
            endpoints.insert(host == nullptr && item->ai_family == AF_INET6 ? endpoints.begin() : endpoints.end(),
                             endpoint);
        }
    }
    return endpoints;
}

UniqueFd socket_for(const Endpoint& endpoint, int type) {
    return UniqueFd(::socket(endpoint.storage.ss_family, type | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

void remove_if_stale(const std::string& path, Endpoint& endpoint) {
    struct stat status {};
    if (::lstat(path.c_str(), &status) == 0 && S_ISSOCK(status.st_mode) &&
        ::connect(socket_for(endpoint, SOCK_STREAM).get(), endpoint.get(), endpoint.size) != 0 &&
        errno == ECONNREFUSED) {
        ::unlink(path.c_str());
    }
}

/// Returns 0 or an errno value.
int bind_one(const UniqueFd& socket, const Address& address, Endpoint& endpoint, int type) {
    if (address.kind == Address::Kind::tcp) {
        set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1);
        set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    }
    const bool is_file = address.kind == Address::Kind::path;
    if (is_file) {
        remove_if_stale(address.name, endpoint);
    }
    // Anyone may knock, so that those who are turned away are told why.
    const mode_t mask = ::umask(S_IXUSR | S_IXGRP | S_IXOTH);
    const int error = ::bind(socket.get(), endpoint.get(), endpoint.size) != 0 ? errno : 0;
    ::umask(mask);
    return error == 0 && type == SOCK_STREAM && ::listen(socket.get(), SOMAXCONN) != 0 ? errno : error;
}

/// Returns 0 or an errno value.
int connect_one(const UniqueFd& socket, Endpoint& endpoint, std::uint64_t deadline) {
    if (::connect(socket.get(), endpoint.get(), endpoint.size) == 0) {
        return 0;
    }
    if (errno != EINPROGRESS) {
        return errno;
    }
    pollfd ready{socket.get(), POLLOUT, 0};
    const timespec timeout = core::time_until(deadline);
    int error = ETIMEDOUT;
    if (socklen_t size = sizeof error; ::ppoll(&ready, 1, &timeout, nullptr) > 0) {
        ::getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &error, &size);
    }
    return error;
}

Address address_of(Endpoint& endpoint) {
    char text[INET6_ADDRSTRLEN] = "";
    if (endpoint.storage.ss_family == AF_INET) {
        ::inet_ntop(AF_INET, &endpoint.as<sockaddr_in>().sin_addr, text, sizeof text);
        return {Address::Kind::tcp, text, ntohs(endpoint.as<sockaddr_in>().sin_port)};
    }
    if (endpoint.storage.ss_family == AF_INET6) {
        ::inet_ntop(AF_INET6, &endpoint.as<sockaddr_in6>().sin6_addr, text, sizeof text);
        const bool is_mapped = IN6_IS_ADDR_V4MAPPED(&endpoint.as<sockaddr_in6>().sin6_addr);
        return {Address::Kind::tcp, is_mapped ? std::strrchr(text, ':') + 1 : text,
                ntohs(endpoint.as<sockaddr_in6>().sin6_port)};
    }
    const char* name = endpoint.as<sockaddr_un>().sun_path; // the storage is larger, so a NUL follows
    return name[0] == '\0' ? Address{Address::Kind::abstract, name + 1} : Address{Address::Kind::path, name};
}

} // namespace

std::vector<UniqueFd> bind_sockets(const Address& address, int type) {
    const std::string action = "cannot listen on " + address.text();
    std::vector<UniqueFd> sockets;
    int refusal = 0;
    int absence = 0;
    for (Endpoint& endpoint : endpoints_of(address, AI_PASSIVE)) {
        UniqueFd socket = socket_for(endpoint, type);
        if (!socket) {
            refusal = refusal == 0 || refusal == EAFNOSUPPORT ? errno : refusal;
            continue;
        }
        const int error = bind_one(socket, address, endpoint, type);
        if (error == EADDRNOTAVAIL) { // localhost is ::1 too, even where IPv6 is off
            absence = error;
            continue;
        }
        if (error != 0) {
            throw core::system_failure(action, error);
        }
        sockets.push_back(std::move(socket));
        if (address.name.empty()) {
            break;
        }
    }
    if (sockets.empty() && absence != 0) {
        throw core::system_failure(action, absence);
    }
    if (sockets.empty()) {
        throw NoSuchSockets(core::system_failure(action, refusal).what());
    }
    return sockets;
}

UniqueFd connect_to(const Address& address, std::uint64_t deadline) {
    int error = 0;
    for (Endpoint& endpoint : endpoints_of(address, 0)) {
        UniqueFd socket = socket_for(endpoint, SOCK_STREAM);
        error = socket ? connect_one(socket, endpoint, deadline) : errno;
        if (error == 0) {
            return socket;
        }
    }
    throw core::system_failure("cannot connect to " + address.text(), error);
}

void tune_for_protocol(const UniqueFd& socket, double seconds) {
    constexpr int most_unsent = 128 << 10;
    const int whole_seconds = std::max(static_cast<int>(seconds), 1);
    set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, most_unsent);
    set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, std::min(whole_seconds, 60));
    set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, std::clamp(whole_seconds / 4, 1, 15));
    set_option(socket, IPPROTO_TCP, TCP_KEEPCNT, 4);
}

Address own_address(const UniqueFd& socket) {
    Endpoint endpoint;
    ::getsockname(socket.get(), endpoint.get(), &endpoint.size);
    return address_of(endpoint);
}

Address peer_address(const UniqueFd& socket) {
    Endpoint endpoint;
    ::getpeername(socket.get(), endpoint.get(), &endpoint.size);
    return address_of(endpoint);
}

bool is_open_to_network(const Address& address) {
    return address.kind == Address::Kind::tcp && address.name != "::1" && !address.name.starts_with("127.");
}

Address usual_socket() {
    const auto folder = runtime_directory();
    if (!folder) {
        throw core::system_failure("there is no runtime directory for the server's socket; name one with --listen",
                                   errno);
    }
    return core::parse_address(*folder + "/serve.sock", {"the runtime directory"});
}

} // namespace gharial::wire
