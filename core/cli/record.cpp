#include "core/cli/record.hpp"

#include "core/base/format.hpp"
#include "core/capture/command.hpp"
#include "core/capture/file_destination.hpp"
#include "core/capture/sources.hpp"
#include "core/capture/watched_processes.hpp"
#include "core/cli/record_text.hpp"
#include "core/flight/flight_recorder.hpp"

namespace gharial::core {
namespace {

/// With a provider's own tick, data reaches the disk within 250 ms.
constexpr std::uint64_t tick_period = 100 * millisecond;

std::string signal_name(int number) {
    switch (number) {
    case SIGINT: return "SIGINT";
    case SIGTERM: return "SIGTERM";
    case SIGQUIT: return "SIGQUIT";
    case SIGHUP: return "SIGHUP";
    case SIGUSR1: return "SIGUSR1";
    default: return "SIGUSR2";
    }
}

/// One run of `record`. The order of its members is the order of setting up, which puts every check that can refuse
/// before anything is recorded.
class Recording {
public:
    Recording(const Environment& environment, const Session& session, bool may_replace, Notes& notes)
        : environment_(environment), session_(session), console_(notes.console()), watched_(session.pids),
          command_(session.command.empty() ? nullptr : std::make_unique<Command>(session, signals_)),
          directory_(session.output,
                     may_replace ? CaptureDirectory::IfTaken::replace_capture : CaptureDirectory::IfTaken::refuse),
          registry_(environment, session, notes),
          opening_(open_providers(registry_, plan_counters(registry_, session, notes), session, environment.board,
                                  targets(), notes)),
          sources_(opening_.providers, registry_.wake_fd(), notes), file_(directory_, session.compress) {}

    void run() {
        directory_.write_documents(opening_.info);
        const std::uint64_t start = now();
        const std::unique_ptr<Destination> destination = make_destination(start);
        if (file_.failure()) {
            throw Error(*file_.failure());
        }
        sources_.start(*destination);
        destination->begin();
        const std::optional<std::string> early_end = take_signals(*destination, now());
        if (early_end) {
            if (directory_.replaces_a_capture()) {
                throw Error(
                    formatted("{} came before the recording began, so {} is unchanged", *early_end, directory_.path()));
            }
            command_.reset();
        }
        console_.say(opening_line(session_, directory_.path()));
        if (command_) {
            command_->release();
        }
        directory_.keep();
        console_.never_block();

        const std::string cause = early_end ? *early_end : record_until_end(*destination, start);
        const std::uint64_t end = now();
        sources_.stop(*destination);
        destination->finish(end, cause);
        say_last_lines(cause, end - start);
        if (file_.failure()) {
            throw Error(*file_.failure() + "; what was written before that is kept, and opens");
        }
    }

private:
    Targets targets() const {
        Targets targets{session_.pids, session_.system_wide || (!command_ && session_.pids.empty()),
                        command_ != nullptr};
        if (command_) {
            targets.pids.insert(targets.pids.begin(), command_->pid());
        }
        return targets;
    }

    std::unique_ptr<Destination> make_destination(std::uint64_t start) {
        const CaptureInfo& info = opening_.info;
        const std::string& root = environment_.root;
        if (session_.buffer_mode == BufferMode::streaming) {
            return std::make_unique<StreamingDestination>(info, start, file_, root, registry_.wake_fd());
        }
        if (session_.buffer_mode != BufferMode::flight) {
            return std::make_unique<OneShotDestination>(info, start, file_, root, opening_.store_bytes);
        }
        FlightRecorder::Setup setup{session_.flight, directory_.path(), session_.compress, root,
                                    [this](std::int32_t provider) { sources_.ask_to_restate(provider); }};
        setup.plan.memory_bytes = opening_.store_bytes;
        return std::make_unique<FlightRecorder>(info, start, file_, std::move(setup), console_);
    }

    /// Returns why it ended.
    std::string record_until_end(Destination& destination, std::uint64_t start) {
        const std::uint64_t limit =
            session_.duration_seconds > 0 ? now() + from_seconds(session_.duration_seconds) : never;
        for (std::uint64_t next_tick = now() + tick_period;;) {
            sources_.wait(std::min(next_tick, limit), signals_.fd());
            const std::uint64_t time = now();
            const bool is_tick = time + millisecond >= next_tick;
            next_tick = is_tick ? std::max(next_tick + tick_period, time + tick_period / 2) : next_tick;
            if (auto cause = take_signals(destination, time)) {
                return *cause;
            }
            if (time >= limit) {
                return "the time limit";
            }
            if (is_tick && !command_ && !session_.pids.empty() && watched_.have_all_ended()) {
                return session_.pids.size() == 1 ? "the process ended" : "the processes ended";
            }
            sources_.drain(destination, is_tick);
            if (auto cause = destination.attend(time, is_tick)) {
                return *cause;
            }
            if (is_tick && console_.has_status_line()) {
                console_.show_status(status_line(time - start, sources_.total(), destination.progress()));
            }
        }
    }

    std::optional<std::string> take_signals(Destination& destination, std::uint64_t time) {
        while (const auto number = signals_.next()) {
            if (*number == SIGCHLD) {
                if (command_ && command_->outcome()) {
                    return "the command " + *command_->outcome();
                }
            } else if (*number != SIGUSR1 && *number != SIGUSR2) {
                return signal_name(*number);
            } else if (!destination.request_dump(time, signal_name(*number))) {
                console_.warn(signal_name(*number) + " is ignored: only --flight makes dumps");
            }
        }
        return std::nullopt;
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
        console_.say(written_line(session_, directory_.path(), file_.size()));
    }

    const Environment& environment_;
    const Session& session_;
    Console& console_;
    Signals signals_;
    WatchedProcesses watched_;
    std::unique_ptr<Command> command_;
    CaptureDirectory directory_;
    Registry registry_;
    Opening opening_;
    Sources sources_;
    DataFile file_;
};

} // namespace

void run_record(const Environment& environment, const Session& session, bool may_replace, Notes& notes) {
    Recording(environment, session, may_replace, notes).run();
}

} // namespace gharial::core
