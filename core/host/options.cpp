#include "core/host/options.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/config/values.hpp"
#include "core/input/words.hpp"

#include <gharial/abi/ext/options.h>
#include <gharial/parse.hpp>

#include <algorithm>

namespace gharial::core {
namespace {

std::string checked_choice(const message::Option& option, const Setting& setting, const std::string& what) {
    std::vector<std::string> choices;
    for (std::string_view rest = option.choices; !rest.empty();) {
        choices.emplace_back(trim(take_until(rest, ',')));
    }
    // YAML's users write true and false for yes and no.
    const std::string value = lower_case(trim(setting.value));
    const auto boolean = to_boolean(value);
    const std::string synonym = !boolean ? value : *boolean ? "yes" : "no";
    for (const std::string& spelling : {value, synonym}) {
        for (const std::string& choice : choices) {
            if (lower_case(choice) == spelling) {
                return choice;
            }
        }
    }
    throw Error(setting.origin,
                formatted("{} must be one of {}, not {}", what, join(choices, ", "), in_quotes(setting.value)));
}

std::string checked_value(const std::string& provider, const message::Option& option, const Setting& setting) {
    const std::string what = formatted("{}.{}", provider, option.name);
    const bool has_range = option.minimum != 0 || option.maximum != 0;
    switch (option.kind) {
    case GHARIAL_OPTION_BOOLEAN: return parse_boolean(setting.value, what, setting.origin) ? "true" : "false";
    case GHARIAL_OPTION_INTEGER:
        return std::to_string(parse_integer(setting.value, has_range ? option.minimum : INT64_MIN,
                                            has_range ? option.maximum : INT64_MAX, what, setting.origin));
    case GHARIAL_OPTION_REAL: {
        const double value = parse_real(setting.value, what, setting.origin);
        if (has_range && (value < static_cast<double>(option.minimum) || value > static_cast<double>(option.maximum))) {
            throw Error(setting.origin, formatted("{} must be a number from {} to {}, not {}", what, option.minimum,
                                                  option.maximum, in_quotes(setting.value)));
        }
        return formatted("{}", value);
    }
    case GHARIAL_OPTION_CHOICE: return checked_choice(option, setting, what);
    default:
        if (setting.is_from_client && (option.flags & GHARIAL_OPTION_REMOTE) == 0) {
            throw Error(setting.origin, formatted("a client cannot set {}, which may name a file; set it in the board "
                                                  "file, or with the server's own --set",
                                                  what));
        }
        return setting.value;
    }
}

void refuse_undeclared(const std::string& provider, const std::vector<std::string>& names, const Settings& settings) {
    for (const auto& [name, setting] : settings) {
        if (std::find(names.begin(), names.end(), name) == names.end()) {
            const auto guess = nearest(name, names);
            throw Error(setting.origin, formatted("{} has no option '{}'; {}", provider, name,
                                                  guess ? formatted("the nearest is '{}'", *guess) : "it takes none"));
        }
    }
}

} // namespace

std::vector<message::Pair> resolve_options(const std::string& provider, const std::vector<message::Option>& declared,
                                           const OptionSources& sources) {
    std::vector<std::string> names;
    std::vector<message::Pair> values;
    for (const message::Option& option : declared) {
        names.push_back(lower_case(option.name));
        values.push_back({option.name, option.default_value});
        for (const Settings* settings : {&sources.board, &sources.shared, &sources.session}) {
            const auto setting = settings->find(names.back());
            if (setting != settings->end() &&
                (settings != &sources.shared || (option.flags & GHARIAL_OPTION_SHARED) != 0)) {
                if (sources.is_memory_capped && setting->second.is_from_client &&
                    (option.flags & GHARIAL_OPTION_SIZES_MEMORY) != 0) {
                    throw Error(setting->second.origin,
                                formatted("a client cannot set {}.{}, because the board file caps memory", provider,
                                          option.name));
                }
                values.back().value = checked_value(provider, option, setting->second);
            }
        }
    }
    refuse_undeclared(provider, names, sources.board);
    refuse_undeclared(provider, names, sources.session);
    return values;
}

} // namespace gharial::core
