#include "tools/live/top.hpp"

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/cli/setup.hpp"
#include "tools/live/top_screen.hpp"
#include "tools/remote/fetch_binaries.hpp"
#include "tools/remote/remote_capture.hpp"

#include <gharial/parse.hpp>

#include <poll.h>

#include <climits>

namespace gharial::tools {
namespace {

constexpr std::size_t most_top_tasks = 4096;

/// False if the reader has gone. Signals are blocked, so a plain write to a pager could not be interrupted.
bool print_batch(std::string_view text, RemoteContext& context) {
    while (!text.empty()) {
        if (!context.wait(core::never, STDOUT_FILENO, POLLOUT)) {
            context.check_interruption();
            continue;
        }
        const std::string_view piece = text.substr(0, PIPE_BUF);
        text.remove_prefix(piece.size());
        if (const int error = core::write_all(STDOUT_FILENO, piece); error == EPIPE) {
            return false;
        } else if (error != 0) {
            throw core::system_failure("cannot write to standard output", error);
        }
    }
    return true;
}

/// "board" in "Linux board 6.1.0 ...".
std::string host_in(std::string_view uname) {
    take_word(uname);
    return std::string(take_word(uname));
}

class Top final : public CaptureReceiver {
public:
    /// With no `children` it prints batches.
    Top(const TopOptions& options, Route& route, RemoteContext& context, MessageLog& log, ChildOutput* children)
        : options_(options), route_(route), context_(context), log_(log),
          children_(children), choices_{.shows_parts = options.instances, .filter = options.filter} {}

    void on_document(std::string_view name, std::string_view text) override { documents_.take(name, text); }

    void on_frame(std::string_view frame) override {
        if (!live_) {
            begin();
        }
        live_->take(frame);
    }

    bool on_tick() override {
        if (screen_ && !screen_->take_keys()) {
            quit();
        }
        if (!live_ || has_quit_) {
            return has_quit_;
        }
        live_->catch_up();
        functions_->catch_up();
        if (const std::uint64_t time = core::now(); time + tick_slack >= next_refresh_) {
            const std::uint64_t interval = core::from_seconds(options_.interval_seconds);
            next_refresh_ = next_refresh_ + interval > time + tick_slack ? next_refresh_ + interval : time + interval;
            refresh();
        } else {
            fetch_one();
        }
        return has_quit_;
    }

    int watched_fd() const override { return screen_ ? STDIN_FILENO : -1; }
    void on_interruption(const std::string& /*signal*/) override { quit(); }

    /// The agent has ended, in order or not. The last figures stay on the terminal.
    void finish() {
        screen_.reset();
        if (!live_ || has_quit_) {
            return;
        }
        live_->catch_up(true);
        functions_->catch_up(true);
        refresh();
        if (const std::string& cause = live_->health().end_cause(); !cause.empty()) {
            context_.console().say("ended: " + cause);
        }
    }

private:
    static constexpr std::uint64_t tick_slack = 50 * core::millisecond;

    void begin() {
        live_.emplace(std::exchange(documents_, {}).manifest(), most_top_tasks, context_.console());
        if (const Shell* shell = route_.shell()) {
            fetched_.emplace(*shell);
        }
        functions_.emplace(live_->capture(), options_.symbols, fetched_ ? fetched_->directory() : "");
        live_->share_with(&*functions_);
        start_ = last_refresh_ = core::now();
        // The screen need not stay empty for all of a long interval.
        next_refresh_ = start_ + core::from_seconds(children_ != nullptr ? std::min(options_.interval_seconds, 1.0)
                                                                         : options_.interval_seconds);
        if (children_ != nullptr && !has_quit_) {
            screen_.emplace(choices_, log_, *children_);
        }
    }

    void quit() {
        has_quit_ = true;
        screen_.reset();
    }

    /// The screen's profile is of the last few seconds, since one alone is too restless to read. Batches do not
    /// overlap.
    void add_profile(double seconds, Snapshot& snapshot) {
        constexpr double window_seconds = 4.5;
        profiles_.emplace_front(seconds, functions_->take());
        std::size_t used = 0;
        while (used < profiles_.size() &&
               (used == 0 || (children_ != nullptr && snapshot.profile_seconds < window_seconds))) {
            snapshot.profile_seconds += profiles_[used].first;
            snapshot.profile.add(profiles_[used++].second);
        }
        profiles_.resize(used);
        snapshot.sampled_event = core::join(functions_->sampled_events(), ", ");
    }

