#pragma once

#include <memory>
#include <string>
#include <vector>

namespace gharial::core {

constexpr std::size_t largest_yaml = std::size_t{2} << 20; ///< as written, and again with its aliases expanded
constexpr int deepest_yaml = 64;

struct YamlNode {
    enum class Kind { nothing, text, list, map };
    struct Child {
        std::string key; ///< of a map's entry, in lower case
        int line = 0;
        std::shared_ptr<const YamlNode> node; ///< aliases share their anchor's
    };

    Kind kind = Kind::nothing;
    std::string text;
    std::vector<Child> children;
};

/// The one document in UTF-8 text, with `<<` merged and no key twice. Throws an Error that names `source` and the line.
YamlNode::Child parse_yaml(const std::string& text, const std::string& source);

} // namespace gharial::core
