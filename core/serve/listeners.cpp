#include "core/serve/listeners.hpp"

#include "core/base/format.hpp"
#include "core/serve/searches.hpp"
#include "core/wire/sockets.hpp"

#include <gharial/parse.hpp>

#include <fcntl.h>

#include <cstdlib>
#include <set>

namespace gharial::core {
namespace {

std::int64_t take_variable(const char* name) {
    const char* text = std::getenv(name);
    const std::int64_t value = text != nullptr ? to_integer(text).value_or(0) : 0;
    ::unsetenv(name); // a launched command must not think them its own
    return value;
}

} // namespace

Listeners::~Listeners() {
    for (const std::string& path : files_) {
        ::unlink(path.c_str());
    }
}

void Listeners::listen_on(const Address& address) {
    for (UniqueFd& socket : wire::bind_sockets(address, SOCK_STREAM)) {
        streams_.push_back(std::move(socket));
    }
    if (address.kind == Address::Kind::path) {
        files_.push_back(address.name);
    }
}

void Listeners::take_activated() {
    constexpr int first_fd = 3;
    const bool are_ours = take_variable("LISTEN_PID") == ::getpid();
    const std::int64_t count = take_variable("LISTEN_FDS");
    ::unsetenv("LISTEN_FDNAMES");
    for (int fd = first_fd; are_ours && fd < first_fd + count; ++fd) {
        int is_listening = 0;
        socklen_t size = sizeof is_listening;
        if (::getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &is_listening, &size) != 0 || is_listening == 0) {
            throw Error(formatted("descriptor {} from the service manager is not a listening socket; the socket unit "
                                  "needs ListenStream= and Accept=no",
                                  fd));
        }
        ::fcntl(fd, F_SETFD, FD_CLOEXEC);
        ::fcntl(fd, F_SETFL, O_NONBLOCK);
        streams_.emplace_back(fd);
    }
}

void Listeners::answer_searches() {
    std::set<std::string> hosts;
    for (const UniqueFd& stream : streams_) {
        const Address own = wire::own_address(stream);
        if (own.kind == Address::Kind::tcp && hosts.insert(own.name).second) {
            for (UniqueFd& socket : wire::bind_sockets({own.kind, own.name, search_port}, SOCK_DGRAM)) {
                beacons_.push_back({std::move(socket), own.port});
            }
        }
    }
}

void Listeners::announce(Console& console, bool allows_command) const {
    for (const UniqueFd& stream : streams_) {
        const Address own = wire::own_address(stream);
        console.say("listening on " + own.text());
        if (wire::is_open_to_network(own)) {
            console.warn(formatted("{} is open to the network, with no password: whoever reaches it can profile this "
                                   "machine{}",
                                   own.text(), allows_command ? " and run commands on it" : ""));
        }
    }
}

void Listeners::abandon() {
    streams_.clear();
    beacons_.clear();
    files_.clear();
}

} // namespace gharial::core
