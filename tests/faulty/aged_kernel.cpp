#include "tests/faulty/aged_kernel.hpp"

#include <gharial/parse.hpp>
#include <gharial/perf/event.hpp>

#include <algorithm>
#include <cerrno>
#include <ctime>
#include <stdexcept>

namespace gharial::faulty {

AgedKernel::AgedKernel(std::string_view version) {
    if (version.empty()) {
        return;
    }
    const auto major = to_integer(take_until(version, '.'));
    const auto minor = to_integer(version);
    if (!major || !minor) {
        throw std::invalid_argument("GHARIAL_KERNEL must be like 3.4");
    }
    version_ = {static_cast<int>(*major), static_cast<int>(*minor)};
}

int AgedKernel::refusal_of(const perf_event_attr& attr, std::uint32_t flags) const {
    if ((flags & PERF_FLAG_FD_CLOEXEC) != 0 && is_before(3, 14)) {
        return EINVAL;
    }
    const std::uint32_t known_size = is_before(3, 7)    ? PERF_ATTR_SIZE_VER2
                                     : is_before(3, 19) ? PERF_ATTR_SIZE_VER3
                                     : is_before(4, 1)  ? PERF_ATTR_SIZE_VER4
                                     : is_before(6, 3)  ? PERF_ATTR_SIZE_VER5
                                                        : attr.size;
    const auto* bytes = reinterpret_cast<const char*>(&attr);
    if (std::any_of(bytes + std::min(known_size, attr.size), bytes + attr.size, [](char byte) { return byte != 0; })) {
        return E2BIG;
    }
    const auto samples = [&](std::uint64_t fields) { return (attr.sample_type & fields) != 0; };
    const bool is_unknown =
        (is_before(3, 7) && (attr.exclude_callchain_kernel != 0 || attr.exclude_callchain_user != 0 ||
                             samples(PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER))) ||
        (is_before(3, 12) && samples(PERF_SAMPLE_IDENTIFIER)) ||
        (is_before(3, 16) && (attr.mmap2 != 0 || attr.comm_exec != 0)) || (is_before(4, 1) && attr.use_clockid != 0) ||
        (is_before(4, 3) && attr.context_switch != 0) || (is_before(4, 8) && attr.sample_max_stack != 0) ||
        (is_before(5, 12) && attr.build_id != 0) || (is_before(6, 0) && (attr.read_format & perf::format_lost) != 0);
    if (is_unknown) {
        return EINVAL;
    }
    return is_before(3, 12) && attr.type == PERF_TYPE_SOFTWARE && attr.config == PERF_COUNT_SW_DUMMY ? ENOENT : 0;
}

int AgedKernel::refusal_of_ioctl(std::uint32_t request) const {
    return is_before(3, 12) && request == PERF_EVENT_IOC_ID ? ENOTTY : 0;
}

void AgedKernel::set_clock(perf_event_attr& attr) const {
    if (is_before(4, 1)) {
        attr.use_clockid = 1;
        attr.clockid = CLOCK_REALTIME;
    }
}

} // namespace gharial::faulty
