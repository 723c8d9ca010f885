#pragma once

#include <gharial/regex/program.hpp>

#include <optional>

namespace gharial::regex {

/// Follows every way through a program at once, so a search takes at most steps times bytes, and no new memory.
class RegexMatcher {
public:
    explicit RegexMatcher(RegexProgram program);

    bool has_group() const { return program_.has_group; }

    /// The first group of the leftmost, longest match: empty if the group took no part, and nothing without a match.
    std::optional<std::string_view> search(std::string_view text);

private:
    struct Path {
        int step = 0;
        std::size_t start = 0;
        std::size_t group_start = 0;
        std::size_t group_end = 0;
    };

    ByteSet opening_bytes() const;
    void extend(std::vector<Path>& paths, Path path, std::string_view text, std::size_t position);

    RegexProgram program_;
    ByteSet opening_bytes_;
    /// Paths that wait for a byte, in order of preference, which puts earlier starts first.
    std::vector<Path> current_;
    std::vector<Path> next_;
    std::vector<Path> postponed_;
    std::vector<std::size_t> reached_at_; ///< for each step, the last position at which a path was there
    std::optional<Path> best_;
    std::size_t best_end_ = 0;
};

} // namespace gharial::regex
