#include "thread_state.hpp"

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <string_view>

namespace gharial::detail {

long this_thread_id() {
    return ::syscall(SYS_gettid);
}

// Not through the host, whose root may be another machine's. It does not allocate, since the thread in question may
// hold the allocator's lock.
bool is_runnable(long thread_id) {
    std::array<char, 64> text{};
    std::snprintf(text.data(), text.size(), "/proc/self/task/%ld/stat", thread_id);
    const int fd = ::open(text.data(), O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return false;
    }
    const ssize_t size = ::read(fd, text.data(), text.size());
    ::close(fd);
    // The state follows the thread's name, which may itself hold a bracket.
    const std::string_view line(text.data(), size > 0 ? static_cast<std::size_t>(size) : 0);
    const std::size_t name_end = line.rfind(')');
    return name_end != std::string_view::npos && line.substr(name_end).starts_with(") R");
}

} // namespace gharial::detail
