// ext/system.h: the real kernel, under the fake host's root.

#include "host_state.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

namespace gharial::testing {
namespace {

template <typename Result>
Result or_minus_errno(Result result) {
    return result < 0 ? -errno : result;
}

constexpr gharial_host_system fake_system{
    .size = sizeof fake_system,
    .open = [](const gharial_host* host, const char* path, std::int32_t flags) -> std::int32_t {
        return or_minus_errno(::open((host->root + text_from(path)).c_str(), flags | O_CLOEXEC, 0600));
    },
    .close = [](const gharial_host* /*host*/, std::int32_t fd) -> std::int32_t { return or_minus_errno(::close(fd)); },
    .read = [](const gharial_host* /*host*/, std::int32_t fd, void* buffer, std::uint64_t size,
               std::int64_t offset) -> std::int64_t {
        return or_minus_errno(offset < 0 ? ::read(fd, buffer, size) : ::pread(fd, buffer, size, offset));
    },
    .write = [](const gharial_host* /*host*/, std::int32_t fd, const void* buffer, std::uint64_t size,
                std::int64_t offset) -> std::int64_t {
        return or_minus_errno(offset < 0 ? ::write(fd, buffer, size) : ::pwrite(fd, buffer, size, offset));
    },
    .ioctl = [](const gharial_host* host, std::int32_t fd, std::uint32_t request,
                std::uintptr_t argument) -> std::int32_t {
        const auto& driver = HostState::of(host).driver;
        return driver ? driver(fd, request, argument) : or_minus_errno(::ioctl(fd, request, argument));
    },
    .map = [](const gharial_host* /*host*/, std::int32_t fd, std::uint64_t offset, std::uint64_t size,
              std::int32_t protection, void** address) -> std::int32_t {
        void* mapping = ::mmap(nullptr, size, protection, MAP_SHARED, fd, static_cast<off_t>(offset));
        if (mapping == MAP_FAILED) {
            return -errno;
        }
        *address = mapping;
        return 0;
    },
    .unmap = [](const gharial_host* /*host*/, void* address, std::uint64_t size) -> std::int32_t {
        return or_minus_errno(::munmap(address, size));
    },
    .perf_event_open = [](const gharial_host* /*host*/, void* attr, std::int32_t pid, std::int32_t cpu,
                          std::int32_t group_fd, std::uint32_t flags) -> std::int32_t {
        return or_minus_errno(
            static_cast<std::int32_t>(::syscall(SYS_perf_event_open, attr, pid, cpu, group_fd, flags)));
    },
};

} // namespace

const gharial_host_system* system_extension() {
    return &fake_system;
}

} // namespace gharial::testing
