#include "core/gatord/flag_values.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/config/values.hpp"
#include "core/input/words.hpp"

#include <gharial/parse.hpp>

#include <algorithm>

namespace gharial::core {
namespace {

bool is_among(const std::vector<std::string>& words, std::string_view word) {
    return std::find(words.begin(), words.end(), word) != words.end();
}

/// gatord's groups, which are known before any provider has said what this machine has.
bool is_metric_group(const std::string& name) {
    return name.starts_with("workflow_") || name.starts_with("topdown_") || name.starts_with("cme_") ||
           name.ends_with("_effectiveness") ||
           is_among({"basic", "general", "mpki", "miss_ratio", "cycle_accounting", "operation_mix", "average_latency",
                     "fp_arithmetic_intensity", "fp_precision_mix", "port_utilization", "other"},
                    name);
}

Settings spe_filters(const GivenFlag& flag, std::string_view filters) {
    constexpr int longest_latency = 4095;
    Settings settings;
    const auto share = [&](const std::string& name, std::string value) {
        settings[name] = {std::move(value), {flag.name}};
    };
    for (const char* name : {"spe_loads", "spe_stores", "spe_branches"}) {
        share(name, "false");
    }
    std::uint64_t events = 0;
    std::int64_t latency = 0;
    bool is_inverse = false;
    while (!filters.empty()) {
        std::string_view filter = take_until(filters, ':');
        const std::string kind = word_of({flag.key, "a filter of " + flag.name, std::string(take_until(filter, '='))},
                                         {"events", "ops", "min_latency", "inv"});
        const GivenFlag part{flag.key, formatted("{} in {}", kind, flag.name), std::string(filter)};
        if (kind == "events") {
            for (const GivenFlag& bit : items_of(part)) {
                events |= std::uint64_t{1} << number_of(bit, 0, 63);
            }
        } else if (kind == "ops") {
            for (const GivenFlag& item : items_of(part)) {
                const std::string operation = word_of(item, {"ld", "st", "b"});
                share(operation == "ld" ? "spe_loads" : operation == "st" ? "spe_stores" : "spe_branches", "true");
            }
        } else if (kind == "min_latency") {
            latency = number_of(part, 0, longest_latency);
        } else if (filter.empty()) {
            is_inverse = true;
        } else {
            throw Error(part.name + " takes no value");
        }
    }
    share("spe", "true");
    share("spe_events", std::to_string(is_inverse ? 0 : events));
    share("spe_excluded_events", std::to_string(is_inverse ? events : 0));
    share("spe_min_latency", std::to_string(latency));
    return settings;
}

} // namespace

std::string word_of(const GivenFlag& flag, const std::vector<std::string>& words) {
    std::string word = lower_case(flag.value);
    if (is_among(words, "yes")) {
        word = is_among({"y", "true", "1"}, word) ? "yes" : is_among({"n", "false", "0"}, word) ? "no" : word;
    }
    if (!is_among(words, word)) {
        throw Error(formatted("{} must be one of {}, not {}", flag.name, join(words, ", "), in_quotes(flag.value)));
    }
    return word;
}

bool is_yes(const GivenFlag& flag) {
    return word_of(flag, {"yes", "no"}) == "yes";
}

std::int64_t number_of(const GivenFlag& flag, std::int64_t minimum, std::int64_t maximum) {
    return parse_integer(flag.value, minimum, maximum, flag.name, {flag.name});
}

const std::string& text_of(const GivenFlag& flag) {
    if (flag.value.empty()) {
        throw Error(flag.name + " is empty");
    }
    return flag.value;
}

std::vector<GivenFlag> items_of(const GivenFlag& flag) {
    std::vector<GivenFlag> items;
    for (std::string_view rest = flag.value; !rest.empty();) {
        if (const std::string_view item = trim(take_until(rest, ',')); !item.empty()) {
            items.push_back({flag.key, flag.name, std::string(item)});
        }
    }
    if (items.empty()) {
        throw Error(flag.name + " is empty");
    }
    return items;
}

void add_counter_item(const GivenFlag& item, GatordFlags& flags) {
    if (is_metric_group(lower_case(item.value))) {
        flags.metric_groups.push_back({item.value, {item.name}});
        return;
    }
    CounterChoice choice = parse_counter_choice(item.value, {item.name});
    choice.may_be_absent = true;
    for (const CounterChoice& earlier : flags.counters) {
        if (equal_ignoring_case(earlier.pattern, choice.pattern)) {
            throw Error(formatted("{} names {} twice", item.name, in_quotes(choice.pattern)));
        }
    }
    flags.counters.push_back(std::move(choice));
}

void add_spe(const GivenFlag& flag, GatordFlags& flags) {
    std::string_view rest = flag.value;
    const std::string id = lower_case(trim(take_until(rest, ':')));
    if (id.empty()) {
        throw Error(flag.name + " must start with an id, such as workflow_spe");
    }
    if (is_among(flags.spe_ids, id)) {
        throw Error(formatted("{} names {} twice", flag.name, in_quotes(id)));
    }
    for (auto& [name, setting] : spe_filters(flag, rest)) {
        if (!flags.spe_ids.empty() && flags.shared[name].value != setting.value) {
            throw Error(
                formatted("{}: gharial has one set of SPE filters for all cores, so {} and {} must have the same",
                          flag.name, in_quotes(flags.spe_ids.front()), in_quotes(id)));
        }
        flags.shared[name] = std::move(setting);
    }
    flags.spe_ids.push_back(id);
}

} // namespace gharial::core
