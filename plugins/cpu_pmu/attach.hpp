#pragma once

// Gives every thread of a running program one set of events, while the program goes on starting threads.
//
// A new thread inherits the events that its parent had at that moment, and the kernel does not say which those were.
// So each thread's forks are watched from before its events are opened. A child from before then needs its own events,
// and one from afterwards has them all. One from in between may have some, so its parent's are closed, which strips
// the child too, and opened again.

#include <cstdint>
#include <optional>
#include <vector>

namespace gharial::cpu {

struct Fork {
    int parent;
    int child;
    std::uint64_t time;
};

/// From before a thread's first event was opened until after its last.
struct Opening {
    std::uint64_t begin;
    std::uint64_t end;
};

/// A fork is stamped this long, at most, after it copied its parent's events, unless it is held up. In nanoseconds.
constexpr std::uint64_t fork_duration = 200'000;

class Attachable {
public:
    virtual ~Attachable() = default;

    virtual std::vector<int> live_threads() = 0;
    /// Those since the last call, by attached threads and their descendants.
    virtual std::vector<Fork> new_forks() = 0;
    /// Nothing if the thread is gone or forbidden.
    virtual std::optional<Opening> attach(int thread) = 0;
    virtual void detach(int thread) = 0;
};

/// Returns how many threads may lack events because the program never held still for long enough; almost always 0.
std::size_t attach_all(Attachable& program);

} // namespace gharial::cpu
