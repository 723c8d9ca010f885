#include "core/events/elements.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/events/formula.hpp"
#include "core/input/words.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <array>

namespace gharial::core {
namespace {

constexpr std::size_t longest_counter_name = 255;
constexpr int most_slots = 1024;

[[noreturn]] void refuse_attribute(const XmlElement& element, std::string_view attribute, std::string_view expected,
                                   const Origin& origin) {
    throw Error(origin, formatted("{} must be {}, not {}", attribute, expected, in_quotes(element.value(attribute))));
}

std::optional<int> read_count(const XmlElement& element, std::string_view attribute, int minimum, int maximum,
                              const Origin& origin) {
    const auto text = element.find(attribute);
    if (!text) {
        return std::nullopt;
    }
    const auto number = to_integer(*text);
    if (!number || *number < minimum || *number > maximum) {
        refuse_attribute(element, attribute, formatted("a whole number from {} to {}", minimum, maximum), origin);
    }
    return static_cast<int>(*number);
}

std::optional<std::uint64_t> read_code(const XmlElement& element, std::string_view attribute, const Origin& origin) {
    const auto text = element.find(attribute);
    if (!text) {
        return std::nullopt;
    }
    const auto code = to_unsigned(*text, 16);
    if (!code) {
        refuse_attribute(element, attribute, "a hexadecimal code of up to 64 bits, such as 0x11", origin);
    }
    return code;
}

/// A name must survive `-C A,B*`.
void check_counter_name(std::string_view name, const Origin& origin) {
    if (name.empty()) {
        throw Error(origin, "the counter's name is empty; give it one such as my_counter");
    }
    if (name.size() > longest_counter_name) {
        throw Error(origin, formatted("the counter name {} is longer than the limit of {} bytes", in_quotes(name),
                                      longest_counter_name));
    }
    if (name.find_first_of(" ,*?[]\\") != std::string_view::npos || printable(name) != name) {
        throw Error(origin, formatted("the counter name {} holds a space, a comma, a control code or one of * ? [ ] "
                                      "\\, so it could not be asked for; write _ instead",
                                      in_quotes(name)));
    }
}

void check_place(const XmlElement& event, const std::string& counter_set, const Origin& origin) {
    const auto counter = event.find("counter");
    const bool has_code = event.find("event").has_value();
    if (!counter && counter_set.empty()) {
        throw Error(origin, "the event has no name to be asked for by; add counter=, or give its category a "
                            "counter_set=");
    }
    if (!counter && !has_code) {
        throw Error(origin, formatted("the event has no code to put in a slot of {}; add event=, or counter= for a "
                                      "fixed counter",
                                      in_quotes(counter_set)));
    }
    if (counter && has_code && !counter_set.empty() && !is_cycle_counter(*counter)) {
        throw Error(origin, formatted("{} has both counter= and event=, but its category uses the slots of {}; remove "
                                      "counter=, or move the event to a category without counter_set=",
                                      in_quotes(*counter), in_quotes(counter_set)));
    }
}

void spell_words_as_usual(XmlElement& event) {
    constexpr std::array<std::string_view, 11> enumerated{"class",
                                                          "display",
                                                          "series_composition",
                                                          "rendering_type",
                                                          "average_selection",
                                                          "average_cores",
                                                          "percentage",
                                                          "derived",
                                                          "advanced",
                                                          "supports_event_based_sampling",
                                                          "proc"};
    for (auto& [name, value] : event.attributes) {
        if (std::find(enumerated.begin(), enumerated.end(), name) != enumerated.end()) {
            value = lower_case(trim(value));
        }
    }
}

std::string read_class(const XmlElement& event, const Origin& origin) {
    constexpr std::array<std::string_view, 5> classes{"delta", "incident", "absolute", "activity", "constant"};
    std::string word = lower_case(trim(event.find("class").value_or("delta")));
    if (std::find(classes.begin(), classes.end(), word) == classes.end()) {
        refuse_attribute(event, "class", "delta, incident, absolute, activity or constant", origin);
    }
    return word;
}

double read_multiplier(const XmlElement& event, const Origin& origin) {
    const auto multiplier = to_real(event.find("multiplier").value_or("1"));
    if (!multiplier || *multiplier == 0) {
        refuse_attribute(event, "multiplier", "a number other than 0, such as 0.001", origin);
    }
    return *multiplier;
}

void read_formula(const XmlElement& event, CounterInfo& counter) {
    const auto text = event.find("formula");
    if (!text) {
        return;
    }
    if (counter.name.empty()) {
        throw Error(counter.origin, "an event with a formula needs a name; add counter=");
    }
    try {
        counter.inputs = Formula(*text).inputs();
    } catch (const Error& error) {
        throw Error(counter.origin, error.what());
    }
    counter.formula = *text;
}

} // namespace

std::string key_of(const XmlElement& element, std::string_view attribute) {
    return lower_case(trim(element.find(attribute).value_or("")));
}

bool is_cycle_counter(std::string_view name) {
    return lower_case(name).ends_with("_ccnt");
}

std::optional<bool> read_flag(XmlElement& element, std::string_view attribute, const Origin& origin) {
    const auto text = element.find(attribute);
    if (!text) {
        return std::nullopt;
    }
    const std::optional<bool> flag = to_boolean(*text);
    if (!flag) {
        refuse_attribute(element, attribute, "yes or no", origin);
    }
    element.set(attribute, *flag ? "yes" : "no");
    return flag;
}

CounterInfo read_event(XmlElement& event, const std::string& counter_set, const Origin& origin) {
    CounterInfo counter;
    counter.origin = origin;
    if (const auto name = event.find("counter")) {
        counter.name = trim(*name);
        check_counter_name(counter.name, origin);
        event.set("counter", counter.name);
    }
    check_place(event, counter_set, origin);
    counter.title = event.value("title");
    counter.label = event.value("name");
    counter.description = event.value("description");
    counter.units = event.value("units");
    counter.value_class = read_class(event, origin);
    counter.multiplier = read_multiplier(event, origin);
    counter.decimals = read_count(event, "decimals", 0, 9, origin).value_or(0);
    counter.total_bits = read_count(event, "total_bits", 1, 64, origin).value_or(0);
    counter.per_cpu = read_flag(event, "per_cpu", origin).value_or(false);
    counter.is_default = read_flag(event, "default", origin).value_or(false);
    counter.event_code = read_code(event, "event", origin);
    read_formula(event, counter);
    spell_words_as_usual(event);
    counter.attributes = event.attributes;
    return counter;
}

std::vector<CounterInfo> read_counter_set(const XmlElement& set, const Origin& origin) {
    const std::string name(trim(set.value("name")));
    const std::optional<int> count = read_count(set, "count", 0, most_slots, origin);
    if (name.empty() || !count) {
        throw Error(origin, R"(a counter_set needs a name and a count, as in <counter_set name="my_cnt" count="4"/>)");
    }
    check_counter_name(name, origin);
    // Every slot gets a copy of the attributes, which would multiply a large file by the count.
    constexpr std::size_t most_copied_bytes = 1024;
    std::size_t copied_bytes = 0;
    for (const auto& [attribute, value] : set.attributes) {
        copied_bytes += attribute.size() + value.size() + sizeof(Attributes::value_type);
    }
    if (copied_bytes > most_copied_bytes) {
        throw Error(origin, "the counter_set's attributes are larger than the limit of 1 KiB; shorten them");
    }
    std::vector<CounterInfo> slots;
    slots.reserve(*count);
    for (int slot = 0; slot < *count; ++slot) {
        slots.push_back({.name = name + std::to_string(slot),
                         .title = std::string(set.find("title").value_or(name)),
                         .label = formatted("Slot {}", slot),
                         .description = set.value("description"),
                         .is_slot = true,
                         .attributes = set.attributes,
                         .origin = origin});
    }
    return slots;
}

void check_no_kept_names(const XmlElement& root, const std::string& source) {
    for (std::vector<const XmlElement*> waiting{&root}; !waiting.empty();) {
        const XmlElement& element = *waiting.back();
        waiting.pop_back();
        const auto check = [&](std::string_view what, const std::string& name) {
            if (name.starts_with("gharial")) {
                throw Error({source, element.line},
                            formatted("the {} {} is unknown, and names that begin with gharial are kept for later "
                                      "releases; rename it",
                                      what, in_quotes(name)));
            }
        };
        check("element", element.name);
        for (const auto& attribute : element.attributes) {
            check("attribute", attribute.first);
        }
        for (const XmlElement& child : element.children) {
            waiting.push_back(&child);
        }
    }
}

void check_option_set(const XmlElement& set, const std::string& source) {
    for (const XmlElement& option : set.children) {
        read_code(option, "event_delta", {source, option.line});
    }
}

} // namespace gharial::core
