#include "core/host/provider.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/host/child_setup.hpp"
#include "core/host/trust.hpp"

#include <gharial/abi/host.h>

#include <fcntl.h>

namespace gharial::core {
namespace {

/// A server sends a bounded number of messages unasked, but a plugin that writes to the channel itself might not.
constexpr int most_asides = 1000;

} // namespace

Provider::Provider(std::int32_t number, ProviderFile file, ProviderRules rules, Notes& notes)
    : number_(number), file_(std::move(file)), rules_(std::move(rules)), notes_(notes) {
    if (!rules_.enabled) {
        state_ = apc::ProviderState::disabled;
        reason_ = "turned off in " + rules_.origin.text();
    }
}

bool Provider::is_isolated() const {
    return rules_.isolation ? *rules_.isolation == Isolation::process
                            : !file_.is_stock || rules_.user || rules_.memory_bytes;
}

bool Provider::accept(const message::Answer& answer) {
    if (answer.status != GHARIAL_OK && answer.status != GHARIAL_NOTHING) {
        const bool is_busy = answer.status == GHARIAL_BUSY;
        state_ = is_busy || answer.status == GHARIAL_UNAVAILABLE ? apc::ProviderState::unavailable
                                                                 : apc::ProviderState::failed;
        reason_ = (is_busy ? "busy: " : "") + answer.reason;
    }
    return is_ok();
}

void Provider::fail(std::string reason) {
    state_ = apc::ProviderState::failed;
    reason_ = std::move(reason);
    if (ring_) {
        ring_->header().closed.store(1);
    }
    if (runner_) {
        runner_->kill();
        killed_ = std::move(runner_);
    }
    channel_.reset();
}

bool Provider::is_gone() {
    if (killed_ && killed_->has_died()) {
        killed_.reset();
    }
    return !killed_;
}

void Provider::launch(const Installation& installation, const std::string& root, int wake_fd,
                      const std::shared_ptr<SystemCalls>& calls) {
    launch_ = {installation, root, wake_fd, calls};
    if (is_ok()) {
        start_server();
    }
}

void Provider::relaunch() {
    state_ = apc::ProviderState::ok;
    reason_.clear();
    ended_at_.reset();
    start_server();
}

void Provider::start_server() {
    constexpr std::uint64_t default_ring_bytes = std::uint64_t{2} << 20;
    try {
        const Installation& installation = launch_.installation;
        const std::string file = file_.is_linked ? name() : trusted_plugin_path(path(), installation.program);
        child_ = child_program_for(file_, is_isolated(), installation);
        const message::Load load{.path = file, .root = launch_.root, .limits = limits_for(rules_, is_isolated())};
        const std::size_t capacity = rules_.buffer_bytes.value_or(default_ring_bytes) / 8 * 8;
        ring_ = is_isolated() ? RingMemory::create_shared(capacity) : RingMemory::create(capacity);
        auto [ours, theirs] = Channel::make_sockets();
        channel_ = std::make_unique<Channel>(std::move(ours));
        ServerEnds ends{std::move(theirs), ring_, UniqueFd(::fcntl(launch_.wake_fd, F_DUPFD_CLOEXEC, 0))};
        if (!ends.wake) {
            throw system_failure("cannot make a control channel", errno);
        }
        runner_ = is_isolated() ? Runner::in_process(ends, child_) : Runner::on_thread(std::move(ends), launch_.calls);
        ask(load);
    } catch (const Error& error) {
        fail(error.what());
    }
}

void Provider::check_memory() {
    // At the limit itself its allocations fail, which it may take in any way.
    if (is_running() && rules_.memory_bytes && runner_->memory_used(ring_->capacity()) > *rules_.memory_bytes / 8 * 7) {
        fail(formatted("it used up the {} of memory that the board file allows it",
                       byte_size_text(*rules_.memory_bytes)));
    }
}

void Provider::time_out(std::uint64_t limit, std::string_view doing) {
    if (!is_running()) {
        return;
    }
    const std::uint64_t began = ring_->header().read_began.load(std::memory_order_relaxed);
    fail(began != 0 && began < now()
             ? formatted("a read hung, and was given up after {:.0f} s", to_seconds(now() - began))
             : formatted("it timed out after {:g} s {}", to_seconds(limit), doing));
}

void Provider::hang_up() {
    if (is_running()) {
        ring_->header().closed.store(1);
        channel_->hang_up();
    }
}

void Provider::await_end(std::uint64_t deadline) {
    if (!is_running()) {
        return;
    }
    for (int unread = 0; unread < most_asides && channel_->receive(deadline); ++unread) {
    }
    Runner::End end{"it hung"};
    if (channel_->has_ended() || has_died()) {
        const Runner::End reaped = runner_->reap(std::max(deadline, now() + second));
        end = !is_isolated() || has_died() ? reaped : end;
    }
    if (!end.is_orderly && is_ok()) {
        warn(end.text + " while unloading");
    }
    runner_.reset();
}

std::optional<Message> Provider::next_message(std::uint64_t deadline, std::string_view doing) {
    for (int asides = 0; is_running() && asides < most_asides; ++asides) {
        auto received = channel_->receive(deadline);
        if (!received && (channel_->has_ended() || has_died())) {
            take_end(deadline, doing);
        }
        if (!received || !take_aside(*received)) {
            return received;
        }
    }
    return std::nullopt;
}

bool Provider::take_aside(const Message& received) {
    if (const auto hello = received.as<message::Hello>()) {
        if (hello->version != message::channel_version) {
            fail(formatted("{} speaks version {} of the channel, and this gharial version {}; install both from one "
                           "release",
                           child_, hello->version, message::channel_version));
        }
        return true;
    }
    const auto log = received.as<message::Log>();
    if (log && log->level == GHARIAL_LOG_DEBUG) {
        notes_.console().debug(name() + ": " + log->text);
    } else if (log) {
        warn(log->text);
    }
    return log.has_value();
}

void Provider::take_end(std::uint64_t deadline, std::string_view doing) {
    // A process closes its channel a little before it can be reaped. A caller that only polls must not wait for that.
    ended_at_ = ended_at_.value_or(now());
    const std::uint64_t patience = *ended_at_ + second;
    if (deadline == 0 && is_isolated() && !has_died() && now() < patience) {
        return;
    }
    const std::string limit =
        rules_.memory_bytes ? formatted(" (its memory is limited to {})", byte_size_text(*rules_.memory_bytes)) : "";
    fail(formatted("{} {}{}", runner_->reap(patience).text, doing, limit));
}

} // namespace gharial::core
