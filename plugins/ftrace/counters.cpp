#include "plugins/ftrace/counters.hpp"

#include "plugins/ftrace/atrace.hpp"
#include "plugins/ftrace/settings.hpp"

#include <gharial/parse.hpp>

#include <strings.h>

namespace gharial::ftrace {
namespace {

bool is_of_family(std::string_view counter, std::string_view prefix) {
    return counter.size() >= prefix.size() && ::strncasecmp(counter.data(), prefix.data(), prefix.size()) == 0;
}

Words tags_in_flag(const Attributes& attributes) {
    std::string_view flag = attributes.find("flag").value_or("");
    flag.remove_prefix(flag.starts_with("0x") || flag.starts_with("0X") ? 2 : 0);
    return atrace_tags_of(to_unsigned(flag, 16).value_or(0));
}

} // namespace

Status check_counter(std::string_view name, const Attributes& attributes) {
    if (is_of_family(name, "atrace_")) {
        return tags_in_flag(attributes).empty()
                   ? Status::invalid("it needs the bits of Android's tags, as in flag=\"0x2\"")
                   : Status::ok();
    }
    if (!is_of_family(name, "ftrace_")) {
        return Status::nothing();
    }
    bool has_source = attributes.find("regex").has_value();
    for (const std::string attribute : {"tracepoint", "enable"}) {
        if (auto path = attributes.find(attribute)) {
            has_source = true;
            if (!is_plain_name(take_until(*path, '/'), "-") || !is_plain_name(*path, "-")) {
                return Status::invalid(attribute + " must name one event, as in \"sched/sched_switch\"");
            }
        }
    }
    return has_source ? Status::ok()
                      : Status::invalid("it needs tracepoint=\"GROUP/EVENT\", or a regex for trace_marker's text");
}

Words items_of_counter(std::string_view name, const Attributes& attributes) {
    Words items;
    if (is_of_family(name, "atrace_")) {
        for (const std::string& tag : tags_in_flag(attributes)) {
            items.push_back("atrace/" + tag);
        }
    } else {
        for (const char* attribute : {"tracepoint", "enable"}) {
            if (const auto path = attributes.find(attribute)) {
                items.emplace_back(*path);
            }
        }
    }
    return items.empty() ? Words{"ftrace/print"} : items;
}

} // namespace gharial::ftrace
