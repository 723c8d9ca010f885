#include "tools/live/child_output.hpp"

#include "core/base/error.hpp"
#include "core/base/files.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <gharial/parse.hpp>

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>

#include <csignal>

namespace gharial::tools {

ChildOutput::ChildOutput() : stop_(::eventfd(0, EFD_CLOEXEC)) {
    int ends[2] = {-1, -1};
    if (!stop_ || ::pipe2(ends, O_CLOEXEC) != 0) {
        throw core::system_failure("cannot make a pipe", errno);
    }
    reader_ = core::UniqueFd(ends[0]);
    writer_ = core::UniqueFd(ends[1]);
    thread_ = std::thread([this] { run(); });
}

ChildOutput::~ChildOutput() {
    ::eventfd_write(stop_.get(), 1);
    thread_.join();
}

void ChildOutput::run() {
    constexpr std::size_t most_held = std::size_t{16} << 10U;
    sigset_t all; // the terminal's handlers must run on its own thread
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_BLOCK, &all, nullptr);
    std::string piece(std::size_t{64} << 10U, '\0');
    pollfd watched[] = {{reader_.get(), POLLIN, 0}, {stop_.get(), POLLIN, 0}};
    while (watched[1].revents == 0) {
        if (::poll(watched, std::size(watched), -1) <= 0 || watched[0].revents == 0) {
            continue;
        }
        const std::string_view text(piece.data(),
                                    std::max<ssize_t>(::read(reader_.get(), piece.data(), piece.size()), 0));
        const std::lock_guard lock(mutex_);
        if (!is_holding_) {
            core::write_all(STDERR_FILENO, text);
        } else if (held_.append(text).size() > most_held) {
            forgotten_ += held_.size() - most_held;
            held_.erase(0, held_.size() - most_held);
        }
    }
}

void ChildOutput::hold() {
    const std::lock_guard lock(mutex_);
    is_holding_ = true;
}

std::string ChildOutput::held() const {
    const std::lock_guard lock(mutex_);
    return held_;
}

void ChildOutput::release() {
    const std::lock_guard lock(mutex_);
    is_holding_ = false;
    std::string text;
    if (forgotten_ != 0) {
        text = core::formatted("gharial: the first {} of the output are left out\n", core::byte_size_text(forgotten_));
    }
    // It may have been cut inside a control sequence.
    for (std::string_view rest = held_; !rest.empty();) {
        text += core::printable(take_line(rest)) + "\n";
    }
    core::write_all(STDERR_FILENO, text);
    held_.clear();
    forgotten_ = 0;
}

} // namespace gharial::tools
