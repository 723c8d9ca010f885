#include <gharial/regex/program.hpp>

#include <gharial/parse.hpp>

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <string>

namespace gharial::regex {
namespace {

constexpr std::size_t longest_pattern = 4096;
constexpr std::size_t most_steps = 4096;
constexpr int deepest_nesting = 64;
constexpr int unlimited = -1;

/// Jumps are relative, so a piece of code can be copied anywhere.
using Code = std::vector<Step>;

int length_of(const Code& code) {
    return static_cast<int>(code.size());
}

/// `ranges` holds pairs of first and last bytes.
ByteSet set_of(std::string_view ranges) {
    ByteSet set;
    for (; ranges.size() >= 2; ranges.remove_prefix(2)) {
        for (int byte = static_cast<unsigned char>(ranges[0]); byte <= static_cast<unsigned char>(ranges[1]); ++byte) {
            set.set(byte);
        }
    }
    return set;
}

std::optional<ByteSet> named_class(std::string_view name) {
    using namespace std::string_view_literals;
    static constexpr std::pair<std::string_view, std::string_view> classes[] = {
        {"alnum", "09AZaz"}, {"alpha", "AZaz"},     {"blank", "  \t\t"}, {"cntrl", "\0\x1f\x7f\x7f"sv},
        {"digit", "09"},     {"graph", "!~"},       {"lower", "az"},     {"print", " ~"},
        {"space", "  \t\r"}, {"punct", "!/:@[`{~"}, {"upper", "AZ"},     {"xdigit", "09AFaf"}};
    for (const auto& [known, ranges] : classes) {
        if (known == name) {
            return set_of(ranges);
        }
    }
    return std::nullopt;
}

class Compiler {
public:
    explicit Compiler(std::string_view pattern) : pattern_(pattern), rest_(pattern) {}

    RegexProgram compile() {
        if (pattern_.size() > longest_pattern) {
            throw std::invalid_argument("it is longer than " + std::to_string(longest_pattern) + " bytes");
        }
        program_.steps = alternatives(0);
        program_.steps.push_back({Operation::accept});
        return std::move(program_);
    }

private:
    [[noreturn]] void refuse(const std::string& fault) const {
        throw std::invalid_argument(fault + ", at character " + std::to_string(pattern_.size() - rest_.size()));
    }

    bool take(std::string_view text) {
        const bool found = rest_.starts_with(text);
        rest_.remove_prefix(found ? text.size() : 0);
        return found;
    }

    char take_byte(const char* fault_at_end) {
        if (rest_.empty()) {
            refuse(fault_at_end);
        }
        const char byte = rest_.front();
        rest_.remove_prefix(1);
        return byte;
    }

    std::string_view take_through(std::string_view closer) {
        const std::size_t end = rest_.find(closer);
        if (end == std::string_view::npos) {
            refuse("a closing " + std::string(closer) + " is missing");
        }
        const std::string_view inside = rest_.substr(0, end);
        rest_.remove_prefix(end + closer.size());
        return inside;
    }

    void append(Code& code, const Code& more) const {
        if (code.size() + more.size() > most_steps) {
            refuse("it repeats too much: written out, it has over " + std::to_string(most_steps) + " steps");
        }
        code.insert(code.end(), more.begin(), more.end());
    }

    Code consume(const ByteSet& set) {
        program_.sets.push_back(set);
        return {{Operation::consume, static_cast<int>(program_.sets.size() - 1)}};
    }

    Code consume_byte(char byte) { return consume(ByteSet().set(static_cast<unsigned char>(byte))); }

    Code alternatives(int depth) {
        Code code = sequence(depth);
        while (take("|")) {
            const Code other = sequence(depth);
            code.insert(code.begin(), {Operation::prefer_next, length_of(code) + 2});
            code.push_back({Operation::jump, length_of(other) + 1});
            append(code, other);
        }
        return code;
    }

    Code sequence(int depth) {
        Code code;
        while (!rest_.empty() && !rest_.starts_with('|') && !(depth > 0 && rest_.starts_with(')'))) {
            append(code, repeats_of(atom(depth)));
        }
        return code;
    }

    Code repeats_of(Code code) {
        for (;;) {
            if (take("*")) {
                code = repeat(code, 0, unlimited);
            } else if (take("+")) {
                code = repeat(code, 1, unlimited);
            } else if (take("?")) {
                code = repeat(code, 0, 1);
            } else if (take("{")) {
                code = counted_repeat(code);
            } else {
                return code;
            }
        }
    }

