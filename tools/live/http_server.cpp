#include "tools/live/http_server.hpp"

#include "core/base/clock.hpp"
#include "core/base/error.hpp"

#include <fcntl.h>
#include <microhttpd.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <map>
#include <thread>

namespace gharial::tools {
namespace {

using Body = std::shared_ptr<const std::string>;

constexpr unsigned most_http_clients = 64;
constexpr std::size_t most_request_bytes = std::size_t{32} << 10U;
constexpr std::uint64_t time_to_ask = 5 * core::second;
constexpr std::uint64_t time_to_read = 30 * core::second;
constexpr std::size_t most_bytes_in_flight = std::size_t{64} << 20U;
/// Clients that come together share a page, so that a flood of them cannot keep the counters locked.
constexpr std::uint64_t page_lifetime = 100 * core::millisecond;

ssize_t copy_body(void* body, std::uint64_t offset, char* into, std::size_t room) {
    return static_cast<ssize_t>((*static_cast<Body*>(body))->copy(into, room, offset));
}

MHD_Result respond(MHD_Connection* connection, unsigned status, const char* type, const Body& body) {
    constexpr std::size_t piece_size = std::size_t{16} << 10U;
    auto held = std::make_unique<Body>(body);
    MHD_Response* response = MHD_create_response_from_callback(body->size(), piece_size, copy_body, held.get(),
                                                               [](void* own) { delete static_cast<Body*>(own); });
    if (response == nullptr) {
        return MHD_NO;
    }
    std::ignore = held.release(); // the response has it
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONNECTION, "close");
    MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, "GET, HEAD");
    const MHD_Result result = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return result;
}

MHD_Result respond_with_line(MHD_Connection* connection, unsigned status, const char* line) {
    return respond(connection, status, "text/plain; charset=utf-8", std::make_shared<const std::string>(line));
}

} // namespace

class HttpServer::Loop {
public:
    Loop(const std::vector<core::UniqueFd>& listeners, std::function<std::string()> page)
        : page_(std::move(page)), stop_(::eventfd(0, EFD_CLOEXEC)) {
        if (!stop_) {
            throw core::system_failure("cannot start the HTTP server", errno);
        }
        for (const core::UniqueFd& listener : listeners) {
            // Room above our own limit lets a newcomer in, for whom another is then dropped.
            daemons_.emplace_back(
                MHD_start_daemon(MHD_USE_EPOLL, 0, nullptr, nullptr, on_request, this, MHD_OPTION_LISTEN_SOCKET,
                                 ::fcntl(listener.get(), F_DUPFD_CLOEXEC, 0), MHD_OPTION_CONNECTION_LIMIT,
                                 2 * most_http_clients, MHD_OPTION_CONNECTION_MEMORY_LIMIT, most_request_bytes,
                                 MHD_OPTION_NOTIFY_CONNECTION, on_connection, this, MHD_OPTION_END),
                MHD_stop_daemon);
            if (!daemons_.back()) {
                throw core::system_failure("cannot start the HTTP server", errno);
            }
        }
        thread_ = std::thread([this] { run(); });
    }
    Loop(const Loop&) = delete;
    Loop& operator=(const Loop&) = delete;

    ~Loop() {
        ::eventfd_write(stop_.get(), 1);
        thread_.join();
    }

private:
    struct Visitor {
        int fd = -1;
        std::uint64_t deadline = 0;
        std::size_t body_size = 0;
    };

    static void on_connection(void* loop, MHD_Connection* connection, void** /*state*/,
                              MHD_ConnectionNotificationCode code) {
        auto& visitors = static_cast<Loop*>(loop)->visitors_;
        if (code == MHD_CONNECTION_NOTIFY_STARTED) {
            visitors[connection] = {MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
                                    core::now() + time_to_ask};
        } else {
            visitors.erase(connection);
        }
    }

