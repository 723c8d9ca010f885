#pragma once

// As much of perf's record format as the host needs to check records, count samples and cut windows.

#include "core/buffer/perf_layout.hpp"
#include "core/buffer/records.hpp"

#include <unordered_map>

namespace gharial::core {

/// Calls `take(header, whole record)` for each record. Returns how many bytes were well-formed.
template <typename Take>
std::size_t for_each_perf_record(Bytes data, Take&& take) {
    std::size_t offset = 0;
    while (data.size() - offset >= sizeof(perf_event_header)) {
        const auto header = load<perf_event_header>(data.data() + offset);
        if (header.size < sizeof header || header.size % 8 != 0 || header.size > data.size() - offset) {
            break;
        }
        take(header, data.subspan(offset, header.size));
        offset += header.size;
    }
    return offset;
}

/// Names, maps and the like, without which later samples cannot be read.
bool is_perf_description(const perf_event_header& header);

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

/// How many records a lost-records entry stands for; 0 for any other. The record must fit its layout.
std::uint64_t perf_records_lost(const perf_event_header& header, Bytes record);

/// One provider's perf events, by the kernel's ids.
class PerfEvents {
public:
    struct Event {
        PerfLayout layout;
        bool is_sampler = false;
        bool takes_ids = true; ///< not after its number was declared with another layout
    };

    PerfEvents() = default;
    PerfEvents(const PerfEvents&) = delete;
    PerfEvents& operator=(const PerfEvents&) = delete;

    /// False if the record makes no sense, or would change how other records are read.
    bool declare(const record::PerfEvent& declaration);
    bool bind(const record::PerfIds& binding);
    /// Either of those, if the checked record is one.
    void learn(const Record& record);

    /// Null if no declared event has the record's id.
    const Event* owner_of(const perf_event_header& header, Bytes record);

private:
    bool agrees_with_earlier(const record::PerfEvent& declaration, const PerfLayout& layout) const;

    std::unordered_map<std::uint32_t, Event> by_number_;
    std::unordered_map<std::uint32_t, PerfLayout> by_counter_;
    std::unordered_map<std::uint64_t, const Event*> by_id_;
    const Event* any_ = nullptr; ///< all keep their ids in the same place
    std::optional<std::uint64_t> last_id_;
    const Event* last_ = nullptr;
};

} // namespace gharial::core
