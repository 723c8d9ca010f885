#include "tools/live/metrics.hpp"

#include "core/base/format.hpp"
#include "core/base/usage_error.hpp"
#include "core/cli/setup.hpp"
#include "core/wire/sockets.hpp"
#include "tools/live/exposition.hpp"
#include "tools/live/http_server.hpp"
#include "tools/remote/remote_capture.hpp"
#include "tools/remote/server_error.hpp"

#include <mutex>

namespace gharial::tools {
namespace {

/// Holds the capture of the present connection. Only page() is for another thread.
class Exporter final : public CaptureReceiver {
public:
    Exporter(std::size_t most_tasks, core::Console& console) : most_tasks_(most_tasks), console_(console) {}

    std::string page() {
        const std::lock_guard lock(mutex_);
        return exposition(live_ ? &*live_ : nullptr, connections_);
    }

    /// Returns why it ended, if the agent said.
    std::string end_capture() {
        const std::lock_guard lock(mutex_);
        std::string cause = live_ ? live_->health().end_cause() : "";
        live_.reset();
        return cause;
    }

    std::uint64_t connections() const { return connections_; }

    void on_document(std::string_view name, std::string_view text) override { documents_.take(name, text); }

    void on_frame(std::string_view frame) override {
        const std::lock_guard lock(mutex_);
        if (!live_) {
            live_.emplace(std::exchange(documents_, {}).manifest(), most_tasks_, console_);
            ++connections_;
            console_.say("the agent is up");
        }
        live_->take(frame);
    }

    bool on_tick() override {
        const std::lock_guard lock(mutex_);
        if (live_) {
            live_->catch_up();
        }
        return false;
    }

private:
    std::size_t most_tasks_;
    core::Console& console_;
    LiveDocuments documents_;
    std::mutex mutex_;
    std::optional<LiveCapture> live_;
    std::uint64_t connections_ = 0;
};

core::Session metrics_session(const core::Arguments& arguments, core::Console& console) {
    core::Notes notes(console);
    core::Session session = core::make_session(arguments, notes);
    if (!session.command.empty()) {
        throw core::Error(
            "metrics runs no command, and the session names one; start it yourself, and give its pid with -p");
    }
    for (const core::CounterChoice& choice : session.counters.value_or(std::vector<core::CounterChoice>())) {
        if (choice.sample_period != 0) {
            throw core::Error(choice.origin,
                              core::formatted("metrics takes no samples, so {} cannot have a period", choice.pattern));
        }
    }
    session.buffer_mode = core::BufferMode::streaming;
    session.duration_seconds = 0;
    session.stops_with_pids = false;
    return session;
}

std::vector<core::UniqueFd> open_http_listeners(const std::vector<std::string>& texts, core::Console& console) {
    std::vector<core::UniqueFd> listeners;
    for (const std::string& text : texts) {
        const core::Address address = core::from_command_line([&] { return core::parse_address(text, {"--listen"}); });
        if (address.kind != core::Address::Kind::tcp) {
            throw core::UsageError("--listen takes HOST:PORT or :PORT, because Prometheus scrapes over TCP");
        }
        for (core::UniqueFd& listener : wire::bind_sockets(address, SOCK_STREAM)) {
            const core::Address own = wire::own_address(listener);
            console.say(core::formatted("serving http://{}/metrics", own.text()));
            if (wire::is_open_to_network(own)) {
                console.warn("anyone who can reach that address can read the counters");
            }
            listeners.push_back(std::move(listener));
        }
    }
    return listeners;
}

/// Returns why it ended. Until the agent has once been up, a refusal is the user's mistake, and is thrown.
std::string follow_agent(const core::Arguments& arguments, core::Session session, Exporter& exporter,
                         RemoteContext& context) {
    std::unique_ptr<Route> route; // it may be slow to end, and the series must be gone before that
    try {
        route = make_route(arguments, session, context);
        capture_remotely(*route, session, exporter, context);
        const std::string cause = exporter.end_capture();
        return cause.empty() ? "it ended the capture" : "it ended the capture: " + cause;
    } catch (const core::Error& error) {
        exporter.end_capture();
        const bool may_come = arguments.remote && dynamic_cast<const LinkError*>(&error) != nullptr;
        if (exporter.connections() == 0 && !may_come && !context.was_interrupted()) {
            throw;
        }
        return error.what();
    }
}

} // namespace

void serve_metrics(const core::Arguments& arguments, const MetricsOptions& options) {
    constexpr std::uint64_t shortest_pause = 250 * core::millisecond;
    constexpr std::uint64_t longest_pause = 8 * core::second;
    core::Console console;
    console.set_verbose(arguments.verbose);
    const core::Session session = metrics_session(arguments, console);
    RemoteContext context(console);
    Exporter exporter(options.most_tasks, console);
    const HttpServer server(open_http_listeners(options.listen, console), [&] { return exporter.page(); });
    console.never_block(); // a full log must not hold up a scrape
    std::string last_cause;
    for (std::uint64_t pause = 0; !context.was_interrupted();) {
        const std::uint64_t began = core::now();
        const std::uint64_t connections = exporter.connections();
        const std::string cause = follow_agent(arguments, session, exporter, context);
        if (!context.was_interrupted() &&
            (std::exchange(last_cause, cause) != cause || exporter.connections() != connections)) {
            console.warn(core::formatted("the agent is down ({}); trying again", cause));
        }
        pause =
            core::now() - began > longest_pause ? shortest_pause : std::clamp(2 * pause, shortest_pause, longest_pause);
        for (const std::uint64_t end = core::now() + pause; !context.was_interrupted() && core::now() < end;) {
            context.wait(end);
            context.take_interruption();
        }
    }
}

} // namespace gharial::tools
