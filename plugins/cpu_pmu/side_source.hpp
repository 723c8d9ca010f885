#pragma once

namespace gharial::cpu {

/// A source of counter values that has events of its own on each online CPU, whatever the targets are.
class SideSource {
public:
    virtual ~SideSource() = default;

    /// A CPU that comes after `start` starts at once.
    virtual void add_cpu(int cpu) = 0;
    virtual void remove_cpu(int cpu) = 0;

    virtual void start() = 0;
    /// Between the timer's ticks, only rings need attention.
    virtual void read(bool is_tick) = 0;
    virtual void stop() = 0;
};

} // namespace gharial::cpu
