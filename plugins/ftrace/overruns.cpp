#include "plugins/ftrace/overruns.hpp"

#include <gharial/parse.hpp>

#include <utility>

namespace gharial::ftrace {

Overruns::Overruns(const Folder& buffer, int cpus) : buffer_(buffer), lost_(cpus) {
    for (int cpu = 0; cpu < cpus; ++cpu) {
        last_totals_.push_back(kernels_total(cpu).value_or(0));
    }
}

std::optional<std::uint64_t> Overruns::kernels_total(int cpu) const {
    const std::string stats = buffer_.text("per_cpu/cpu" + std::to_string(cpu) + "/stats");
    std::optional<std::uint64_t> total;
    for (std::string_view rest = stats; !rest.empty();) {
        std::string_view line = take_line(rest);
        const std::string_view label = take_until(line, ':');
        if (label == "overrun" || label == "commit overrun" || label == "dropped events") {
            total = total.value_or(0) + to_unsigned(line).value_or(0);
        }
    }
    return total;
}

std::uint64_t Overruns::take(int cpu, std::uint64_t stated) {
    std::uint64_t count = stated;
    if (const auto total = kernels_total(cpu)) {
        const std::uint64_t last = std::exchange(last_totals_[cpu], *total);
        count = *total >= last ? *total - last : *total; // a change of tracer starts the counts again
    }
    if (count != 0) {
        lost_[cpu] += count;
        buffer_.host().perf(&gharial_host_perf::lost_in_kernel, count);
    }
    return count;
}

void Overruns::warn() const {
    Words parts;
    for (std::size_t cpu = 0; cpu < lost_.size(); ++cpu) {
        if (lost_[cpu] != 0) {
            parts.push_back(std::to_string(lost_[cpu]) + " on CPU " + std::to_string(cpu));
        }
    }
    if (!parts.empty()) {
        buffer_.host().warn("the kernel's buffer overran, and lost events: " + joined(parts, ", ") +
                            "; raise ftrace.buffer_kib, or record fewer events");
    }
}

} // namespace gharial::ftrace
