#include "plugins/cpu_pmu/drain.hpp"

#include "plugins/cpu_pmu/machine.hpp"
#include "plugins/cpu_pmu/records.hpp"

#include <algorithm>

namespace gharial::cpu {

void Drain::observe(const perf::Record& record) {
    switch (record.type()) {
    case PERF_RECORD_LOST: reported_lost_ += lost_count(record); break;
    case PERF_RECORD_THROTTLE: ++throttles_; break;
    case PERF_RECORD_FORK:
        if (const TaskRecord task(record); task.pid != task.parent_pid) {
            parents_[task.pid] = task.parent_pid;
        }
        if (pids_ != nullptr) {
            pids_->insert(TaskRecord(record).pid);
        }
        break;
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2: mappings_.emplace_back(record); break;
    case PERF_RECORD_AUX: aux_overflowed_ |= (aux_flags(record) & PERF_AUX_FLAG_TRUNCATED) != 0; break;
    default: break;
    }
}

void Drain::forward() {
    const bool was_throttled = throttles_ != 0;
    for (auto& [cpu, each] : rings_) {
        each.ring.forward(
            cpu, [this](const perf::Record& record) { observe(record); },
            [this](std::span<std::byte> records) { clock_.convert(records); });
    }
    if (!was_throttled && throttles_ != 0) {
        host_.warn("the kernel throttled sampling, so busy periods have too few samples: "
                   "kernel.perf_event_max_sample_rate is " +
                   std::to_string(highest_sample_rate(host_)) + "; sample less often, or raise it");
    }
}

bool Drain::is_urgent() const {
    return std::any_of(rings_.begin(), rings_.end(),
                       [](const auto& each) { return each.second.ring.unread() > each.second.ring.size() / 2; });
}

void Drain::finish(std::optional<std::uint64_t> kernel_lost) {
    const bool was_full = std::any_of(rings_.begin(), rings_.end(), [this](const auto& each) {
        return each.second.ring.unread() + large_sample_ > each.second.ring.size();
    });
    forward();

    // The kernel reports a loss only ahead of the next record that fits, and now none will come.
    std::uint64_t lost = std::max(kernel_lost.value_or(0), reported_lost_) - reported_lost_;
    for (auto& [cpu, each] : rings_) {
        each.ring.discard([&](const perf::Record& record) {
            lost += record.type() != PERF_RECORD_LOST ? 1 : kernel_lost ? 0 : lost_count(record);
        });
    }
    if (lost != 0) {
        host_.perf(&gharial_host_perf::lost_in_kernel, lost);
    }
    if (was_full && !kernel_lost) {
        host_.warn("a ring was full at the end, and kernels before 6.0 do not say how much was lost then");
    }
    if (std::max(kernel_lost.value_or(0), reported_lost_) != 0 && !rings_.empty()) {
        explain_losses();
    }
}

void Drain::explain_losses() const {
    const std::size_t size = rings_.begin()->second.ring.size();
    const auto came_close = [&](const auto& each) { return each.second.ring.peak() + large_sample_ > size; };
    if (reported_lost_ != 0 || std::any_of(rings_.begin(), rings_.end(), came_close)) {
        host_.warn("the kernel's ring of " + in_kib(size) +
                   " overflowed; sample less often, or use --set cpu_pmu.ring_kib=" + std::to_string(size / 1024 * 4));
    } else {
        host_.warn("the kernel dropped samples although its rings had room, as it does when its timer cannot keep up; "
                   "sample less often");
    }
}

} // namespace gharial::cpu
