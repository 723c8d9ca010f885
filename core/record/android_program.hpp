#pragma once

// Running Android's own programs. They are only ever given pipes, since SELinux keeps one user's files from another.

#include "core/base/unique_fd.hpp"

#include <string>
#include <vector>

namespace gharial::core {

struct Pipe {
    /// Throws Error.
    Pipe();
    UniqueFd reader, writer;
};

/// With no signal blocked. Throws Error.
pid_t spawn_android_program(const std::vector<std::string>& words, int input, int output, int errors);

/// Open files; -1 for none.
struct ProgramFiles {
    int input = -1; ///< for a program that prints little, while SIGPIPE is blocked
    int output = -1;
};

/// What it printed, on either stream, that did not go to `files.output`. Throws Error, which opens with `failure`.
std::string run_android_program(const std::vector<std::string>& words, const std::string& failure,
                                ProgramFiles files = {});

} // namespace gharial::core
