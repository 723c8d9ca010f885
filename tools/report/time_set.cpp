#include "tools/report/time_set.hpp"

namespace gharial::tools {

TimeSet::TimeSet(std::vector<Stretch> stretches) {
    std::sort(stretches.begin(), stretches.end(), [](const Stretch& a, const Stretch& b) { return a.from < b.from; });
    for (const Stretch& stretch : stretches) {
        if (!stretches_.empty() && stretch.from <= stretches_.back().to) {
            stretches_.back().to = std::max(stretches_.back().to, stretch.to);
        } else if (stretch.from < stretch.to) {
            stretches_.push_back(stretch);
        }
    }
}

std::uint64_t TimeSet::length_within(Time from, Time to) const {
    std::uint64_t length = 0;
    for_each_part(from, to, [&](Time, std::int64_t duration) { length += static_cast<std::uint64_t>(duration); });
    return length;
}

TimeSet TimeSet::within(Time from, Time to) const {
    std::vector<Stretch> parts;
    parts.reserve(stretches_.size());
    for (const Stretch& stretch : stretches_) {
        parts.push_back({std::max(stretch.from, from), std::min(stretch.to, to)});
    }
    return TimeSet(std::move(parts));
}

} // namespace gharial::tools
