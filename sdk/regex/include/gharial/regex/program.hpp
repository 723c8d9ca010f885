#pragma once

// POSIX extended regular expressions, compiled for a matcher that takes linear time. The C library's regcomp and
// regexec will not do: short patterns can make them take exponential time and memory.

#include <bitset>
#include <cstdint>
#include <string_view>
#include <vector>

namespace gharial::regex {

using ByteSet = std::bitset<256>;

enum class Operation : std::uint8_t {
    consume,     ///< one byte of sets[argument]
    prefer_next, ///< go both to the next step and `argument` steps on, in that order of preference
    prefer_jump, ///< the same, in the other order
    jump,
    open_group,
    close_group,
    text_start,
    text_end,
    word_start,
    word_end,
    word_edge,
    not_word_edge,
    accept
};

struct Step {
    Operation operation = Operation::accept;
    int argument = 0;
};

struct RegexProgram {
    std::vector<Step> steps;
    std::vector<ByteSet> sets;
    bool has_group = false; ///< only the first group is tracked
};

bool is_word_byte(unsigned char byte);

/// Throws std::invalid_argument with what is wrong, and where.
RegexProgram compile_regex(std::string_view pattern);

} // namespace gharial::regex
