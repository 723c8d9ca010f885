#include "tools/plugin/file_checks.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/input/words.hpp"
#include "tools/cli/commands.hpp"
#include "tools/symbols/demangle.hpp"

#include <gharial/parse.hpp>

#include <algorithm>

namespace gharial::tools::plugin {
namespace {

struct SymbolVersion {
    std::string_view family;
    std::vector<std::uint64_t> numbers;
};

/// Nothing unless it is like GLIBC_2.3.4.
std::optional<SymbolVersion> parse_symbol_version(std::string_view text) {
    const std::size_t mark = text.rfind('_');
    if (mark == std::string_view::npos || mark == 0 || mark + 1 == text.size()) {
        return std::nullopt;
    }
    SymbolVersion version{text.substr(0, mark)};
    for (text.remove_prefix(mark + 1); !text.empty();) {
        const auto number = to_unsigned(take_until(text, '.'));
        if (!number) {
            return std::nullopt;
        }
        version.numbers.push_back(*number);
    }
    return version;
}

} // namespace

LibcFloor::LibcFloor() {
    for (std::string_view rest = GHARIAL_LIBC_FLOOR; !rest.empty();) {
        set(take_word(rest));
    }
}

void LibcFloor::set(std::string_view version) {
    const auto parsed = parse_symbol_version(version);
    if (!parsed) {
        throw UsageError("--floor takes a symbol version such as GLIBC_2.31, not " + core::in_quotes(version));
    }
    by_family_[std::string(parsed->family)] = version;
}

std::optional<std::string> LibcFloor::passed_by(std::string_view version) const {
    // glibc also has versions without numbers: for its own use, and for new features of the loader.
    const auto needed = parse_symbol_version(version == "GLIBC_ABI_DT_RELR" ? "GLIBC_2.36" : version);
    if (!needed) {
        return version.starts_with("GLIBC_") ? std::optional(by_family_.at("GLIBC")) : std::nullopt;
    }
    const auto floor = by_family_.find(needed->family);
    if (floor == by_family_.end()) {
        return std::nullopt;
    }
    const std::vector<std::uint64_t> allowed = parse_symbol_version(floor->second)->numbers;
    const bool is_newer =
        std::lexicographical_compare(allowed.begin(), allowed.end(), needed->numbers.begin(), needed->numbers.end());
    return is_newer ? std::optional(floor->second) : std::nullopt;
}

std::string LibcFloor::text() const {
    std::vector<std::string> versions;
    versions.reserve(by_family_.size());
    for (const auto& family : by_family_) {
        versions.push_back(family.second);
    }
    return core::join(versions, ", ");
}

std::string symbols_text(const std::vector<std::string>& names) {
    constexpr std::size_t most_shown = 4;
    std::vector<std::string> shown;
    for (std::size_t index = 0; index < std::min(names.size(), most_shown); ++index) {
        shown.push_back(demangled(names[index]));
    }
    return core::join(shown, ", ") +
           (names.size() > most_shown ? core::formatted(" and {} more", names.size() - most_shown) : "");
}

Finding check_exports(const Linkage& linkage) {
    std::vector<std::string> others = linkage.exports;
    if (std::erase(others, "gharial_entry") == 0) {
        return {Check::exports, Finding::Result::failed, "it does not export gharial_entry",
                "define gharial_entry after including <gharial/abi.h>, which makes it visible and extern \"C\", or use "
                "GHARIAL_PROVIDER"};
    }
    if (!others.empty()) {
        return {Check::exports, Finding::Result::failed,
                "it also exports " + symbols_text(others) + ", which the host's symbols of those names would replace",
                "build it with gharial_add_plugin(), or link it with `pkg-config --libs gharial`"};
    }
    return {Check::exports, Finding::Result::passed, "only gharial_entry"};
}

std::vector<Finding> check_libc_floor(const Linkage& linkage, const LibcFloor& floor) {
    std::vector<Finding> findings{{Check::libc_floor, Finding::Result::passed, "nothing newer than " + floor.text()}};
    for (const auto& [version, symbols] : linkage.versions) {
        if (const auto limit = floor.passed_by(version)) {
            const bool is_libc = version.starts_with("GLIBC_");
            findings.push_back(
                {Check::libc_floor, Finding::Result::failed,
                 core::formatted("it needs {}{}, and the floor is {}", version,
                                 symbols.empty() ? "" : " for " + symbols_text(symbols), *limit),
                 core::formatted("build it against the libraries of the oldest system that it must run on{}; if every "
                                 "board has newer ones, say so with --floor",
                                 is_libc ? "" : ", or link it with -static-libstdc++")});
        }
    }
    return findings;
}

} // namespace gharial::tools::plugin
