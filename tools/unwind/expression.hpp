#pragma once

#include "tools/unwind/architecture.hpp"
#include "tools/unwind/stack_copy.hpp"

#include <vector>

namespace gharial::tools {

/// One DW_OP_*, with its operands.
struct Operation {
    std::uint8_t code = 0;
    std::uint64_t first = 0;
    std::uint64_t second = 0;
};

/// A DWARF expression that gives a value, never a location.
using Expression = std::vector<Operation>;

/// A register's value plus an offset, and the word that lies there.
Expression register_plus(unsigned number, std::int64_t offset);
Expression word_at_register_plus(unsigned number, std::int64_t offset);

/// Nothing if it needs what the sample lacks, or an operation that call frame information has no use for.
std::optional<std::uint64_t> evaluate(const Expression& expression, const Registers& registers,
                                      std::optional<std::uint64_t> frame_address, StackCopy& stack);

} // namespace gharial::tools
