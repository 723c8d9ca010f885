#include <gharial/perf/event.hpp>

#include <algorithm>
#include <cstring>
#include <ctime>

namespace gharial::perf {

namespace {

constexpr std::size_t config3_offset = 128;

int open_event(const Host& host, WideAttr attr, int pid, int cpu, int leader, std::uint32_t flags) {
    const auto attempt = [&](std::uint32_t all_flags) {
        return host.system(&gharial_host_system::perf_event_open, attr.data(), pid, cpu, leader, all_flags);
    };
    int result = attempt(flags | PERF_FLAG_FD_CLOEXEC);
    // That flag came with Linux 3.14.
    if (result == -EINVAL) {
        result = attempt(flags);
        if (result >= 0) {
            ::fcntl(result, F_SETFD, FD_CLOEXEC);
        }
    }
    return result;
}

} // namespace

perf_event_attr make_counting_attr(std::uint32_t type, std::uint64_t config) {
    perf_event_attr attr{};
    // An older kernel takes a longer attr, as long as the rest is 0.
    attr.size = sizeof attr;
    attr.type = type;
    attr.config = config;
    attr.disabled = 1;
    return attr;
}

perf_event_attr make_attr(std::uint32_t type, std::uint64_t config) {
    perf_event_attr attr = make_counting_attr(type, config);
    attr.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
    attr.sample_id_all = 1;
    attr.use_clockid = 1;
    attr.clockid = CLOCK_MONOTONIC_RAW;
    return attr;
}

WideAttr::WideAttr(const perf_event_attr& attr, std::uint64_t config3) : size_(attr.size) {
    static_assert(sizeof attr <= sizeof words_);
    std::memcpy(words_.data(), &attr, sizeof attr);
    if (config3 != 0) {
        words_[config3_offset / 8] = config3;
        size_ = std::max<std::uint32_t>(size_, config3_offset + 8);
        std::memcpy(static_cast<std::byte*>(data()) + offsetof(perf_event_attr, size), &size_, sizeof size_);
    }
}

Event::Event(const Host& host, perf_event_attr attr, int pid, int cpu, const Event* leader, std::uint32_t flags,
             std::uint64_t config3)
    : host_(&host), read_format_(attr.read_format),
      file_(host, open_event(host, {attr, config3}, pid, cpu, leader != nullptr ? leader->fd() : -1, flags)) {}

int Event::read_id(std::uint64_t& id) const {
    const int result = control(PERF_EVENT_IOC_ID, reinterpret_cast<std::uintptr_t>(&id));
    if (const auto reading = result == ENOTTY && (read_format_ & PERF_FORMAT_ID) != 0 ? read() : std::nullopt) {
        id = reading->id;
        return 0;
    }
    return result;
}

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
    reading.id = take(PERF_FORMAT_ID);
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
