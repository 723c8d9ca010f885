#include "core/events/formula.hpp"

#include "core/base/error.hpp"
#include "core/base/format.hpp"
#include "core/base/text.hpp"
#include "core/input/words.hpp"

#include <gharial/parse.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

namespace gharial::core {
namespace {

constexpr int deepest_formula = 64;

bool starts_number(char letter) {
    return (letter >= '0' && letter <= '9') || letter == '.';
}

bool is_name_letter(char letter) {
    return starts_number(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

} // namespace

class Formula::Parser {
public:
    Parser(std::string_view text, Formula& formula) : text_(text), formula_(formula) {}

    void parse() {
        sum(0);
        if (position_ != text_.size()) {
            expected("+, -, * or /");
        }
    }

private:
    [[noreturn]] void expected(std::string_view what) const {
        const std::string place = position_ == text_.size() ? "the end" : formatted("character {}", position_ + 1);
        throw Error(formatted("expected {} at {} of the formula {}", what, place, in_quotes(text_)));
    }

    char peek() {
        position_ = std::min(text_.find_first_not_of(" \t\r\n", position_), text_.size());
        return position_ < text_.size() ? text_[position_] : '\0';
    }

    bool accept(char symbol) {
        const bool found = peek() == symbol;
        position_ += found ? 1 : 0;
        return found;
    }

    void require(char symbol) {
        if (!accept(symbol)) {
            expected(formatted("'{}'", symbol));
        }
    }

    void emit(Operation operation) { formula_.steps_.push_back({operation}); }

    void sum(int depth) {
        product(depth);
        for (char symbol = peek(); accept('+') || accept('-'); symbol = peek()) {
            product(depth);
            emit(symbol == '+' ? Operation::add : Operation::subtract);
        }
    }

    void product(int depth) {
        operand(depth);
        for (char symbol = peek(); accept('*') || accept('/'); symbol = peek()) {
            operand(depth);
            emit(symbol == '*' ? Operation::multiply : Operation::divide);
        }
    }

    void operand(int depth) {
        if (depth > deepest_formula) {
            expected(formatted("at most {} levels of nesting", deepest_formula));
        }
        if (accept('-')) {
            operand(depth + 1);
            emit(Operation::negate);
        } else if (accept('(')) {
            sum(depth + 1);
            require(')');
        } else if (accept('{')) {
            braced_name();
        } else if (starts_number(peek())) {
            number();
        } else if (is_name_letter(peek())) {
            name_or_call(depth);
        } else {
            expected("a number, a counter or '('");
        }
    }

    void number() {
        double value = 0;
        const auto [stop, error] = std::from_chars(text_.data() + position_, text_.data() + text_.size(), value);
        if (error != std::errc{}) {
            expected("a number of ordinary size");
        }
        position_ = stop - text_.data();
        formula_.steps_.push_back({.operation = Operation::number, .number = value});
    }

    void braced_name() {
        const std::size_t end = std::min(text_.find('}', position_), text_.size());
        const std::string_view name = trim(text_.substr(position_, end - position_));
        if (name.empty()) {
            expected("a counter");
        }
        position_ = end;
        require('}');
        input(name);
    }

    void name_or_call(int depth) {
        const std::size_t start = position_;
        position_ = std::find_if_not(text_.begin() + start, text_.end(), is_name_letter) - text_.begin();
        const std::string_view name = text_.substr(start, position_ - start);
        if (!accept('(')) {
            input(name);
            return;
        }
        const bool is_minimum = equal_ignoring_case(name, "min");
        if (!is_minimum && !equal_ignoring_case(name, "max")) {
            position_ = start;
            expected("the function min or max");
        }
        sum(depth + 1);
        require(',');
        sum(depth + 1);
        require(')');
        emit(is_minimum ? Operation::minimum : Operation::maximum);
    }

    void input(std::string_view name) {
        const auto [entry, is_new] = input_index_.emplace(lower_case(name), formula_.inputs_.size());
        if (is_new) {
            formula_.inputs_.emplace_back(name);
        }
        formula_.steps_.push_back({.operation = Operation::input, .input = entry->second});
    }

    std::string_view text_;
    Formula& formula_;
    std::size_t position_ = 0;
    std::map<std::string, std::size_t> input_index_;
};

Formula::Formula(std::string_view text) {
    Parser(text, *this).parse();
}

std::optional<double> Formula::evaluate(std::span<const double> values) const {
    if (values.size() < inputs_.size()) {
        return std::nullopt;
    }
    std::vector<double> stack;
    const auto pop = [&stack] {
        const double top = stack.back();
        stack.pop_back();
        return top;
    };
    for (const Step& step : steps_) {
        const bool is_leaf = step.operation == Operation::number || step.operation == Operation::input;
        const double right = is_leaf ? 0 : pop();
        double result = 0;
        switch (step.operation) {
        case Operation::number: result = step.number; break;
        case Operation::input: result = values[step.input]; break;
        case Operation::negate: result = -right; break;
        case Operation::add: result = pop() + right; break;
        case Operation::subtract: result = pop() - right; break;
        case Operation::multiply: result = pop() * right; break;
        case Operation::divide: result = right == 0 ? NAN : pop() / right; break;
        case Operation::minimum: result = std::min(pop(), right); break;
        case Operation::maximum: result = std::max(pop(), right); break;
        }
        // At each step, because min and max would hide it.
        if (!std::isfinite(result)) {
            return std::nullopt;
        }
        stack.push_back(result);
    }
    return stack.back();
}

} // namespace gharial::core
