#include "core/host/provider.hpp"

#include "core/base/format.hpp"
#include "core/host/trust.hpp"
#include "core/provider/child.hpp"
#include "core/provider/linked.hpp"

#include <gharial/abi/host.h>

#include <fcntl.h>

namespace gharial::core {

Provider::Provider(std::int32_t number, ProviderFile file, ProviderRules rules, Notes& notes)
    : number_(number), file_(std::move(file)), rules_(std::move(rules)), notes_(notes) {
    if (!rules_.enabled) {
        state_ = apc::ProviderState::disabled;
        reason_ = "turned off in " + rules_.origin.text();
    }
}

bool Provider::is_isolated() const {
    return rules_.isolation ? *rules_.isolation == Isolation::process : !file_.is_stock;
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
    channel_.reset();
    runner_.reset();
}

void Provider::launch(const Installation& installation, const std::string& root, int wake_fd,
                      const std::shared_ptr<SystemCalls>& calls) {
    constexpr std::uint64_t default_ring_bytes = std::uint64_t{2} << 20;
    if (!is_ok()) {
        return;
    }
    try {
        const std::string file = file_.is_linked ? name() : trusted_plugin_path(path(), installation.program);
        const std::string child =
            file_.is_linked ? installation.program : formatted("{}/{}", installation.lib_directory, child_program);
        if (is_static_program() && !file_.is_linked && (!is_isolated() || ::access(child.c_str(), X_OK) != 0)) {
            throw Error(
                formatted("this gharial is static, so it cannot load {}; it can run it with `isolation: process`, "
                          "through a {} that is built for this machine's C library",
                          path(), child));
        }
        const std::size_t capacity = rules_.buffer_bytes.value_or(default_ring_bytes) / 8 * 8;
        ring_ = is_isolated() ? RingMemory::create_shared(capacity) : RingMemory::create(capacity);
        auto [ours, theirs] = Channel::make_sockets();
        channel_ = std::make_unique<Channel>(std::move(ours));
        ServerEnds ends{std::move(theirs), ring_, UniqueFd(::fcntl(wake_fd, F_DUPFD_CLOEXEC, 0))};
        if (!ends.wake) {
            throw system_failure("cannot make a control channel", errno);
        }
        runner_ = is_isolated() ? Runner::in_process(ends, child) : Runner::on_thread(std::move(ends), calls);
        ask(message::Load{.path = file, .root = root});
    } catch (const Error& error) {
        fail(error.what());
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
    while (is_running() && channel_->receive(deadline) && now() < deadline) {
    }
    if (is_running() && channel_->has_ended()) {
        runner_->reap();
    }
    runner_.reset();
}

std::optional<Message> Provider::next_message(std::uint64_t deadline, std::string_view doing) {
    while (is_running()) {
        auto received = channel_->receive(deadline);
        if (channel_->has_ended() || (!received && has_died())) {
            fail(formatted("{} {}", runner_->reap(), doing));
        }
        const auto log = received ? received->as<message::Log>() : std::nullopt;
        if (!log) {
            return received;
        }
        if (log->level == GHARIAL_LOG_DEBUG) {
            notes_.console().debug(name() + ": " + log->text);
        } else {
            warn(log->text);
        }
    }
    return std::nullopt;
}

} // namespace gharial::core
