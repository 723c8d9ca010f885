#include "core/record/awaited_process.hpp"

#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/host/runner.hpp"

#include <gharial/parse.hpp>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace gharial::core {
namespace {

bool is_awaited(const AwaitedProcess& awaited, const std::optional<std::string>& file, const std::string& folder) {
    const std::string words = read_kernel_file(folder + "/cmdline").value_or("");
    const std::string_view program = std::string_view(words).substr(0, words.find('\0'));
    if (program == awaited.name || program.empty() || awaited.is_package) {
        return program == awaited.name;
    }
    return program.substr(program.rfind('/') + 1) == awaited.name || (file && real_path(folder + "/exe") == file);
}

} // namespace

void start_activity(const AwaitedProcess& awaited) {
    if (awaited.activity.empty()) {
        return;
    }
    std::vector<std::string> words{"am", "start", "-n", formatted("{}/{}", awaited.name, awaited.activity)};
    for (std::string_view rest = awaited.activity_arguments; !trim(rest).empty();) {
        words.emplace_back(take_word(rest));
    }
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) {
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);

    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    sigset_t none;
    ::sigemptyset(&none);
    ::posix_spawnattr_setsigmask(&attributes, &none);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t pid = 0;
    const int error = ::posix_spawnp(&pid, "am", nullptr, &attributes, arguments.data(), environ);
    ::posix_spawnattr_destroy(&attributes);
    if (error != 0) {
        throw system_failure("cannot run am, which starts Android's activities", error);
    }
    if (int status = 0; ::waitpid(pid, &status, 0) == pid && status != 0) {
        throw Error(formatted("cannot start the activity {}: am {}", words[3], wait_status_text(status)));
    }
}

std::vector<int> find_processes(const AwaitedProcess& awaited) {
    const auto file = real_path(awaited.name);
    std::vector<int> pids;
    for (const std::string& name : names_in("/proc").value_or(std::vector<std::string>())) {
        const auto pid = to_integer(name);
        if (pid && *pid != ::getpid() && is_awaited(awaited, file, "/proc/" + name)) {
            pids.push_back(static_cast<int>(*pid));
        }
    }
    return pids;
}

} // namespace gharial::core
