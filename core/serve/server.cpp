#include "core/serve/server.hpp"

#include "core/apc/format.hpp"
#include "core/base/format.hpp"
#include "core/serve/searches.hpp"
#include "core/serve/trial.hpp"
#include "core/wire/sockets.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <list>

namespace gharial::core {
namespace {

void take_no_input() {
    const UniqueFd nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
    ::dup2(nothing.get(), STDIN_FILENO);
}

/// The configuration that each peer last delivered, since clients deliver one and then connect again.
class Configurations {
public:
    std::optional<std::string> of(const std::string& peer) const {
        const auto kept = std::find_if(kept_.begin(), kept_.end(), [&](const auto& one) { return one.first == peer; });
        return kept != kept_.end() ? std::optional(kept->second) : std::nullopt;
    }

    /// Empty text forgets it.
    void keep(const std::string& peer, std::string text) {
        constexpr std::size_t most_peers = 16;
        kept_.remove_if([&](const auto& one) { return one.first == peer; });
        if (!text.empty()) {
            kept_.emplace_front(peer, std::move(text));
        }
        kept_.resize(std::min(kept_.size(), most_peers));
    }

private:
    std::list<std::pair<std::string, std::string>> kept_;
};

class Server {
public:
    Server(const ServerParts& parts, Listeners& listeners) : parts_(parts), listeners_(listeners) {}

    ServerEnd run() {
        while (!end_) {
            attend(never);
        }
        for (const Child& child : children_) {
            ::kill(child.pid, SIGTERM);
        }
        const std::uint64_t deadline = now() + from_seconds(parts_.environment.board.client_timeout_seconds);
        while (!children_.empty() && now() < deadline && !is_told_twice_) {
            attend(deadline);
        }
        for (const Child& child : children_) {
            parts_.console.say(formatted("client {} had not finished, so its capture is cut", child.number));
            ::kill(child.pid, SIGKILL);
        }
        return *end_;
    }

private:
    struct Child {
        pid_t pid;
        std::uint64_t number;
        std::string peer; ///< whose configuration it uses
        wire::Connection line;
        bool has_session = false;
        bool is_capturing = false;
    };

    void attend(std::uint64_t deadline) {
        std::vector<pollfd> watched{{parts_.signals.fd(), POLLIN, 0}};
        for (const Child& child : children_) {
            watched.push_back({child.line.has_input_ended() ? -1 : child.line.input_fd(), POLLIN, 0});
        }
        const std::size_t first_listener = watched.size();
        for (const UniqueFd& stream : listeners_.streams()) {
            watched.push_back({end_ ? -1 : stream.get(), POLLIN, 0});
        }
        for (const Listeners::Beacon& beacon : listeners_.beacons()) {
            watched.push_back({beacon.socket.get(), POLLIN, 0});
        }
        const timespec timeout = time_until(deadline);
        ::ppoll(watched.data(), watched.size(), deadline == never ? nullptr : &timeout, nullptr);

        take_signals();
        for (Child& child : children_) {
            while (const auto errand = child.line.take_message()) {
                child.line.queue(run_errand(child, *errand));
                child.line.send_some();
            }
        }
        auto ready = watched.begin() + static_cast<std::ptrdiff_t>(first_listener);
        for (const UniqueFd& stream : listeners_.streams()) {
            if (ready++->revents != 0 && !end_) {
                take_client(stream);
            }
        }
        for (const Listeners::Beacon& beacon : listeners_.beacons()) {
            if (ready++->revents != 0) {
                answer_search(beacon.socket, beacon.tcp_port);
            }
        }
    }

    bool any_child(bool Child::*quality) const {
        return std::any_of(children_.begin(), children_.end(), [&](const Child& child) { return child.*quality; });
    }

    void take_signals() {
        while (const auto number = parts_.signals.next()) {
            if (*number == SIGCHLD || *number == SIGUSR2 || (*number == SIGUSR1 && !parts_.policy.is_gatord)) {
                continue;
            }
            is_told_twice_ = end_.has_value() && *number == SIGINT;
            if (!end_) {
                end_ =
                    any_child(&Child::is_capturing) ? ServerEnd::signal_during_capture : ServerEnd::signal_while_idle;
            }
        }
        children_.remove_if([this](const Child& child) {
            int status = 0;
            const bool has_ended = ::waitpid(child.pid, &status, WNOHANG) == child.pid;
            if (has_ended && WIFSIGNALED(status)) {
                parts_.console.say(formatted("the process of client {} {}", child.number, wait_status_text(status)));
            }
            return has_ended;
        });
    }

    bool run_errand(Child& child, const wire::Message& errand) {
        switch (static_cast<Errand>(errand.type)) {
        case Errand::claim_session:
            child.has_session = !parts_.policy.is_gatord || !any_child(&Child::has_session);
            return child.has_session;
        case Errand::release_session: child.has_session = child.is_capturing = false; break;
        case Errand::begin_capture: child.is_capturing = true; break;
        case Errand::keep_configuration: configurations_.keep(child.peer, errand.body); break;
        case Errand::end_server:
            // Under `serve`, one client must not end the others' captures.
            if (parts_.policy.is_gatord && !end_) {
                end_ = ServerEnd::exit_command;
            }
            break;
        }
        return true;
    }

