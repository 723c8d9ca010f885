#include "plugins/uncore/term_settings.hpp"

#include <gharial/parse.hpp>
#include <gharial/pmu/names.hpp>

#include <fnmatch.h>

#include <algorithm>

namespace gharial::uncore {

bool TermSetting::applies_to(const pmu::Device& candidate) const {
    const auto matches = [this](const std::string& name) {
        return !name.empty() && ::fnmatch(device.c_str(), name.c_str(), FNM_CASEFOLD) == 0;
    };
    return matches(candidate.name) || matches(candidate.alias);
}

std::vector<TermSetting> parse_term_settings(std::string_view text) {
    std::vector<TermSetting> settings;
    while (true) {
        text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n,;")));
        if (text.empty()) {
            return settings;
        }
        if (text.starts_with('/') || std::count(text.begin(), text.end(), '/') < 2) {
            throw pmu::SyntaxError(pmu::quote(text) + " is not PMU/TERMS/, such as arm_cmn_0/bynodeid,nodeid=0x8/");
        }
        const std::string_view device = trim(take_until(text, '/'));
        settings.push_back({std::string(device), pmu::parse_terms(take_until(text, '/'))});
    }
}

std::vector<pmu::Term> terms_for(const pmu::Device& device, std::span<const TermSetting> settings) {
    std::vector<pmu::Term> terms;
    for (const TermSetting& setting : settings) {
        if (setting.applies_to(device)) {
            terms.insert(terms.end(), setting.terms.begin(), setting.terms.end());
        }
    }
    return terms;
}

} // namespace gharial::uncore
