#pragma once

#include <cstdint>
#include <string>

namespace gharial::core {

/// The kernel, as providers reach it through ext/system.h. Tests override calls to answer in its place. Each returns
/// what its system call does, or minus errno, and may be called from any thread.
class SystemCalls {
public:
    virtual ~SystemCalls() = default;

    /// `path` has the root in front of it already.
    virtual int open(const std::string& path, int flags);
    virtual int close(int fd);
    virtual std::int64_t read(int fd, void* buffer, std::uint64_t size, std::int64_t offset);
    virtual std::int64_t write(int fd, const void* buffer, std::uint64_t size, std::int64_t offset);
    virtual int ioctl(int fd, std::uint32_t request, std::uintptr_t argument);
    virtual int map(int fd, std::uint64_t offset, std::uint64_t size, int protection, void** address);
    virtual int unmap(void* address, std::uint64_t size);
    virtual int perf_event_open(void* attr, int pid, int cpu, int group_fd, std::uint32_t flags);
};

} // namespace gharial::core
