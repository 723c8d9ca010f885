#include "formula.hpp"

#include <gharial/parse.hpp>
#include <gharial/pmu/encoding.hpp>
#include <gharial/pmu/names.hpp>

namespace gharial::pmu {
namespace {

class FormulaRewriter {
public:
    FormulaRewriter(std::string_view formula, const Renamer& rename) : rest_(trim(formula)), rename_(rename) {}

    std::optional<std::string> rewrite() {
        expression(0);
        if (!rest_.empty()) {
            refuse("an operator");
        }
        return is_whole_ ? std::optional(result_) : std::nullopt;
    }

private:
    [[noreturn]] void refuse(const std::string& wanted) const {
        throw SyntaxError("the formula needs " + wanted + (rest_.empty() ? " at its end" : " at " + quote(rest_)));
    }

    bool take(char symbol, std::string_view spelling) {
        if (!rest_.starts_with(symbol)) {
            return false;
        }
        rest_ = trim(rest_.substr(1));
        result_ += spelling;
        return true;
    }

    void expect(char symbol, std::string_view spelling) {
        if (!take(symbol, spelling)) {
            refuse(quote({&symbol, 1}));
        }
    }

    void expression(int depth) {
        // With definitions nested in it, it must stay within the host's 64 levels.
        constexpr int deepest = 10;
        if (depth > deepest) {
            refuse("fewer brackets");
        }
        do {
            operand(depth);
        } while (take('+', " + ") || take('-', " - ") || take('*', " * ") || take('/', " / "));
    }

    void operand(int depth) {
        if (take('(', "(")) {
            expression(depth + 1);
            return expect(')', ")");
        }
        std::size_t size = 0;
        while (size < rest_.size() && (is_name_character(rest_[size]) || rest_[size] == '.')) {
            ++size;
        }
        const std::string_view word = rest_.substr(0, size);
        const bool is_number = !word.empty() && word.find_first_not_of("0123456789.") == std::string_view::npos;
        if (word.empty() || (is_number && !to_real(word))) {
            refuse("a number or an event");
        }
        rest_ = trim(rest_.substr(size));
        if (same_name(word, "min") || same_name(word, "max")) {
            result_ += lower(word);
            expect('(', "(");
            expression(depth + 1);
            expect(',', ", ");
            expression(depth + 1);
            expect(')', ")");
        } else if (const auto renamed = is_number ? std::string(word) : rename_(word)) {
            result_ += *renamed;
        } else {
            is_whole_ = false;
        }
    }

    std::string_view rest_;
    const Renamer& rename_;
    std::string result_;
    bool is_whole_ = true;
};

} // namespace

std::optional<std::string> rename_inputs(std::string_view formula, const Renamer& rename) {
    return FormulaRewriter(formula, rename).rewrite();
}

} // namespace gharial::pmu
