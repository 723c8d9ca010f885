#include "core/record/android.hpp"

#include "core/base/format.hpp"
#include "core/input/words.hpp"
#include "core/record/android_program.hpp"

#include <gharial/parse.hpp>

#include <unistd.h>

namespace gharial::core {
namespace {

constexpr uid_t shell_user = 2000;

} // namespace

std::vector<std::string> activity_words(std::string_view text) {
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

bool needs_run_as(bool is_system_wide) {
    // The kernel lets only root and a process's own user record that process alone.
    return ::geteuid() == shell_user && !is_system_wide;
}

void check_android_package(const AwaitedProcess& package) {
    if (::geteuid() != 0 && ::geteuid() != shell_user) {
        throw Error("--android-pkg needs Android's shell user (`adb shell`) or root");
    }
    activity_words(package.activity_arguments);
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
    std::vector<std::string> words = activity_words(awaited.activity_arguments);
    words.insert(words.begin(), {"am", "start", "-n", component});
    const std::string failure = "cannot start the activity " + component;
    const std::string said = run_android_program(words, failure);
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
