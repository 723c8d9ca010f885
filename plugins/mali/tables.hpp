#pragma once

// What is known of products and drivers. docs/gpu.md gives the files' format.

#include <gharial/host.hpp>

#include <map>
#include <set>
#include <vector>

namespace gharial::mali {

/// Numbered as the driver numbers them.
enum class Block : std::uint8_t { front_end, tiler, memory, shader };
constexpr std::size_t block_kinds = 4;
constexpr unsigned header_values = 4; ///< a block opens with these, which are not counters
constexpr unsigned most_block_values = 128;

struct HardwareCounter {
    std::string name;
    Block block = Block::front_end;
    unsigned index = 0;
    unsigned shift = 0; ///< the true count is the raw one shifted left by this
};

using Layout = std::vector<HardwareCounter>;

struct Product {
    std::string name; ///< as in its counters' names
    std::string layout;
    std::string title;
};

struct Label {
    std::string chart;
    std::string units;
    std::string text;
};

struct Derivation {
    std::string name;
    Label label;
    std::string formula;
};

struct DrmDriver {
    bool has_statistics = true;
    std::uint64_t profiling_bits = 0;
};

struct Tables {
    std::map<std::uint64_t, Product> products;
    std::map<std::string, Layout> layouts;
    std::map<std::string, Label> labels;
    std::vector<Derivation> derivations;
    /// By layout and name: the counter that formulas read in its place.
    std::map<std::pair<std::string, std::string>, std::string> substitutes;
    std::set<std::string> defaults;
    std::map<std::string, std::uint64_t> newest_versions;
    std::map<std::string, DrmDriver> drm_drivers;

    /// Throws, with the origin and the line, and may then have added a part of the text.
    void add(std::string_view text, const std::string& origin);
};

/// The built-in tables, and then those in /etc/gharial/events and `directory`. A bad file is left out with a warning.
Tables load_tables(const Host& host, const std::string& directory);

} // namespace gharial::mali
