#pragma once

// Readings, ready for Host::emit. `counter` is an index into the request's counters.

#include <gharial/abi/types.h>

#include <cstdint>

namespace gharial {

inline gharial_value integer_value(std::uint32_t counter, std::int64_t value, std::uint32_t instance = 0) {
    return {counter, instance, 0, 0, GHARIAL_VALUE_INTEGER, 0, {.integer = value}};
}

inline gharial_value real_value(std::uint32_t counter, double value, std::uint32_t instance = 0) {
    return {counter, instance, 0, 0, GHARIAL_VALUE_REAL, 0, {.real = value}};
}

inline gharial_value missing_value(std::uint32_t counter, std::uint32_t instance = 0) {
    return {counter, instance, 0, 0, GHARIAL_VALUE_MISSING, 0, {.integer = 0}};
}

/// The same reading, as one process's or one thread's.
inline gharial_value of_task(gharial_value value, std::int32_t pid, std::int32_t tid = 0) {
    value.pid = pid;
    value.tid = tid;
    return value;
}

} // namespace gharial
