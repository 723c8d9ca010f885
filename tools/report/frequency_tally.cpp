#include "tools/report/frequency_tally.hpp"

#include <cmath>

namespace gharial::tools {

std::uint64_t ClusterFrequencies::known() const {
    std::uint64_t sum = 0;
    for (const auto& [hertz, time] : times) {
        sum += time;
    }
    return sum;
}

double ClusterFrequencies::mean_hertz() const {
    double cycles = 0;
    for (const auto& [hertz, time] : times) {
        cycles += static_cast<double>(hertz) * static_cast<double>(time);
    }
    return cycles / static_cast<double>(std::max<std::uint64_t>(known(), 1));
}

void FrequencyTally::add(const ValuePlace& place, const CounterLabel& label, const std::optional<Number>& value) {
    constexpr std::string_view suffix = "_freq";
    constexpr double highest = 1e15;
    const bool is_clusters = label.name.ends_with(suffix);
    const Source source = is_clusters ? Source::cluster_counter : Source::ftrace_counter;
    const std::string_view cluster =
        std::string_view(label.name).substr(0, is_clusters ? label.name.size() - suffix.size() : 0);
    if (place.instance == all_instances) {
        for (auto& [cpu, sources] : cpus_) {
            if (const auto own = sources.find(source); own != sources.end() && own->second.cluster == cluster) {
                own->second.changes.push_back({place.time, 0});
            }
        }
        return;
    }
    const double hertz = value ? as_real(*value) * label.multiplier : 0;
    History& history = cpus_[place.instance][source];
    history.cluster = cluster;
    history.changes.push_back(
        {place.time, hertz > 0 && hertz < highest ? static_cast<std::uint64_t>(std::llround(hertz)) : 0});
}

void FrequencyTally::on_trace_event(const TraceEvent& event) {
    if (event.kind->name != "cpu_frequency") {
        return;
    }
    const auto cpu = event.integer("cpu_id");
    const auto kilohertz = event.integer("state");
    if (cpu && kilohertz) {
        cpus_[static_cast<std::int32_t>(*cpu)][Source::events].changes.push_back(
            {event.time, std::uint64_t{static_cast<std::uint32_t>(*kilohertz)} * 1000});
    }
}

void FrequencyTally::add_times(History& history, Time end, ClusterFrequencies& sums) const {
    std::vector<Change>& changes = history.changes;
    std::stable_sort(changes.begin(), changes.end(), [](const Change& a, const Change& b) { return a.time < b.time; });
    for (std::size_t i = 0; i < changes.size(); ++i) {
        const Time until = i + 1 < changes.size() ? std::min(changes[i + 1].time, end) : end;
        const std::uint64_t time = context_.selection.times().length_within(std::max<Time>(changes[i].time, 0), until);
        if (changes[i].hertz != 0 && time != 0) {
            sums.times[changes[i].hertz] += time;
        }
    }
}

void FrequencyTally::finish(Report& report) {
    std::map<std::string, std::size_t> numbers;
    for (auto& [cpu, sources] : cpus_) {
        if (!context_.selection.has_cpu(cpu)) {
            continue;
        }
        History& best = sources.begin()->second;
        std::string name = best.cluster.empty() ? std::string(context_.capture.names().core_name(cpu)) : best.cluster;
        name = name.empty() ? "CPU" : name;
        const auto [entry, is_new] = numbers.try_emplace(name, report.frequencies.size());
        if (is_new) {
            report.frequencies.push_back({.name = name});
        }
        ClusterFrequencies& cluster = report.frequencies[entry->second];
        cluster.cpus.push_back(cpu);
        add_times(best, report.duration, cluster);
    }
    const std::uint64_t all = context_.selection.times().length_within(0, report.duration);
    for (ClusterFrequencies& cluster : report.frequencies) {
        const std::uint64_t known = cluster.known() / cluster.cpus.size();
        cluster.unknown = all - std::min(all, known);
        for (auto& [hertz, time] : cluster.times) {
            time /= cluster.cpus.size();
        }
    }
}

} // namespace gharial::tools
