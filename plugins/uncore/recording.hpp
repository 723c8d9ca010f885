#pragma once

// The counters of one capture.

#include "plugins/uncore/hardware_counter.hpp"
#include "plugins/uncore/units.hpp"

namespace gharial::uncore {

inline bool is_default(const gharial_counter& counter) {
    return (counter.flags & GHARIAL_COUNTER_BY_DEFAULT) != 0;
}

class Recording {
public:
    explicit Recording(const Host& host) : host_(host) {}

    /// Opens the event on each CPU of the unit's mask, or throws pmu::Error. `index` is the counter's in the request.
    void add(std::uint32_t index, gharial_counter& counter, const Unit& unit, const pmu::Encoding& encoding);
    /// Marks the counters of units that were given more events than they have counters.
    void grant();

    void start();
    void read();
    void stop();

private:
    struct Instance {
        HardwareCounter hardware;
        perf::Reading last;
    };
    struct Reader {
        std::uint32_t index;
        gharial_counter* counter;
        bool is_level;
    };
    /// Counters that name one event, as `_ccnt` and `_cycles` do, share it, or they would take turns.
    struct SharedEvent {
        const Unit* unit;
        pmu::Encoding encoding;
        std::vector<Instance> instances;
        std::vector<Reader> readers;

        bool takes_a_slot() const { return !unit->cycles || unit->cycles->encoding != encoding; }
    };

    SharedEvent& find_or_open(const Unit& unit, const pmu::Encoding& encoding);
    bool would_crowd_named(const Unit& unit, const pmu::Encoding& encoding) const;
    void warn_of_unscheduled() const;

    const Host& host_;
    std::vector<SharedEvent> events_;
    std::vector<gharial_value> values_;
    bool has_stopped_ = false;
};

} // namespace gharial::uncore
