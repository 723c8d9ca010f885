#pragma once

#include "core/wire/connection.hpp"
#include "tools/remote/context.hpp"

#include <termios.h>

#include <vector>

namespace gharial::tools {

/// ssh, adb or the agent, with pipes for its input and output. Ctrl-C does not reach it, so that a capture can end in
/// order. Every wait throws Error if the user interrupts, or if nothing moves for the context's patience.
class Subprocess {
public:
    /// With `may_prompt` it keeps the terminal, and its first output may take any time. Throws Error.
    Subprocess(std::vector<std::string> words, bool may_prompt, RemoteContext& context);
    Subprocess(const Subprocess&) = delete;
    Subprocess& operator=(const Subprocess&) = delete;
    /// Gives it a moment to end, and then kills it.
    ~Subprocess();

    /// Stops early if it has closed its input.
    void write(std::string_view bytes);
    void end_input() { input_.reset(); }
    /// Empty at the end.
    std::string read(std::size_t most);
    /// Reads nothing beyond the line. Nothing at the end.
    std::optional<std::string> read_line();
    /// As waitpid gives it.
    int await_status();

    void set_patience(std::uint64_t patience) { patience_ = patience; }
    /// Gives both pipes away.
    wire::Connection into_connection(std::size_t largest_body);

private:
    void await(int fd, short events, std::uint64_t deadline);
    bool has_ended();

    RemoteContext& context_;
    std::string program_;
    std::uint64_t patience_;
    bool is_prompting_;
    pid_t pid_ = -1;
    std::optional<int> status_;
    core::UniqueFd input_;
    core::UniqueFd output_;
    core::UniqueFd terminal_;
    termios terminal_modes_{};
};

} // namespace gharial::tools
