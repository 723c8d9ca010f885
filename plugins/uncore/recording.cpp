#include "plugins/uncore/recording.hpp"

#include "plugins/uncore/refusals.hpp"

#include <gharial/request.hpp>
#include <gharial/values.hpp>

#include <algorithm>
#include <cmath>

namespace gharial::uncore {
namespace {

/// What happened between two readings. An event that shared its counter is scaled up to the whole interval.
gharial_value value_between(const perf::Reading& last, const perf::Reading& now, bool is_level) {
    const std::uint64_t enabled = now.time_enabled - last.time_enabled;
    const std::uint64_t running = now.time_running - last.time_running;
    const std::uint64_t count = is_level ? now.value : now.value - last.value;
    if (now.time_enabled == 0 || (running == 0 && enabled != 0) || count > INT64_MAX) {
        return missing_value(0);
    }
    if (is_level || running >= enabled) {
        return integer_value(0, static_cast<std::int64_t>(count));
    }
    const double estimate = static_cast<double>(count) * static_cast<double>(enabled) / static_cast<double>(running);
    if (estimate >= 0x1p63) {
        return missing_value(0);
    }
    gharial_value value = integer_value(0, std::llround(estimate));
    value.flags = GHARIAL_VALUE_ESTIMATED;
    return value;
}

} // namespace

Recording::SharedEvent& Recording::find_or_open(const Unit& unit, const pmu::Encoding& encoding) {
    for (SharedEvent& event : events_) {
        if (event.unit == &unit && event.encoding == encoding) {
            return event;
        }
    }
    const pmu::Device& device = unit.pmu.device;
    SharedEvent event{&unit, encoding};
    for (const int cpu : *device.cpumask) {
        event.instances.push_back({{host_, encoding, cpu}});
        if (const int error = event.instances.back().hardware.error()) {
            throw pmu::Error(explain_error(host_, device.name, encoding, cpu, error).text());
        }
    }
    if (event.instances.empty()) {
        throw pmu::Error(device.folder() + "/cpumask names no CPU; bring one of this PMU's CPUs online");
    }
    return events_.emplace_back(std::move(event));
}

bool Recording::would_crowd_named(const Unit& unit, const pmu::Encoding& encoding) const {
    int slots_taken = 0;
    bool has_named = false;
    for (const SharedEvent& event : events_) {
        if (event.unit == &unit && event.encoding == encoding) {
            return false;
        }
        if (event.unit == &unit && event.takes_a_slot()) {
            ++slots_taken;
            has_named |= !is_default(*event.readers.front().counter);
        }
    }
    return has_named && unit.counters && slots_taken >= *unit.counters && SharedEvent{&unit, encoding}.takes_a_slot();
}

void Recording::add(std::uint32_t index, gharial_counter& counter, const Unit& unit, const pmu::Encoding& encoding) {
    if (counter.sample_period != 0) {
        throw pmu::Error("an uncore PMU can count but not sample; leave out the period");
    }
    if (is_default(counter) && would_crowd_named(unit, encoding)) {
        throw pmu::Error(unit.pmu.device.name +
                         " has no counter left for it, and a default gives way to those that were named");
    }
    find_or_open(unit, encoding).readers.push_back({index, &counter, Attributes(counter).find("class") == "absolute"});
    counter.total_bits = 0;
    const std::vector<int>& cpus = *unit.pmu.device.cpumask;
    for (std::uint32_t instance = 0; cpus.size() > 1 && instance < cpus.size(); ++instance) {
        host_.names(&gharial_host_names::name_instance, index, instance,
                    ("cpu" + std::to_string(cpus[instance])).c_str());
    }
}

void Recording::grant() {
    std::map<const Unit*, int> slots_taken;
    for (const SharedEvent& event : events_) {
        slots_taken[event.unit] += event.takes_a_slot() ? 1 : 0;
    }
    for (const SharedEvent& event : events_) {
        if (event.takes_a_slot() && event.unit->counters && slots_taken[event.unit] > *event.unit->counters) {
            for (const Reader& reader : event.readers) {
                reader.counter->grant = GHARIAL_GRANT_MULTIPLEXED;
            }
        }
    }
}

void Recording::start() {
    for (const SharedEvent& event : events_) {
        for (const Instance& instance : event.instances) {
            if (const int error = instance.hardware.enable()) {
                host_.warn(std::string(event.readers.front().counter->name) + " cannot start: " + error_text(error));
            }
        }
    }
}

void Recording::read() {
    values_.clear();
    for (SharedEvent& event : events_) {
        for (std::uint32_t number = 0; number < event.instances.size(); ++number) {
            Instance& instance = event.instances[number];
            const std::optional<perf::Reading> now = instance.hardware.read();
            for (const Reader& reader : event.readers) {
                gharial_value value = now ? value_between(instance.last, *now, reader.is_level) : missing_value(0);
                value.counter = reader.index;
                value.instance = number;
                values_.push_back(value);
            }
            instance.last = now.value_or(instance.last);
        }
    }
    host_.emit(values_);
    if (has_stopped_) {
        warn_of_unscheduled();
    }
}

void Recording::stop() {
    has_stopped_ = true;
    for (const SharedEvent& event : events_) {
        for (const Instance& instance : event.instances) {
            instance.hardware.disable();
        }
    }
}

void Recording::warn_of_unscheduled() const {
    const auto never_ran = [](const Instance& instance) {
        return instance.last.time_enabled != 0 && instance.last.time_running == 0;
    };
    for (const SharedEvent& event : events_) {
        if (std::all_of(event.instances.begin(), event.instances.end(), never_ran)) {
            host_.warn(std::string(event.readers.front().counter->name) + " has no values: it never got a counter of " +
                       event.unit->pmu.device.name + "; record fewer of its events, or for longer");
        }
    }
}

} // namespace gharial::uncore
