#include "tools/report/trend.hpp"

#include <algorithm>
#include <cmath>

namespace gharial::tools {

void Trend::Slice::add(const Slice& other) {
    sum += other.sum;
    values += other.values;
    has_gap = has_gap || other.has_gap;
}

void Trend::add(Time time, std::optional<double> value) {
    constexpr std::size_t most_slices = 256;
    const auto moment = static_cast<std::uint64_t>(std::max<Time>(time, 0));
    for (; moment / slice_ns_ >= most_slices; slice_ns_ *= 2) {
        std::vector<Slice> merged((slices_.size() + 1) / 2);
        for (std::size_t index = 0; index < slices_.size(); ++index) {
            merged[index / 2].add(slices_[index]);
        }
        slices_ = std::move(merged);
    }
    const std::size_t index = moment / slice_ns_;
    slices_.resize(std::max(slices_.size(), index + 1));
    slices_[index].add(value && std::isfinite(*value) ? Slice{*value, 1} : Slice{.has_gap = true});
}

std::vector<std::optional<double>> Trend::parts(Time duration, std::size_t count) const {
    const double slices_in_all = static_cast<double>(std::max<Time>(duration, 1)) / static_cast<double>(slice_ns_);
    std::vector<Slice> sums;
    for (std::size_t index = 0; index < slices_.size(); ++index) {
        const double place = static_cast<double>(index * count) / slices_in_all;
        sums.resize(static_cast<std::size_t>(std::min(place, static_cast<double>(count - 1))) + 1);
        sums.back().add(slices_[index]);
    }
    std::vector<std::optional<double>> means(count);
    for (std::size_t index = 0; index < sums.size(); ++index) {
        if (sums[index].values != 0) {
            means[index] = sums[index].sum / static_cast<double>(sums[index].values);
        } else if (!sums[index].has_gap && index != 0) {
            means[index] = means[index - 1];
        }
    }
    return means;
}

std::string bar_chart(const std::vector<std::optional<double>>& parts) {
    constexpr std::string_view bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    double lowest = HUGE_VAL;
    double highest = -HUGE_VAL;
    for (const std::optional<double>& part : parts) {
        lowest = std::min(lowest, part.value_or(lowest));
        highest = std::max(highest, part.value_or(highest));
    }
    // Means of equal values can differ in their last bits.
    const double range = highest - lowest;
    if (!std::isfinite(range) || range <= std::abs(highest) * 1e-12) {
        return {};
    }
    std::string chart;
    for (const std::optional<double>& part : parts) {
        chart += part ? bars[std::lround((*part - lowest) / range * (std::size(bars) - 1))] : "·";
    }
    return chart;
}

} // namespace gharial::tools
