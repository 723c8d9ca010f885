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
    const std::string_view symbol = place.binary->symbol_at(place.address);
    if (!symbol.empty()) {
        return symbol == "_start" || symbol == "_dl_start_user" || symbol == "start_thread";
    }
    // On Arm, glibc's code for a new thread lies just past the end of clone's symbol.
    constexpr std::uint64_t longest_thread_code = 24;
    constexpr std::uint64_t longest_entry_code = 96;
    const std::string_view before = place.binary->symbol_at(place.address - longest_thread_code);
    const ElfFile* file = place.binary->code();
    return before == "clone" || before == "__clone" ||
           (file != nullptr && file->entry_point() != 0 && place.address - file->entry_point() < longest_entry_code);
}

std::optional<FrameRule> rule_without_call_frames(FileAddress place, const Architecture& architecture) {
    const ElfFile* file = place.binary->code();
    if (file != nullptr && is_in_stubs(*file, place.address)) {
        return frameless_rule(architecture);
    }
    if (starts_a_thread(place)) {
        return FrameRule{.is_outermost = true};
    }
    const bool may_have_index = file != nullptr && architecture.kind == Architecture::Kind::arm;
    return may_have_index ? arm_index_rule(*file, place.address) : std::nullopt;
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
