#include "tools/remote/context.hpp"

#include "core/config/values.hpp"

#include <poll.h>

#include <cstdlib>

namespace gharial::tools {

RemoteContext::RemoteContext(core::Console& console) : console_(console) {
    constexpr const char* variable = "GHARIAL_REMOTE_TIMEOUT";
    if (const char* text = std::getenv(variable); text != nullptr && *text != '\0') {
        patience_ = core::from_seconds(core::parse_seconds(text, variable, {"the environment"}));
        if (patience_ == 0) {
            throw core::Error(std::string(variable) + " must be a time above 0");
        }
    }
}

std::optional<std::string> RemoteContext::take_interruption() {
    while (const auto number = signals_.next()) {
        if (*number == SIGUSR1 || *number == SIGUSR2) {
            console_.warn(core::signal_name(*number) + " is ignored: only --flight makes dumps");
        } else if (*number != SIGCHLD && core::now() >= deaf_until_) {
            // `timeout` signals a process and then its group, and a terminal that closes may hang up twice.
            deaf_until_ = core::now() + core::second;
            return core::signal_name(*number);
        }
    }
    return std::nullopt;
}

void RemoteContext::check_interruption() {
    if (const auto name = take_interruption()) {
        throw core::Error("interrupted by " + *name);
    }
}

bool RemoteContext::wait(std::uint64_t deadline, int fd, short events) const {
    pollfd watched[] = {{fd, events, 0}, {signals_.fd(), POLLIN, 0}};
    const timespec timeout = core::time_until(deadline);
    ::ppoll(watched, std::size(watched), &timeout, nullptr);
    return watched[0].revents != 0;
}

} // namespace gharial::tools
