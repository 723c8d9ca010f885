#include "plugins/cpu_pmu/perf_clock.hpp"

#include <sys/prctl.h>

#include <array>
#include <cstdlib>

namespace gharial::cpu {
namespace {

constexpr std::uint64_t comparison_interval = 1'000'000'000;
/// Each step can put records out of order, so smaller errors stay. In nanoseconds.
constexpr std::uint64_t tolerated_drift = 20'000;
/// Records other than samples end with a time and an id.
constexpr std::size_t time_from_end = 16;
constexpr std::size_t time_in_task_record = 24;

} // namespace

PerfClock::PerfClock(const Host& host, const Kernel& kernel)
    : host_(host), time_in_sample_(kernel.identifier ? 32 : 24) {
    if (kernel.clock_choice) {
        return;
    }
    perf_event_attr attr = kernel.dummy();
    attr.comm = 1;
    attr.disabled = 0;
    own_names_.emplace(host, perf::Event(host, attr, perf::this_thread, -1), perf::page_size());
    const auto comparison = own_names_->error() == 0 ? compare() : std::nullopt;
    if (!comparison) {
        throw std::runtime_error(
            "cannot compare this kernel's perf clock with the capture's; Linux 4.1 has no need to");
    }
    offset_ = comparison->offset;
}

std::optional<PerfClock::Comparison> PerfClock::compare() {
    // Giving this thread its own name again makes the kernel stamp a record at a moment that we know.
    std::array<char, 16> name{};
    ::prctl(PR_GET_NAME, name.data());
    std::optional<Comparison> best;
    for (int attempt = 0; attempt < 5; ++attempt) {
        const std::uint64_t before = host_.now();
        ::prctl(PR_SET_NAME, name.data());
        const std::uint64_t half = (host_.now() - before) / 2;
        own_names_->ring.discard([&](const perf::Record& record) {
            if (record.type() == PERF_RECORD_COMM && (!best || half < best->uncertainty)) {
                best = {before + half - record.field<std::uint64_t>(record.size() - time_from_end), half};
            }
        });
    }
    return best;
}

void PerfClock::follow_drift() {
    if (!own_names_ || host_.now() < next_comparison_) {
        return;
    }
    next_comparison_ = host_.now() + comparison_interval;
    if (const auto comparison = compare()) {
        const std::uint64_t drift = std::abs(static_cast<std::int64_t>(comparison->offset - offset_));
        if (drift > comparison->uncertainty + tolerated_drift) {
            offset_ = comparison->offset;
        }
    }
}

void PerfClock::convert(std::span<std::byte> records) const {
    while (own_names_ && !records.empty()) {
        perf_event_header header;
        std::memcpy(&header, records.data(), sizeof header);
        const auto shift = [&](std::size_t place) {
            if (std::uint64_t time = 0; place >= sizeof header && place < header.size) {
                std::memcpy(&time, &records[place], sizeof time);
                time = to_capture(time);
                std::memcpy(&records[place], &time, sizeof time);
            }
        };
        shift(header.type == PERF_RECORD_SAMPLE ? time_in_sample_ : header.size - time_from_end);
        if (header.type == PERF_RECORD_FORK || header.type == PERF_RECORD_EXIT) {
            shift(time_in_task_record);
        }
        records = records.subspan(header.size);
    }
}

} // namespace gharial::cpu
