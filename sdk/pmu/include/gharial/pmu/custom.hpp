#pragma once

// Counters that users define with -E, by `pmu` or `type`, and `event`, `config` to `config3` or `terms`.

#include <gharial/pmu/terms.hpp>
#include <gharial/request.hpp>
#include <gharial/status.hpp>

namespace gharial::pmu {

struct Custom {
    /// The answer for Provider::adopt. It is `nothing` if the attributes name no PMU.
    Status status = Status::nothing();
    /// Set, whatever the status, if sysfs has the PMU. `uncore` takes those that is_uncore, and `cpu_pmu` the rest.
    std::optional<Device> device;
    Encoding encoding;
    std::optional<SysfsEvent> event; ///< the one that `terms` names, if any

    bool is_uncore() const { return device && device->is_uncore(); }
};

/// `defaults` are terms that fill parameters and fields which the counter's own terms leave alone.
Custom resolve_custom(const Host& host, std::span<const Device> devices, const Attributes& attributes,
                      std::span<const Term> defaults = {});

} // namespace gharial::pmu
