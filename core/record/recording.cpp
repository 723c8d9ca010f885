#include "core/record/recording.hpp"

#include "core/base/format.hpp"
#include "core/capture/command.hpp"
#include "core/capture/file_destination.hpp"
#include "core/capture/sources.hpp"
#include "core/capture/watched_processes.hpp"
#include "core/flight/flight_recorder.hpp"
#include "core/host/unused_settings.hpp"
#include "core/record/android.hpp"
#include "core/record/awaited_process.hpp"
#include "core/record/record_text.hpp"
#include "core/rotate/rotating_destination.hpp"

#include <fcntl.h>

namespace gharial::core {
namespace {

using apc::Ending;
using apc::EndKind;

void sleep_until(std::uint64_t deadline, int first_fd, int second_fd) {
    pollfd watched[] = {{first_fd, POLLIN, 0}, {second_fd, POLLIN, 0}};
    const timespec timeout = time_until(deadline);
    ::ppoll(watched, std::size(watched), &timeout, nullptr);
}

/// Printing them takes longer than all the rest of a short capture, so it starts before a provider can ask. A wrong
/// guess only costs time.
bool expects_kernel_symbols(const Session& session) {
    const auto is_off = [&](const char* name) {
        const auto setting = session.shared.find(name);
        return setting != session.shared.end() && asks_for_less(name, setting->second);
    };
    return session.buffer_mode == BufferMode::streaming && !session.rotation.is_on() && !session.awaited &&
           !is_off("sample_rate") && !is_off("kernel");
}

/// The order of its members is the order of setting up, which puts every check that can refuse before anything is
/// recorded.
class Recording {
public:
    Recording(const Environment& environment, const Session& session, Signals& signals, Outlet& outlet, Notes& notes,
              const std::optional<CounterKeys>& promised)
        : environment_(environment), session_(session), signals_(signals), outlet_(outlet), console_(notes.console()),
          pids_(session.pids), watched_(pids_),
          command_(session.command.empty() ? nullptr : std::make_unique<Command>(session, signals_)),
          early_symbols_(expects_kernel_symbols(session)
                             ? std::make_unique<KernelSymbolsThread>(environment.root, wake_.get())
                             : nullptr),
          registry_(environment, session, notes, UniqueFd(::fcntl(wake_.get(), F_DUPFD_CLOEXEC, 0))),
          plan_(plan_counters(registry_, session, notes)),
          opening_(open_providers(registry_, plan_, session, environment.board, await_targets(), notes, promised)),
          sources_(opening_.providers, registry_.wake_fd(), notes) {}

    void run() {
        opening_.info.is_local = outlet_.is_local();
        FrameSink& sink = outlet_.open(opening_.info);
        const std::uint64_t start = now();
        const std::unique_ptr<Destination> destination = make_destination(start, sink);
        if (outlet_.failure()) {
            throw Error(*outlet_.failure());
        }
        sources_.start(*destination);
        destination->begin();
        const std::optional<Ending> early_end = take_signals(destination.get(), now());
        if (early_end) {
            outlet_.check_early_end(early_end->cause);
            command_.reset();
        }
        console_.say(opening_line(session_, outlet_.name(), outlet_.is_local()));
        if (command_) {
            command_->release();
        }
        outlet_.begin();
        console_.never_block();

        const Ending ending = early_end ? *early_end : record_until_end(*destination, start);
        const std::uint64_t end = now();
        sources_.stop(*destination);
        outlet_.begin_last_writes();
        destination->finish(end, ending);
        say_last_lines(ending.cause, end - start);
        if (outlet_.is_local()) {
            console_.say(written_line(session_, outlet_.name(), outlet_.size()));
        }
        if (outlet_.failure()) {
            throw Error(*outlet_.failure() + "; what was written before that is kept, and opens");
        }
    }

private:
    Targets await_targets() {
        if (session_.awaited) {
            const std::vector<int> found = await_process(*session_.awaited);
            pids_.insert(pids_.end(), found.begin(), found.end());
            watched_ = WatchedProcesses(pids_);
        }
        Targets targets{pids_, session_.system_wide || (!command_ && pids_.empty()), command_ != nullptr};
        if (command_) {
            targets.pids.insert(targets.pids.begin(), command_->pid());
        }
        return targets;
    }

    std::vector<int> await_process(const AwaitedProcess& awaited) {
        start_activity(awaited);
        outlet_.announce_wait();
        console_.say("waiting for " + awaited.name);
        for (;;) {
            if (std::vector<int> found = find_processes(awaited); !found.empty()) {
                return found;
            }
            sleep_until(now() + 10 * millisecond, signals_.fd(), outlet_.fd());
            auto ending = take_signals(nullptr, now());
            if (ending || (ending = attend_outlet())) {
                throw Error(
                    formatted("the wait for {} was ended ({}), so nothing is recorded", awaited.name, ending->cause));
            }
        }
    }

    std::unique_ptr<Destination> make_destination(std::uint64_t start, FrameSink& sink) {
        const CaptureInfo& info = opening_.info;
        const std::string& root = environment_.root;
        const auto ask_to_restate = [this](std::int32_t provider) { sources_.ask_to_restate(provider); };
        if (session_.rotation.is_on()) {
            RotatingDestination::Setup setup{session_.rotation, root, registry_.wake_fd(),
                                             [this]() -> FrameSink& { return outlet_.open(opening_.info); },
                                             ask_to_restate};
            return std::make_unique<RotatingDestination>(info, start, sink, std::move(setup), console_);
        }
        if (session_.buffer_mode == BufferMode::streaming) {
            return std::make_unique<StreamingDestination>(info, start, sink, root, registry_.wake_fd(),
                                                          std::move(early_symbols_));
        }
        if (session_.buffer_mode != BufferMode::flight) {
            return std::make_unique<OneShotDestination>(info, start, sink, root, opening_.store_bytes);
        }
        FlightRecorder::Setup setup{session_.flight, outlet_.name(), session_.compress, root, ask_to_restate};
        setup.plan.memory_bytes = opening_.store_bytes;
        return std::make_unique<FlightRecorder>(info, start, sink, std::move(setup), console_);
    }

