#include "plugins/uncore/hardware_counter.hpp"

#include <cstring>

namespace gharial::uncore {
namespace {

/// Leaves room for config3 whatever the headers' age. Older kernels accept the extra bytes while they are 0.
struct RoomyAttr {
    perf_event_attr attr;
    std::byte room[64];
};

int open_counter(const Host& host, const pmu::Encoding& encoding, int cpu) {
    constexpr std::size_t config3_offset = 128;
    RoomyAttr whole{};
    static_assert(sizeof whole >= config3_offset + sizeof(std::uint64_t));
    encoding.apply_to(whole.attr);
    std::memcpy(reinterpret_cast<std::byte*>(&whole) + config3_offset, &encoding.config[3], sizeof(std::uint64_t));
    whole.attr.size = config3_offset + sizeof(std::uint64_t);
    whole.attr.disabled = 1;
    whole.attr.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;

    const auto open_with = [&](std::uint32_t flags) {
        return host.system(&gharial_host_system::perf_event_open, &whole, perf::every_task, cpu, -1, flags);
    };
    const int result = open_with(PERF_FLAG_FD_CLOEXEC);
    if (result != -EINVAL) {
        return result;
    }
    // Linux learnt that flag in 3.14.
    const int plain = open_with(0);
    if (plain >= 0) {
        ::fcntl(plain, F_SETFD, FD_CLOEXEC);
    }
    return plain;
}

} // namespace

HardwareCounter::HardwareCounter(const Host& host, const pmu::Encoding& encoding, int cpu)
    : host_(&host), file_(host, open_counter(host, encoding, cpu)) {}

std::optional<perf::Reading> HardwareCounter::read() const {
    std::uint64_t words[3] = {};
    if (host_->system(&gharial_host_system::read, file_.fd(), words, sizeof words, -1) != sizeof words) {
        return std::nullopt;
    }
    return perf::Reading{words[0], words[1], words[2]};
}

int HardwareCounter::control(std::uint32_t request) const {
    const int result = host_->system(&gharial_host_system::ioctl, file_.fd(), request, 0);
    return result < 0 ? -result : 0;
}

} // namespace gharial::uncore
