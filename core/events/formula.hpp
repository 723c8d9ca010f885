#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gharial::core {

/// Arithmetic over counters: numbers, names, + - * /, brackets, min(a, b) and max(a, b). A name with characters
/// other than letters, digits, `_` and `.` goes in braces: {ARM_Mali-clock-0}.
class Formula {
public:
    /// Throws an Error that says what was expected, and where in the text.
    explicit Formula(std::string_view text);

    /// Each counter that it names, once, in order of first use.
    const std::vector<std::string>& inputs() const { return inputs_; }

    /// `values` follows inputs(), each in its counter's units. Nothing if it divides by zero.
    std::optional<double> evaluate(std::span<const double> values) const;

private:
    class Parser;
    enum class Operation { number, input, negate, add, subtract, multiply, divide, minimum, maximum };
    struct Step {
        Operation operation;
        double number = 0;
        std::size_t input = 0;
    };

    std::vector<std::string> inputs_;
    std::vector<Step> steps_; ///< in postfix order
};

} // namespace gharial::core
