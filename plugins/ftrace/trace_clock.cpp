#include "plugins/ftrace/trace_clock.hpp"

#include <gharial/parse.hpp>

#include <ctime>

namespace gharial::ftrace {
namespace {

constexpr std::pair<std::string_view, clockid_t> system_clocks[] = {
    {"mono", CLOCK_MONOTONIC}, {"boot", CLOCK_BOOTTIME}, {"tai", CLOCK_TAI}};

} // namespace

std::string choose_clock(const Folder& buffer, const std::string& wanted) {
    if (buffer.offers("trace_clock", wanted)) {
        return wanted;
    }
    std::string best = "local";
    for (const char* name : {"global", "boot", "mono", "mono_raw"}) {
        best = buffer.offers("trace_clock", name) ? name : best;
    }
    if (wanted != "auto") {
        buffer.host().warn("this kernel has no trace clock '" + wanted + "', so " + best + " is used");
    }
    return best;
}

TraceClock::TraceClock(const Folder& buffer) : buffer_(buffer), name_(buffer.setting("trace_clock")) {
    for (const char* counter : {"counter", "uptime", "x86-tsc", "ppc-tb"}) {
        if (name_ == counter) {
            throw std::runtime_error("the trace clock is '" + name_ + "', which does not count nanoseconds");
        }
    }
    if (!is_the_captures() && !now()) {
        buffer.host().warn("the trace clock '" + name_ + "' cannot be read, so events may not line up with samples");
    }
}

std::optional<std::uint64_t> TraceClock::now() const {
    constexpr std::uint64_t billion = 1'000'000'000;
    for (const auto& [name, id] : system_clocks) {
        if (timespec time{}; name == name_ && ::clock_gettime(id, &time) == 0) {
            return static_cast<std::uint64_t>(time.tv_sec) * billion + time.tv_nsec;
        }
    }
    // The scheduler's clock shows only here, as "now ts:  1234.567890".
    const std::string stats = buffer_.text("per_cpu/cpu0/stats");
    constexpr std::string_view label = "now ts:";
    const std::size_t start = stats.find(label);
    std::string_view rest = start == std::string::npos ? "" : std::string_view(stats).substr(start + label.size());
    const auto seconds = to_unsigned(take_until(rest, '.'));
    const auto microseconds = to_unsigned(take_line(rest));
    return seconds && microseconds ? std::optional(*seconds * billion + *microseconds * 1000) : std::nullopt;
}

std::int64_t TraceClock::shift() const {
    std::int64_t best = 0;
    std::uint64_t narrowest = UINT64_MAX;
    // The quickest of a few readings is the one that was not interrupted.
    for (int round = 0; round < 3 && !is_the_captures(); ++round) {
        const std::uint64_t before = buffer_.host().now();
        const auto time = now();
        const std::uint64_t width = buffer_.host().now() - before;
        if (time && width < narrowest) {
            narrowest = width;
            best = static_cast<std::int64_t>(before + width / 2 - *time);
        }
    }
    return best;
}

} // namespace gharial::ftrace
