#include "core/gatord/conflicts.hpp"

#include "core/base/format.hpp"

namespace gharial::core {
namespace {

void refuse_together(const GivenNames& given, char first, std::string_view others) {
    for (const char other : others) {
        if (given.contains(first) && given.contains(other)) {
            throw Error(formatted("{} cannot go with {}", given.at(first), given.at(other)));
        }
    }
}

void refuse_without(const GivenNames& given, std::string_view keys, char needed, std::string_view needed_text) {
    for (const char key : keys) {
        if (given.contains(key) && !given.contains(needed)) {
            throw Error(formatted("{} needs {}", given.at(key), needed_text));
        }
    }
}

} // namespace

Error no_process_named(std::string_view other_way) {
    return Error(formatted("a capture that is not system-wide needs a process: give --app, --pid, --wait-process or "
                           "--android-pkg{}{}",
                           other_way.empty() ? "" : ", or ", other_way));
}

void refuse_conflicts(const GatordFlags& flags, const GivenNames& given) {
    if (given.contains('A') && flags.command.empty()) {
        throw Error("--app needs a command");
    }
    refuse_together(given, 'A', "Qa");
    refuse_together(given, 'l', "AiQa");
    refuse_without(given, "mn", 'l', "--android-pkg");
    refuse_without(given, "n", 'm', "--android-activity");
    if (flags.is_from_run_as && !given.contains('l')) {
        throw Error("--from-run-as needs --android-pkg");
    }
    if (flags.is_system_wide && given.contains('I')) {
        throw Error("--inherit cannot go with --system-wide yes");
    }

    const bool lacks_process = !flags.is_system_wide && !flags.names_a_process();
    if (flags.mode == GatordFlags::Mode::local) {
        refuse_together(given, 'o', "a");
        if (!flags.has_tcp || flags.port.value_or(Address::usual_port) != Address::usual_port) {
            refuse_together(given, 'o', "p");
        }
        if (lacks_process) {
            throw no_process_named();
        }
    } else if (flags.mode == GatordFlags::Mode::daemon) {
        refuse_without(given, "sCMWX", 'o', "--output: without that, the client says what to record");
        if (lacks_process && !flags.allows_command) {
            throw no_process_named("--allow-command");
        }
    }
}

} // namespace gharial::core
