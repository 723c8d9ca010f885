#include "plugins/ftrace/atrace.hpp"

#include <gharial/detail/spawner.hpp>
#include <gharial/parse.hpp>

#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>

namespace gharial::ftrace {
namespace {

/// With standard error in `messages`, and none of the agent's blocked signals. Returns 0 or an errno value.
int spawn_atrace(const Words& words, int messages, pid_t& child) {
    detail::Spawner spawner;
    spawner.give(messages, STDERR_FILENO);
    spawner.give_nothing(STDIN_FILENO);
    spawner.give_nothing(STDOUT_FILENO);
    spawner.unblock_signals();
    return spawner.start(words.front(), words, child);
}

std::string await_atrace(pid_t child, int messages) {
    // The host gives a provider five seconds to stop.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(4);
    std::string said;
    pollfd watched{messages, POLLIN, 0};
    for (int status = 0;;) {
        const pid_t ended = ::waitpid(child, &status, WNOHANG);
        char piece[1024];
        if (::poll(&watched, 1, ended == 0 ? 2 : 0) > 0) {
            const ssize_t size = ::read(messages, piece, sizeof piece);
            said.append(piece, size > 0 && said.size() < sizeof piece ? size : 0);
            watched.fd = size > 0 ? messages : -1;
        }
        std::string_view text = trim(said);
        if (ended != 0) {
            // If the host has reaped it, only its words tell how it went.
            const bool has_worked = ended > 0 ? status == 0 : text.empty();
            return has_worked ? "" : text.empty() ? "it failed, and said nothing" : std::string(take_line(text));
        }
        if (std::chrono::steady_clock::now() > deadline) {
            ::kill(child, SIGKILL);
            ::waitpid(child, &status, 0);
            return "it did not end in 4 s";
        }
    }
}

} // namespace

std::string why_no_atrace(const std::string& program) {
    return ::access(program.c_str(), X_OK) == 0
               ? ""
               : "it needs Android's atrace, and " + program + ": " + error_text(errno);
}

Words atrace_tags_of(std::uint64_t flags) {
    constexpr std::array names{"",        "gfx",   "input",    "view",   "webview", "wm",  "am",
                               "sm",      "audio", "video",    "camera", "hal",     "app", "res",
                               "dalvik",  "rs",    "bionic",   "power",  "pm",      "ss",  "database",
                               "network", "adb",   "vibrator", "aidl",   "nnapi",   "rro", "thermal"};
    Words tags;
    for (std::size_t bit = 1; bit < names.size() && flags >> names.size() == 0; ++bit) {
        if ((flags >> bit & 1) != 0) {
            tags.emplace_back(names[bit]);
        }
    }
    return tags;
}

std::string run_atrace(const std::string& program, const std::set<std::string>& tags,
                       const std::set<std::string>& apps) {
    // Without --only_userspace, it would take over the top-level buffer.
    Words words{program, tags.empty() && apps.empty() ? "--async_stop" : "--async_start", "--only_userspace"};
    if (!apps.empty()) {
        words.insert(words.end(), {"-a", joined(apps, ",")});
    }
    words.insert(words.end(), tags.begin(), tags.end());

    int ends[2];
    if (::pipe2(ends, O_CLOEXEC) != 0) {
        return error_text(errno);
    }
    pid_t child = 0;
    const int error = spawn_atrace(words, ends[1], child);
    ::close(ends[1]);
    const std::string problem = error != 0 ? error_text(error) : await_atrace(child, ends[0]);
    ::close(ends[0]);
    return problem.empty() ? "" : program + ": " + problem;
}

} // namespace gharial::ftrace
