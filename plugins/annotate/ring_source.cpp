#include "plugins/annotate/ring_source.hpp"

#include "plugins/annotate/ring_listener.hpp"
#include "plugins/annotate/ring_program.hpp"
#include "plugins/annotate/ring_targets.hpp"

#include <gharial/files.hpp>

#include <poll.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/timerfd.h>

#include <algorithm>
#include <cstring>

namespace gharial::annotate {
namespace {

/// Of descriptors, new programs or one program's calls, before anything else has its turn.
constexpr int most_at_once = 64;

struct Greeting {
    ssize_t size = 0; ///< recvmsg's result
    gharial_link_hello hello{};
    Handle memory;
};

Greeting receive_greeting(const Handle& socket) {
    Greeting greeting;
    alignas(cmsghdr) char rights[CMSG_SPACE(sizeof(int))] = {};
    iovec body{&greeting.hello, sizeof greeting.hello};
    msghdr message{};
    message.msg_iov = &body;
    message.msg_iovlen = 1;
    message.msg_control = rights;
    message.msg_controllen = CMSG_LEN(sizeof(int)); // the kernel closes any further descriptors
    greeting.size = ::recvmsg(socket.fd(), &message, MSG_CMSG_CLOEXEC);
    const cmsghdr* header = greeting.size >= 0 ? CMSG_FIRSTHDR(&message) : nullptr;
    if (header != nullptr && header->cmsg_level == SOL_SOCKET && header->cmsg_type == SCM_RIGHTS) {
        int fd = -1;
        std::memcpy(&fd, CMSG_DATA(header), sizeof fd);
        greeting.memory = Handle(fd);
    }
    return greeting;
}

class RingSource final : public Source {
public:
    explicit RingSource(Context& context)
        : context_(context), host_(context.host), targets_(context), allowances_(host_),
          most_links_(host_.integer_option("max_programs")), epoll_(::epoll_create1(EPOLL_CLOEXEC)),
          timer_(::timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC)) {
        if (!watch(timer_) || !watch(listener_.socket())) {
            throw std::runtime_error("cannot watch for programs: " + error_text(errno));
        }
        host_.wake(&gharial_host_wake::watch, epoll_.fd(), POLLIN);
    }

    void start() override {
        started_at_ = host_.now();
        listener_.show();
    }

    bool read() override {
        std::array<epoll_event, most_at_once> ready{};
        const int count = has_stopped_ ? 0 : ::epoll_wait(epoll_.fd(), ready.data(), ready.size(), 0);
        for (int place = 0; place < count; ++place) {
            attend(ready[place].data.fd);
        }
        if (count > 0) {
            set_timer(give_turns());
        }
        return count > 0;
    }

    // A program that has ended may still wait to be accepted, with all that it wrote.
    void stop() override {
        constexpr std::uint64_t patience = 3'000'000'000;
        const std::uint64_t deadline = host_.now() + patience;
        has_stopped_ = true;
        listener_.hide();
        ::shutdown(listener_.socket().fd(), SHUT_RD);
        do {
            for (auto& [fd, link] : links_) {
                hear(link);
                hang_up(link);
            }
            while (give_turns() && host_.now() < deadline) {
            }
            while (!links_.empty()) {
                drop(links_.begin());
            }
        } while (host_.now() < deadline + patience && accept_one());
    }

    void restate() override {
        name_queue();
        for (auto& [fd, link] : links_) {
            if (link.program) {
                link.program->restate(*buffer_);
            }
        }
    }

private:
    using Verdict = RingTargets::Verdict;

    struct Link {
        Handle socket;
        ucred peer{};
        std::unique_ptr<RingProgram> program; ///< after its hello
        bool has_ended = false;
        std::uint64_t accepted_at = 0;
    };

    bool watch(const Handle& handle) const {
        epoll_event event{.events = EPOLLIN, .data = {.fd = handle.fd()}};
        return ::epoll_ctl(epoll_.fd(), EPOLL_CTL_ADD, handle.fd(), &event) == 0;
    }

