#include "plugins/ftrace/sieve.hpp"

#include <algorithm>
#include <cstring>

namespace gharial::ftrace {
namespace {

bool fits_prefix(std::string_view prefix, std::string_view text) {
    for (const char letter : prefix) {
        if (letter == '*') {
            text.remove_prefix(std::min(text.find_first_not_of("0123456789"), text.size()));
        } else if (text.starts_with(letter)) {
            text.remove_prefix(1);
        } else {
            return false;
        }
    }
    return true;
}

struct SieveRule {
    enum { drop, keep, by_text, by_syscall } action = drop;
    std::size_t offset = 0;
};

} // namespace

bool keeps_marker(const Words& rules, std::string_view text) {
    bool is_kept = true;
    for (const std::string_view rule : rules) {
        const bool drops = rule.starts_with('!');
        if (fits_prefix(rule.substr(drops ? 1 : 0), text)) {
            return !drops;
        }
        is_kept = is_kept && drops;
    }
    return is_kept;
}

bool wants_only_syscalls(const Event& event, const Selection& selection) {
    return event.group == "raw_syscalls" && !event.is_whole && event.filters == Words{selection.syscall_filter};
}

EventTest make_sieve(const Events& events, const Words& marker_rules, const Selection& selection) {
    std::vector<SieveRule> rules;
    for (const auto& [path, event] : events) {
        rules.resize(std::max<std::size_t>(rules.size(), event.id + 1));
        rules[event.id].action = SieveRule::keep;
        const bool is_marker = path == "ftrace/print";
        if (is_marker || wants_only_syscalls(event, selection)) {
            if (const auto field = find_field(event.format, is_marker ? "buf" : "id")) {
                rules[event.id] = {is_marker ? SieveRule::by_text : SieveRule::by_syscall, field->offset};
            }
        }
    }
    return [rules, marker_rules, syscalls = selection.syscalls](Bytes fields) {
        std::uint16_t id = 0;
        std::int32_t number = 0;
        if (fields.size() < sizeof id) {
            return false;
        }
        std::memcpy(&id, fields.data(), sizeof id);
        const SieveRule rule = id < rules.size() ? rules[id] : SieveRule();
        const Bytes field = fields.subspan(std::min(rule.offset, fields.size()));
        if (rule.action == SieveRule::by_text) {
            return keeps_marker(marker_rules, {field.data(), field.size()});
        }
        if (rule.action == SieveRule::by_syscall && field.size() >= sizeof number) {
            std::memcpy(&number, field.data(), sizeof number);
            return syscalls.contains(number);
        }
        return rule.action == SieveRule::keep;
    };
}

} // namespace gharial::ftrace
