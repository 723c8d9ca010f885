#include "core/gatord/run_as.hpp"

#include "core/apc/capture_directory.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/capture/signals.hpp"
#include "core/gatord/package_folder.hpp"
#include "core/host/runner.hpp"
#include "core/provider/linked.hpp"
#include "core/record/android.hpp"
#include "core/serve/client_session.hpp"

#include <gharial/parse.hpp>

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>

#include <algorithm>

namespace gharial::core {
namespace {

constexpr std::string_view copys_program = "gatord"; // as `pkill gatord` expects
constexpr std::string_view copys_capture = "capture.apc";
constexpr std::string_view copys_configuration = "configuration.xml";

/// The copy decides what an absent file means.
void put_if_present(const PackageFolder& folder, std::string_view name, const std::string& path) {
    if (const UniqueFd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC)); file) {
        folder.put(name, file.get());
    } else if (errno != ENOENT) {
        throw system_failure("cannot read " + path, errno);
    }
}

/// Puts there the files that the flags name.
std::vector<std::string> command_of_copy(const GatordFlags& flags, const PackageFolder& folder) {
    std::vector<std::string> words{"run-as", flags.awaited->name, folder.path_of(copys_program), "--from-run-as"};
    for (GivenFlag flag : flags.as_given) {
        if (flag.key == 'm' || flag.key == 'n' || (flag.key == 'L' && flags.mode == GatordFlags::Mode::local)) {
            continue;
        }
        if (flag.key == 'o' || flag.key == 'c') {
            flag.value = folder.path_of(flag.key == 'o' ? copys_capture : copys_configuration);
        } else if (flag.key == 's' || flag.key == 'e' || flag.key == 'E' || flag.key == 'P') {
            const std::string name = formatted("{}-{}", words.size(), flag.value.substr(flag.value.rfind('/') + 1));
            put_if_present(folder, name, flag.value);
            flag.value = folder.path_of(name);
        } else if (flag.key == board_key || flag.key == plugin_dir_key || flag.key == root_key) {
            flag.value = real_path(flag.value).value_or(flag.value);
        }
        words.push_back(flag.value.empty() ? flag.name : formatted("{}={}", flag.name, flag.value));
    }
    return words;
}

/// The copy, while it runs. Its messages become ours, and say when to start the activity.
class RunningCopy {
public:
    RunningCopy(const std::vector<std::string>& words, const AwaitedProcess& package, Console& console)
        : package_(package), console_(console),
          pid_(spawn_android_program(words, input_.reader.get(), STDOUT_FILENO, messages_.writer.get())) {
        input_.reader.reset();
        messages_.writer.reset();
    }

    /// Returns its wait status. Throws Error, once it has ended, if the activity did not start.
    int await_end(Signals& signals) {
        do {
            pollfd watched[] = {{messages_.reader.get(), POLLIN, 0}, {signals.fd(), POLLIN, 0}};
            ::poll(watched, std::size(watched), -1);
            while (const auto number = signals.next()) {
                if (*number != SIGCHLD && *number != SIGUSR2) {
                    input_.writer.reset();
                }
            }
            if (watched[0].revents != 0) {
                read_messages();
            }
        } while (messages_.reader);
        int status = 0;
        ::waitpid(pid_, &status, 0);
        if (failure_) {
            throw Error(*failure_);
        }
        return status;
    }

    bool has_recorded() const { return has_recorded_; }

private:
    void read_messages() {
        char piece[4096];
        const ssize_t size = ::read(messages_.reader.get(), piece, sizeof piece);
        if (size <= 0) {
            messages_.reader.reset();
        }
        unfinished_.append(piece, std::max<ssize_t>(size, 0));
        std::string_view rest = unfinished_;
        while (!rest.empty() && (size <= 0 || rest.size() > sizeof piece || rest.find('\n') != std::string::npos)) {
            hear(take_line(rest));
        }
        unfinished_.erase(0, unfinished_.size() - rest.size());
    }

    void hear(std::string_view line) {
        line.remove_prefix(line.starts_with(gatord_label) ? gatord_label.size() : 0);
        console_.say(line);
        has_recorded_ = has_recorded_ || line.starts_with("recording to ");
        try {
            if (input_.writer && line.ends_with("waiting for " + package_.name)) {
                start_activity(package_);
            }
        } catch (const Error& error) {
            failure_ = error.what();
            input_.writer.reset();
        }
    }

    const AwaitedProcess& package_;
    Console& console_;
    Pipe input_, messages_;
    pid_t pid_;
    std::string unfinished_;
    std::optional<std::string> failure_;
    bool has_recorded_ = false;
};

void fetch_capture(PackageFolder& folder, const std::string& package, CaptureDirectory& directory, Console& console) {
    try {
        for (const std::string& name : folder.names_under(copys_capture)) {
            folder.get(formatted("{}/{}", copys_capture, name), directory.create_file(name).get());
        }
        directory.keep();
    } catch (const Error& error) {
        folder.keep();
        throw Error(formatted("{}; the capture is left for `run-as {} tar -c {}`", error.what(), package,
                              folder.path_of(copys_capture)));
    }
    console.say("moved it to " + directory.path());
}

/// A client may have delivered a new one.
void fetch_configuration(const PackageFolder& folder, const std::string& path, Console& console) {
    const std::vector<std::string> names = folder.names_under(".");
    if (std::find(names.begin(), names.end(), copys_configuration) == names.end()) {
        return;
    }
    const std::string text = folder.text_of(copys_configuration);
    if (const int error = text == read_kernel_file(path) ? 0 : save_configuration(path, text)) {
        console.warn(system_failure("cannot write " + path, error).what());
    }
}

} // namespace

int run_as_package(const GatordFlags& flags, const GatordFiles& files, const std::optional<CaptureLog>& log,
                   Console& console) {
    if (!is_static_program()) {
        throw Error("without root, --android-pkg runs a copy of gatord as the package, so it needs the static agent");
    }
    const AwaitedProcess& package = *flags.awaited;
    Signals signals(true);
    std::optional<CaptureDirectory> directory;
    if (flags.mode == GatordFlags::Mode::local) {
        directory.emplace(flags.output, CaptureDirectory::IfTaken::replace_whole_capture);
    }
    PackageFolder folder(package.name, console);
    put_if_present(folder, copys_program, "/proc/self/exe");
    put_if_present(folder, copys_configuration, files.configuration);
    RunningCopy copy(command_of_copy(flags, folder), package, console);
    console.never_block();
    const int status = copy.await_end(signals);
    if (WIFSIGNALED(status)) {
        console.say(formatted("the copy that ran as {} {}", package.name, wait_status_text(status)));
    }

    if (!directory) {
        fetch_configuration(folder, files.configuration, console);
    } else if (copy.has_recorded()) {
        fetch_capture(folder, package.name, *directory, console);
        if (log) {
            directory->write_file(gatord_log_name, log->text());
        }
    }
    stop_activity(package, console);
    const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 1;
    return code == 0 || code == capture_finished_status ? code : 1;
}

UniqueFd hear_end_of_input() {
    UniqueFd input(::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0));
    if (!input || ::fcntl(input.get(), F_SETOWN, ::getpid()) != 0 || ::fcntl(input.get(), F_SETSIG, SIGTERM) != 0 ||
        ::fcntl(input.get(), F_SETFL, O_ASYNC) != 0) {
        throw system_failure("cannot watch standard input", errno);
    }
    if (pollfd ended{input.get(), POLLIN, 0}; ::poll(&ended, 1, 0) != 0) {
        throw Error("it was ended before it began");
    }
    return input;
}

} // namespace gharial::core
