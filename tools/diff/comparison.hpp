#pragma once

// What differs between two captures, apart from how it is shown. docs/diff.md says what each measure means.

#include "tools/diff/function_match.hpp"
#include "tools/diff/sample_scale.hpp"

namespace gharial::tools {

/// A function, a counter, a kind of span, or the whole capture.
struct Compared {
    std::string name;
    std::string place; ///< a function's binary, or a span's queue
    std::string provider;
    std::string label; ///< the name, with as much of the place as tells it from others
    std::vector<Change> changes;

    /// Null if it has no such measure.
    const Change* find(std::string_view measure) const;
};

struct ComparedFunction : Compared {
    Both<std::uint64_t> self_samples{};
    Both<std::uint64_t> total_samples{};
};

/// The names of a function's measures, by Basis.
constexpr std::array<std::string_view, 3> self_measures{"self", "self_rate", "self_share"};
constexpr std::array<std::string_view, 3> total_measures{"total", "total_rate", "total_share"};

struct Comparison {
    Both<std::string> paths;
    Both<StackProfile> profiles;
    SampleScale scale;
    FunctionMatch match;
    Basis basis = Basis::time;

    Compared capture;
    std::vector<ComparedFunction> functions; ///< by_change() of their own samples
    std::vector<Compared> counters;          ///< by name
    std::vector<Compared> spans;             ///< the largest change of their time first
    std::vector<std::string> warnings;
};

/// Without a basis, it chooses one that suits how the captures ended.
Comparison compare(Both<std::string> paths, Both<StackProfile> profiles, std::optional<Basis> basis);

/// Changes beyond noise go first, and then larger ones.
bool by_change(const Change& left, const Change& right);

} // namespace gharial::tools