    Code counted_repeat(const Code& body) {
        std::string_view bounds = take_through("}");
        const bool is_range = bounds.find(',') != std::string_view::npos;
        const std::string_view first = take_until(bounds, ',');
        const auto least = is_range && first.empty() ? 0 : to_unsigned(first);
        const bool open_ended = is_range && bounds.empty();
        const auto most = is_range && !open_ended ? to_unsigned(bounds) : least;
        if (!least || !most || *most < *least) {
            refuse("a count must be {n}, {n,} or {n,m} with n no more than m");
        }
        if (*most > most_steps) {
            refuse("it repeats too much: a count is over " + std::to_string(most_steps));
        }
        return repeat(body, static_cast<int>(*least), open_ended ? unlimited : static_cast<int>(*most));
    }

    Code repeat(const Code& body, int least, int most) const {
        Code code;
        const int copies = most == unlimited ? std::max(least, 1) : most;
        for (int copy = 0; copy < copies; ++copy) {
            if (copy >= least) {
                const int to_end = most == unlimited ? length_of(body) + 2 : (most - copy) * (length_of(body) + 1);
                code.push_back({Operation::prefer_next, to_end});
            }
            append(code, body);
        }
        if (most == unlimited) {
            append(code, {{Operation::prefer_jump, -length_of(body)}});
        }
        return code;
    }

    Code atom(int depth) {
        switch (const char byte = take_byte("it ends early")) {
        case '(': return group(depth + 1);
        case '[': return consume(bracket());
        case '\\': return escape();
        case '.': return consume(ByteSet().set());
        case '^': return {{Operation::text_start}};
        case '$': return {{Operation::text_end}};
        case '*':
        case '+':
        case '?':
        case '{': refuse(std::string(1, byte) + " has nothing to repeat");
        default: return consume_byte(byte);
        }
    }

    Code group(int depth) {
        if (depth > deepest_nesting) {
            refuse("its groups nest over " + std::to_string(deepest_nesting) + " deep");
        }
        const bool is_first = !program_.has_group;
        program_.has_group = true;
        Code code = alternatives(depth);
        if (!take(")")) {
            refuse("a closing ) is missing");
        }
        if (is_first) {
            code.insert(code.begin(), {Operation::open_group});
            code.push_back({Operation::close_group});
        }
        return code;
    }

    Code escape() {
        const char byte = take_byte("it ends in a backslash");
        switch (byte) {
        case 'd': return consume(set_of("09"));
        case 'D': return consume(~set_of("09"));
        case 's': return consume(set_of("  \t\r"));
        case 'S': return consume(~set_of("  \t\r"));
        case 'w': return consume(set_of("09AZ__az"));
        case 'W': return consume(~set_of("09AZ__az"));
        case 'n': return consume_byte('\n');
        case 't': return consume_byte('\t');
        case '<': return {{Operation::word_start}};
        case '>': return {{Operation::word_end}};
        case 'b': return {{Operation::word_edge}};
        case 'B': return {{Operation::not_word_edge}};
        default: break;
        }
        if (byte >= '1' && byte <= '9') {
            refuse("back-references are not part of extended regular expressions");
        }
        if (byte != '_' && is_word_byte(byte)) {
            refuse(std::string("\\") + byte + " means nothing");
        }
        return consume_byte(byte);
    }

    ByteSet bracket() {
        const bool negated = take("^");
        ByteSet set;
        do {
            set |= bracket_item();
        } while (!take("]"));
        return negated ? ~set : set;
    }

    ByteSet bracket_item() {
        if (take("[:")) {
            const std::string_view name = take_through(":]");
            if (const auto set = named_class(name)) {
                return *set;
            }
            refuse("there is no class [:" + std::string(name) + ":]");
        }
        const char first = bracket_byte();
        const char last = !rest_.starts_with("-]") && take("-") ? bracket_byte() : first;
        const ByteSet range = set_of(std::string{first, last});
        if (range.none()) {
            refuse("a range runs backwards");
        }
        return range;
    }

    char bracket_byte() {
        const char* closer = take("[.") ? ".]" : take("[=") ? "=]" : nullptr;
        if (closer == nullptr) {
            return take_byte("a closing ] is missing");
        }
        const std::string_view element = take_through(closer);
        if (element.size() != 1) {
            refuse("a collating element must be one character");
        }
        return element.front();
    }

    std::string_view pattern_;
    std::string_view rest_;
    RegexProgram program_;
};

} // namespace

bool is_word_byte(unsigned char byte) {
    return byte == '_' || (byte >= '0' && byte <= '9') || (byte >= 'A' && byte <= 'Z') || (byte >= 'a' && byte <= 'z');
}

RegexProgram compile_regex(std::string_view pattern) {
    return Compiler(pattern).compile();
}

} // namespace gharial::regex
