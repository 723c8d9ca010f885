#include "tools/symbols/call_stack.hpp"

#include <linux/perf_event.h>

#include <utility>

namespace gharial::tools {
namespace {

std::uint16_t mode_after_marker(std::uint64_t marker) {
    switch (marker) {
    case PERF_CONTEXT_KERNEL: return PERF_RECORD_MISC_KERNEL;
    case PERF_CONTEXT_USER: return PERF_RECORD_MISC_USER;
    default: return PERF_RECORD_MISC_CPUMODE_UNKNOWN;
    }
}

} // namespace

void resolve_stack(const Sample& sample, MemoryView memory, Symbolizer& symbolizer, std::vector<FunctionId>& stack) {
    std::uint16_t mode = sample.mode;
    const auto resolve = [&](std::uint64_t address) {
        switch (mode) {
        case PERF_RECORD_MISC_KERNEL: return symbolizer.in_kernel(address);
        case PERF_RECORD_MISC_USER: return symbolizer.in_process(memory, address);
        default: return symbolizer.unknown();
        }
    };

    stack.clear();
    bool may_repeat_ip = (sample.event->sample_type & PERF_SAMPLE_IP) != 0;
    if (may_repeat_ip) {
        stack.push_back(resolve(sample.ip));
    }
    // Each context starts where it was interrupted. The rest are return addresses, which may lie past their function.
    bool is_return = false;
    for (const std::uint64_t entry : sample.callchain) {
        if (entry >= PERF_CONTEXT_MAX) {
            mode = mode_after_marker(entry);
            is_return = false;
            continue;
        }
        if (!std::exchange(may_repeat_ip, false) || entry != sample.ip) {
            stack.push_back(resolve(is_return ? entry - 1 : entry));
        }
        is_return = true;
    }
    if (stack.empty()) {
        stack.push_back(symbolizer.unknown());
    }
}

} // namespace gharial::tools
