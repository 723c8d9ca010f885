#pragma once

#include "tools/capture/records.hpp"

#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

namespace gharial::tools {

/// Pairs each thread's switch out with its next switch in. A thread moves between CPUs, whose records come in batches,
/// so they are first put in time order inside a window of fixed size.
class WaitPairer {
public:
    static constexpr std::uint32_t no_stack = 0;

    struct Change {
        enum class Kind : std::uint8_t { in, blocked, preempted, stack, exit };

        Time time = 0;
        std::int32_t tid = 0;
        std::uint32_t thread = 0; ///< which life of the tid
        std::uint32_t stack = no_stack;
        Kind kind = Kind::in;
        std::int16_t cpu = 0;
    };

    struct Wait {
        std::uint32_t thread;
        std::uint32_t stack;
        bool preempted;
        std::uint64_t duration;
        Time time;
        std::int32_t cpu; ///< that it left
    };

    /// Changes may come up to half of `window` places late.
    explicit WaitPairer(std::function<void(const Wait&)> on_wait, std::size_t window = std::size_t{1} << 21U)
        : on_wait_(std::move(on_wait)), window_(window) {}

    void add(const Change& change);

    /// Threads that are still off the CPU have waited until `end`.
    void finish(Time end);

    /// Changes that came too late to be put in order.
    std::uint64_t late() const { return late_; }

private:
    struct State {
        std::uint32_t thread = 0;
        std::uint32_t stack = no_stack;
        std::optional<Time> off_since;
        std::int16_t cpu = 0;
        bool preempted = false;
        bool exited = false;
    };

    void release(std::size_t count);
    void apply(const Change& change);
    void end_wait(State& state, Time time);

    std::function<void(const Wait&)> on_wait_;
    std::size_t window_;
    std::vector<Change> pending_;
    Time released_ = before_start;
    std::uint64_t late_ = 0;
    std::unordered_map<std::int32_t, State> states_;
};

} // namespace gharial::tools
