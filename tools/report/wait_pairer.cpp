#include "tools/report/wait_pairer.hpp"

#include <algorithm>

namespace gharial::tools {

void WaitPairer::add(const Change& change) {
    if (change.time < released_) {
        ++late_;
        // The wait that is open may have ended with this change, so its length is not known.
        if (const auto state = states_.find(change.tid); state != states_.end()) {
            state->second.off_since.reset();
        }
        return;
    }
    pending_.push_back(change);
    if (pending_.size() >= window_) {
        release(pending_.size() / 2);
    }
}

void WaitPairer::release(std::size_t count) {
    std::stable_sort(pending_.begin(), pending_.end(),
                     [](const Change& a, const Change& b) { return a.time < b.time; });
    for (const Change& change : std::span(pending_).first(count)) {
        apply(change);
        released_ = change.time;
    }
    pending_.erase(pending_.begin(), pending_.begin() + static_cast<std::ptrdiff_t>(count));
}

void WaitPairer::apply(const Change& change) {
    State& state = states_[change.tid];
    if (change.kind == Change::Kind::in) {
        end_wait(state, change.time);
        return;
    }
    if (state.thread != change.thread) {
        state = {.thread = change.thread};
    }
    if (change.kind == Change::Kind::exit) {
        state = {.thread = change.thread, .exited = true};
    } else if (change.kind == Change::Kind::stack) {
        state.stack = change.stack;
    } else if (!state.exited) {
        // If it was off already, its switch in was lost, and with it the length of that wait.
        state.off_since = change.time;
        state.cpu = change.cpu;
        state.preempted = change.kind == Change::Kind::preempted;
    }
}

void WaitPairer::end_wait(State& state, Time time) {
    if (state.off_since && time > *state.off_since) {
        on_wait_({state.thread, state.stack, state.preempted,
                  static_cast<std::uint64_t>(time) - static_cast<std::uint64_t>(*state.off_since), *state.off_since,
                  state.cpu});
    }
    state.off_since.reset();
    state.stack = no_stack;
}

void WaitPairer::finish(Time end) {
    release(pending_.size());
    for (auto& [tid, state] : states_) {
        end_wait(state, end);
    }
}

} // namespace gharial::tools
