#include "core/cli/agent.hpp"

#include "core/base/format.hpp"
#include "core/base/usage_error.hpp"
#include "core/cli/serve.hpp"
#include "core/cli/setup.hpp"
#include "core/gatord/gatord.hpp"
#include "core/input/words.hpp"
#include "core/provider/child.hpp"
#include "core/query/answers.hpp"
#include "core/record/directory_outlet.hpp"
#include "core/record/recording.hpp"
#include "core/record/rotating_outlet.hpp"

#include <fcntl.h>

namespace gharial::core {
namespace {

/// Were one closed, a capture's file could take its number, and messages with it.
void fill_standard_descriptors() {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; ++fd) {
        if (::fcntl(fd, F_GETFD) < 0) {
            ::open("/dev/null", O_RDWR);
        }
    }
}

/// `need` says why the agent alone will not do, and `advice` what to do without the tools.
void hand_to_tools(char** argv, const std::string& need, std::string_view advice) {
    std::string tools = Installation::of_this_program().bin_directory + "/gharial-tools";
    argv[0] = tools.data();
    ::execv(tools.c_str(), argv);
    if (errno != ENOENT) {
        throw system_failure("cannot run " + tools, errno);
    }
    throw Error(formatted("{}, and {}, which has the others, is not installed; {}", need, tools, advice));
}

void run_record(const Environment& environment, const Session& session, bool may_replace, Notes& notes) {
    using IfTaken = CaptureDirectory::IfTaken;
    Signals signals;
    if (session.rotation.is_on()) {
        RotatingOutlet outlet(session, may_replace, notes.console());
        return record_capture(environment, session, signals, outlet, notes);
    }
    DirectoryOutlet outlet(session, may_replace ? IfTaken::replace_capture : IfTaken::refuse);
    record_capture(environment, session, signals, outlet, notes);
}

int run_verb(const Arguments& arguments, std::shared_ptr<SystemCalls> calls, Console& console) {
    console.set_verbose(arguments.verbose);
    Notes notes(console);
    const Session session = make_session(arguments, notes);
    const Environment environment = make_environment(arguments, session, std::move(calls));
    if (arguments.verb == Arguments::Verb::serve) {
        return run_serve(environment, session, arguments, console);
    }
    if (arguments.verb == Arguments::Verb::record) {
        run_record(environment, session, arguments.force, notes);
    } else {
        run_query(make_query(arguments), environment, session, notes, print_result);
    }
    return 0;
}

} // namespace

int run_agent(int argc, char** argv, std::shared_ptr<SystemCalls> calls) {
    if (argc > 0 && argv[0] == child_program) {
        return run_child();
    }
    fill_standard_descriptors();
    if (argc > 0 && is_gatords_name(argv[0])) {
        return run_gatord(argc, argv, std::move(calls));
    }
    Console console;
    try {
        if (argc > 1 && !is_agent_word(argv[1])) {
            hand_to_tools(argv,
                          in_quotes(argv[1]) + " is not one of the agent's commands (record, serve, list, doctor)",
                          "copy the capture to a machine that has it");
        }
        const auto arguments = parse_arguments(argc, argv);
        if (arguments && arguments->names_another_machine()) {
            hand_to_tools(argv, "the agent reaches only this machine", "run this where it is");
        }
        return arguments ? run_verb(*arguments, std::move(calls), console) : 0;
    } catch (const std::exception& error) {
        console.say(error.what());
        return exit_status_for(error);
    }
}

} // namespace gharial::core