    /// A ring that fills slowly wakes nobody, and must still reach a live client or a dump in time.
    void set_timer(bool has_more) {
        constexpr long tick = 100'000'000;
        const itimerspec next{{}, {0, links_.empty() && !is_deaf_ ? 0 : has_more ? 1 : tick}};
        ::timerfd_settime(timer_.fd(), 0, &next, nullptr);
    }

    void attend(int fd) {
        if (fd == listener_.socket().fd()) {
            for (int left = most_at_once; left > 0 && accept_one(); --left) {
            }
        } else if (const auto link = links_.find(fd); link != links_.end()) {
            hear(link->second);
        } else if (is_deaf_) {
            is_deaf_ = !watch(listener_.socket());
        }
    }

    bool accept_one() {
        Link link{Handle(::accept4(listener_.socket().fd(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC))};
        if (!link.socket) {
            // Without a free descriptor the listener would stay ready, so it rests until the next tick.
            if (errno == EMFILE || errno == ENFILE) {
                is_deaf_ = ::epoll_ctl(epoll_.fd(), EPOLL_CTL_DEL, listener_.socket().fd(), nullptr) == 0;
            }
            return false;
        }
        link.accepted_at = host_.now();
        socklen_t size = sizeof link.peer;
        ::getsockopt(link.socket.fd(), SOL_SOCKET, SO_PEERCRED, &link.peer, &size);
        if (!has_room_for(link.peer)) {
            // Some may have ended.
            for (auto& [fd, other] : links_) {
                hear(other);
            }
            give_turns();
        }
        if (has_room_for(link.peer) && watch(link.socket)) {
            const int fd = link.socket.fd();
            hear(links_.emplace(fd, std::move(link)).first->second);
        } else if (targets_.judge(link.peer, {.pid = link.peer.pid}) != Verdict::refused) {
            allowances_.lose(link.peer.pid, "it is refused, as annotate.max_programs or `ulimit -n` allows no more");
        }
        return true;
    }

    /// Each takes two descriptors, which the other providers need too.
    bool has_room_for(const ucred& peer) const {
        constexpr std::size_t most_of_process = 16;
        rlimit files{};
        ::getrlimit(RLIMIT_NOFILE, &files);
        const std::size_t limit = std::min<rlim_t>(most_links_, files.rlim_cur / 8);
        std::size_t of_process = 0;
        std::size_t of_user = 0;
        for (const auto& [fd, link] : links_) {
            of_process += peer.pid != 0 && link.peer.pid == peer.pid ? 1 : 0;
            of_user += link.peer.uid == peer.uid ? 1 : 0;
        }
        return links_.size() < limit && of_process < std::min(most_of_process, limit / 2) &&
               (of_user < limit / 2 || peer.uid == ::geteuid());
    }

    void hear(Link& link) {
        if (!link.program && !link.has_ended) {
            greet(link);
        }
        for (int left = most_at_once; left > 0 && link.program && !link.has_ended; --left) {
            char call = 0;
            const ssize_t size = ::recv(link.socket.fd(), &call, 1, 0);
            if (size < 0 && errno == EAGAIN) {
                break;
            }
            if (size <= 0) {
                hang_up(link);
            }
        }
    }

    void greet(Link& link) {
        Greeting greeting = receive_greeting(link.socket);
        const gharial_link_hello& hello = greeting.hello;
        if (greeting.size < 0 && errno == EAGAIN) {
            return;
        }
        const Verdict verdict = greeting.size > 0 ? targets_.judge(link.peer, hello) : Verdict::refused;
        if (verdict == Verdict::refused) {
            return hang_up(link);
        }
        auto memory =
            greeting.size == sizeof hello ? SharedMemory::open(std::move(greeting.memory), hello) : std::nullopt;
        if (!memory) {
            allowances_.lose(link.peer.pid, "it does not speak version 1 of the protocol of gharial's library");
            return hang_up(link);
        }
        const ProgramIds ids(host_, spare_ids_, link.peer.pid, hello.pid);
        RingProcess process{.context = context_,
                            .allowances = allowances_,
                            .allowance = allowances_.of(ids.pid()),
                            .ids = ids,
                            .may_sample_freely = verdict == Verdict::trusted,
                            .earliest = started_at_};
        link.program = std::make_unique<RingProgram>(std::move(process), std::move(*memory), hello.lost_before);
        if (!buffer_) {
            buffer_ = std::make_unique<SharedMemory::Buffer>();
            name_queue();
        }
        ::send(link.socket.fd(), "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
    }

    void name_queue() const {
        if (buffer_) {
            host_.spans(&gharial_host_spans::name_queue, library_span_queue, "Spans");
        }
    }

    /// The socket stays open until its rings are read, since closing it gives the seat up.
    void hang_up(Link& link) const {
        if (!std::exchange(link.has_ended, true)) {
            ::epoll_ctl(epoll_.fd(), EPOLL_CTL_DEL, link.socket.fd(), nullptr);
            if (link.program) {
                link.program->freeze();
            }
        }
    }

    std::map<int, Link>::iterator drop(std::map<int, Link>::iterator link) {
        hang_up(link->second);
        if (link->second.program) {
            link->second.program->end();
        }
        return links_.erase(link);
    }

    /// It would keep its place for ever. A program that was only slow connects again.
    void hang_up_if_mute(Link& link) {
        constexpr std::uint64_t patience = 2'000'000'000;
        if (!link.program && host_.now() - link.accepted_at > patience) {
            hear(link);
            if (!link.program) {
                hang_up(link);
            }
        }
    }

    /// True if some program has more.
    bool give_turns() {
        using State = RingProgram::State;
        bool has_more = false;
        for (auto place = links_.begin(); place != links_.end();) {
            Link& link = place->second;
            hang_up_if_mute(link);
            const State state = link.program ? link.program->read(*buffer_, !has_stopped_) : State::idle;
            has_more = has_more || state == State::busy;
            place = state == State::gone || (state == State::idle && link.has_ended) ? drop(place) : std::next(place);
        }
        return has_more;
    }

    Context& context_;
    const Host& host_;
    RingTargets targets_;
    Allowances allowances_;
    SpareIds spare_ids_;
    std::size_t most_links_;
    RingListener listener_;
    Handle epoll_;
    Handle timer_;
    std::map<int, Link> links_;                    ///< by descriptor
    std::unique_ptr<SharedMemory::Buffer> buffer_; ///< once a program has come
    std::uint64_t started_at_ = 0;
    bool is_deaf_ = false;
    bool has_stopped_ = false;
};

} // namespace

void add_ring_options(std::vector<Option>& options) {
    options.push_back({.type = GHARIAL_OPTION_BOOLEAN,
                       .name = "library",
                       .description = "record programs that use gharial's own annotation library or thread sampler",
                       .default_value = "true"});
    options.push_back({.type = GHARIAL_OPTION_INTEGER,
                       .minimum = 2,
                       .maximum = 4096,
                       .name = "max_programs",
                       .description = "of those, at once; another user gets half",
                       .default_value = "256",
                       .flags = GHARIAL_OPTION_SIZES_MEMORY});
    options.push_back({.name = "cgroup",
                       .description = "of those, only the ones in this control group",
                       .default_value = "",
                       .flags = GHARIAL_OPTION_SHARED | GHARIAL_OPTION_REMOTE});
}

void check_rings(const Host& host) {
    if (!host.boolean_option("library")) {
        return host.check_passed("annotation library", "turned off");
    }
    try {
        host.check_passed("annotation library", "programs find recorders in " + RingListener().folder());
    } catch (const std::runtime_error& error) {
        host.check_limited("annotation library", error.what(),
                           "set GHARIAL_RUNTIME_DIR to a folder that can be written, for the agent and for programs");
    }
}

std::unique_ptr<Source> open_rings(Context& context) {
    try {
        return context.host.boolean_option("library") ? std::make_unique<RingSource>(context) : nullptr;
    } catch (const std::runtime_error& error) {
        // Most captures have no such program, and a read-only machine is no fault.
        context.host.debug(std::string("nothing from gharial's annotation library is recorded: ") + error.what());
        return nullptr;
    }
}

} // namespace gharial::annotate
