#include "tools/remote/adb_route.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/base/usage_error.hpp"
#include "core/host/runner.hpp"
#include "core/input/words.hpp"
#include "core/record/android.hpp"
#include "tools/remote/copied_agent.hpp"

#include <gharial/parse.hpp>

#include <cstdlib>
#include <map>

namespace gharial::tools {
namespace {

using core::Error;
using core::formatted;

/// Each one's state, by serial number.
std::map<std::string, std::string> list_devices(RemoteContext& context) {
    Subprocess adb({"adb", "devices"}, false, context);
    std::map<std::string, std::string> devices;
    while (const auto line = adb.read_line()) {
        std::string_view state = *line;
        if (const std::string_view serial = take_until(state, '\t'); !state.empty()) {
            devices.emplace(serial, trim(state));
        }
    }
    if (const int status = adb.await_status()) {
        throw Error("`adb devices` " + core::wait_status_text(status));
    }
    return devices;
}

std::string pick_device(std::string wanted, RemoteContext& context) {
    if (const char* variable = std::getenv("ANDROID_SERIAL"); wanted.empty() && variable != nullptr) {
        wanted = variable;
    }
    std::vector<std::string> ready;
    std::vector<std::string> seen;
    for (const auto& [serial, state] : list_devices(context)) {
        seen.push_back(state == "device" ? serial : formatted("{} ({})", serial, state));
        if (state == "device" && (wanted.empty() || wanted == serial)) {
            ready.push_back(serial);
        }
    }
    if (ready.size() > 1) {
        throw Error(formatted("there are several devices; choose with --serial from {}", core::join(ready, ", ")));
    }
    if (ready.empty()) {
        throw Error(formatted("{} ready; adb sees {}. Turn USB debugging on, and allow this computer on the device",
                              wanted.empty() ? "no device is" : formatted("the device {} is not", wanted),
                              seen.empty() ? "none" : core::join(seen, ", ")));
    }
    return ready.front();
}

class AdbRoute final : public Route {
public:
    AdbRoute(std::string package, const core::Arguments& arguments, core::Session& session, RemoteContext& context)
        : context_(context), package_(std::move(package)), serial_(arguments.serial.value_or("")),
          activity_(arguments.activity.value_or("")),
          activity_arguments_(
              core::from_command_line([&] { return core::activity_words(arguments.activity_arguments.value_or("")); })),
          records_(arguments.verb == core::Arguments::Verb::record), needs_root_(session.system_wide),
          orders_(arguments, session) {}

    std::string name() const override { return serial_; }
    Shell* shell() override { return profiler_.get(); }

    wire::Connection connect() override {
        if (!agent_) {
            set_up();
        }
        return agent_->serve();
    }

    void start_awaited() override {
        if (activity_.empty()) {
            return context_.console().say(package_ + " has no main activity, so start it yourself, or use --activity");
        }
        std::vector<std::string> words{"am", "start", "-n", activity_};
        words.insert(words.end(), activity_arguments_.begin(), activity_arguments_.end());
        // am reports some failures only in what it prints.
        const std::string said = device_->run("start " + activity_, shell_words(words));
        if (const std::size_t error = said.rfind("\nError"); error != std::string::npos || said.starts_with("Error")) {
            throw Error(formatted("cannot start {} on {}: {}", activity_, serial_, said.substr(error + 1)));
        }
    }

private:
    void set_up() {
        serial_ = pick_device(serial_, context_);
        const std::vector<std::string> adb{"adb", "-s", serial_, "shell", "-T"};
        device_ = std::make_unique<Shell>(serial_, adb, context_);
        const std::string package = shell_word(package_);
        if (!device_->attempt("pm path " + package).output.starts_with("package:")) {
            throw Error(formatted("{} is not installed on {}", package_, serial_));
        }
        const bool is_root = device_->run("run id", "id -u") == "0";
        if (!is_root) {
            check_debuggable();
        }
        if (records_) {
            activity_ = full_activity();
        }
        allow_profiling();
        // Without root, only a package's own user may profile it.
        profiler_ = std::make_unique<Shell>(serial_, adb, context_,
                                            is_root ? std::vector<std::string>()
                                                    : std::vector<std::string>{"run-as", package_});
        agent_ =
            std::make_unique<CopiedAgent>(*profiler_, *profiler_, is_root ? "/data/local/tmp" : "\"$(pwd)\"", orders_);
        if (records_ && !activity_.empty()) {
            device_->run("stop " + package_, "am force-stop " + package);
        }
    }