    void refresh() {
        const std::uint64_t time = core::now();
        const double seconds = core::to_seconds(time - std::exchange(last_refresh_, time));
        const std::string host = host_in(live_->capture().index().attribute("uname"));
        auto snapshot = std::make_shared<Snapshot>();
        snapshot->machine = host.empty() ? route_.name() : host;
        snapshot->seconds = core::to_seconds(time - start_);
        snapshot->counters = history_.advance(*live_, seconds);
        snapshot->lost = live_->health().lost();
        snapshot->dropped = live_->counters().dropped();
        snapshot->providers = live_->health().providers();
        live_->begin_interval();
        add_profile(seconds, *snapshot);
        choose_fetches();
        if (to_fetch_.empty()) {
            live_->warn(functions_->warnings());
        }
        functions_->tidy();
        const bool is_last = ++refreshes_ == options_.iterations;
        if (is_last) {
            quit();
        }
        if (screen_) {
            screen_->show(std::move(snapshot));
        } else if (!print_batch(batch_text(*snapshot, choices_, options_.batch_functions, options_.batch_width),
                                context_)) {
            quit();
        }
    }

    void choose_fetches() {
        constexpr std::size_t most_files = 2000;
        if (!fetched_) {
            return;
        }
        for (MappedFile& file : functions_->sampled_files(profiles_.front().second)) {
            if (considered_.size() < most_files && considered_.insert(file).second && !functions_->has_copy_of(file)) {
                to_fetch_.push_back(std::move(file));
            }
        }
    }

    void fetch_one() {
        if (to_fetch_.empty()) {
            return;
        }
        const MappedFile file = std::move(to_fetch_.back());
        to_fetch_.pop_back();
        if (screen_) {
            screen_->show_activity("fetching " + file.path);
        }
        try {
            fetched_->fetch(file);
        } catch (const core::Error& error) {
            if (context_.was_interrupted()) {
                return quit();
            }
            live_->warn({std::string("not all binaries are fetched: ") + error.what()});
        }
        if (to_fetch_.empty()) {
            functions_->reload_symbols();
        }
    }

    const TopOptions& options_;
    Route& route_;
    RemoteContext& context_;
    MessageLog& log_;
    ChildOutput* children_;
    TableChoices choices_;
    LiveDocuments documents_;
    std::optional<LiveCapture> live_;
    std::optional<FetchedBinaries> fetched_;
    std::set<MappedFile> considered_;
    std::vector<MappedFile> to_fetch_;
    std::optional<HotFunctions> functions_;
    CounterHistory history_;
    std::deque<std::pair<double, Profile>> profiles_; ///< with their seconds, the newest first
    std::optional<TopScreen> screen_;
    std::uint64_t start_ = 0;
    std::uint64_t last_refresh_ = 0;
    std::uint64_t next_refresh_ = 0;
    std::uint64_t refreshes_ = 0;
    bool has_quit_ = false;
};

} // namespace

void show_top(const core::Arguments& arguments, const TopOptions& options) {
    core::Console console;
    console.set_verbose(arguments.verbose);
    MessageLog log(console);
    core::Notes notes(console);
    core::Session session = core::make_session(arguments, notes);
    session.buffer_mode = core::BufferMode::streaming;
    RemoteContext context(console);
    std::optional<ChildOutput> children;
    if (const std::string obstacle = options.batch ? "" : Terminal::obstacle(); !obstacle.empty()) {
        console.say(obstacle + ", so this prints batches, as with --batch");
    } else if (!options.batch) {
        context.set_child_errors(children.emplace().fd());
    }
    const std::unique_ptr<Route> route = make_route(arguments, session, context);
    Top top(options, *route, context, log, children ? &*children : nullptr);
    try {
        capture_remotely(*route, session, top, context);
    } catch (const core::Error&) {
        if (!context.was_interrupted()) {
            top.finish();
        }
        throw;
    }
    top.finish();
}

} // namespace gharial::tools
