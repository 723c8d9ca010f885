#include "tools/export/perfetto_counters.hpp"

#include "core/base/format.hpp"

namespace gharial::tools {

TrackId PerfettoCounters::group_of(const CatalogCounter& counter) {
    return tracks_.group(counter.provider.empty() ? "counters" : counter.provider);
}

std::string PerfettoCounters::name_of(const Source& source, const CounterFigures* figures) const {
    const auto& [key, instance, task] = source;
    const CatalogCounter& counter = catalog_.counters.at(key);
    std::string name = counter.label.name;
    if (instance != 0 || counter.instance_names.contains(0) || (figures != nullptr && figures->instances.size() > 1)) {
        name += " [" + catalog_.instance_name(key, instance) + "]";
    }
    if (task != 0) {
        const bool is_named =
            figures != nullptr && figures->tasks.contains(task) && !figures->tasks.at(task).name.empty();
        name += core::formatted(" [{} {}]", is_named ? figures->tasks.at(task).name : "task", task);
    }
    return name;
}

void PerfettoCounters::add(const ValuePlace& place, const Number& value) {
    const CatalogCounter& counter = catalog_.counters.at(place.key);
    // These name whichever thread was running, and are one series on their CPU.
    const bool follows_cpu = index_.events().contains(place.key) || counter.label.name.starts_with("ftrace_");
    const Source source{place.key, place.instance, follows_cpu ? 0 : place.task};
    TrackId& track = sources_[source];
    if (track == no_track) {
        track = tracks_.add_counter(group_of(counter), name_of(source, nullptr), counter.label.units);
    }
    const double multiplier = counter.label.multiplier;
    tracks_.value(track, place.time, multiplier == 1 ? value : Number(as_real(value) * multiplier));
}

void PerfettoCounters::finish(const std::vector<CounterFigures>& counters) {
    for (const CounterFigures& figures : counters) {
        constexpr std::int32_t least = std::numeric_limits<std::int32_t>::min();
        for (auto each = sources_.lower_bound({figures.key, least, least});
             each != sources_.end() && std::get<0>(each->first) == figures.key; ++each) {
            const CatalogCounter& counter = catalog_.counters.at(figures.key);
            tracks_.rename_counter(each->second, group_of(counter), name_of(each->first, &figures),
                                   counter.label.units);
        }
    }
}

} // namespace gharial::tools
