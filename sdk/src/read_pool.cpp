#include "read_pool.hpp"

#include "thread_state.hpp"

#include <gharial/descriptor_limit.hpp>

#include <dlfcn.h>
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <system_error>
#include <utility>

namespace gharial::detail {
namespace {

constexpr std::uint64_t millisecond = 1'000'000;
/// No scheduler holds a thread back this long, so it is the source that does.
constexpr std::uint64_t overdue = 100 * millisecond;
constexpr std::uint64_t last_read_grace = 250 * millisecond;
constexpr std::uint64_t longest_wait = 2000 * millisecond;
/// Many chips are slow only when their driver's cache runs out, every second or two.
constexpr std::uint64_t time_apart = 5000 * millisecond;
constexpr std::chrono::milliseconds look_again{5};
/// So many threads are started on demand. Each further batch needs proof that more would help.
constexpr std::size_t thread_batch = 8;

/// Tells a read that waited for its device from one that only lost the CPU.
long times_slept() {
    rusage usage{};
    ::getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

Reading read_guarded(Source& source, const Host& host, std::uint64_t now, std::span<char> scratch) {
    try {
        return source.read(host, now, scratch);
    } catch (const std::exception&) {
        return Reading::gap("failed with an exception");
    }
}

/// A blocked thread returns into this file's code, however late.
void keep_code_loaded() {
    Dl_info library{};
    if (::dladdr(reinterpret_cast<void*>(&keep_code_loaded), &library) != 0) {
        ::dlopen(library.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_NODELETE);
    }
}

} // namespace

ReadPool::ReadPool(const Host& host, std::vector<std::unique_ptr<Source>> sources, std::uint64_t period)
    // Sources that all keep within their patience fill half of the period.
    : files_(host), patience_(std::clamp(period / (2 * sources.size() + 1), millisecond / 10, 5 * millisecond)) {
    for (std::unique_ptr<Source>& source : sources) {
        slots_.push_back({std::move(source)});
    }
    queue_.reserve(slots_.size());
    raise_descriptor_limit();
}

void ReadPool::begin_round() {
    Lock lock(mutex_);
    const std::uint64_t now = RevocableHost::now();
    const std::size_t left_over = queue_.size();
    for (std::size_t index = slots_.size(); index-- > 0;) {
        Slot& slot = slots_[index];
        if (slot.state == State::idle) {
            slot.state = State::queued;
            slot.apart = slot.was_slow || now < slot.apart_until;
            queue_.push_back(index);
        } else if (slot.state == State::reading) {
            ++slot.missed_rounds;
            if (now - slot.began >= overdue) {
                count_missed_rounds(index, now);
            }
        }
    }
    // What the last round did not reach goes first, so that nothing starves. Slow sources go next, because each holds
    // a thread and the last thread takes the rest.
    std::partition(queue_.begin() + left_over, queue_.end(),
                   [this](std::size_t index) { return !slots_[index].apart; });
    std::rotate(queue_.begin(), queue_.begin() + left_over, queue_.end());
    staff(lock);
}

/// Finds enough threads for the queue, without those that a source holds. Leaves `lock` released.
void ReadPool::staff(Lock& lock) {
    const std::uint64_t now = RevocableHost::now();
    std::size_t held = 0;
    std::size_t needed = 0;
    bool any_quick = false;
    for (const Slot& slot : slots_) {
        held += slot.state == State::reading && (slot.apart || now - slot.began > patience_) ? 1 : 0;
        needed += slot.state == State::queued && slot.apart ? 1 : 0;
        any_quick = any_quick || (slot.state == State::queued && !slot.apart);
    }
    needed += any_quick ? 1 : 0;
    std::size_t allowed = thread_batch;
    if (workers_.size() >= thread_batch && workers_.size() < held + needed && are_all_blocked(lock)) {
        allowed += workers_.size();
    }
    while (workers_.size() < std::min(held + needed, allowed)) {
        Worker& worker = workers_.emplace_back();
        try {
            worker.thread = std::thread([pool = shared_from_this(), &worker] { pool->work(worker); });
        } catch (const std::system_error&) {
            workers_.pop_back();
            if (workers_.empty()) {
                throw;
            }
            break;
        }
    }
    lock.unlock();
    for (std::size_t woken = 0; woken < needed; ++woken) {
        work_waits_.notify_one();
    }
}

/// On a busy machine, reads are slow for want of a CPU. More threads would slow them further, and so call for yet more.
bool ReadPool::are_all_blocked(Lock& lock) {
    const auto is_reading = [](const Slot& slot) { return slot.state == State::reading; };
    if (std::cmp_less(std::count_if(slots_.begin(), slots_.end(), is_reading), workers_.size())) {
        return false;
    }
    const std::size_t results_before = results_.size();
    lock.unlock(); // a thread that waited for it would look blocked
    const bool any_runnable =
        std::any_of(workers_.begin(), workers_.end(), [](const Worker& one) { return is_runnable(one.thread_id); });
    lock.lock();
    return !any_runnable && results_.size() == results_before;
}

void ReadPool::work(Worker& self) {
    self.thread_id = this_thread_id();
    std::vector<char> scratch(Source::scratch_size);
    Lock lock(mutex_);
    while (!stopping_) {
        read_queued(lock, scratch);
        work_done_.notify_one();
        work_waits_.wait(lock, [this] { return stopping_ || !queue_.empty(); });
    }
    destroy_sources(lock);
    self.ended = true;
    work_done_.notify_one();
}

void ReadPool::read_queued(Lock& lock, std::span<char> scratch) {
    long sleeps = times_slept();
    std::uint64_t now = RevocableHost::now();
    while (!stopping_ && !queue_.empty()) {
        const std::size_t index = queue_.back();
        queue_.pop_back();
        Slot& slot = slots_[index];
        slot.state = State::reading;
        slot.began = now;

        lock.unlock();
        const Reading reading = read_guarded(*slot.source, files_.host(), now, scratch);
        const bool contended = !lock.try_lock();
        const long sleeps_in_read = contended ? times_slept() : 0;
        if (contended) {
            lock.lock();
        }

        now = RevocableHost::now();
        bool slept = false;
        if (contended || now - slot.began > patience_) {
            // A wait for the lock is not the source's doing.
            const long sleeps_now = times_slept();
            slept = (contended ? sleeps_in_read : sleeps_now) != std::exchange(sleeps, sleeps_now);
        }
        judge_speed(index, now, slept);
        slot.state = State::idle;
        results_.push_back({index, now, reading});
    }
}

void ReadPool::judge_speed(std::size_t index, std::uint64_t now, bool slept) {
    Slot& slot = slots_[index];
    slot.was_slow = now - slot.began > patience_;
    const bool waited_for_device = slot.was_slow && slept;
    if (waited_for_device) {
        slot.apart_until = now + time_apart;
    }
    // Rounds lost to the scheduler alone are like a late timer: they are nobody's gap.
    slot.overruns_in_a_row = slot.was_slow && slot.missed_rounds > 0 ? slot.overruns_in_a_row + 1 : 0;
    if (slot.missed_rounds > 0 && (waited_for_device || slot.overruns_in_a_row >= 3)) {
        count_missed_rounds(index, now);
    }
    slot.missed_rounds = 0;
}

void ReadPool::count_missed_rounds(std::size_t index, std::uint64_t now) {
    results_.push_back({index, now, Reading::gap("is too slow to answer at this poll rate"),
                        std::exchange(slots_[index].missed_rounds, 0)});
}

template <typename Predicate>
void ReadPool::await(Lock& lock, std::uint64_t limit, Predicate is_awaited) {
    const std::uint64_t start = RevocableHost::now();
    for (std::uint64_t now = start; now - start < limit; now = RevocableHost::now()) {
        if (std::none_of(slots_.begin(), slots_.end(), [&](const Slot& slot) { return is_awaited(slot, now); })) {
            return;
        }
        if (work_done_.wait_for(lock, look_again) == std::cv_status::timeout) {
            staff(lock);
            lock.lock();
        }
    }
}

void ReadPool::await_quick(std::uint64_t limit) {
    Lock lock(mutex_);
    await(lock, limit, [this](const Slot& slot, std::uint64_t now) {
        const bool held = slot.state == State::reading && now - slot.began > patience_;
        return slot.state != State::idle && !slot.apart && !held;
    });
}

void ReadPool::await_all() {
    Lock lock(mutex_);
    await(lock, longest_wait, [](const Slot& slot, std::uint64_t now) {
        return slot.state == State::queued || (slot.state == State::reading && now - slot.began < last_read_grace);
    });
    const std::uint64_t now = RevocableHost::now();
    for (std::size_t index = 0; index < slots_.size(); ++index) {
        if (slots_[index].state != State::idle) {
            ++slots_[index].missed_rounds;
            count_missed_rounds(index, now);
        }
    }
}

void ReadPool::collect(std::vector<Result>& results) {
    results.clear();
    const Lock lock(mutex_);
    results.swap(results_);
}

/// On the pool's threads, because closing a file can block as reading it can.
void ReadPool::destroy_sources(Lock& lock) {
    for (Slot& slot : slots_) {
        if (slot.source && slot.state != State::reading) {
            std::unique_ptr<Source> source = std::move(slot.source);
            slot.state = State::reading;
            slot.began = RevocableHost::now();
            lock.unlock();
            source.reset();
            lock.lock();
            slot.state = State::idle;
        }
    }
}

void ReadPool::shut_down() {
    Lock lock(mutex_);
    stopping_ = true;
    work_waits_.notify_all();

    const std::uint64_t start = RevocableHost::now();
    for (std::uint64_t now = start; now - start < longest_wait; now = RevocableHost::now()) {
        const auto blocked = std::count_if(slots_.begin(), slots_.end(), [now](const Slot& slot) {
            return slot.state == State::reading && now - slot.began >= last_read_grace;
        });
        if (std::count_if(workers_.begin(), workers_.end(), [](const Worker& one) { return !one.ended; }) <= blocked) {
            break;
        }
        work_done_.wait_for(lock, look_again);
    }

    for (Worker& worker : workers_) {
        if (worker.ended) {
            worker.thread.join();
        } else {
            files_.revoke();
            keep_code_loaded();
            worker.thread.detach();
        }
    }
}

} // namespace gharial::detail
