#include "plugins/ftrace/description.hpp"

#include "plugins/ftrace/sieve.hpp"

#include <gharial/parse.hpp>

#include <algorithm>

namespace gharial::ftrace {
namespace {

void set_attribute(const Host& host, const std::string& name, const std::string& value) {
    host.perf(&gharial_host_perf::set_attribute, ("ftrace." + name).c_str(), value.c_str());
}

/// The host cuts a long attribute, so a list goes on in NAME.2 and so on.
void set_list(const Host& host, const std::string& name, const Words& items, const char* separator = ",") {
    constexpr std::size_t longest = 4096;
    Words parts(1);
    for (const std::string& item : items) {
        if (parts.back().size() + 1 + item.size() > longest) {
            parts.emplace_back();
        }
        parts.back().append(parts.back().empty() ? "" : separator).append(item);
    }
    for (std::size_t index = 0; index < parts.size(); ++index) {
        set_attribute(host, index == 0 ? name : name + "." + std::to_string(index + 1), parts[index]);
    }
}

} // namespace

void set_attributes(const Host& host, const Events& events, const PageLayout& layout, int cpus) {
    set_attribute(host, "cpus", std::to_string(cpus));
    set_attribute(host, "page_size", std::to_string(layout.size()));
    std::map<std::string, Words> groups;
    for (const auto& [path, event] : events) {
        const std::string id = std::to_string(event.id);
        groups[event.group].push_back(id);
        if (!event.probe.empty()) {
            set_attribute(host, "probe." + id, event.probe);
        } else if (event.has_kernel_addresses()) {
            host.perf(&gharial_host_perf::want_kernel_symbols);
        }
    }
    for (const auto& [group, ids] : groups) {
        set_list(host, "group." + group, ids);
    }
}

void set_syscall_attributes(const Host& host, const Events& events, const Selection& selection, SyscallNames names) {
    bool has_some = false;
    bool has_all = false;
    for (const auto& [path, event] : events) {
        if (event.group == "raw_syscalls") {
            (wants_only_syscalls(event, selection) ? has_some : has_all) = true;
        }
    }
    if (!has_all) {
        std::erase_if(names, [&](const auto& named) { return !has_some || !selection.syscalls.contains(named.first); });
    }
    Words items;
    for (const auto& [number, name] : names) {
        items.push_back(std::to_string(number) + " " + name);
    }
    if (!items.empty()) {
        set_list(host, "syscalls", items);
    }
}

void set_string_attributes(const Folder& top, const Events& events) {
    const auto points_to_text = [](const auto& named) {
        // The pointers of a system call are the program's.
        const std::string_view format = named.second.format;
        return named.second.group != "syscalls" && format.find("char *") < format.find("print fmt:");
    };
    if (std::none_of(events.begin(), events.end(), points_to_text)) {
        return;
    }
    const std::string listed = top.text("printk_formats");
    std::set<std::string> lines;
    for (std::string_view rest = listed; !rest.empty();) {
        lines.emplace(take_line(rest));
    }
    set_list(top.host(), "strings", {lines.begin(), lines.end()}, "\n");
}

void set_thread_attributes(const Host& host, const std::set<std::int64_t>& tids) {
    Words items;
    for (const std::int64_t tid : tids) {
        items.push_back(std::to_string(tid));
    }
    if (!items.empty()) {
        set_list(host, "threads", items);
    }
}

void declare_formats(const Folder& buffer, const Events& events) {
    const auto declare = [&buffer](std::uint32_t kind, const std::string& text) {
        buffer.host().perf(&gharial_host_perf::trace_format, kind, text.c_str());
    };
    declare(GHARIAL_TRACE_HEADER_PAGE, buffer.text("events/header_page"));
    declare(GHARIAL_TRACE_HEADER_EVENT, buffer.text("events/header_event"));
    for (const auto& [path, event] : events) {
        declare(GHARIAL_TRACE_FORMAT, event.format);
    }
}

} // namespace gharial::ftrace
