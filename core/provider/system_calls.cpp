#include "core/provider/system_calls.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

namespace gharial::core {
namespace {

template <typename Result>
Result or_minus_errno(Result result) {
    return result < 0 ? -errno : result;
}

} // namespace

int SystemCalls::open(const std::string& path, int flags) {
    return or_minus_errno(::open(path.c_str(), flags | O_CLOEXEC, 0600));
}

int SystemCalls::close(int fd) {
    return or_minus_errno(::close(fd));
}

std::int64_t SystemCalls::read(int fd, void* buffer, std::uint64_t size, std::int64_t offset) {
    return or_minus_errno(offset < 0 ? ::read(fd, buffer, size) : ::pread(fd, buffer, size, offset));
}

std::int64_t SystemCalls::write(int fd, const void* buffer, std::uint64_t size, std::int64_t offset) {
    return or_minus_errno(offset < 0 ? ::write(fd, buffer, size) : ::pwrite(fd, buffer, size, offset));
}

int SystemCalls::ioctl(int fd, std::uint32_t request, std::uintptr_t argument) {
    return or_minus_errno(::ioctl(fd, request, argument));
}

int SystemCalls::map(int fd, std::uint64_t offset, std::uint64_t size, int protection, void** address) {
    void* mapping = ::mmap(nullptr, size, protection, MAP_SHARED, fd, static_cast<off_t>(offset));
    if (mapping == MAP_FAILED) {
        return -errno;
    }
    *address = mapping;
    return 0;
}

int SystemCalls::unmap(void* address, std::uint64_t size) {
    return or_minus_errno(::munmap(address, size));
}

int SystemCalls::perf_event_open(void* attr, int pid, int cpu, int group_fd, std::uint32_t flags) {
    return or_minus_errno(static_cast<int>(::syscall(SYS_perf_event_open, attr, pid, cpu, group_fd, flags)));
}

} // namespace gharial::core
