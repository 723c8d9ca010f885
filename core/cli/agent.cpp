#include "core/cli/agent.hpp"

#include "core/base/format.hpp"
#include "core/cli/doctor.hpp"
#include "core/cli/list.hpp"
#include "core/cli/record.hpp"
#include "core/cli/setup.hpp"
#include "core/input/words.hpp"
#include "core/provider/child.hpp"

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

void hand_to_tools(char** argv) {
    std::string tools = Installation::of_this_program().bin_directory + "/gharial-tools";
    argv[0] = tools.data();
    ::execv(tools.c_str(), argv);
    if (errno != ENOENT) {
        throw system_failure("cannot run " + tools, errno);
    }
    throw Error(
        formatted("{} is not one of the agent's commands (record, list, doctor), and {}, which has the others, is "
                  "not installed; copy the capture to a machine that has it",
                  in_quotes(argv[1]), tools));
}

void run_verb(const Arguments& arguments, std::shared_ptr<SystemCalls> calls, Console& console) {
    console.set_verbose(arguments.verbose);
    Notes notes(console);
    const Session session = make_session(arguments, notes);
    const Environment environment = make_environment(arguments, session, std::move(calls));
    switch (arguments.verb) {
    case Arguments::Verb::record: return run_record(environment, session, arguments.force, notes);
    case Arguments::Verb::list: return run_list(environment, session, arguments, notes);
    case Arguments::Verb::doctor: return run_doctor(environment, session, arguments, notes);
    }
}

} // namespace

int run_agent(int argc, char** argv, std::shared_ptr<SystemCalls> calls) {
    if (argc > 0 && argv[0] == child_program) {
        return run_child();
    }
    fill_standard_descriptors();
    Console console;
    try {
        if (argc > 1 && !is_agent_word(argv[1])) {
            hand_to_tools(argv);
        }
        if (const auto arguments = parse_arguments(argc, argv)) {
            run_verb(*arguments, std::move(calls), console);
        }
        return 0;
    } catch (const std::exception& error) {
        console.say(error.what());
        return 1;
    }
}

} // namespace gharial::core
