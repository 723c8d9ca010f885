#include "tools/unwind/stack_resolver.hpp"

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

CodeAddress code_in_mode(std::uint16_t mode, std::int32_t pid, MemoryView memory, std::uint64_t address) {
    switch (mode) {
    case PERF_RECORD_MISC_KERNEL: return {.space = CodeAddress::Space::kernel, .address = address};
    case PERF_RECORD_MISC_USER: return {CodeAddress::Space::process, pid, memory, address};
    default: return {};
    }
}

} // namespace

const CallStack& StackResolver::resolve(const Sample& sample) {
    const MemoryView memory = processes_.memory_at(sample.task.pid, sample.time);
    // A kernel thread has no user registers, and a process that is exiting or starting has no stack to copy.
    const bool has_copy = !sample.user_registers.empty() && (sample.event->sample_type & PERF_SAMPLE_STACK_USER) != 0;
    addresses_.clear();
    if ((sample.event->sample_type & PERF_SAMPLE_IP) != 0) {
        addresses_.push_back(code_in_mode(sample.mode, sample.task.pid, memory, sample.ip));
    }
    stack_.end = add_callchain(sample, memory, has_copy);
    if (has_copy) {
        const std::size_t first = addresses_.size();
        const StackEnd end = unwinder_.unwind(sample, memory, addresses_);
        stack_.end = stack_.end == StackEnd::whole ? end : stack_.end;
        // In user mode the sample's own address is that frame already, and is the more precise.
        if (first == 1 && addresses_.size() > 1 && addresses_.front().space == CodeAddress::Space::process) {
            addresses_.erase(addresses_.begin() + 1);
        }
    }
    if (addresses_.empty()) {
        addresses_.emplace_back();
    }
    stack_.addresses = addresses_;
    stack_.frames.clear();
    for (const CodeAddress& code : addresses_) {
        const std::vector<FunctionId>& frames = symbolizer_.frames_at(code);
        stack_.frames.insert(stack_.frames.end(), frames.begin(), frames.end());
    }
    return stack_;
}

StackEnd StackResolver::add_callchain(const Sample& sample, MemoryView memory, bool kernel_only) {
    std::uint16_t mode = sample.mode;
    std::uint64_t depth = 0;
    bool may_repeat_ip = !addresses_.empty();
    // Each context starts where it was interrupted. The rest are return addresses, which may lie past their function.
    bool is_return = false;
    for (const std::uint64_t entry : sample.callchain) {
        if (entry >= PERF_CONTEXT_MAX) {
            mode = mode_after_marker(entry);
            is_return = false;
            continue;
        }
        if (kernel_only && mode == PERF_RECORD_MISC_USER) {
            continue;
        }
        if (!std::exchange(may_repeat_ip, false) || entry != sample.ip) {
            addresses_.push_back(code_in_mode(mode, sample.task.pid, memory, is_return ? entry - 1 : entry));
        }
        is_return = true;
        ++depth;
    }
    const std::uint64_t limit =
        events_set_limits_ && sample.event->max_stack != 0 ? sample.event->max_stack : max_stack_;
    return depth >= limit ? StackEnd::depth_limit : StackEnd::whole;
}

} // namespace gharial::tools
