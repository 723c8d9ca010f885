#pragma once

#include "core/base/unique_fd.hpp"

#include <mutex>
#include <string>
#include <thread>

namespace gharial::tools {

/// Keeps what the command, the agent and ssh print off the screen. A thread reads it, so that they never wait.
class ChildOutput {
public:
    /// Throws Error.
    ChildOutput();
    ChildOutput(const ChildOutput&) = delete;
    ChildOutput& operator=(const ChildOutput&) = delete;
    ~ChildOutput();

    /// For the children to write to.
    int fd() const { return writer_.get(); }

    /// Until this, and after release(), all goes on to standard error.
    void hold();
    /// The last few kilobytes.
    std::string held() const;
    /// Writes those out.
    void release();

private:
    void run();

    core::UniqueFd reader_;
    core::UniqueFd writer_;
    core::UniqueFd stop_;
    mutable std::mutex mutex_;
    bool is_holding_ = false;
    std::string held_;
    std::size_t forgotten_ = 0;
    std::thread thread_;
};

} // namespace gharial::tools
