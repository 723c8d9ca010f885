#pragma once

#include "revocable_host.hpp"

#include <gharial/source.hpp>

#include <condition_variable>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace gharial::detail {

/// Threads that read sources in rounds. One thread reads all the quick sources, and each that blocks has a thread
/// to itself, so there are never more threads than sources. Each thread shares ownership of the pool.
class ReadPool : public std::enable_shared_from_this<ReadPool> {
public:
    struct Result {
        std::size_t source = 0;
        std::uint64_t time = 0;
        Reading reading;
        std::uint32_t count = 1; ///< of a gap: how many rounds it stands for
    };

    ReadPool(const Host& host, std::vector<std::unique_ptr<Source>> sources, std::uint64_t period);

    /// Asks for a read of each source that has answered the last request.
    void begin_round();

    /// Waits for the quick sources, for no longer than `limit`.
    void await_quick(std::uint64_t limit);

    /// Waits a little for every source. One that has still not answered gets a gap.
    void await_all();

    /// Replaces `results` with those since the last call, in order of time.
    void collect(std::vector<Result>& results);

    /// Ends the threads. One that is blocked is left to end by itself.
    void shut_down();

private:
    enum class State { idle, queued, reading };

    struct Slot {
        std::unique_ptr<Source> source;
        State state = State::idle;
        bool apart = false; ///< this read has a thread to itself
        bool was_slow = false;
        std::uint32_t missed_rounds = 0;
        std::uint32_t overruns_in_a_row = 0;
        std::uint64_t began = 0;
        std::uint64_t apart_until = 0;
    };

    struct Worker {
        std::thread thread;
        long thread_id = 0; ///< set before its first read
        bool ended = false;
    };

    using Lock = std::unique_lock<std::mutex>;

    void staff(Lock& lock);
    bool are_all_blocked(Lock& lock);
    void work(Worker& self);
    void read_queued(Lock& lock, std::span<char> scratch);
    void judge_speed(std::size_t index, std::uint64_t now, bool slept);
    void count_missed_rounds(std::size_t index, std::uint64_t now);
    void destroy_sources(Lock& lock);
    template <typename Predicate>
    void await(Lock& lock, std::uint64_t limit, Predicate is_awaited);

    RevocableHost files_; ///< first, so that it outlives the sources
    std::uint64_t patience_;

    std::mutex mutex_;
    std::condition_variable work_waits_;
    std::condition_variable work_done_;
    std::vector<Slot> slots_;
    std::vector<std::size_t> queue_; ///< the next is at the back
    std::vector<Result> results_;
    std::deque<Worker> workers_;
    bool stopping_ = false;
};

} // namespace gharial::detail
