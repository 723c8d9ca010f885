#include "tools/report/series.hpp"

namespace gharial::tools {
namespace {

bool is_less(const Number& left, const Number& right) {
    return left.index() == right.index() ? left < right : as_real(left) < as_real(right);
}

Number sum_of(const Number& left, const Number& right) {
    const auto* a = std::get_if<std::int64_t>(&left);
    const auto* b = std::get_if<std::int64_t>(&right);
    std::int64_t exact = 0;
    if (a != nullptr && b != nullptr && !__builtin_add_overflow(*a, *b, &exact)) {
        return exact;
    }
    return as_real(left) + as_real(right);
}

} // namespace

void Series::add(const Number& value) {
    if (values == 0 || is_less(value, min)) {
        min = value;
    }
    if (values == 0 || is_less(max, value)) {
        max = value;
    }
    sum = sum_of(sum, value);
    ++values;
}

} // namespace gharial::tools
