#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

namespace gharial::core {

/// Writes on a thread of its own, so that a stalled pipe or a stopped terminal holds up nothing else.
class BackgroundWriter {
public:
    explicit BackgroundWriter(int fd);
    /// Waits until all has been written.
    ~BackgroundWriter();

    /// Drops the text if a great deal is waiting already.
    void write(std::string_view text);
    bool is_behind();

private:
    void run(int fd);

    std::mutex mutex_;
    std::condition_variable changed_;
    std::string waiting_;
    bool is_ending_ = false;
    std::thread thread_;
};

} // namespace gharial::core
