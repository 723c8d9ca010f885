#pragma once

#include "core/config/session.hpp"
#include "core/input/yaml.hpp"

#include <functional>

namespace gharial::core {

/// A value in a YAML file, with the name and place that a message about it needs. Its readers throw Error.
class YamlField {
public:
    struct Key {
        std::string_view name;
        std::function<void(const YamlField&)> read;
    };

    static YamlField parse(const std::string& text, const std::string& path);

    const std::string& key() const { return child_.key; }
    const std::string& name() const { return name_; } ///< "providers.hwmon.rate"
    const Origin& origin() const { return origin_; }
    bool is_absent() const { return child_.node->kind == YamlNode::Kind::nothing; }
    bool is_list() const { return child_.node->kind == YamlNode::Kind::list; }

    const std::string& text() const;
    const std::string& filled_text() const; ///< not blank
    std::string joined_text() const;        ///< a list's items joined by commas
    std::string path_beside_file() const;

    /// Through one of the functions in values.hpp.
    template <typename Value>
    Value as(Value (*parse_value)(std::string_view, std::string_view, const Origin&)) const {
        return parse_value(text(), name_, origin_);
    }
    std::int64_t integer(std::int64_t minimum, std::int64_t maximum) const;
    std::uint64_t bytes_at_least(std::uint64_t minimum) const;

    /// A single value counts as a list of one.
    std::vector<YamlField> items() const;
    /// Of a map whose keys the user chooses.
    std::vector<YamlField> entries() const;
    /// Hands each entry of a map to the reader of its key, and refuses any other key.
    void read_keys(const std::vector<Key>& keys) const;
    void read_settings(Settings& settings) const;

    [[noreturn]] void refuse(std::string_view expected) const;

private:
    YamlField(YamlNode::Child child, std::string name, std::string path);

    YamlNode::Child child_;
    std::string name_;
    std::string path_;
    Origin origin_;
};

} // namespace gharial::core
