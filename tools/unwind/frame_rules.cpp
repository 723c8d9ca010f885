#include "tools/unwind/frame_rules.hpp"

#include "tools/unwind/arm_index.hpp"
#include "tools/unwind/conventions.hpp"

namespace gharial::tools {
namespace {

bool is_in_stubs(const ElfFile& file, std::uint64_t address) {
    return std::any_of(file.sections().begin(), file.sections().end(), [&](const ElfFile::Section& section) {
        return (section.name.starts_with(".plt") || section.name == ".iplt") &&
               address - section.header.sh_addr < section.header.sh_size;
    });
}

// The code that starts a process or a thread has no caller, and often no table that says so.
bool starts_a_thread(FileAddress place) {
    constexpr std::uint64_t longest_entry_code = 96;
    const std::string_view symbol = place.binary->symbol_at(place.address);
    const ElfFile* file = place.binary->code();
    if (symbol.empty()) {
        return file != nullptr && file->entry_point() != 0 && place.address - file->entry_point() < longest_entry_code;
    }
    return symbol == "_start" || symbol == "_dl_start_user" || symbol == "clone" || symbol == "__clone";
}

std::optional<FrameRule> rule_without_call_frames(FileAddress place, const Architecture& architecture) {
    if (const ElfFile* file = place.binary->code()) {
        if (is_in_stubs(*file, place.address)) {
            return frameless_rule(architecture);
        }
        if (architecture.kind == Architecture::Kind::arm) {
            if (auto rule = arm_index_rule(*file, place.address)) {
                return rule;
            }
        }
    }
    return starts_a_thread(place) ? std::optional(FrameRule{.is_outermost = true}) : std::nullopt;
}

} // namespace

FrameRules::Found FrameRules::at(const CodeAddress& code, const Architecture& architecture) {
    return cache_.get(code, [&] {
        Found found{.mapping = code.memory.find(code.address)};
        if (found.mapping != nullptr) {
            found.rule = rule_for(binaries_.locate(*found.mapping, code.address), architecture);
            found.in_vdso = binaries_.path_of(*found.mapping) == "[vdso]";
        }
        return found;
    });
}

const FrameRule* FrameRules::rule_for(FileAddress place, const Architecture& architecture) {
    if (place.binary == nullptr) {
        return nullptr;
    }
    Tables& tables = tables_.try_emplace(place.binary, *place.binary).first->second;
    const auto [entry, is_new] = tables.rules.try_emplace(place.address);
    std::optional<FrameRule>& rule = entry->second;
    if (is_new) {
        rule = tables.call_frames.rule_at(place.address, architecture);
        if (!rule) {
            rule = rule_without_call_frames(place, architecture);
        }
    }
    return rule ? &*rule : nullptr;
}

} // namespace gharial::tools
