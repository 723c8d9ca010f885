#include "core/capture/running_totals.hpp"

#include "core/base/clock.hpp"

#include <utility>

namespace gharial::core {
namespace {

constexpr std::size_t most_series = 1 << 18;

} // namespace

std::size_t RunningTotals::Hash::operator()(const Series& series) const noexcept {
    constexpr std::size_t prime = 1'000'003;
    return ((series.counter * prime + series.instance) * prime + series.pid) * prime + series.tid;
}

RunningTotals::Last* RunningTotals::last_of(const gharial_value& value) {
    constexpr std::uint32_t most_plain_instances = 1024;
    if (value.pid != 0 || value.tid != 0 || value.instance >= most_plain_instances) {
        const Series series{value.counter, value.instance, value.pid, value.tid};
        return others_.size() < most_series || others_.contains(series) ? &others_[series] : nullptr;
    }
    std::vector<Last>& instances = plain_[value.counter];
    if (value.instance >= instances.size()) {
        instances.resize(value.instance + 1);
    }
    return &instances[value.instance];
}

RunningTotals::Outcome RunningTotals::to_increase(gharial_value& value, std::uint32_t bits) {
    Last* last = last_of(value);
    if (last == nullptr) {
        return Outcome::no_room;
    }
    const gharial_value previous = std::exchange(*last, {value, true}).value;
    if (previous.type != value.type) {
        return Outcome::first;
    }
    // Nothing wraps at 64 bits, or as a float: a total that went down was reset.
    bool was_reset = false;
    if (value.type == GHARIAL_VALUE_REAL) {
        value.as.real -= previous.as.real;
        was_reset = value.as.real < 0;
    } else {
        const std::uint64_t mask = bits < 64 ? (std::uint64_t{1} << bits) - 1 : UINT64_MAX;
        value.as.integer = static_cast<std::int64_t>(
            (static_cast<std::uint64_t>(value.as.integer) - static_cast<std::uint64_t>(previous.as.integer)) & mask);
        was_reset = value.as.integer < 0;
    }
    if (was_reset) {
        value.type = GHARIAL_VALUE_MISSING;
    }
    return Outcome::value;
}

void RunningTotals::restart(std::uint32_t instance) {
    for (std::vector<Last>& instances : plain_) {
        if (instance == GHARIAL_ALL) {
            instances.clear();
        } else if (instance < instances.size()) {
            instances[instance] = {};
        }
    }
    std::erase_if(others_,
                  [=](const auto& entry) { return instance == GHARIAL_ALL || entry.first.instance == instance; });
}

void RunningTotals::set_time(std::uint64_t time) {
    // Unless room is short, wait for longer than the lowest rate leaves between reads, so that no live task goes.
    if (time < last_sweep_ + (others_.size() < most_series / 4 ? 1200 : 10) * second) {
        return;
    }
    last_sweep_ = time;
    for (auto entry = others_.begin(); entry != others_.end();) {
        const bool has_task = entry->first.pid != 0 || entry->first.tid != 0;
        entry = std::exchange(entry->second.is_fresh, false) || !has_task ? std::next(entry) : others_.erase(entry);
    }
}

} // namespace gharial::core
