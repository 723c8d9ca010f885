#pragma once

// What to tell a user when the kernel refuses.

#include <gharial/host.hpp>
#include <gharial/pmu/encoding.hpp>

#include <optional>
#include <string>

namespace gharial::uncore {

struct Refusal {
    std::string finding;
    std::string fix;

    std::string text() const { return finding + "; " + fix; }
};

/// Nothing if this user may count for the whole system.
std::optional<Refusal> try_system_wide(const Host& host);

Refusal explain_error(const Host& host, const std::string& device, const pmu::Encoding& encoding, int cpu, int error);

} // namespace gharial::uncore
