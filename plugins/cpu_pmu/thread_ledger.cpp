#include "plugins/cpu_pmu/thread_ledger.hpp"

#include <algorithm>
#include <utility>

namespace gharial::cpu {

void ThreadLedger::open_cpu(int cpu, const std::vector<std::uint32_t>& counters) {
    books_.insert_or_assign(cpu, CpuBook{.counters = counters, .totals = std::vector<std::uint64_t>(counters.size())});
}

void ThreadLedger::observe(int cpu, const perf::Record& record) {
    CpuBook& book = books_.at(cpu);
    switch (record.type()) {
    case PERF_RECORD_SAMPLE: take_sample(book, record); break;
    case PERF_RECORD_EXIT: book.exiting = Thread{TaskRecord(record).pid, TaskRecord(record).tid}; break;
    case PERF_RECORD_FORK:
        if (const TaskRecord task(record); pids_ && task.pid == task.tid) {
            forks_.push_back(task);
        }
        break;
    case PERF_RECORD_LOST: has_lost_records_ = book.is_after_loss = book.has_gap = true; break;
    default: break;
    }
}

void ThreadLedger::take_sample(CpuBook& book, const perf::Record& record) {
    constexpr std::size_t first_total = 24;
    if (record.size() != first_total + 8 * book.totals.size()) {
        return;
    }
    Thread thread{record.field<std::int32_t>(8), record.field<std::int32_t>(12)};
    // A thread loses its ids before it leaves the CPU for the last time.
    if (thread.tid <= 0 || thread.pid <= 0) {
        thread = book.exiting.value_or(Thread{});
    }
    book.exiting.reset();
    // After a loss, the gain belongs to threads that we do not know.
    const bool is_known = !std::exchange(book.is_after_loss, false);
    Account& account = book.accounts[thread];
    account.gains.resize(book.totals.size());
    for (std::size_t index = 0; index < book.totals.size(); ++index) {
        const auto total = record.field<std::uint64_t>(first_total + 8 * index);
        const std::uint64_t gain = total - std::exchange(book.totals[index], total);
        account.gains[index] += is_known ? gain : 0;
    }
}

void ThreadLedger::follow_forks() {
    std::sort(forks_.begin(), forks_.end(), [](const TaskRecord& a, const TaskRecord& b) { return a.time < b.time; });
    for (const TaskRecord& fork : forks_) {
        if (pids_->contains(fork.parent_pid)) {
            pids_->insert(fork.pid);
        } else {
            // The pid of a target that has ended may be in use again.
            pids_->erase(fork.pid);
        }
    }
    forks_.clear();
}

bool ThreadLedger::close_account(int cpu, const CpuBook& book, Thread thread, Account& account,
                                 std::vector<gharial_value>& values) const {
    if (pids_ && !pids_->contains(thread.pid)) {
        // Its fork may have reached another ring just after that was drained.
        return std::exchange(account.has_waited, true);
    }
    for (std::size_t index = 0; index < book.counters.size(); ++index) {
        if (book.counters[index] != GHARIAL_ALL) {
            const auto gain = static_cast<std::int64_t>(account.gains[index]);
            values.push_back(of_task(integer_value(book.counters[index], gain, cpu), thread.pid, thread.tid));
        }
    }
    return true;
}

void ThreadLedger::settle(std::vector<gharial_value>& values) {
    follow_forks();
    for (auto& [cpu, book] : books_) {
        for (auto entry = book.accounts.begin(); entry != book.accounts.end();) {
            entry = close_account(cpu, book, entry->first, entry->second, values) ? book.accounts.erase(entry)
                                                                                  : std::next(entry);
        }
        if (std::exchange(book.has_gap, false)) {
            for (const std::uint32_t counter : book.counters) {
                if (counter != GHARIAL_ALL) {
                    values.push_back(missing_value(counter, cpu));
                }
            }
        }
    }
}

} // namespace gharial::cpu
