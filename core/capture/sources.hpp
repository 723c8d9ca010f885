#pragma once

#include "core/capture/supervised.hpp"

#include <poll.h>

namespace gharial::core {

/// The open providers of one capture, from start to stop. Each ring is drained in turn, so none can starve another.
class Sources {
public:
    Sources(const std::vector<OpenProvider>& open, int wake_fd, Notes& notes);

    /// Each drains the rings until every provider has answered, or has failed.
    void start(RecordSink& sink);
    void stop(RecordSink& sink);

    /// Sleeps until a ring is filling, a provider has something to say, `other_fd` is ready, or the deadline.
    void wait(std::uint64_t deadline, int other_fd = -1);
    /// Passes on all that is in the rings, and any new loss, warning or failure. Ticks restart what has died.
    void drain(RecordSink& sink, bool is_tick);

    void ask_to_restate(std::int32_t number);

    Tally total() const;
    Tally tally_of(const Provider& provider) const;

private:
    void await_answers(RecordSink& sink);
    void drain_rings(RecordSink& sink);

    std::deque<Supervised> sources_;
    int wake_fd_;
    Notes& notes_;
    bool is_stopping_ = false;
    std::vector<pollfd> watched_; ///< each source's channel, then the wake descriptor and another
};

} // namespace gharial::core
