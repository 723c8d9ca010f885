#include "tools/trace/span_finder.hpp"

namespace gharial::tools {
namespace {

// User space reads these numbers, so the kernel keeps them.
std::string_view softirq_name(std::optional<std::int64_t> number) {
    static constexpr std::string_view names[] = {"HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                                 "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};
    return number && *number >= 0 && *number < std::ssize(names) ? names[*number] : "";
}

template <typename Entered>
void enter_interrupt(Entered& entered, Time time, std::optional<std::int64_t> number, std::string_view name) {
    entered.time = time;
    entered.number = number;
    entered.name = name;
}

} // namespace

void InterruptFinder::leave(Entered& entered, const TraceEvent& event, std::optional<std::int64_t> number,
                            TraceSpan::Kind kind) {
    const auto start = std::exchange(entered.time, std::nullopt);
    if (auto span = start && number == entered.number ? span_until(event, kind, *start, entered.name) : std::nullopt) {
        span->number = number;
        receiver_(*span);
    }
}

void InterruptFinder::on_trace_event(const TraceEvent& event) {
    // x86's timer and its calls between CPUs have vectors of their own, and no handler.
    const std::string& vector = event.kind->subject;
    switch (event.kind->role) {
    case EventRole::interrupt_entry:
        if (vector.empty()) {
            enter_interrupt(cpus_[event.cpu].handler, event.time, event.integer("irq"), event.string("name"));
        } else {
            enter_interrupt(cpus_[event.cpu].vector, event.time, std::nullopt, vector);
        }
        break;
    case EventRole::interrupt_exit:
        if (Cpu& cpu = cpus_[event.cpu]; vector.empty()) {
            leave(cpu.handler, event, event.integer("irq"), TraceSpan::Kind::interrupt);
        } else if (cpu.vector.name == vector) {
            leave(cpu.vector, event, std::nullopt, TraceSpan::Kind::interrupt);
        }
        break;
    case EventRole::softirq_entry: {
        const auto number = event.integer("vec");
        enter_interrupt(cpus_[event.cpu].softirq, event.time, number, softirq_name(number));
        break;
    }
    case EventRole::softirq_exit:
        leave(cpus_[event.cpu].softirq, event, event.integer("vec"), TraceSpan::Kind::softirq);
        break;
    default: break;
    }
}

} // namespace gharial::tools
