#include "core/capture/sources.hpp"

#include <sys/eventfd.h>

namespace gharial::core {

Sources::Sources(const std::vector<OpenProvider>& open, int wake_fd, Notes& notes)
    : wake_fd_(wake_fd), notes_(notes), watched_(open.size() + 2) {
    for (const OpenProvider& provider : open) {
        sources_.emplace_back(provider);
    }
}

void Sources::await_answers(RecordSink& sink) {
    while (std::any_of(sources_.begin(), sources_.end(), [](const Supervised& one) { return one.is_awaited(); })) {
        wait(now() + 100 * millisecond);
        const std::uint64_t began = now();
        drain_rings(sink);
        // Providers wait for room while a write is stalled. Its first second counts, so that a flood still runs out.
        const std::uint64_t stall = std::max(now() - began, second) - second;
        for (Supervised& source : sources_) {
            source.extend_deadlines(stall);
            if (source.is_awaited() || !is_stopping_) {
                source.listen();
            }
        }
    }
    drain_rings(sink);
}

void Sources::start(RecordSink& sink) {
    const std::uint64_t time = now();
    for (Supervised& source : sources_) {
        source.ask_to_start(time);
    }
    await_answers(sink);
}

void Sources::stop(RecordSink& sink) {
    const std::uint64_t time = now();
    is_stopping_ = true;
    for (Supervised& source : sources_) {
        source.ask_to_stop(time);
    }
    await_answers(sink);
    for (Supervised& source : sources_) {
        source.finish(sink);
    }
}

void Sources::wait(std::uint64_t deadline, int other_fd) {
    auto watched = watched_.begin();
    for (const Supervised& source : sources_) {
        const Provider& provider = source.provider();
        const bool is_heard = provider.is_ok() && (source.is_awaited() || !is_stopping_);
        *watched++ = {is_heard ? provider.channel_fd() : -1, POLLIN, 0};
        // Nothing will signal that its process can be reaped.
        deadline = is_heard && provider.is_ending() ? std::min(deadline, now() + 2 * millisecond) : deadline;
    }
    pollfd& wake = *watched++ = {wake_fd_, POLLIN, 0};
    *watched = {other_fd, POLLIN, 0};
    const timespec timeout = time_until(deadline);
    ::ppoll(watched_.data(), watched_.size(), &timeout, nullptr);
    if (wake.revents != 0) {
        eventfd_t ignored = 0;
        ::eventfd_read(wake_fd_, &ignored);
    }
}

void Sources::drain(RecordSink& sink, bool is_tick) {
    for (std::size_t i = 0; i < sources_.size(); ++i) {
        sources_[i].attend(std::exchange(watched_[i].revents, 0) != 0, is_tick, sink);
    }
    drain_rings(sink);
}

void Sources::drain_rings(RecordSink& sink) {
    for (Supervised& source : sources_) {
        source.drain(sink);
    }
    for (const Notes::Note& note : notes_.take_waiting()) {
        sink.take_fields(apc::no_provider, record::Note{note.provider, note.text});
    }
}

void Sources::ask_to_restate(std::int32_t number) {
    for (Supervised& source : sources_) {
        if (source.provider().number() == number) {
            source.ask_to_restate();
        }
    }
}

Tally Sources::total() const {
    Tally total;
    for (const Supervised& source : sources_) {
        total += source.tally();
    }
    return total;
}

Tally Sources::tally_of(const Provider& provider) const {
    for (const Supervised& source : sources_) {
        if (&source.provider() == &provider) {
            return source.tally();
        }
    }
    return {};
}

} // namespace gharial::core
