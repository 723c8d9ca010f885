#pragma once

// The few fields of perf's records that the provider reads itself.

#include <gharial/perf/ring.hpp>

namespace gharial::cpu {

/// PERF_RECORD_FORK and PERF_RECORD_EXIT.
struct TaskRecord {
    explicit TaskRecord(const perf::Record& record)
        : pid(record.field<std::int32_t>(8)), parent_pid(record.field<std::int32_t>(12)),
          tid(record.field<std::int32_t>(16)), parent_tid(record.field<std::int32_t>(20)),
          time(record.field<std::uint64_t>(24)) {}

    int pid;
    int parent_pid;
    int tid;
    int parent_tid;
    std::uint64_t time;
};

/// Of PERF_RECORD_LOST.
inline std::uint64_t lost_count(const perf::Record& record) {
    return record.field<std::uint64_t>(16);
}

/// Of PERF_RECORD_AUX.
inline std::uint64_t aux_flags(const perf::Record& record) {
    return record.field<std::uint64_t>(24);
}

} // namespace gharial::cpu
