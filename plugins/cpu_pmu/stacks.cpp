#include "plugins/cpu_pmu/stacks.hpp"

namespace gharial::cpu {
namespace {

// Bits are the numbers of <asm/perf_regs.h>.
#if defined(__x86_64__)
constexpr std::uint64_t user_registers = 0xff0fff; // the kernel refuses ds, es, fs and gs
#elif defined(__aarch64__)
constexpr std::uint64_t user_registers = 0x1ffffffff;
#elif defined(__arm__)
constexpr std::uint64_t user_registers = 0xffff;
#else
constexpr std::uint64_t user_registers = 0;
#endif

} // namespace

bool can_copy_user_stacks() {
    return user_registers != 0;
}

void add_stacks(perf_event_attr& attr, CallGraph call_graph, std::uint32_t stack_size, bool with_kernel) {
    attr.sample_type |= PERF_SAMPLE_IP;
    attr.exclude_kernel = !with_kernel;
    if (call_graph == CallGraph::none) {
        return;
    }
    attr.sample_type |= PERF_SAMPLE_CALLCHAIN;
    if (call_graph == CallGraph::dwarf) {
        attr.exclude_callchain_user = 1;
        attr.sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
        attr.sample_regs_user = user_registers;
        attr.sample_stack_user = stack_size;
    }
}

} // namespace gharial::cpu
