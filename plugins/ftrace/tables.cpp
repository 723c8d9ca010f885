#include "plugins/ftrace/tables.hpp"

#include "ftrace_tables.h"

#include <gharial/parse.hpp>

namespace gharial::ftrace {
namespace {

/// Returns the number of the first line that makes no sense, or 0.
int add_sections(std::string_view text, Sections& sections) {
    Words* section = nullptr;
    int first_mistake = 0;
    for (int number = 1; !text.empty(); ++number) {
        std::string_view whole = take_line(text);
        const bool is_indented = whole.starts_with(' ') || whole.starts_with('\t');
        std::string_view line = trim(take_until(whole, '#'));
        if (!is_indented && !line.empty()) {
            const std::string heading(take_word(line));
            section = trim(line).empty() ? &sections[heading] : nullptr;
        }
        while (section != nullptr && !trim(line).empty()) {
            section->emplace_back(take_word(line));
        }
        first_mistake = first_mistake == 0 && !trim(line).empty() ? number : first_mistake;
    }
    return first_mistake;
}

const char* syscall_architecture([[maybe_unused]] bool is_64_bit_kernel) {
#if defined(__aarch64__) || defined(__arm__)
    return is_64_bit_kernel ? "arm64" : "arm";
#elif defined(__x86_64__) || defined(__i386__)
    return is_64_bit_kernel ? "x86_64" : "x86";
#else
    return "";
#endif
}

} // namespace

Sections load_categories(const Host& host) {
    Sections categories;
    add_sections(ftrace_categories_text, categories);

    Words files{"/vendor/etc/atrace/atrace_categories.txt"};
    const std::string drop_in = "/etc/gharial/events/";
    for (const std::string& name : list_directory(host, drop_in)) {
        if (name.ends_with(".categories")) {
            files.push_back(drop_in + name);
        }
    }
    for (const std::string& file : files) {
        std::string text;
        const int error = File(host, file).read_all(text, 1 << 20);
        if (error != 0 && error != ENOENT) {
            host.warn("cannot read " + file + ": " + error_text(error));
        } else if (const int line = add_sections(text, categories)) {
            host.warn(file + ":" + std::to_string(line) +
                      ": write a category's name alone on a line, and indent its events below it");
        }
    }
    return categories;
}

SyscallNames load_syscall_names(bool is_64_bit_kernel) {
    Sections tables;
    add_sections(ftrace_syscalls_text, tables);
    SyscallNames names;
    const auto own = tables.find(syscall_architecture(is_64_bit_kernel));
    if (own == tables.end()) {
        return names;
    }
    for (const Words* table : {&own->second, &tables["all"]}) {
        int next = 0;
        for (const std::string& word : *table) {
            if (const auto number = to_integer(word)) {
                next = static_cast<int>(*number);
            } else {
                names[next++] = word;
            }
        }
    }
    return names;
}

} // namespace gharial::ftrace
