#pragma once

// Lists such as "event=0x2,nodeid=8,bynodeid", as sysfs and users write them.

#include <gharial/pmu/device.hpp>
#include <gharial/pmu/encoding.hpp>

#include <span>

namespace gharial::pmu {

struct Term {
    std::string name;                   ///< in lower case
    std::optional<std::uint64_t> value; ///< nothing for `name=?`, a parameter that a later term must fill
    bool is_bare = false;               ///< a flag, whose value is 1, or the name of one of the PMU's events
};

/// An event has parameters that no term fills.
class OpenParameters : public Error {
public:
    using Error::Error;
};

/// Throws SyntaxError.
std::vector<Term> parse_terms(std::string_view text);

/// Later terms replace earlier ones; `config` to `config3` set whole words. Throws Error for a term that the PMU
/// lacks, a value that is too wide, and a parameter that is left open.
Encoding encode_terms(const Interface& pmu, std::span<const Term> terms);

} // namespace gharial::pmu
