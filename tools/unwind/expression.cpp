#include "tools/unwind/expression.hpp"

#include <dwarf.h>

namespace gharial::tools {
namespace {

using MaybeWord = std::optional<std::uint64_t>;

class Operands {
public:
    bool push(MaybeWord value) {
        if (!value || size_ == values_.size()) {
            return false;
        }
        values_[size_++] = *value;
        return true;
    }
    MaybeWord pop() { return size_ != 0 ? MaybeWord(values_[--size_]) : std::nullopt; }
    MaybeWord peek(std::uint64_t depth) const {
        return depth < size_ ? MaybeWord(values_[size_ - 1 - depth]) : std::nullopt;
    }

private:
    std::array<std::uint64_t, 8> values_{};
    std::size_t size_ = 0;
};

MaybeWord offset_by(MaybeWord value, std::uint64_t offset) {
    return value ? MaybeWord(*value + offset) : std::nullopt;
}

MaybeWord combine_operands(std::uint8_t code, std::uint64_t left, std::uint64_t right) {
    const auto signed_left = static_cast<std::int64_t>(left);
    const auto signed_right = static_cast<std::int64_t>(right);
    switch (code) {
    case DW_OP_plus: return left + right;
    case DW_OP_minus: return left - right;
    case DW_OP_mul: return left * right;
    case DW_OP_and: return left & right;
    case DW_OP_or: return left | right;
    case DW_OP_xor: return left ^ right;
    case DW_OP_shl: return right < 64 ? left << right : 0;
    case DW_OP_shr: return right < 64 ? left >> right : 0;
    case DW_OP_eq: return left == right;
    case DW_OP_ne: return left != right;
    case DW_OP_lt: return signed_left < signed_right;
    case DW_OP_le: return signed_left <= signed_right;
    case DW_OP_gt: return signed_left > signed_right;
    case DW_OP_ge: return signed_left >= signed_right;
    default: return std::nullopt;
    }
}

bool apply_operation(const Operation& operation, const Registers& registers, MaybeWord frame_address, StackCopy& stack,
                     Operands& operands) {
    const std::uint8_t code = operation.code;
    if (code >= DW_OP_lit0 && code <= DW_OP_lit31) {
        return operands.push(code - DW_OP_lit0);
    }
    if (code >= DW_OP_breg0 && code <= DW_OP_breg31) {
        return operands.push(offset_by(registers.get(code - DW_OP_breg0), operation.first));
    }
    if (code >= DW_OP_const1u && code <= DW_OP_consts) {
        return operands.push(operation.first);
    }
    switch (code) {
    case DW_OP_call_frame_cfa: return operands.push(frame_address);
    case DW_OP_bregx: return operands.push(offset_by(registers.get(operation.first), operation.second));
    case DW_OP_plus_uconst: return operands.push(offset_by(operands.pop(), operation.first));
    case DW_OP_dup: return operands.push(operands.peek(0));
    case DW_OP_over: return operands.push(operands.peek(1));
    case DW_OP_drop: return operands.pop().has_value();
    case DW_OP_nop: return true;
    case DW_OP_deref: {
        const MaybeWord address = operands.pop();
        return address && operands.push(stack.word_at(*address));
    }
    default: {
        const MaybeWord right = operands.pop();
        const MaybeWord left = operands.pop();
        return left && right && operands.push(combine_operands(code, *left, *right));
    }
    }
}

} // namespace

Expression register_plus(unsigned number, std::int64_t offset) {
    return {{DW_OP_bregx, number, static_cast<std::uint64_t>(offset)}};
}

Expression word_at_register_plus(unsigned number, std::int64_t offset) {
    return {{DW_OP_bregx, number, static_cast<std::uint64_t>(offset)}, {DW_OP_deref}};
}

std::optional<std::uint64_t> evaluate(const Expression& expression, const Registers& registers,
                                      std::optional<std::uint64_t> frame_address, StackCopy& stack) {
    Operands operands;
    for (const Operation& operation : expression) {
        if (!apply_operation(operation, registers, frame_address, stack, operands)) {
            return std::nullopt;
        }
    }
    const MaybeWord result = operands.pop();
    return result ? MaybeWord(stack.wrapped(*result)) : std::nullopt;
}

} // namespace gharial::tools