    static MHD_Result on_request(void* loop, MHD_Connection* connection, const char* path, const char* method,
                                 const char* /*version*/, const char* /*upload*/, std::size_t* /*size*/,
                                 void** /*state*/) {
        try {
            return static_cast<Loop*>(loop)->answer(connection, path, method);
        } catch (const std::exception&) {
            return MHD_NO; // it must not unwind through C
        }
    }

    MHD_Result answer(MHD_Connection* connection, std::string_view path, std::string_view method) {
        const auto visitor = visitors_.find(connection);
        if (visitor == visitors_.end()) {
            return MHD_NO;
        }
        if (method != "GET" && method != "HEAD") {
            return respond_with_line(connection, MHD_HTTP_METHOD_NOT_ALLOWED, "Only GET and HEAD are served.\n");
        }
        if (path != "/metrics") {
            return respond_with_line(connection, path == "/" ? MHD_HTTP_OK : MHD_HTTP_NOT_FOUND,
                                     "gharial's counters are at /metrics.\n");
        }
        if (core::now() >= body_expiry_) {
            body_ = std::make_shared<const std::string>(page_());
            body_expiry_ = core::now() + page_lifetime;
        }
        visitor->second.deadline = core::now() + time_to_read;
        visitor->second.body_size = body_->size();
        return respond(connection, MHD_HTTP_OK, "text/plain; version=0.0.4; charset=utf-8", body_);
    }

    /// The library's own timeout starts again with each byte. Returns the next deadline.
    std::uint64_t drop_laggards() {
        std::multimap<std::uint64_t, MHD_Connection*> by_deadline;
        std::size_t in_flight = 0;
        for (const auto& [connection, visitor] : visitors_) {
            by_deadline.emplace(visitor.deadline, connection);
            in_flight += visitor.body_size;
        }
        std::uint64_t next = core::never;
        for (const auto& [deadline, connection] : by_deadline) {
            const Visitor visitor = visitors_.at(connection);
            const bool holds_too_much =
                visitor.body_size != 0 && in_flight > std::max(most_bytes_in_flight, visitor.body_size);
            if (deadline <= core::now() || visitors_.size() > most_http_clients || holds_too_much) {
                ::shutdown(visitor.fd, SHUT_RDWR); // the library sees that, and closes it
                in_flight -= visitor.body_size;
                visitors_.erase(connection);
            } else {
                next = std::min(next, deadline);
            }
        }
        return next;
    }

    void run() {
        std::vector<pollfd> watched{{stop_.get(), POLLIN, 0}};
        for (const auto& daemon : daemons_) {
            watched.push_back({MHD_get_daemon_info(daemon.get(), MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd, POLLIN, 0});
        }
        while (watched.front().revents == 0) {
            std::uint64_t deadline = core::never;
            for (const auto& daemon : daemons_) {
                MHD_run(daemon.get());
                if (MHD_UNSIGNED_LONG_LONG wait = 0; MHD_get_timeout(daemon.get(), &wait) == MHD_YES) {
                    deadline = std::min<std::uint64_t>(deadline, core::now() + wait * core::millisecond);
                }
            }
            const timespec timeout = core::time_until(std::min(deadline, drop_laggards()));
            ::ppoll(watched.data(), watched.size(), &timeout, nullptr);
        }
    }

    std::function<std::string()> page_;
    core::UniqueFd stop_;
    Body body_;
    std::uint64_t body_expiry_ = 0;
    std::map<MHD_Connection*, Visitor> visitors_; ///< the daemons use it as they stop
    std::vector<std::unique_ptr<MHD_Daemon, void (*)(MHD_Daemon*)>> daemons_;
    std::thread thread_;
};

HttpServer::HttpServer(const std::vector<core::UniqueFd>& listeners, std::function<std::string()> page)
    : loop_(std::make_unique<Loop>(listeners, std::move(page))) {}

HttpServer::~HttpServer() = default;

} // namespace gharial::tools
