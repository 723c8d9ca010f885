#include "core/record/android_program.hpp"

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/host/runner.hpp"

#include <gharial/detail/spawner.hpp>
#include <gharial/parse.hpp>

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace gharial::core {
namespace {

/// Returns 0 or an errno value.
int copy_to_end(int from, int to) {
    std::string piece(std::size_t{64} << 10, '\0');
    while (const ssize_t size = ::read(from, piece.data(), piece.size())) {
        if (const int error = size < 0 ? errno : write_all(to, std::string_view(piece).substr(0, size))) {
            return error;
        }
    }
    return 0;
}

std::string text_to_end(int from) {
    constexpr std::size_t most_kept = std::size_t{1} << 20;
    std::string text;
    char piece[4096];
    for (ssize_t size = 0; (size = ::read(from, piece, sizeof piece)) > 0;) {
        text.append(piece, text.size() < most_kept ? size : 0);
    }
    return text;
}

} // namespace

Pipe::Pipe() {
    int ends[2] = {-1, -1};
    if (::pipe2(ends, O_CLOEXEC) != 0) {
        throw system_failure("cannot make a pipe", errno);
    }
    reader = UniqueFd(ends[0]);
    writer = UniqueFd(ends[1]);
}

pid_t spawn_android_program(const std::vector<std::string>& words, int input, int output, int errors) {
    detail::Spawner spawner;
    spawner.give(input, STDIN_FILENO);
    spawner.give(output, STDOUT_FILENO);
    spawner.give(errors, STDERR_FILENO);
    spawner.unblock_signals();
    spawner.search_path();
    pid_t pid = 0;
    if (const int error = spawner.start(words.front(), words, pid)) {
        throw system_failure(formatted("cannot run {}, which only Android has", words.front()), error);
    }
    return pid;
}

std::string run_android_program(const std::vector<std::string>& words, const std::string& failure, ProgramFiles files) {
    Pipe input;
    Pipe output;
    Pipe messages;
    const pid_t pid = spawn_android_program(
        words, input.reader.get(), (files.output >= 0 ? output : messages).writer.get(), messages.writer.get());
    input.reader.reset();
    output.writer.reset();
    messages.writer.reset();

    const int input_error = files.input >= 0 ? copy_to_end(files.input, input.writer.get()) : 0;
    input.writer.reset();
    const int output_error = files.output >= 0 ? copy_to_end(output.reader.get(), files.output) : 0;
    output.reader.reset();
    std::string text = text_to_end(messages.reader.get());

    // Where one side fails, the other sees only a broken pipe.
    if (int status = 0; ::waitpid(pid, &status, 0) == pid && status != 0 && output_error == 0) {
        std::string_view said = trim(text);
        throw Error(formatted("{}: {} {}{}{}", failure, words.front(), wait_status_text(status),
                              said.empty() ? "" : ": ", take_line(said)));
    }
    if (input_error != 0 || output_error != 0) {
        throw system_failure(failure, output_error != 0 ? output_error : input_error);
    }
    return text;
}

} // namespace gharial::core
