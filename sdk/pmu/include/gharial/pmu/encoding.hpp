#pragma once

#include <linux/perf_event.h>

#include <array>
#include <cstdint>
#include <stdexcept>

namespace gharial::pmu {

/// Its text is a reason for the user.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The text would be wrong on any machine.
class SyntaxError : public Error {
public:
    using Error::Error;
};

/// What perf_event_open needs in order to name an event.
struct Encoding {
    std::uint32_t type = 0;
    std::array<std::uint64_t, 4> config{}; ///< config, config1, config2 and config3

    /// Leaves out config3, which headers before Linux 6.3 lack.
    void apply_to(perf_event_attr& attr) const {
        attr.type = type;
        attr.config = config[0];
        attr.config1 = config[1];
        attr.config2 = config[2];
    }

    bool operator==(const Encoding&) const = default;
};

} // namespace gharial::pmu
