#pragma once

#include <gharial/perf/event.hpp>
#include <gharial/pmu/encoding.hpp>

namespace gharial::uncore {

/// One event of the whole system, opened on one CPU. Unlike perf::Event it takes config3, and asks for nothing that
/// only sampling needs, since uncore drivers refuse what they cannot do.
class HardwareCounter {
public:
    /// It starts disabled.
    HardwareCounter(const Host& host, const pmu::Encoding& encoding, int cpu);

    /// Each gives 0 or an errno value.
    int error() const { return file_.error(); }
    int enable() const { return control(PERF_EVENT_IOC_ENABLE); }
    int disable() const { return control(PERF_EVENT_IOC_DISABLE); }

    std::optional<perf::Reading> read() const;

private:
    int control(std::uint32_t request) const;

    const Host* host_;
    File file_;
};

} // namespace gharial::uncore
