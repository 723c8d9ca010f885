#include <gharial/perf/event.hpp>

#include <array>
#include <ctime>

namespace gharial::perf {

perf_event_attr make_attr(std::uint32_t type, std::uint64_t config) {
    perf_event_attr attr{};
    attr.size = sizeof attr;
    attr.type = type;
    attr.config = config;
    attr.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
    attr.disabled = 1;
    attr.sample_id_all = 1;
    attr.use_clockid = 1;
    attr.clockid = CLOCK_MONOTONIC_RAW;
    return attr;
}

Event::Event(const Host& host, perf_event_attr attr, int pid, int cpu, const Event* leader, std::uint32_t flags)
    : host_(&host), read_format_(attr.read_format),
      file_(host, host.system(&gharial_host_system::perf_event_open, &attr, pid, cpu,
                              leader != nullptr ? leader->fd() : -1, flags | PERF_FLAG_FD_CLOEXEC)) {}

std::optional<Reading> Event::read() const {
    std::array<std::uint64_t, 5> words{};
    // A pinned event that lost its counter reads as the end of a file.
    if (!file_ || host_->system(&gharial_host_system::read, fd(), words.data(), sizeof words, -1) <= 0) {
        return std::nullopt;
    }
    std::size_t next = 1;
    const auto take = [&](std::uint64_t field) { return (read_format_ & field) != 0 ? words[next++] : 0; };
    Reading reading{.value = words[0]};
    reading.time_enabled = take(PERF_FORMAT_TOTAL_TIME_ENABLED);
    reading.time_running = take(PERF_FORMAT_TOTAL_TIME_RUNNING);
    take(PERF_FORMAT_ID);
    reading.lost = take(format_lost);
    return reading;
}

int Event::control(std::uint32_t request, std::uintptr_t argument) const {
    if (!file_) {
        return error();
    }
    const int result = host_->system(&gharial_host_system::ioctl, fd(), request, argument);
    return result < 0 ? -result : 0;
}

} // namespace gharial::perf
