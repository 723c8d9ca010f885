#include "plugins/ftrace/event.hpp"

#include <gharial/parse.hpp>

namespace gharial::ftrace {

std::optional<Field> find_field(std::string_view format, std::string_view name) {
    while (!format.empty()) {
        // "field:char comm[16];	offset:8;	size:16;	signed:0;"
        std::string_view line = take_line(format);
        std::string_view declaration = trim(take_until(line, ';'));
        if (!declaration.starts_with("field:")) {
            continue;
        }
        declaration = declaration.ends_with(']') ? declaration.substr(0, declaration.rfind('[')) : declaration;
        const auto take_number = [&line] {
            take_until(line, ':');
            return to_unsigned(take_until(line, ';'));
        };
        const auto offset = take_number();
        const auto size = take_number();
        constexpr std::uint64_t largest = 1 << 24;
        if (declaration.substr(declaration.find_last_of(" *") + 1) == name && offset && size && *offset < largest &&
            *size < largest) {
            return Field{static_cast<std::size_t>(*offset), static_cast<std::size_t>(*size)};
        }
    }
    return std::nullopt;
}

std::string Event::title() const {
    std::string_view symbol = probe;
    return probe.empty() ? path()
                         : (take_word(symbol) == "entry" ? "kprobe/" : "kretprobe/") + std::string(trim(symbol));
}

bool Event::has_kernel_addresses() const {
    // A marker's address is always that of the function that writes markers.
    const std::size_t printing = path() == "ftrace/print" ? std::string::npos : format.find("print fmt:");
    for (std::size_t at = format.find("%p", printing); at != std::string::npos; at = format.find("%p", at + 1)) {
        if (std::string_view("sSfFB").find(format[at + 2]) != std::string_view::npos) {
            return true;
        }
    }
    return false;
}

Event* add_event(Events& events, const Folder& top, const std::string& group, const std::string& name) {
    Event event{.group = group, .name = name};
    const std::string path = event.path();
    if (const auto known = events.find(path); known != events.end()) {
        return &known->second;
    }
    event.format = top.text(event.file("format"));
    std::string_view rest = event.format;
    take_line(rest);
    std::string_view line = take_line(rest);
    const bool names_id = take_until(line, ':') == "ID";
    const std::uint64_t id = to_unsigned(line).value_or(UINT64_MAX);
    if (!names_id || id > UINT16_MAX) {
        return nullptr;
    }
    event.id = static_cast<std::uint32_t>(id);
    return &events.emplace(path, std::move(event)).first->second;
}

} // namespace gharial::ftrace
