#pragma once

#include "core/config/board.hpp"
#include "core/host/discovery.hpp"
#include "core/host/runner.hpp"
#include "core/provider/channel.hpp"

namespace gharial::core {

/// The host's handle on one provider, wherever that runs. A provider that breaks its channel or misses a deadline
/// becomes failed, and later requests to it do nothing.
class Provider {
public:
    Provider(std::int32_t number, ProviderFile file, ProviderRules rules, Notes& notes);

    std::int32_t number() const { return number_; }
    const std::string& name() const { return file_.name; }
    const std::string& path() const { return file_.path; }
    const ProviderRules& rules() const { return rules_; }
    bool is_stock() const { return file_.is_stock; }
    bool is_isolated() const;

    apc::ProviderState state() const { return state_; }
    const std::string& reason() const { return reason_; }
    bool is_ok() const { return state_ == apc::ProviderState::ok; }
    /// Takes the state that a call's answer means. True if that is still ok.
    bool accept(const message::Answer& answer);
    /// Ends its server too, without waiting for that.
    void fail(std::string reason);

    void warn(std::string text) { notes_.add(number_, name(), std::move(text)); }

    /// Starts its server and asks it to load the file, unless it is disabled.
    void launch(const Installation& installation, const std::string& root, int wake_fd,
                const std::shared_ptr<SystemCalls>& calls);
    /// Does that again, with a new ring, once it has failed. It is ok until it fails again.
    void relaunch();
    /// Whether the process that fail() killed has ended, and so let go of its devices.
    bool is_gone();

    bool is_running() const { return runner_ != nullptr; }
    bool has_died() const { return is_running() && runner_->has_died(); }
    /// Its channel has closed, and a later check will learn why.
    bool is_ending() const { return is_running() && channel_->has_ended(); }
    int channel_fd() const { return is_running() && !is_ending() ? channel_->fd() : -1; }
    /// Fails it if it is about to run out of the memory that the board allows it.
    void check_memory();
    const std::shared_ptr<RingMemory>& ring() const { return ring_; }

    template <typename Request>
    void ask(const Request& request) {
        if constexpr (std::is_same_v<Request, message::Open>) {
            last_open_ = request;
        } else if constexpr (std::is_same_v<Request, message::Adopt>) {
            last_adopt_ = request;
        }
        // A send that fails shows as a reply that never comes.
        if (is_running()) {
            channel_->send(request, now() + 3 * second);
        }
    }

    /// What a new process must be asked, to take the place of one that died.
    const message::Adopt& last_adopt() const { return last_adopt_; }
    const message::Open& last_open() const { return last_open_; }
    double granted_rate() const { return granted_rate_; }

    /// The reply, if it comes by the deadline. `doing` ends a sentence about a fault: "while loading".
    template <typename Reply>
    std::optional<Reply> check_for(std::uint64_t deadline, std::string_view doing) {
        const auto received = next_message(deadline, doing);
        auto reply = received ? received->as<Reply>() : std::nullopt;
        if (received && !reply) {
            fail("it sent a message that makes no sense " + std::string(doing));
        }
        if constexpr (std::is_same_v<Reply, message::Opened>) {
            granted_rate_ = reply && reply->answer.status == GHARIAL_OK ? reply->rate : granted_rate_;
        }
        return reply;
    }

    /// The same, but it fails if the reply has not come `limit` after `asked`.
    template <typename Reply>
    std::optional<Reply> await(std::uint64_t asked, std::uint64_t limit, std::string_view doing) {
        auto reply = check_for<Reply>(asked + limit, doing);
        // A long reply stalls while the host waits for another provider.
        if (!reply && is_running() && channel_->has_part_of_message()) {
            reply = check_for<Reply>(now() + limit, doing);
        }
        if (!reply) {
            time_out(limit, doing);
        }
        return reply;
    }
    void time_out(std::uint64_t limit, std::string_view doing);

    /// Asks its server to end, and then waits for that.
    void hang_up();
    void await_end(std::uint64_t deadline);

    /// What it said of itself, and the values of its options.
    message::Loaded about;
    std::vector<message::Pair> option_values;

private:
    struct Launch {
        Installation installation;
        std::string root;
        int wake_fd = -1;
        std::shared_ptr<SystemCalls> calls;
    };

    void start_server();
    std::optional<Message> next_message(std::uint64_t deadline, std::string_view doing);
    /// False if the message is a reply instead.
    bool take_aside(const Message& received);
    void take_end(std::uint64_t deadline, std::string_view doing);

    std::int32_t number_;
    ProviderFile file_;
    ProviderRules rules_;
    Notes& notes_;
    apc::ProviderState state_ = apc::ProviderState::ok;
    std::string reason_;
    std::shared_ptr<RingMemory> ring_;
    std::unique_ptr<Channel> channel_;
    std::unique_ptr<Runner> runner_;
    std::unique_ptr<Runner> killed_;
    std::optional<std::uint64_t> ended_at_; ///< when its channel did
    Launch launch_;
    std::string child_; ///< the program that runs it, if it is isolated
    message::Adopt last_adopt_;
    message::Open last_open_;
    double granted_rate_ = 0;
};

} // namespace gharial::core
