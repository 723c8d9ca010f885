#include "plugins/uncore/smmu_model.hpp"

#include <gharial/parse.hpp>
#include <gharial/pmu/encoding.hpp>
#include <gharial/pmu/names.hpp>

#include <fnmatch.h>

#include <algorithm>

namespace gharial::uncore {
namespace {

/// "483_43b" leaves out the variant and the revision.
std::optional<std::string> as_identifier(std::string iidr) {
    if (iidr.size() == 7 && iidr[3] == '_') {
        iidr.replace(3, 1, "00");
    }
    return iidr.size() == 8 && to_unsigned(iidr, 16) ? std::optional("0x" + iidr) : std::nullopt;
}

std::string identifier_by_name(const pmu::Tables& tables, std::string_view model, const std::string& part) {
    const std::string wanted = pmu::upper(pmu::to_name(model)) + "_";
    std::string known;
    for (const pmu::UncoreEntry& entry : tables.uncores) {
        const std::string name = pmu::upper(pmu::to_name(entry.name));
        if (entry.device != pmu::smmu_devices || name.find(part) == std::string::npos) {
            continue;
        }
        if ((name + "_").starts_with(wanted)) {
            std::string identifier = entry.identifier;
            std::replace(identifier.begin(), identifier.end(), '?', '0');
            return identifier;
        }
        known += ", " + entry.name.substr(0, entry.name.rfind(' '));
    }
    throw pmu::SyntaxError("the option `smmuv3_model`: no " + part + " is called " + pmu::quote(model) +
                           "; give an IIDR such as 4832243b or 483_43b" + known);
}

} // namespace

std::string identifier_of(const pmu::Interface& interface, const pmu::Tables& tables, std::string_view models) {
    if (models.empty() || ::fnmatch(pmu::smmu_devices, interface.device.name.c_str(), FNM_CASEFOLD) != 0) {
        return interface.identifier;
    }
    // Only a control unit reads stream settings from memory.
    const bool is_tcu = interface.find_event("config_struct_access") != nullptr;
    const std::string_view first = take_until(models, ',');
    const std::string_view model = trim(is_tcu || models.empty() ? first : models);
    const auto identifier = as_identifier(std::string(model));
    return identifier ? *identifier : identifier_by_name(tables, model, is_tcu ? "TCU" : "TBU");
}

} // namespace gharial::uncore
