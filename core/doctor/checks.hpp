#pragma once

#include "core/host/registry.hpp"

namespace gharial::core {

struct Check {
    enum class Result { passed, limited, failed }; ///< in the order of ext/doctor.h

    std::string name;
    Result result = Result::passed;
    std::string finding;
    std::string fix;      ///< the smallest change that helps; empty only if it passed
    std::string provider; ///< empty for the host's own
};

Check check_tracefs(const std::string& root);
std::vector<Check> check_kernel_options(const std::string& root);
Check check_timers();

/// Each provider's own checks, then a trial capture with all of them, which may change their states.
std::vector<Check> check_providers(Registry& registry, const Environment& environment, Notes& notes);

} // namespace gharial::core
