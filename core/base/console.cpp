#include "core/base/console.hpp"

#include "core/base/background_writer.hpp"
#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/text.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

namespace gharial::core {
namespace {

constexpr std::string_view erase_line = "\r\033[K";

bool is_capable_terminal() {
    const char* kind = std::getenv("TERM");
    return ::isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

} // namespace

Console::Console() : is_terminal_(is_capable_terminal()) {}

Console::~Console() {
    if (status_shown_) {
        background_.reset();
        write_all(STDERR_FILENO, erase_line);
    }
}

void Console::write(std::string_view text) {
    if (!may_block_ && !background_) {
        try {
            background_ = std::make_unique<BackgroundWriter>(STDERR_FILENO);
        } catch (const std::system_error&) {
            may_block_ = true;
        }
    }
    if (background_) {
        background_->write(text);
    } else {
        write_all(STDERR_FILENO, text);
    }
}

void Console::set_label(std::string label) {
    label_ = std::move(label);
    is_terminal_ = false;
}

void Console::say(std::string_view line) {
    const std::string text = printable(line);
    if (!listener_ || !listener_(text)) {
        clear_status();
        write(label_ + text + "\n");
    }
}

void Console::warn(std::string_view line) {
    say("warning: " + std::string(line));
}

void Console::debug(std::string_view line) {
    if (verbose_) {
        say(line);
    }
}

void Console::show_status(std::string_view line) {
    // A background job must not draw over the shell's prompt.
    if (!is_terminal_ || ::tcgetpgrp(STDERR_FILENO) != ::getpgrp() || (background_ && background_->is_behind())) {
        return;
    }
    winsize window{};
    if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 1) {
        line = line.substr(0, window.ws_col - 1);
    }
    write(std::string(erase_line) + printable(line) + "\r");
    status_shown_ = true;
}

void Console::clear_status() {
    if (status_shown_) {
        write(erase_line);
        status_shown_ = false;
    }
}

void print_result(std::string_view text) {
    // A reader such as `head` may stop early.
    if (const int error = write_all(STDOUT_FILENO, text); error != 0 && error != EPIPE) {
        throw system_failure("cannot write to standard output", error);
    }
}

} // namespace gharial::core
