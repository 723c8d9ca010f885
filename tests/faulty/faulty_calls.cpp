#include "tests/faulty/faulty_calls.hpp"

#include "tests/faulty/aged_kernel.hpp"
#include "tests/faulty/made_up_cpus.hpp"
#include "tests/faulty/made_up_pmus.hpp"
#include "tests/faulty/rules.hpp"

#include <linux/perf_event.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

namespace gharial::faulty {
namespace {

constexpr std::int64_t as_field(std::uint64_t value) {
    return static_cast<std::int64_t>(value);
}

std::string setting(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

class FaultyCalls final : public core::SystemCalls {
public:
    explicit FaultyCalls(std::shared_ptr<core::SystemCalls> below) : below_(std::move(below)) {}

    int close(int fd) override {
        pmus_.note_close(fd);
        const int error = rules_.apply("close", path_of(fd), {});
        remember(fd, {}); // an ioctl may give this number out next
        const int result = below_->close(fd);
        return error != 0 ? -error : result;
    }

    int unmap(void* address, std::uint64_t size) override {
        const int error = rules_.apply("unmap", {}, {{"size", as_field(size)}});
        const int result = below_->unmap(address, size);
        return error != 0 ? -error : result;
    }

    int open(const std::string& path, int flags) override {
        const int error = rules_.apply("open", path, {{"flags", flags}});
        return error != 0 ? -error : remember(below_->open(path, flags), path);
    }

    std::int64_t read(int fd, void* buffer, std::uint64_t size, std::int64_t offset) override {
        if (pmus_.is_evicted(fd)) {
            return 0;
        }
        const int error = rules_.apply("read", path_of(fd), {{"size", as_field(size)}, {"offset", offset}});
        const std::int64_t got = error != 0 ? -error : below_->read(fd, buffer, size, offset);
        if (got > 0) {
            pmus_.adjust_reading(fd, {static_cast<std::uint64_t*>(buffer), static_cast<std::size_t>(got) / 8});
        }
        return got;
    }

    std::int64_t write(int fd, const void* buffer, std::uint64_t size, std::int64_t offset) override {
        const int error = rules_.apply("write", path_of(fd), {{"size", as_field(size)}, {"offset", offset}});
        return error != 0 ? -error : below_->write(fd, buffer, size, offset);
    }

    int ioctl(int fd, std::uint32_t request, std::uintptr_t argument) override {
        if (const int refusal = kernel_.refusal_of_ioctl(request)) {
            return -refusal;
        }
        const int error = rules_.apply("ioctl", path_of(fd), {{"request", request}});
        return error != 0 ? -error : below_->ioctl(fd, request, argument);
    }

    int map(int fd, std::uint64_t offset, std::uint64_t size, int protection, void** address) override {
        const int error = rules_.apply("map", path_of(fd), {{"size", as_field(size)}, {"offset", as_field(offset)}});
        if (const auto result = error != 0 ? -error : pmus_.map_aux(fd, offset, size, address)) {
            return *result;
        }
        const int result = below_->map(fd, offset, size, protection, address);
        if (result == 0) {
            pmus_.note_ring(fd, *address);
        }
        return result;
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
                                        {"exclude_guest", as_field(event.exclude_guest)},
                                        {"inherit", as_field(event.inherit)},
                                        {"build_id", as_field(event.build_id)},
                                        {"context_switch", as_field(event.context_switch)}});
        for (const int refusal : {error, kernel_.refusal_of(event, flags), pmus_.refusal_of(event, cpu, group_fd)}) {
            if (refusal != 0) {
                return -refusal;
            }
        }
        return remember(open_event(event, pid, cpu, group_fd, flags), "perf_event");
    }

private:
    int open_event(const perf_event_attr& asked, int pid, int cpu, int group_fd, std::uint32_t flags) {
        struct {
            perf_event_attr attr;
            std::uint64_t newer_fields[16];
        } real{};
        std::memcpy(&real, &asked, std::min<std::size_t>(asked.size, sizeof real));
        pmus_.substitute(real.attr);
        kernel_.set_clock(real.attr);
        const int real_cpu = cpus_.substitute(real.attr, cpu);
        const int fd = below_->perf_event_open(&real, pid, real_cpu, group_fd, flags);
        if (fd >= 0) {
            pmus_.note_open(fd, asked, cpu, group_fd);
        }
        return fd;
    }

    int remember(int fd, const std::string& path) {
        const std::lock_guard lock(mutex_);
        paths_[fd] = path;
        return fd;
    }

    std::string path_of(int fd) {
        const std::lock_guard lock(mutex_);
        return paths_[fd];
    }

    std::shared_ptr<core::SystemCalls> below_;
    Rules rules_{setting("GHARIAL_FAULTS"), setting("GHARIAL_CALL_LOG")};
    MadeUpCpus cpus_{setting("GHARIAL_REAL_CPUS")};
    AgedKernel kernel_{setting("GHARIAL_KERNEL")};
    MadeUpPmus pmus_{setting("GHARIAL_PMUS"), setting("GHARIAL_PMU_LOG")};
    std::mutex mutex_;
    std::map<int, std::string> paths_;
};

} // namespace

std::shared_ptr<core::SystemCalls> with_faults(std::shared_ptr<core::SystemCalls> below) {
    return std::make_shared<FaultyCalls>(std::move(below));
}

} // namespace gharial::faulty
