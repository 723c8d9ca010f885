#include <gharial/parse.hpp>
#include <gharial/pmu/custom.hpp>
#include <gharial/pmu/names.hpp>

#include <algorithm>

namespace gharial::pmu {
namespace {

/// Whole words come first, so that terms can change parts of them.
std::vector<Term> terms_in(const Attributes& attributes) {
    if (attributes.find("event") && attributes.find("config")) {
        throw SyntaxError("event= and config= say the same thing; keep one");
    }
    std::vector<Term> terms;
    for (const std::string_view name : {"event", "config", "config1", "config2", "config3"}) {
        if (const auto text = attributes.find(name)) {
            // Events XML has always had `event` in hexadecimal.
            const auto value = to_unsigned(*text, name == "event" ? 16 : 0);
            if (!value) {
                throw SyntaxError(std::string(name) + " must be a number of up to 64 bits, such as 0x11, not " +
                                  quote(*text));
            }
            terms.push_back({std::string(name == "event" ? "config" : name), value});
        }
    }
    for (Term& term : parse_terms(attributes.find("terms").value_or(""))) {
        terms.push_back(std::move(term));
    }
    if (terms.empty()) {
        throw SyntaxError("it names a PMU but no event; add event=, config= or terms=");
    }
    return terms;
}

std::optional<std::uint32_t> type_in(const Attributes& attributes) {
    const auto text = attributes.find("type");
    if (!text) {
        return std::nullopt;
    }
    if (attributes.find("pmu")) {
        throw SyntaxError("pmu= and type= say the same thing; keep one");
    }
    const auto type = to_unsigned(*text, 0);
    if (!type || *type > UINT32_MAX) {
        throw SyntaxError("type must be the number of a perf PMU, not " + quote(*text) + "; give a name with pmu=");
    }
    return static_cast<std::uint32_t>(*type);
}

std::string no_such_pmu(std::string_view wanted, std::span<const Device> devices) {
    constexpr std::size_t most_named = 12;
    std::string text = "this machine has no PMU " + std::string(wanted);
    for (std::size_t i = 0; i < std::min(devices.size(), most_named); ++i) {
        text += (i == 0 ? "; it has " : ", ") + devices[i].name;
    }
    return devices.size() > most_named ? text + " and more" : text;
}

void resolve_into(Custom& custom, const Host& host, std::span<const Device> devices, const Attributes& attributes,
                  std::span<const Term> defaults) {
    const auto type = type_in(attributes);
    const std::string_view name = trim(attributes.find("pmu").value_or(""));
    const auto found = std::find_if(devices.begin(), devices.end(), [&](const Device& device) {
        return type ? device.type == *type
                    : same_name(device.name, name) || (!name.empty() && same_name(device.alias, name));
    });
    if (found != devices.end()) {
        custom.device = *found;
    }
    std::vector<Term> terms = terms_in(attributes);
    // The kernel's fixed types need no entry in sysfs.
    if (!custom.device && (!type || *type >= PERF_TYPE_MAX)) {
        throw Error(no_such_pmu(type ? "of type " + std::to_string(*type) : quote(name), devices));
    }
    const Interface pmu =
        custom.device ? read_interface(host, *custom.device) : Interface{{"perf type " + std::to_string(*type), *type}};
    for (const Term& term : terms) {
        if (const SysfsEvent* event = term.is_bare ? pmu.find_event(term.name) : nullptr) {
            custom.event = *event;
        }
    }
    terms.insert(terms.begin(), defaults.begin(), defaults.end());
    custom.encoding = encode_terms(pmu, terms);
}

} // namespace

Custom resolve_custom(const Host& host, std::span<const Device> devices, const Attributes& attributes,
                      std::span<const Term> defaults) {
    Custom custom;
    // `type` alone is too common a word to claim from other providers.
    const bool has_event = attributes.find("event") || attributes.find("config") || attributes.find("terms");
    if (!attributes.find("pmu") && !(attributes.find("type") && has_event)) {
        return custom;
    }
    try {
        resolve_into(custom, host, devices, attributes, defaults);
        custom.status = Status::ok();
    } catch (const SyntaxError& error) {
        custom.status = Status::invalid(error.what());
    } catch (const Error& error) {
        custom.status = Status::unavailable(error.what());
    }
    return custom;
}

} // namespace gharial::pmu
