// What names addresses and unwinds stacks.

#include "plugins/cpu_pmu/build_id.hpp"
#include "tests/fuzz/input.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/unit/cpu_pmu/fake_host.hpp"
#include "tools/symbols/elf_symbols.hpp"
#include "tools/symbols/jit_map.hpp"
#include "tools/symbols/kernel_symbols.hpp"
#include "tools/symbols/plt_symbols.hpp"
#include "tools/unwind/arm_index.hpp"
#include "tools/unwind/arm_instructions.hpp"

namespace gharial::fuzz {
namespace {

constexpr std::uint64_t addresses_to_find[] = {0, 0x1010, 0x8010, 0xffffffff81000010, UINT64_MAX};

bool run_kallsyms(std::string_view input) {
    tools::KernelSymbols symbols;
    symbols.on_kernel_symbols(input);
    for (const std::uint64_t address : addresses_to_find) {
        require(input.find(symbols.find(address).name) != std::string_view::npos, "a name is from the text");
    }
    symbols.address_of("_stext");
    return !symbols.empty();
}

bool run_perf_map(std::string_view input) {
    const tools::JitMap map(input);
    for (const std::uint64_t address : addresses_to_find) {
        require(input.find(map.find(address)) != std::string_view::npos, "a name is from the text");
    }
    return map.malformed_lines() == 0;
}

/// libelf finds the sections. What is in them, and the agent's whole reading of a build id, is ours.
bool run_elf(std::string_view input) {
    const cpu::FakeHost machine;
    machine.write_file("/program", input);
    cpu::read_build_id(machine.host(), "/program");

    const auto file = tools::ElfFile::from_image(std::string(input));
    if (!file) {
        return false;
    }
    file->build_id();
    file->debug_link();
    tools::SymbolTable table;
    tools::add_function_symbols(*file, table);
    tools::add_plt_symbols(*file, table);
    table.seal();
    for (const std::uint64_t address : addresses_to_find) {
        table.find(address);
        tools::arm_index_rule(*file, address);
    }
    return true;
}

bool evaluates(const tools::Expression& expression) {
    constexpr std::uint64_t stack_start = 0x1000;
    tools::Registers registers;
    for (unsigned number = 0; number < 16; ++number) {
        registers.set(number, stack_start + 8 * number);
    }
    const std::string words(256, '\x10');
    tools::StackCopy stack(stack_start, words, 8);
    return tools::evaluate(expression, registers, stack_start, stack).has_value();
}

bool run_arm_unwind(std::string_view input) {
    const auto rule = tools::arm_instructions_rule(input);
    if (!rule) {
        return false;
    }
    for (const auto& saved : rule->saved) {
        require(saved.number < tools::Registers::count, "a saved register exists");
        evaluates(saved.value);
    }
    return evaluates(rule->frame_address);
}

/// Each operation is a byte, and two operands of eight.
bool run_dwarf_expression(std::string_view input) {
    tools::Expression expression;
    while (!input.empty()) {
        expression.push_back(
            {take_value<std::uint8_t>(input), take_value<std::uint64_t>(input), take_value<std::uint64_t>(input)});
    }
    return evaluates(expression);
}

} // namespace

std::vector<Target> symbol_targets() {
    return {{"kallsyms", run_kallsyms},
            {"perf_map", run_perf_map},
            {"elf", run_elf},
            {"arm_unwind", run_arm_unwind},
            {"dwarf_expression", run_dwarf_expression}};
}

} // namespace gharial::fuzz