    void take_client(const UniqueFd& stream) {
        UniqueFd socket(::accept4(stream.get(), nullptr, nullptr, SOCK_CLOEXEC));
        if (!socket) {
            if (errno == EMFILE || errno == ENFILE || errno == ENOMEM || errno == ENOBUFS) {
                parts_.console.warn(system_failure("cannot take a client", errno).what());
                ::usleep(100'000); // it stays ready, and would be tried again at once
            }
            return;
        }
        const Board& board = parts_.environment.board;
        wire::tune_for_protocol(socket, board.client_timeout_seconds);
        Peer peer = identify_peer(socket);
        Visitor visitor{wire::Connection(std::move(socket), wire::largest_command), std::move(peer)};
        auto refusal = why_turned_away(visitor.peer, parts_.policy);
        if (!refusal && children_.size() >= board.max_clients) {
            refusal = formatted("the server is busy: it has {} clients, which is the board file's max_clients",
                                children_.size());
        }
        if (refusal || (refusal = fork_for(visitor))) {
            turn_away(visitor, *refusal);
        }
    }

    /// In the protocol's own form, without waiting for the client's greeting.
    void turn_away(Visitor& visitor, const std::string& why) {
        if (why != std::exchange(last_refusal_, why)) {
            parts_.console.say("a client is turned away: " + why);
        }
        wire::Connection& connection = visitor.connection;
        connection.discard_input();
        connection.queue_bytes(formatted("{}{}\n", wire::server_greeting, apc::protocol_version));
        connection.queue(wire::Response::error, why);
        connection.queue(wire::Response::data);
        connection.send_some();
        // It stays open for a while, since a greeting that came to a closed socket would reset it, unread.
        constexpr std::size_t most_kept = 8;
        connection.end_output();
        turned_away_.push_front(std::move(connection));
        if (turned_away_.size() > most_kept) {
            turned_away_.pop_back();
        }
    }

    /// Gives the reason if it cannot.
    std::optional<std::string> fork_for(Visitor& visitor) {
        int ends[2] = {-1, -1};
        const bool has_line = ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
        UniqueFd ours(ends[0]);
        UniqueFd theirs(ends[1]);
        const std::string key = parts_.policy.is_gatord ? "" : visitor.peer.name;
        const pid_t server = ::getpid();
        ++clients_;
        const pid_t pid = has_line ? ::fork() : -1;
        if (pid < 0) {
            return system_failure("the server cannot start a process for this client", errno).what();
        }
        if (pid == 0) {
            ours.reset();
            visitor.remembered_configuration = configurations_.of(key);
            // It must not unwind into the server's code.
            ::_exit(run_child(std::move(visitor), Supervisor(std::move(theirs), server)) ? 0 : 1);
        }
        // Decoding may have made a configuration longer than the command that brought it.
        children_.push_back({pid, clients_, key, wire::Connection(std::move(ours), 4 * wire::largest_command)});
        return std::nullopt;
    }

    bool run_child(Visitor visitor, Supervisor supervisor) noexcept {
        ::prctl(PR_SET_PDEATHSIG, SIGTERM);
        listeners_.abandon();
        children_.clear();
        turned_away_.clear();
        take_no_input();
        Console console;
        console.set_verbose(parts_.console.is_verbose());
        console.set_label(
            parts_.policy.is_gatord ? "gatord: " : formatted("gharial: client {} ({}): ", clients_, visitor.peer.name));
        return converse({parts_.environment, parts_.policy, parts_.signals, console}, std::move(visitor), supervisor);
    }

    const ServerParts& parts_;
    Listeners& listeners_;
    std::list<Child> children_;
    std::list<wire::Connection> turned_away_;
    std::string last_refusal_;
    Configurations configurations_;
    std::uint64_t clients_ = 0;
    std::optional<ServerEnd> end_;
    bool is_told_twice_ = false;
};

} // namespace

void check_providers_load(const ServerParts& parts) {
    try_in_child([&] {
        Session session = parts.policy.session;
        if (parts.policy.apply_flags) {
            parts.policy.apply_flags(session);
        }
        Notes notes(parts.console);
        const Registry registry(parts.environment, session, notes);
    });
}

ServerEnd run_server(const ServerParts& parts, Listeners& listeners) {
    return Server(parts, listeners).run();
}

bool serve_standard_streams(const ServerParts& parts) {
    UniqueFd input(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
    UniqueFd output(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
    take_no_input();
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
    parts.console.set_label("gharial: ");
    Supervisor nobody;
    return converse(parts,
                    {.connection = wire::Connection(std::move(input), std::move(output), wire::largest_command),
                     .peer = {"standard input"},
                     .shares_console = true},
                    nobody);
}

} // namespace gharial::core
