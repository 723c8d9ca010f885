#include "tools/barman/config_fields.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/input/words.hpp"

#include <gharial/parse.hpp>

#include <algorithm>

namespace gharial::tools::barman {
namespace {

std::string field_name(std::string name) {
    std::replace(name.begin(), name.end(), '_', '-');
    return name == "color" ? "colour" : name;
}

/// Arm's generator takes these, the misspelt one too, and this agent has no use for them.
bool is_only_for_arms_agent(std::string_view name) {
    constexpr std::string_view names[] = {"use-builtin-memfuncs", "enable-logging",     "enable-debug-logging",
                                          "master-ids",           "number-of-channels", "occupied-port-count",
                                          "occuppied-port-count", "cycle-counter"};
    return std::find(std::begin(names), std::end(names), name) != std::end(names);
}

} // namespace

std::vector<ConfigFields> ConfigFields::children(const std::string& name) {
    asked_.insert(name);
    std::vector<ConfigFields> found;
    for (const core::XmlElement& element : element_.children) {
        if (field_name(element.name) == name) {
            found.emplace_back(element, path_);
        }
    }
    return found;
}

std::optional<ConfigFields> ConfigFields::child(const std::string& name) {
    const std::vector<ConfigFields> found = children(name);
    if (found.size() > 1) {
        throw found[1].error(core::formatted("<{}> is given twice; remove one", name));
    }
    return found.empty() ? std::nullopt : std::optional(found.front());
}

std::optional<std::string> ConfigFields::text(const std::string& name) {
    std::optional<std::string> found;
    if (const auto inner = child(name)) {
        found = trim(inner->element_.text);
    }
    for (const auto& [attribute, value] : element_.attributes) {
        if (field_name(attribute) == name) {
            if (found) {
                throw error(name + " is given twice; remove one", name);
            }
            found = trim(value);
        }
    }
    return found;
}

std::string ConfigFields::needed_text(const std::string& name) {
    std::string found = text(name).value_or("");
    if (found.empty()) {
        throw error(core::formatted("<{}> needs a {}", element_.name, name));
    }
    return found;
}

std::optional<std::uint64_t> ConfigFields::number(const std::string& name, std::uint64_t least, std::uint64_t most) {
    const auto given = text(name);
    const auto value = given ? to_unsigned(*given, 0) : std::nullopt;
    if (given && (!value || *value < least || *value > most)) {
        throw error(core::formatted("{} is {}; give a whole number from {} to {}, in decimal or after 0x", name,
                                    core::in_quotes(*given), least, most),
                    name);
    }
    return value;
}

bool ConfigFields::is_set(const std::string& name) {
    const std::string given = text(name).value_or("no");
    const auto value = core::to_boolean(given);
    if (!value) {
        throw error(core::formatted("{} is {}; give yes or no", name, core::in_quotes(given)), name);
    }
    return *value;
}

std::optional<int> ConfigFields::choice(const std::string& name, const std::vector<std::string>& words) {
    const auto given = text(name);
    if (!given) {
        return std::nullopt;
    }
    const auto found = std::find_if(words.begin(), words.end(), [&](const std::string& word) {
        return field_name(word) == field_name(core::lower_case(*given));
    });
    if (found == words.end()) {
        throw error(core::formatted("{} is {}; give one of {}", name, core::in_quotes(*given), core::join(words, ", ")),
                    name);
    }
    return static_cast<int>(found - words.begin()) + 1;
}

core::Error ConfigFields::error(std::string_view message, const std::string& field) const {
    const auto inner = std::find_if(element_.children.begin(), element_.children.end(),
                                    [&](const core::XmlElement& element) { return field_name(element.name) == field; });
    return {{path_, inner != element_.children.end() ? inner->line : element_.line}, message};
}

// Not an error, since other tools keep settings of their own in this file.
void ConfigFields::warn_of_others(std::vector<std::string>& warnings) const {
    const auto check = [&](const std::string& name, int line) {
        if (!asked_.contains(field_name(name)) && !is_only_for_arms_agent(field_name(name)) &&
            !name.starts_with("xmlns")) {
            const auto near = core::nearest(field_name(name), {asked_.begin(), asked_.end()});
            warnings.push_back(
                core::formatted("{}:{}: {} means nothing in <{}>, and is ignored; the nearest name is {}", path_, line,
                                core::in_quotes(name), element_.name, near.value_or("")));
        }
    };
    for (const auto& attribute : element_.attributes) {
        check(attribute.first, element_.line);
    }
    for (const core::XmlElement& element : element_.children) {
        check(element.name, element.line);
    }
}

} // namespace gharial::tools::barman
