// The agent, with chosen system calls made to fail. rules.hpp says how to choose them.

#include "core/cli/agent.hpp"
#include "tests/faulty/rules.hpp"

#include <linux/perf_event.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <stdexcept>

namespace gharial::faulty {
namespace {

constexpr std::int64_t as_field(std::uint64_t value) {
    return static_cast<std::int64_t>(value);
}

class FaultyCalls final : public core::SystemCalls {
public:
    explicit FaultyCalls(std::string_view rules) : rules_(rules) {}

    int open(const std::string& path, int flags) override {
        const int error = rules_.apply("open", path, {{"flags", flags}});
        return error != 0 ? -error : remember(SystemCalls::open(path, flags), path);
    }

    std::int64_t read(int fd, void* buffer, std::uint64_t size, std::int64_t offset) override {
        const int error = rules_.apply("read", path_of(fd), {{"size", as_field(size)}, {"offset", offset}});
        return error != 0 ? -error : SystemCalls::read(fd, buffer, size, offset);
    }

    std::int64_t write(int fd, const void* buffer, std::uint64_t size, std::int64_t offset) override {
        const int error = rules_.apply("write", path_of(fd), {{"size", as_field(size)}, {"offset", offset}});
        return error != 0 ? -error : SystemCalls::write(fd, buffer, size, offset);
    }

    int ioctl(int fd, std::uint32_t request, std::uintptr_t argument) override {
        const int error = rules_.apply("ioctl", path_of(fd), {{"request", request}});
        return error != 0 ? -error : SystemCalls::ioctl(fd, request, argument);
    }

    int map(int fd, std::uint64_t offset, std::uint64_t size, int protection, void** address) override {
        const int error = rules_.apply("map", path_of(fd), {{"size", as_field(size)}, {"offset", as_field(offset)}});
        return error != 0 ? -error : SystemCalls::map(fd, offset, size, protection, address);
    }

    int perf_event_open(void* attr, int pid, int cpu, int group_fd, std::uint32_t flags) override {
        const auto& event = *static_cast<const perf_event_attr*>(attr);
        const int error = rules_.apply("perf_event_open", {},
                                       {{"pid", pid},
                                        {"cpu", cpu},
                                        {"group_fd", group_fd},
                                        {"type", event.type},
                                        {"config", as_field(event.config)},
                                        {"sample_period", as_field(event.sample_period)},
                                        {"sample_type", as_field(event.sample_type)},
                                        {"read_format", as_field(event.read_format)},
                                        {"exclude_kernel", as_field(event.exclude_kernel)},
                                        {"inherit", as_field(event.inherit)},
                                        {"build_id", as_field(event.build_id)},
                                        {"context_switch", as_field(event.context_switch)}});
        return error != 0 ? -error
                          : remember(SystemCalls::perf_event_open(attr, pid, cpu, group_fd, flags), "perf_event");
    }

private:
    int remember(int fd, const std::string& path) {
        const std::lock_guard lock(mutex_);
        paths_[fd] = path;
        return fd;
    }

    std::string path_of(int fd) {
        const std::lock_guard lock(mutex_);
        return paths_[fd];
    }

    Rules rules_;
    std::mutex mutex_;
    std::map<int, std::string> paths_;
};

} // namespace
} // namespace gharial::faulty

int main(int argc, char** argv) {
    const char* rules = std::getenv("GHARIAL_FAULTS");
    try {
        return gharial::core::run_agent(argc, argv,
                                        std::make_shared<gharial::faulty::FaultyCalls>(rules != nullptr ? rules : ""));
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return EXIT_FAILURE;
    }
}
