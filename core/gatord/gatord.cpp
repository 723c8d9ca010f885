#include "core/gatord/gatord.hpp"

#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/gatord/daemon.hpp"
#include "core/gatord/flag_table.hpp"
#include "core/gatord/permission.hpp"
#include "core/gatord/prints.hpp"
#include "core/gatord/probe_report.hpp"
#include "core/gatord/run_as.hpp"
#include "core/gatord/sessions.hpp"
#include "core/record/android.hpp"
#include "core/record/directory_outlet.hpp"
#include "core/record/recording.hpp"
#include "core/serve/capture_log.hpp"
#include "core/serve/client_session.hpp"

#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/prctl.h>

namespace gharial::core {
namespace {

/// Scripts read the first line, so it has gatord's form.
constexpr std::string_view gatord_banner =
    "Streamline Data Recorder v9.7.2 (Build gharial-" GHARIAL_VERSION ")\n"
    "This is gharial " GHARIAL_VERSION ", which stands in for gatord and is not Arm's program.\n\n";

/// Beside the name that was run. A link is not followed, since it is what took gatord's place among the user's files.
GatordFiles files_of(const GatordFlags& flags) {
    const std::string folder = parent_of(reinterpret_cast<const char*>(::getauxval(AT_EXECFN)));
    const auto beside = [&](std::string_view name) {
        return formatted("{}/{}", real_path(folder).value_or(folder), name);
    };
    return {.configuration = flags.configuration_path.empty() ? beside("configuration.xml") : flags.configuration_path,
            .log = flags.keeps_log ? beside(gatord_log_name) : "",
            .probe_report = beside("probe_report.json")};
}

class Gatord {
public:
    Gatord() : notes_(console_) { console_.set_label(std::string(gatord_label)); }

    Console& console() { return console_; }

    int run(const GatordFlags& flags, std::shared_ptr<SystemCalls> calls) {
        using Mode = GatordFlags::Mode;
        if (!flags.is_from_run_as && (flags.prints.empty() || *flags.prints.begin() > Printable::defaults_xml)) {
            print_result(gatord_banner);
        }
        if (flags.mode == Mode::help) {
            print_result(gatord_usage());
            return 0;
        }
        if (flags.mode == Mode::build) {
            console_.say(formatted("version 972, SRC_MD5: {:032}, BUILD_ID: gharial-{}", 0, GHARIAL_VERSION));
        }
        return flags.mode == Mode::version || flags.mode == Mode::build ? 1 : run_providers(flags, std::move(calls));
    }

private:
    int run_providers(const GatordFlags& flags, std::shared_ptr<SystemCalls> calls) {
        const GatordFiles files = files_of(flags);
        console_.set_verbose(flags.is_verbose);
        if (flags.keeps_log) {
            log_.emplace(files.log);
            console_.set_listener([this](std::string_view line) {
                log_->add(line);
                return false;
            });
        }
        const bool only_describes = flags.wants_probe_report || flags.mode == GatordFlags::Mode::print;
        // gatord dies with its parent, which a dropped `adb shell` relies on. This signal lets a capture finish.
        ::prctl(PR_SET_PDEATHSIG, SIGTERM);
        const UniqueFd watched_input = flags.is_from_run_as ? hear_end_of_input() : UniqueFd();
        if (flags.awaited && flags.awaited->is_package && !only_describes && !flags.is_from_run_as) {
            check_android_package(*flags.awaited);
            if (needs_run_as(flags.is_system_wide)) {
                return run_as_package(flags, files, log_, console_);
            }
        }
        Session session = base_gatord_session(flags, notes_);
        const Environment environment = load_environment(flags.places, session, std::move(calls));
        offer_annotation_ports(environment.board, session);
        if (only_describes) {
            apply_gatord_flags(flags, session);
            describe_machine(flags, files, environment, session);
            return 0;
        }
        if (flags.mode == GatordFlags::Mode::daemon) {
            return run_gatord_daemon(flags, files, environment, session, console_);
        }
        session = local_gatord_session(flags, std::move(session), files.configuration, notes_);
        record_locally(flags, environment, session);
        return 0;
    }

    void describe_machine(const GatordFlags& flags, const GatordFiles& files, const Environment& environment,
                          const Session& session) {
        if (!flags.prints.empty()) {
            print_result(printed_documents(flags.prints, environment, session, notes_));
        }
        if (flags.wants_probe_report) {
            if (const int error = save_configuration(files.probe_report, probe_report(environment, session, notes_))) {
                throw system_failure("cannot write " + files.probe_report, error);
            }
            console_.say("wrote " + files.probe_report);
        }
    }

    void record_locally(const GatordFlags& flags, const Environment& environment, const Session& session) {
        // gatord's command never reads gatord's input.
        ::dup2(UniqueFd(::open("/dev/null", O_RDONLY | O_CLOEXEC)).get(), STDIN_FILENO);
        Signals signals(true);
        refuse_unless_permitted(environment, flags, session, console_);
        DirectoryOutlet outlet(session, CaptureDirectory::IfTaken::replace_whole_capture);
        record_capture(environment, session, signals, outlet, notes_);
        stop_activity(session.awaited, console_);
        if (log_) {
            outlet.directory().write_file(gatord_log_name, log_->text());
        }
    }

    std::optional<CaptureLog> log_;
    Console console_;
    Notes notes_;
};

} // namespace

bool is_gatords_name(std::string_view program) {
    return program.substr(program.rfind('/') + 1).starts_with("gatord");
}

int run_gatord(int argc, char** argv, std::shared_ptr<SystemCalls> calls) {
    Gatord gatord;
    try {
        return gatord.run(parse_gatord_flags(argc, argv), std::move(calls));
    } catch (const std::exception& error) {
        gatord.console().say(error.what());
        return 1;
    }
}

} // namespace gharial::core
