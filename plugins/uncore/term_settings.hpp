#pragma once

// The option `terms`: "arm_cmn_*/bynodeid,nodeid=0x8/ CCI_400/source=3/".

#include <gharial/pmu/terms.hpp>

namespace gharial::uncore {

struct TermSetting {
    std::string device; ///< a glob
    std::vector<pmu::Term> terms;

    bool applies_to(const pmu::Device& candidate) const;
};

/// Throws pmu::SyntaxError.
std::vector<TermSetting> parse_term_settings(std::string_view text);

std::vector<pmu::Term> terms_for(const pmu::Device& device, std::span<const TermSetting> settings);

} // namespace gharial::uncore
