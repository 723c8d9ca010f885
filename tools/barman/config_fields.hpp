#pragma once

#include "core/base/error.hpp"
#include "core/input/xml.hpp"

#include <cstdint>
#include <set>

namespace gharial::tools::barman {

/// An element of barman.xml. A field may be an attribute or a child, and `_` in its name is `-`. Each getter throws an
/// Error for a bad value.
class ConfigFields {
public:
    ConfigFields(const core::XmlElement& element, const std::string& path) : element_(element), path_(path) {}

    std::optional<std::string> text(const std::string& name);
    std::string needed_text(const std::string& name);
    std::optional<std::uint64_t> number(const std::string& name, std::uint64_t least, std::uint64_t most);
    bool is_set(const std::string& name);
    /// Its place among `words`, from 1.
    std::optional<int> choice(const std::string& name, const std::vector<std::string>& words);

    std::vector<ConfigFields> children(const std::string& name);
    std::optional<ConfigFields> child(const std::string& name);

    /// At the line of that field, or else of the element.
    core::Error error(std::string_view message, const std::string& field = {}) const;
    /// Of each field that was never asked for.
    void warn_of_others(std::vector<std::string>& warnings) const;

private:
    const core::XmlElement& element_;
    const std::string& path_;
    std::set<std::string> asked_;
};

} // namespace gharial::tools::barman
