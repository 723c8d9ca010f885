#pragma once

// The XML of a table, with lower-case names and line numbers.

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace gharial::pmu {

/// Its text is "LINE: cause".
class Mistake : public std::runtime_error {
public:
    Mistake(int line, const std::string& cause) : std::runtime_error(std::to_string(line) + ": " + cause) {}
};

struct Element {
    std::string name;
    int line = 0;
    std::vector<std::pair<std::string, std::string>> attributes;
    std::vector<Element> children;

    /// Each throws Mistake.
    [[noreturn]] void refuse(const std::string& cause) const;
    [[noreturn]] void refuse_value(std::string_view attribute, std::string_view expected) const;
    void allow_only(std::initializer_list<std::string_view> known) const;
    std::string required(std::string_view attribute) const;
    /// A required attribute that may be part of a counter's name.
    std::string identifier(std::string_view attribute) const;
    std::optional<std::uint64_t> number(std::string_view attribute, std::uint64_t largest) const;
    std::optional<std::uint64_t> code(std::string_view attribute) const;
    /// Codes and ranges of them: "0x00-0x1d 0x40".
    std::vector<std::uint64_t> codes(std::string_view attribute) const;

    std::optional<std::string_view> find(std::string_view attribute) const;
    std::string text(std::string_view attribute, std::string_view otherwise = {}) const;
};

/// The `spe` attribute, which goes into XML as it is. Throws Mistake.
std::string read_spe_id(const Element& element, std::string_view otherwise = {});

/// The root. Throws Mistake.
Element parse_table(std::string_view bytes);

} // namespace gharial::pmu
