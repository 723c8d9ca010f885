#include "tests/mali/sampler.hpp"

#include <sys/eventfd.h>

#include <cerrno>
#include <utility>

namespace gharial::simulated {
namespace {

std::uint64_t raw_time() {
    timespec time{};
    ::clock_gettime(CLOCK_MONOTONIC_RAW, &time);
    return static_cast<std::uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
}

} // namespace

Sampler::Sampler(Gpu device, const char* interface, const Enables& wanted, unsigned slots)
    : gpu(std::move(device)), enables(wanted), slot_count(slots), interface_(interface),
      ready_fd_(::eventfd(0, EFD_SEMAPHORE | EFD_CLOEXEC | EFD_NONBLOCK)) {}

Sampler::~Sampler() = default;

void Sampler::shut() {
    halt();
    std::size_t enabled = 0;
    for (const auto& block : enables) {
        enabled += block.count();
    }
    const auto field = [](const char* name, std::uint64_t value) {
        return std::string(", \"") + name + "\": " + std::to_string(value);
    };
    gpu.append(".log", std::string(R"({"interface": ")") + interface_ + '"' + field("samples", written_) +
                           field("period_ns", period_) + field("covered_ns", last_time_ - first_time_) +
                           field("buffers", slot_count) + field("enabled", enabled) + "}");
}

void Sampler::run(std::uint64_t period_ns) {
    halt();
    period_ = period_ns;
    first_time_ = last_time_ = raw_time();
    is_running_ = true;
    timer_ = std::thread([this] {
        std::unique_lock lock(mutex_);
        while (!wake_.wait_for(lock, std::chrono::nanoseconds(period_), [this] { return !is_running_; })) {
            // As in the driver, two slots are kept for stopping, and a full ring makes the next sample longer.
            if (written_ - returned_ + 2 >= slot_count) {
                was_full_ = true;
            } else {
                take_locked(false);
            }
        }
    });
}

void Sampler::halt() {
    if (timer_.joinable()) {
        {
            const std::lock_guard lock(mutex_);
            is_running_ = false;
        }
        wake_.notify_all();
        timer_.join();
    }
}

int Sampler::take(bool is_empty) {
    const std::lock_guard lock(mutex_);
    return take_locked(is_empty);
}

int Sampler::take_locked(bool is_empty) {
    if (written_ - returned_ == slot_count) {
        return -EBUSY;
    }
    const std::uint64_t end = raw_time();
    write({written_++, std::exchange(last_time_, end), end, std::exchange(was_full_, false), is_empty});
    return ::eventfd_write(ready_fd_, 1);
}

std::int64_t Sampler::fetch() {
    const std::lock_guard lock(mutex_);
    if (gpu["dies_after"] != 0 && fetched_ >= gpu["dies_after"]) {
        gpu.append(".ready", "");
        return -ENODEV;
    }
    if (fetched_ != returned_) {
        return -EBUSY;
    }
    eventfd_t one = 0;
    return ::eventfd_read(ready_fd_, &one) == 0 ? static_cast<std::int64_t>(fetched_++) : -EINVAL;
}

int Sampler::give_back(std::uint64_t number) {
    const std::lock_guard lock(mutex_);
    if (fetched_ == returned_ || number % slot_count != returned_ % slot_count) {
        return -EINVAL;
    }
    if (++returned_ == 8) {
        gpu.append(".ready", "");
    }
    return 0;
}

std::uint64_t Sampler::count_of(unsigned type, unsigned instance, unsigned index, const Taken& taken) const {
    if (index < 4) {
        return poison;
    }
    if (!enables[type][index]) {
        return 0;
    }
    const std::string place = std::to_string(type) + "_" + std::to_string(index);
    if (const std::uint64_t rate = gpu["rate_" + place]) {
        return rate * (taken.end - taken.begin) / 1000;
    }
    const std::uint64_t fixed = gpu["fixed_" + place];
    return fixed != 0 ? fixed : 100'000 * (type + 1) + 100 * index + instance;
}

} // namespace gharial::simulated
