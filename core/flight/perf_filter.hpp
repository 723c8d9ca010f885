#pragma once

#include "core/buffer/perf_records.hpp"

namespace gharial::core {

/// Makes `result` a perf_data payload that holds only the records for which `wanted(header, record)` is true.
/// False if there are none.
template <typename Wanted>
bool filter_perf_records(Bytes payload, std::vector<std::byte>& result, Wanted&& wanted) {
    constexpr std::size_t header_size = sizeof(record::RawHeader);
    result.assign(payload.begin(), payload.begin() + header_size);
    for_each_perf_record(payload.subspan(header_size), [&](const perf_event_header& header, Bytes whole) {
        if (wanted(header, whole)) {
            result.insert(result.end(), whole.begin(), whole.end());
        }
    });
    return result.size() > header_size;
}

} // namespace gharial::core
