#include "core/base/background_writer.hpp"

#include "core/base/files.hpp"

#include <utility>

namespace gharial::core {

BackgroundWriter::BackgroundWriter(int fd) : thread_([this, fd] { run(fd); }) {}

BackgroundWriter::~BackgroundWriter() {
    {
        const std::lock_guard lock(mutex_);
        is_ending_ = true;
    }
    changed_.notify_one();
    thread_.join();
}

void BackgroundWriter::write(std::string_view text) {
    constexpr std::size_t most_waiting = 1 << 20;
    const std::lock_guard lock(mutex_);
    if (waiting_.size() < most_waiting) {
        waiting_ += text;
        changed_.notify_one();
    }
}

bool BackgroundWriter::is_behind() {
    const std::lock_guard lock(mutex_);
    return !waiting_.empty();
}

void BackgroundWriter::run(int fd) {
    std::unique_lock lock(mutex_);
    while (!is_ending_ || !waiting_.empty()) {
        changed_.wait(lock, [this] { return is_ending_ || !waiting_.empty(); });
        const std::string text = std::exchange(waiting_, {});
        lock.unlock();
        write_all(fd, text);
        lock.lock();
    }
}

} // namespace gharial::core
