#include "core/config/yaml_field.hpp"

#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/config/values.hpp"
#include "core/input/words.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <filesystem>

namespace gharial::core {
namespace {

std::string kind_in_words(const YamlNode& node) {
    switch (node.kind) {
    case YamlNode::Kind::text: return in_quotes(node.text);
    case YamlNode::Kind::list: return node.children.empty() ? "an empty list" : "a list";
    case YamlNode::Kind::map: return "keys with values";
    case YamlNode::Kind::nothing: break;
    }
    return "empty";
}

} // namespace

YamlField::YamlField(YamlNode::Child child, std::string name, std::string path)
    : child_(std::move(child)), name_(std::move(name)), path_(std::move(path)), origin_{printable(path_), child_.line} {
}

YamlField YamlField::parse(const std::string& text, const std::string& path) {
    return {parse_yaml(text, printable(path)), "", path};
}

void YamlField::refuse(std::string_view expected) const {
    throw Error(origin_, formatted("{} must be {}, not {}", name_.empty() ? "the file" : name_, expected,
                                   kind_in_words(*child_.node)));
}

const std::string& YamlField::text() const {
    if (child_.node->kind != YamlNode::Kind::text) {
        refuse("a single value");
    }
    return child_.node->text;
}

const std::string& YamlField::filled_text() const {
    if (trim(text()).empty()) {
        refuse("some text");
    }
    return text();
}

std::string YamlField::joined_text() const {
    std::vector<std::string> parts;
    for (const YamlField& item : items()) {
        parts.push_back(item.text());
    }
    return join(parts, ",");
}

std::string YamlField::path_beside_file() const {
    const std::filesystem::path folder = std::filesystem::path(path_).parent_path();
    // Nothing stands beside standard input or a shell's <(...).
    const bool is_descriptor = folder == "/dev" || folder == "/dev/fd" || folder == "/proc/self/fd";
    return is_descriptor ? filled_text() : (folder / filled_text()).string();
}

std::int64_t YamlField::integer(std::int64_t minimum, std::int64_t maximum) const {
    return parse_integer(text(), minimum, maximum, name_, origin_);
}

std::uint64_t YamlField::bytes_at_least(std::uint64_t minimum) const {
    const std::uint64_t bytes = as(parse_bytes);
    if (bytes < minimum) {
        refuse(formatted("at least {}K", minimum >> 10));
    }
    return bytes;
}

std::vector<YamlField> YamlField::items() const {
    if (child_.node->kind == YamlNode::Kind::text) {
        return {*this};
    }
    if (!is_list()) {
        refuse("a value or a list");
    }
    std::vector<YamlField> fields;
    fields.reserve(child_.node->children.size());
    for (const YamlNode::Child& item : child_.node->children) {
        fields.push_back({item, "an item of " + name_, path_});
    }
    return fields;
}

std::vector<YamlField> YamlField::entries() const {
    // A key whose entries are all commented out is absent, and says nothing.
    if (child_.node->kind != YamlNode::Kind::map && !is_absent()) {
        refuse("keys with values (KEY: VALUE)");
    }
    constexpr std::size_t longest_key = 255;
    std::vector<YamlField> fields;
    fields.reserve(child_.node->children.size());
    for (const YamlNode::Child& entry : child_.node->children) {
        if (entry.key.empty() || entry.key.size() > longest_key) {
            throw Error({origin_.source, entry.line},
                        formatted("a key must have 1 to {} bytes, not {}", longest_key, entry.key.size()));
        }
        fields.push_back({entry, (name_.empty() ? "" : name_ + ".") + printable(entry.key), path_});
    }
    return fields;
}

void YamlField::read_keys(const std::vector<Key>& keys) const {
    for (const YamlField& entry : entries()) {
        const auto known =
            std::find_if(keys.begin(), keys.end(), [&](const Key& key) { return key.name == entry.key(); });
        if (known == keys.end()) {
            std::vector<std::string> names(keys.size());
            std::transform(keys.begin(), keys.end(), names.begin(), [](const Key& key) { return key.name; });
            throw Error(entry.origin(),
                        formatted("unknown key {}{}; the nearest known key is '{}'", in_quotes(entry.key()),
                                  name_.empty() ? "" : " in " + name_, nearest(entry.key(), names).value_or("")));
        }
        known->read(entry);
    }
}

void YamlField::read_settings(Settings& settings) const {
    for (const YamlField& entry : entries()) {
        settings[entry.key()] = {entry.joined_text(), entry.origin()};
    }
}

} // namespace gharial::core
