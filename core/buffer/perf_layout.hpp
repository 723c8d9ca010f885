#pragma once

#include "core/base/fields.hpp"

#include <linux/perf_event.h>

namespace gharial::core {

/// The parts of a perf_event_attr that decide what its records hold.
struct PerfLayout {
    PerfLayout() = default;
    explicit PerfLayout(const perf_event_attr& attr);

    /// Whether a record is long enough for all that its type, and the counts in it, promise.
    bool fits(const perf_event_header& header, Bytes record) const;

    /// Each gives nothing if the record has no such field.
    std::optional<std::uint64_t> id_of(bool is_sample, Bytes record) const;
    std::optional<std::uint64_t> time_of(bool is_sample, Bytes record) const;

    bool has_id() const { return (sample_type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)) != 0; }

    /// A reader has to find a record's event before it knows the layout.
    bool can_be_told_from(const PerfLayout& other) const;
    bool operator==(const PerfLayout&) const = default;

    std::uint64_t sample_type = 0;
    std::uint64_t read_format = 0;
    std::uint64_t branch_type = 0;
    std::uint32_t user_registers = 0;
    std::uint32_t fixed_words = 0;   ///< of a sample, after its header
    std::uint32_t trailer_words = 0; ///< of any other record
};

} // namespace gharial::core
