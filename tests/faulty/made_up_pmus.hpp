#pragma once

// GHARIAL_PMUS describes PMUs that this machine lacks, separated by semicolons. Give them files with --root.
//
//     type=40 cpu=0 counters=3 running=333; type=50 aux=200000
//
//     type=N      its perf type. Every one of its events counts page faults
//     cpu=N       the only CPU that takes its events
//     counters=N  the most of its events that a group can hold
//     held=N      others hold this many of them, so a group that needs those opens and never runs
//     running=N   its events run for this many thousandths of their time
//     aux=N       it traces instead, and each aux buffer is given N bytes, of which byte i is i % 251
//
// GHARIAL_PMU_LOG names a file that gets a line of JSON for each event that opens on these PMUs.

#include <linux/perf_event.h>

#include <cstdint>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace gharial::faulty {

/// Any thread may call it.
class MadeUpPmus {
public:
    /// Throws std::invalid_argument.
    MadeUpPmus(std::string_view text, const std::string& log);

    /// The errno to answer with, or 0.
    int refusal_of(const perf_event_attr& attr, int cpu, int group_fd);
    /// Turns an event of these PMUs into one that the real kernel has.
    void substitute(perf_event_attr& attr) const;
    /// `attr` is as it was asked for.
    void note_open(int fd, const perf_event_attr& attr, int cpu, int group_fd);
    void note_close(int fd);
    void note_ring(int fd, void* address);

    /// Whether `fd` leads a pinned group that has no room, and so reads as empty.
    bool is_evicted(int fd);
    void adjust_reading(int fd, std::span<std::uint64_t> words);
    /// Stands in for the kernel if `fd` is a tracing event's. The result is 0 or minus errno.
    std::optional<int> map_aux(int fd, std::uint64_t offset, std::uint64_t size, void** address);

private:
    using Pmu = std::map<std::string, std::int64_t, std::less<>>;
    struct Event {
        const Pmu* pmu;
        int cpu;
        int leader;
        std::uint64_t read_format;
        bool is_pinned;
    };

    const Pmu* pmu_of(const perf_event_attr& attr) const;
    bool lacks_room(int leader) const;

    std::vector<Pmu> pmus_;
    std::mutex mutex_;
    std::ofstream log_;
    std::map<int, Event> events_;
    std::map<int, perf_event_mmap_page*> rings_; ///< the latest of each CPU
};

} // namespace gharial::faulty
