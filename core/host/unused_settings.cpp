#include "core/host/unused_settings.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"

#include <gharial/abi/ext/options.h>

#include <set>

namespace gharial::core {
namespace {

bool is_gatords_flag(const Session& session, const Setting& setting) {
    return session.is_plain && setting.origin.source.starts_with("--");
}

} // namespace

bool asks_for_less(const std::string& name, const Setting& setting) {
    const std::string& value = setting.value;
    // efficient_ftrace=false asks for text.
    return value == "0" || value == "none" || value == "no" || (value == "false" && name != "efficient_ftrace");
}

void report_unused_settings(const std::deque<Provider>& providers, const Board& board, const Session& session,
                            Notes& notes) {
    std::vector<std::string> names;
    std::set<std::string> shared_options;
    for (const Provider& provider : providers) {
        names.push_back(lower_case(provider.name()));
        for (const message::Option& option : provider.about.options) {
            if ((option.flags & GHARIAL_OPTION_SHARED) != 0) {
                shared_options.insert(lower_case(option.name));
            }
        }
    }

    const auto check_name = [&](const std::string& name, const Origin& origin) {
        if (std::find(names.begin(), names.end(), name) == names.end()) {
            const std::string text = formatted("{}: there is no provider '{}' here; {}", origin.text(), name,
                                               names.empty() ? "none is installed" : "these are: " + join(names, ", "));
            if (origin.line == 0) {
                throw Error(text);
            }
            notes.add(text);
        }
    };
    for (const auto& [name, rules] : board.providers) {
        check_name(name, rules.origin);
    }
    for (const auto& [name, own] : session.providers) {
        check_name(name, own.origin);
    }

    for (const auto& [name, setting] : session.shared) {
        if (shared_options.contains(name) || setting.value.empty() || setting.origin.source == "gatord's default") {
            continue;
        }
        if (name == "events" || name == "cgroup") {
            throw Error(setting.origin,
                        formatted("no running provider takes the setting '{}', so '{}' cannot be recorded", name,
                                  setting.value));
        }
        if (asks_for_less(name, setting)) {
            continue;
        }
        if (is_gatords_flag(session, setting)) {
            throw Error(formatted("{} cannot be obeyed: no running provider takes the setting '{}'",
                                  setting.origin.source, name));
        }
        if (setting.value != "false") {
            notes.add(formatted("{}: no running provider takes the setting '{}'", setting.origin.text(), name));
        }
    }
}

void refuse_flags_of_failed_providers(const std::deque<Provider>& providers, const Session& session) {
    for (const Provider& provider : providers) {
        for (const message::Option& option : provider.about.options) {
            const auto setting = session.shared.find(lower_case(option.name));
            if (provider.state() == apc::ProviderState::failed && (option.flags & GHARIAL_OPTION_SHARED) != 0 &&
                setting != session.shared.end() && is_gatords_flag(session, setting->second) &&
                !asks_for_less(setting->first, setting->second)) {
                throw Error(formatted("{} cannot be obeyed: {} failed: {}", setting->second.origin.source,
                                      provider.name(), provider.reason()));
            }
        }
    }
}

} // namespace gharial::core
