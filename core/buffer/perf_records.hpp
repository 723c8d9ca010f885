#pragma once

// As much of perf's record format as the host needs to count samples and cut windows.

#include "core/buffer/records.hpp"

#include <linux/perf_event.h>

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

/// How many records a lost-records entry stands for; 0 for any other.
std::uint64_t perf_records_lost(const perf_event_header& header, Bytes record);

/// One provider's perf events, by the kernel's ids.
class PerfEvents {
public:
    /// False if the record makes no sense.
    bool declare(const record::PerfEvent& declaration);
    bool bind(const record::PerfIds& binding);

    bool is_profile_sample(Bytes sample);
    /// Nothing if the record has no time.
    std::optional<std::uint64_t> time_of(const perf_event_header& header, Bytes record);

private:
    struct Event {
        std::uint64_t sample_type = 0;
        bool is_sampler = false;
    };
    const Event& event_of(bool is_sample, Bytes record);

    std::unordered_map<std::uint32_t, Event> by_number_;
    std::unordered_map<std::uint64_t, Event> by_id_;
    Event common_; ///< without PERF_SAMPLE_IDENTIFIER, all events have one layout
    std::optional<std::uint64_t> last_id_;
    Event last_;
};

} // namespace gharial::core
