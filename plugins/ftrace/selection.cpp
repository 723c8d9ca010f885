#include "plugins/ftrace/selection.hpp"

#include "plugins/ftrace/atrace.hpp"

#include <gharial/parse.hpp>

#include <fnmatch.h>

#include <algorithm>

namespace gharial::ftrace {
namespace {

bool has_wildcard(std::string_view name) {
    return name.find_first_of("*?") != std::string_view::npos;
}

bool name_matches(const std::string& pattern, const std::string& name) {
    return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

bool is_one_line(std::string_view text) {
    return std::none_of(text.begin(), text.end(), [](unsigned char letter) { return letter < ' '; });
}

/// In ranges, since a filter must fit in a page.
std::string filter_for_syscalls(const std::set<int>& numbers) {
    Words terms;
    for (auto next = numbers.begin(); next != numbers.end();) {
        const int first = *next;
        int last = first;
        while (++next != numbers.end() && *next == last + 1) {
            ++last;
        }
        terms.push_back(first == last ? "id==" + std::to_string(first)
                                      : "(id>=" + std::to_string(first) + "&&id<=" + std::to_string(last) + ")");
    }
    return joined(terms, "||");
}

} // namespace

Selector::Selector(const Folder& top, const Settings& settings, const SyscallNames& syscalls)
    : top_(top), settings_(settings), syscall_names_(syscalls), categories_(load_categories(top.host())),
      groups_(top.list("events")) {
    // Another capture could not remove its probes while we had them on.
    std::erase_if(groups_, [](const auto& group) { return group == "ftrace" || group.starts_with(own_group_prefix); });
    selection_.graph = settings.wants_graph;
    selection_.markers = !settings.marker_rules.empty();
}

std::string Selector::add(std::string_view text, int depth) {
    if (!is_one_line(text)) {
        return "it holds a line break or another control character";
    }
    std::string_view path = take_word(text);
    const bool has_filter = !trim(text).empty();
    if (has_filter && (take_word(text) != "if" || trim(text).empty())) {
        return "write GROUP/EVENT, or GROUP/EVENT if FILTER";
    }
    Item item{.filter = std::string(trim(text)), .depth = depth};
    if (const std::size_t slash = path.find_first_of("/:"); slash != std::string_view::npos) {
        item.group = path.substr(0, slash);
        path.remove_prefix(slash + 1);
        if (!is_plain_name(item.group, "-*?")) {
            return "a group's name has only letters, digits and _-*?";
        }
    }
    item.name = path;
    if (item.group == "kprobe" || item.group == "kretprobe" || item.group == "kspan") {
        return add_probes(item);
    }
    if (!is_plain_name(item.name, "-*?")) {
        return "an event's name has only letters, digits and _-*?";
    }
    if (item.group.empty()) {
        return add_bare(item);
    }
    if (item.group == "category") {
        return add_category(item);
    }
    if (item.group != "syscall" && item.group != "ftrace" && item.group != "atrace") {
        return add_events(item);
    }
    if (has_filter) {
        return item.group + "/ items take no filter";
    }
    return item.group == "syscall"  ? add_syscalls(item)
           : item.group == "ftrace" ? add_tracer_event(item)
                                    : add_atrace_tag(item);
}

std::string Selector::add_bare(Item item) {
    if (categories_.contains(item.name)) {
        return add_category(item);
    }
    if (item.filter.empty() && !has_wildcard(item.name) && add_tracer_event(item).empty()) {
        return {};
    }
    item.group = "*";
    if (add_events(item).empty()) {
        return {};
    }
    item.group = std::exchange(item.name, "*");
    return add_events(item).empty() ? "" : "this kernel has no event, group or category of that name";
}

std::string Selector::add_category(const Item& item) {
    constexpr int deepest = 4;
    const auto category = categories_.find(item.name);
    if (category == categories_.end() || item.depth == deepest) {
        Words names;
        for (const auto& known : categories_) {
            names.push_back(known.first);
        }
        return "there is no such category; these are: " + joined(names, ", ");
    }
    bool has_any = false;
    for (const std::string& member : category->second) {
        has_any = add(item.filter.empty() ? member : member + " if " + item.filter, item.depth + 1).empty() || has_any;
    }
    return has_any ? "" : "this kernel has none of that category's events";
}

std::string Selector::add_events(const Item& item) {
    const bool is_exact = !has_wildcard(item.name);
    bool has_any = false;
    for (const std::string& group : groups_) {
        if (!name_matches(item.group, group)) {
            continue;
        }
        for (const std::string& name : is_exact ? Words{item.name} : top_.list("events/" + group)) {
            Event* event = name_matches(item.name, name) ? add_event(selection_.events, top_, group, name) : nullptr;
            if (event == nullptr) {
                continue;
            }
            has_any = true;
            const bool is_named = is_exact && item.depth == 0;
            event->is_named = event->is_named || is_named;
            event->is_whole = event->is_whole || (is_named && item.filter.empty());
            if (!item.filter.empty()) {
                event->filters.push_back(item.filter);
            }
        }
    }
    return has_any ? "" : is_exact ? "this kernel has no such event" : "no event of this kernel matches";
}

std::string Selector::add_syscalls(const Item& item) {
    if (!top_.has("events/raw_syscalls")) {
        return "this kernel has no raw_syscalls events";
    }
    if (const auto number = to_unsigned(item.name); number && *number < INT32_MAX) {
        selection_.syscalls.insert(static_cast<int>(*number));
        return {};
    }
    const std::string pattern = item.name.starts_with("sys_") ? item.name.substr(4) : item.name;
    bool has_any = false;
    for (const auto& [number, name] : syscall_names_) {
        if (name_matches(pattern, name)) {
            selection_.syscalls.insert(number);
            has_any = true;
        }
    }
    return has_any ? "" : "this architecture has no system call of that name; a number works too";
}

std::string Selector::add_probes(const Item& item) {
    // A leading digit would make it an address, and anything more could fetch the kernel's memory.
    std::string_view symbol = item.name;
    const std::string_view first = take_until(symbol, ':');
    const bool has_module = first.size() != item.name.size();
    symbol = has_module ? symbol : first;
    const auto starts_with_digit = [](std::string_view name) { return name[0] >= '0' && name[0] <= '9'; };
    if (!is_plain_name(first, ".") || !is_plain_name(symbol, ".") || starts_with_digit(first) ||
        starts_with_digit(symbol)) {
        return "write a kernel function's name, or MODULE:NAME";
    }
    if (!top_.has("kprobe_events")) {
        return "this kernel has no kprobes; build it with CONFIG_KPROBE_EVENTS=y";
    }
    if (item.group != "kretprobe") {
        selection_.probes.push_back({item.name, false, item.filter});
    }
    if (item.group != "kprobe") {
        selection_.probes.push_back({item.name, true, item.filter});
    }
    return {};
}

std::string Selector::add_tracer_event(const Item& item) {
    if (item.name == "print" || item.name == "*") {
        selection_.markers = true;
    } else if (item.name == "bprint" || item.name == "bputs") {
        selection_.printk = true;
    } else if (item.name == "function_graph" || item.name == "funcgraph_entry" || item.name == "funcgraph_exit") {
        selection_.graph = true;
    } else {
        return "of the ftrace group, only print, bprint, bputs and function_graph can be asked for";
    }
    return {};
}

std::string Selector::add_atrace_tag(const Item& item) {
    if (has_wildcard(item.name)) {
        return "name each atrace tag";
    }
    std::string problem = why_no_atrace(settings_.atrace_program);
    if (problem.empty()) {
        selection_.atrace_tags.insert(item.name);
        selection_.markers = true;
    }
    return problem;
}

Selection Selector::finish() {
    if (!selection_.syscalls.empty()) {
        selection_.syscall_filter = filter_for_syscalls(selection_.syscalls);
        for (const char* name : {"sys_enter", "sys_exit"}) {
            if (Event* event = add_event(selection_.events, top_, "raw_syscalls", name)) {
                event->filters.push_back(selection_.syscall_filter);
                event->is_named = true;
            }
        }
    }
    if (!settings_.atrace_apps.empty()) {
        if (const std::string problem = add_atrace_tag({.name = std::string(app_tag)}); !problem.empty()) {
            top_.host().warn("atrace_apps are not recorded: " + problem);
        }
    }
    return std::move(selection_);
}

} // namespace gharial::ftrace