    std::uint64_t tick_period() const {
        const bool is_live = !outlet_.is_local() && session_.live_rate_ms != 0;
        return is_live ? std::clamp(session_.live_rate_ms * millisecond, 10 * millisecond, longest_tick) : longest_tick;
    }

    Ending record_until_end(Destination& destination, std::uint64_t start) {
        if (session_.duration_seconds > 0) {
            end_by(now() + from_seconds(session_.duration_seconds), {EndKind::time_limit, "the time limit"});
        }
        const std::uint64_t period = tick_period();
        std::uint64_t next_tick = now() + period;
        // The first pass does not sleep: waiting for the providers to start may have used up another's wake-up.
        for (std::uint64_t deadline = 0;; deadline = std::min({next_tick, end_time_, outlet_.next_attention()})) {
            wait(deadline);
            const std::uint64_t time = now();
            const bool is_tick = time + millisecond >= next_tick;
            next_tick = is_tick ? std::max(next_tick + period, time + period / 2) : next_tick;
            if (auto ending = look_for_end(destination, time, is_tick)) {
                return *ending;
            }
            if (outlet_.is_backed_up()) {
                continue;
            }
            sources_.drain(destination, is_tick);
            if (auto ending = destination.attend(time, is_tick)) {
                return *ending;
            }
            if (is_tick && console_.has_status_line()) {
                console_.show_status(status_line(time - start, sources_.total(), destination.progress()));
            }
        }
    }

    void wait(std::uint64_t deadline) {
        if (outlet_.is_backed_up()) {
            sleep_until(deadline, signals_.fd(), outlet_.fd());
        } else {
            // With a client to listen to, signals wait for the next tick.
            sources_.wait(deadline, outlet_.fd() >= 0 ? outlet_.fd() : signals_.fd());
        }
    }

    std::optional<Ending> look_for_end(Destination& destination, std::uint64_t time, bool is_tick) {
        if (auto ending = take_signals(&destination, time)) {
            return ending;
        }
        if (time >= end_time_) {
            return ending_;
        }
        if (is_tick && !command_ && session_.stops_with_pids && !pids_.empty() && watched_.have_all_ended()) {
            return Ending{EndKind::target_ended, pids_.size() == 1 ? "the process ended" : "the processes ended"};
        }
        return attend_outlet();
    }

    std::optional<Ending> attend_outlet() {
        const std::optional<std::string> cause = outlet_.attend();
        return cause ? std::optional(Ending{EndKind::client, *cause}) : std::nullopt;
    }

    void end_by(std::uint64_t time, Ending ending) {
        if (time < end_time_) {
            end_time_ = time;
            ending_ = std::move(ending);
        }
    }

    std::optional<Ending> take_signals(Destination* destination, std::uint64_t time) {
        while (const auto number = signals_.next()) {
            const bool asks_for_dump = *number == SIGUSR2 || (*number == SIGUSR1 && !session_.is_plain);
            if (*number == SIGCHLD) {
                if (command_ && command_->outcome()) {
                    end_by(time + from_seconds(session_.linger_seconds),
                           {EndKind::target_ended, "the command " + *command_->outcome(), command_->exit_status()});
                }
            } else if (!asks_for_dump) {
                return Ending{EndKind::signal, signal_name(*number)};
            } else if (destination == nullptr || !destination->request_dump(time, signal_name(*number))) {
                console_.warn(signal_name(*number) + " is ignored: only --flight makes dumps");
            }
        }
        // A held command that has died must not be released.
        return command_ && end_time_ <= time ? std::optional(ending_) : std::nullopt;
    }

    void say_last_lines(const std::string& cause, std::uint64_t duration) {
        console_.clear_status();
        if (command_) {
            command_->terminate();
            if (!command_->outcome()) {
                console_.warn(formatted("the command, pid {}, still runs after SIGTERM", command_->pid()));
            }
        }
        for (const Provider& provider : registry_.providers()) {
            if (const auto line = trouble_line(provider, sources_.tally_of(provider))) {
                console_.say(*line);
            }
        }
        console_.say(closing_line(cause, duration, sources_.total()));
    }

    const Environment& environment_;
    const Session& session_;
    Signals& signals_;
    Outlet& outlet_;
    Console& console_;
    std::uint64_t end_time_ = never;
    Ending ending_;
    std::vector<int> pids_;
    WatchedProcesses watched_;
    std::unique_ptr<Command> command_;
    UniqueFd wake_ = make_wake_fd();
    std::unique_ptr<KernelSymbolsThread> early_symbols_; ///< after the command is forked
    Registry registry_;
    std::vector<PlannedCounter> plan_;
    Opening opening_;
    Sources sources_;
};

} // namespace

void record_capture(const Environment& environment, const Session& session, Signals& signals, Outlet& outlet,
                    Notes& notes, const std::optional<CounterKeys>& promised) {
    Recording(environment, session, signals, outlet, notes, promised).run();
}

} // namespace gharial::core
