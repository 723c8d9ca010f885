#include "core/record/android.hpp"

#include "core/base/format.hpp"
#include "core/base/unique_fd.hpp"
#include "core/host/runner.hpp"
#include "core/input/words.hpp"

#include <gharial/parse.hpp>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace gharial::core {
namespace {

/// As a shell splits them, with quotes and backslashes, but nothing is expanded or run.
std::vector<std::string> quoted_words(std::string_view text) {
    std::vector<std::string> words;
    bool is_in_word = false;
    char quote = '\0';
    for (std::size_t place = 0; place < text.size(); ++place) {
        const char letter = text[place];
        if (quote == '\0' && trim({&letter, 1}).empty()) {
            is_in_word = false;
            continue;
        }
        if (!std::exchange(is_in_word, true)) {
            words.emplace_back();
        }
        const bool may_escape = letter == '\\' && place + 1 < text.size() && quote != '\'';
        if (may_escape && (quote == '\0' || std::string_view("\"\\$`").find(text[place + 1]) != std::string::npos)) {
            words.back() += text[++place];
        } else if (quote == '\0' ? letter == '"' || letter == '\'' : letter == quote) {
            quote = quote == '\0' ? letter : '\0';
        } else {
            words.back() += letter;
        }
    }
    if (quote != '\0') {
        throw Error("the activity's arguments have a quote that is not closed: " + in_quotes(text));
    }
    return words;
}

pid_t spawn_android_program(std::vector<std::string>& words, int output) {
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) {
        arguments.push_back(word.data());
    }
    arguments.push_back(nullptr);

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    ::posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    sigset_t none;
    ::sigemptyset(&none);
    ::posix_spawnattr_setsigmask(&attributes, &none);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    pid_t pid = 0;
    const int error = ::posix_spawnp(&pid, arguments.front(), &actions, &attributes, arguments.data(), environ);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw system_failure(formatted("cannot run {}, which only Android has", words.front()), error);
    }
    return pid;
}

/// What it printed. Throws Error, which opens with `failure`, if it fails.
std::string run_android_program(std::vector<std::string> words, const std::string& failure) {
    constexpr std::size_t most_kept = std::size_t{1} << 20;
    int ends[2] = {-1, -1};
    if (::pipe2(ends, O_CLOEXEC) != 0) {
        throw system_failure(failure, errno);
    }
    const UniqueFd reader(ends[0]);
    const pid_t pid = spawn_android_program(words, UniqueFd(ends[1]).get());
    std::string output;
    char piece[4096];
    for (ssize_t size = 0; (size = ::read(reader.get(), piece, sizeof piece)) > 0;) {
        output.append(piece, output.size() < most_kept ? size : 0);
    }
    if (int status = 0; ::waitpid(pid, &status, 0) == pid && status != 0) {
        std::string_view said = trim(output);
        throw Error(formatted("{}: {} {}{}{}", failure, words.front(), wait_status_text(status),
                              said.empty() ? "" : ": ", take_line(said)));
    }
    return output;
}

} // namespace

void check_android_package(const AwaitedProcess& package, bool is_system_wide) {
    constexpr uid_t shell_user = 2000;
    // The kernel lets only root and a process's own user record it.
    if (::geteuid() != 0 && (::geteuid() != shell_user || !is_system_wide)) {
        throw Error(formatted("--android-pkg needs root (`adb root`, or su): gharial does not enter a package through "
                              "run-as. For a debuggable one, run a copy there: run-as {0} ./gatord --wait-process {0}",
                              package.name));
    }
    quoted_words(package.activity_arguments);
    const std::string listed =
        run_android_program({"pm", "list", "packages", package.name}, "cannot look for the package " + package.name);
    for (std::string_view rest = listed; !rest.empty();) {
        if (trim(take_line(rest)) == "package:" + package.name) {
            return;
        }
    }
    throw Error(formatted("the Android package {} is not installed", in_quotes(package.name)));
}

void start_activity(const AwaitedProcess& awaited) {
    if (awaited.activity.empty()) {
        return;
    }
    const std::string component = formatted("{}/{}", awaited.name, awaited.activity);
    std::vector<std::string> words = quoted_words(awaited.activity_arguments);
    words.insert(words.begin(), {"am", "start", "-n", component});
    const std::string failure = "cannot start the activity " + component;
    const std::string said = run_android_program(std::move(words), failure);
    // am exits with 0 for an activity that does not exist.
    for (std::string_view rest = said; !rest.empty();) {
        if (const std::string_view line = trim(take_line(rest)); line.starts_with("Error:")) {
            throw Error(formatted("{}: {}", failure, line));
        }
    }
}

void stop_activity(const std::optional<AwaitedProcess>& awaited, Console& console) {
    try {
        if (awaited && !awaited->activity.empty()) {
            run_android_program({"am", "force-stop", awaited->name}, "cannot stop " + awaited->name);
        }
    } catch (const Error& error) {
        console.warn(error.what());
    }
}

} // namespace gharial::core