    void check_debuggable() const {
        if (needs_root_) {
            throw Error("-a needs root on the device; try `adb root`");
        }
        if (const auto trial = device_->attempt(shell_words({"run-as", package_, "true"})); !trial.succeeded) {
            throw Error(formatted("{} cannot be profiled without root ({}); build it with android:debuggable=\"true\"",
                                  package_, trial.output));
        }
    }

    /// PACKAGE/CLASS, or empty if none is named and it has no main one.
    std::string full_activity() const {
        if (!activity_.empty()) {
            const bool is_bare = activity_.find('.') == std::string::npos;
            return activity_.find('/') != std::string::npos
                       ? activity_
                       : formatted("{}/{}{}", package_, is_bare ? "." : "", activity_);
        }
        const std::string said = device_
                                     ->attempt("cmd package resolve-activity --brief -a android.intent.action.MAIN "
                                               "-c android.intent.category.LAUNCHER " +
                                               shell_word(package_))
                                     .output;
        const std::string last(trim(std::string_view(said).substr(said.rfind('\n') + 1)));
        if (!last.starts_with(package_ + "/") && !activity_arguments_.empty()) {
            throw Error(formatted("{} has no main activity, so --activity-args needs --activity", package_));
        }
        return last.starts_with(package_ + "/") ? last : "";
    }

    void allow_profiling() {
        // init acts on 0 and 1 alone, so a property that was unset goes back through 1.
        hardening_.emplace(
            *device_,
            "was=0; was=$(getprop security.perf_harden); setprop security.perf_harden 0 >&2; "
            "echo \"$(getprop security.perf_harden)\"",
            R"([ "$was" = 0 ] || { setprop security.perf_harden 1 && setprop security.perf_harden "$was"; })");
        if (hardening_->line() == "0") {
            hardening_->set_undone_text("security.perf_harden is put back");
        } else {
            context_.console().warn("security.perf_harden cannot be set to 0, so the kernel may refuse perf events");
        }
    }

    RemoteContext& context_;
    std::string package_;
    std::string serial_;
    std::string activity_;
    std::vector<std::string> activity_arguments_;
    bool records_;
    bool needs_root_;
    AgentOrders orders_;
    std::unique_ptr<Shell> device_;
    std::unique_ptr<Shell> profiler_;
    std::optional<RemoteChange> hardening_;
    std::unique_ptr<CopiedAgent> agent_;
};

} // namespace

std::unique_ptr<Route> make_adb_route(const core::Arguments& arguments, core::Session& session,
                                      RemoteContext& context) {
    const std::string package = arguments.adb.value_or("");
    const auto is_allowed = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '_' || letter == '.';
    };
    if (package.empty() || !std::all_of(package.begin(), package.end(), is_allowed)) {
        throw core::UsageError("--adb takes a package's name, such as com.example.game, not " +
                               core::in_quotes(package));
    }
    if (!session.command.empty() || !session.pids.empty()) {
        core::refuse_conflict(
            !arguments.command.empty() || !arguments.pids.empty(),
            formatted("--adb records its package, so it cannot go with {}", session.pids.empty() ? "a command" : "-p"));
    }
    if (arguments.verb == core::Arguments::Verb::record) {
        session.awaited = core::AwaitedProcess{.name = package, .is_package = true};
    }
    return std::make_unique<AdbRoute>(package, arguments, session, context);
}

} // namespace gharial::tools
