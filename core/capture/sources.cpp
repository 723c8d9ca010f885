#include "core/capture/sources.hpp"

#include <sys/eventfd.h>

namespace gharial::core {
namespace {

/// A provider that is still sending data gets longer than one that is silent.
constexpr std::uint64_t silence_limit = 5 * second;
constexpr std::uint64_t answer_limit = 30 * second;

} // namespace

Sources::Source::Source(const OpenProvider& open)
    : provider(*open.provider), ring(provider.ring(), open.ring_bytes),
      intake(provider.number(), open.counters, open.cpu_count, open.time) {}

Sources::Sources(const std::vector<OpenProvider>& open, int wake_fd, Notes& notes)
    : wake_fd_(wake_fd), notes_(notes), watched_(open.size() + 2) {
    for (const OpenProvider& provider : open) {
        sources_.emplace_back(provider);
    }
}

template <typename Request, typename Reply>
void Sources::exchange(RecordSink& sink, std::string_view doing) {
    const std::uint64_t asked = now();
    for (Source& source : sources_) {
        source.is_awaited = source.provider.is_ok();
        source.last_data = asked;
        if (source.is_awaited) {
            source.provider.ask(Request{});
        }
    }
    while (std::any_of(sources_.begin(), sources_.end(), [](const Source& source) { return source.is_awaited; })) {
        wait(now() + 100 * millisecond);
        drain_rings(sink);
        for (Source& source : sources_) {
            Provider& provider = source.provider;
            const bool is_silent = now() - source.last_data > silence_limit;
            if (const auto reply = provider.check_for<Reply>(0, doing)) {
                provider.accept(reply->answer);
                source.is_awaited = false;
            } else if (source.is_awaited && (is_silent || now() - asked > answer_limit)) {
                provider.time_out(is_silent ? silence_limit : answer_limit, doing);
            }
            source.is_awaited = source.is_awaited && provider.is_running();
        }
    }
    drain_rings(sink);
}

void Sources::start(RecordSink& sink) {
    exchange<message::Start, message::Started>(sink, "while starting");
}

void Sources::stop(RecordSink& sink) {
    exchange<message::Stop, message::Stopped>(sink, "while stopping");
}

void Sources::wait(std::uint64_t deadline, int other_fd) {
    auto watched = watched_.begin();
    for (const Source& source : sources_) {
        *watched++ = {source.provider.is_ok() ? source.provider.channel_fd() : -1, POLLIN, 0};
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
        if (std::exchange(watched_[i].revents, 0) != 0 || (is_tick && sources_[i].provider.has_died())) {
            sources_[i].provider.check_for<message::Log>(0, "while recording");
        }
    }
    drain_rings(sink);
}

void Sources::drain_rings(RecordSink& sink) {
    const std::uint64_t time = now();
    for (Source& source : sources_) {
        // The clock is read after the ring's end is, so that no record's time is ahead of it.
        std::optional<std::uint64_t> seen;
        const auto take = [&](const Record& record) {
            source.intake.take(record, seen ? *seen : seen.emplace(now()), sink);
        };
        if (source.is_readable && !source.ring.drain(take)) {
            source.is_readable = false;
            source.provider.fail("it corrupted its buffer");
        }
        for (int number = 0; source.is_readable && number < apc::loss_cause_count; ++number) {
            const auto cause = static_cast<apc::LossCause>(number);
            source.intake.set_lost_before_ring(cause, source.ring.lost(cause));
        }
        source.last_data = seen ? now() : source.last_data;
        source.intake.report_losses(time, sink);
        const Provider& provider = source.provider;
        if (!provider.is_ok() && !std::exchange(source.is_failure_recorded, true)) {
            sink.take_fields(apc::no_provider,
                             record::ProviderState{time, provider.number(), provider.state(), provider.reason()});
        }
    }
    for (const Notes::Note& note : notes_.take_waiting()) {
        sink.take_fields(apc::no_provider, record::Note{note.provider, note.text});
    }
}

void Sources::ask_to_restate(std::int32_t number) {
    for (Source& source : sources_) {
        if (source.provider.number() == number) {
            source.provider.ask(message::Restate{});
        }
    }
}

Tally Sources::total() const {
    Tally total;
    for (const Source& source : sources_) {
        total += source.intake.tally();
    }
    return total;
}

Tally Sources::tally_of(const Provider& provider) const {
    for (const Source& source : sources_) {
        if (&source.provider == &provider) {
            return source.intake.tally();
        }
    }
    return {};
}

} // namespace gharial::core
