#pragma once

// GHARIAL_KERNEL=3.4 makes perf events answer as that version of Linux would.

#include <linux/perf_event.h>

#include <cstdint>
#include <string_view>
#include <utility>

namespace gharial::faulty {

class AgedKernel {
public:
    /// Empty for the real kernel. Throws std::invalid_argument.
    explicit AgedKernel(std::string_view version);

    /// Each is the errno to answer with, or 0.
    int refusal_of(const perf_event_attr& attr, std::uint32_t flags) const;
    int refusal_of_ioctl(std::uint32_t request) const;

    /// Where the clock cannot be chosen, gives the event one that is decades from the capture's.
    void set_clock(perf_event_attr& attr) const;

private:
    bool is_before(int major, int minor) const { return version_ < std::pair(major, minor); }

    std::pair<int, int> version_{INT32_MAX, 0};
};

} // namespace gharial::faulty
