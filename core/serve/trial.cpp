#include "core/serve/trial.hpp"

#include "core/base/clock.hpp"
#include "core/base/error.hpp"
#include "core/provider/channel.hpp"
#include "core/provider/messages.hpp"

#include <sys/wait.h>
#include <unistd.h>

namespace gharial::core {

void try_in_child(const std::function<void()>& trial) {
    auto [ours, theirs] = Channel::make_sockets();
    const pid_t pid = ::fork();
    if (pid < 0) {
        throw system_failure("cannot start a process", errno);
    }
    if (pid == 0) {
        try {
            trial();
        } catch (const std::exception& error) {
            Channel(std::move(theirs)).send(message::Log{0, error.what()});
        }
        ::_exit(0); // it must not unwind into the caller's code
    }
    theirs.reset();
    const auto said = Channel(std::move(ours)).receive(never);
    ::waitpid(pid, nullptr, 0);
    if (const auto fault = said ? said->as<message::Log>() : std::nullopt) {
        throw Error(fault->text);
    }
}

} // namespace gharial::core
