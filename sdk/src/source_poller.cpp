#include "read_pool.hpp"

#include <gharial/source_poller.hpp>

#include <algorithm>

namespace gharial {
namespace {

using detail::ReadPool;

/// Shuts the pool down on every way out.
class OwnedPool {
public:
    OwnedPool(const Host& host, std::vector<std::unique_ptr<Source>> sources, std::uint64_t period)
        : pool_(std::make_shared<ReadPool>(host, std::move(sources), period)) {}
    OwnedPool(const OwnedPool&) = delete;
    OwnedPool& operator=(const OwnedPool&) = delete;
    ~OwnedPool() { pool_->shut_down(); }

    ReadPool* operator->() const { return pool_.get(); }

private:
    std::shared_ptr<ReadPool> pool_;
};

std::vector<std::unique_ptr<Source>> take_sources(std::vector<PolledSource>& polled) {
    std::vector<std::unique_ptr<Source>> sources;
    sources.reserve(polled.size());
    for (PolledSource& one : polled) {
        sources.push_back(std::move(one.source));
    }
    return sources;
}

} // namespace

struct SourcePoller::State {
    State(const Host& services, double rate, std::vector<PolledSource> polled)
        : host(services), period(static_cast<std::uint64_t>(1e9 / std::max(rate, 1e-3))), sources(std::move(polled)),
          warned(sources.size()), pool(host, take_sources(sources), period) {}

    void emit_results();

    const Host& host;
    std::uint64_t period;
    std::vector<PolledSource> sources;
    std::vector<bool> warned;
    OwnedPool pool;
    std::vector<ReadPool::Result> results;
    std::vector<gharial_value> batch;
    bool stopped = false;
};

void SourcePoller::State::emit_results() {
    // Values this close share a time, which keeps the capture small.
    constexpr std::uint64_t same_moment = 500'000;
    pool->collect(results);
    std::uint64_t batch_time = 0;
    const auto flush = [&] {
        if (!batch.empty()) {
            host.emit(batch, batch_time);
            batch.clear();
        }
    };
    for (ReadPool::Result& result : results) {
        if (result.time - batch_time > same_moment) {
            flush();
            batch_time = result.time;
        }
        const PolledSource& source = sources[result.source];
        result.reading.value.counter = source.counter;
        for (std::uint32_t round = 0; round < result.count; ++round) {
            batch.push_back(result.reading.value);
        }
        if (!result.reading.has_value() && !warned[result.source]) {
            warned[result.source] = true;
            host.warn(source.name + " " + result.reading.explanation() + "; its missing values are counted as gaps");
        }
    }
    flush();
}

SourcePoller::SourcePoller(const Host& host, double rate, std::vector<PolledSource> sources)
    : state_(std::make_unique<State>(host, rate, std::move(sources))) {}

SourcePoller::~SourcePoller() = default;

void SourcePoller::read() {
    // Below this period, waking a second time in each round would cost more than the delay is worth.
    constexpr std::uint64_t shortest_awaited_period = 20'000'000;
    constexpr std::uint64_t longest_wait = 100'000'000;
    State& state = *state_;
    state.pool->begin_round();
    if (state.stopped) {
        state.pool->await_all();
    } else if (state.period >= shortest_awaited_period) {
        state.pool->await_quick(std::min(state.period / 2, longest_wait));
    }
    state.emit_results();
}

void SourcePoller::stop() {
    state_->stopped = true;
}

std::vector<Reading> read_once(const Host& host, std::vector<std::unique_ptr<Source>> sources) {
    std::vector<Reading> readings(sources.size());
    const OwnedPool pool(host, std::move(sources), 0);
    pool->begin_round();
    pool->await_all();
    std::vector<ReadPool::Result> results;
    pool->collect(results);
    for (const ReadPool::Result& result : results) {
        readings[result.source] = result.reading;
    }
    return readings;
}

} // namespace gharial
