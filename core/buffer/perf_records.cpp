#include "core/buffer/perf_records.hpp"

#include <gharial/abi/ext/perf.h>

#include <bit>

namespace gharial::core {
namespace {

std::optional<std::uint64_t> word_at(Bytes record, std::size_t index) {
    if (index == 0 || index >= record.size() / 8) {
        return std::nullopt;
    }
    return load<std::uint64_t>(record.data() + index * 8);
}

/// A sample's fields count from its start, after the header; any other record's count back from its end.
std::optional<std::uint64_t> field_of(Bytes record, bool is_sample, std::uint64_t fields_before,
                                      std::uint64_t fields_after) {
    return word_at(record,
                   is_sample ? 1 + std::popcount(fields_before) : record.size() / 8 - 1 - std::popcount(fields_after));
}

} // namespace

bool is_perf_description(const perf_event_header& header) {
    switch (header.type) {
    case PERF_RECORD_MMAP:
    case PERF_RECORD_MMAP2:
    case PERF_RECORD_COMM:
    case PERF_RECORD_FORK:
    case PERF_RECORD_EXIT:
    case PERF_RECORD_NAMESPACES:
    case PERF_RECORD_KSYMBOL: return true;
    default: return false;
    }
}

std::uint64_t perf_records_lost(const perf_event_header& header, Bytes record) {
    switch (header.type) {
    case PERF_RECORD_LOST: return word_at(record, 2).value_or(0);
    case PERF_RECORD_LOST_SAMPLES: return word_at(record, 1).value_or(0);
    default: return 0;
    }
}

bool PerfEvents::declare(const record::PerfEvent& declaration) {
    perf_event_attr attr{};
    if (declaration.attr.size() < PERF_ATTR_SIZE_VER0) {
        return false;
    }
    std::memcpy(&attr, declaration.attr.data(), PERF_ATTR_SIZE_VER0);
    if (attr.size != declaration.attr.size()) {
        return false;
    }
    common_ = {attr.sample_type, false};
    by_number_[declaration.event] = {attr.sample_type, (declaration.flags & GHARIAL_PERF_SAMPLER) != 0};
    return true;
}

bool PerfEvents::bind(const record::PerfIds& binding) {
    const auto event = by_number_.find(binding.event);
    if (event == by_number_.end()) {
        return false;
    }
    for (const std::uint64_t id : binding.ids) {
        by_id_[id] = event->second;
    }
    last_id_.reset();
    return true;
}

bool PerfEvents::is_profile_sample(Bytes sample) {
    return event_of(true, sample).is_sampler;
}

std::optional<std::uint64_t> PerfEvents::time_of(const perf_event_header& header, Bytes record) {
    const bool is_sample = header.type == PERF_RECORD_SAMPLE;
    const std::uint64_t fields = event_of(is_sample, record).sample_type;
    if ((fields & PERF_SAMPLE_TIME) == 0) {
        return std::nullopt;
    }
    return field_of(record, is_sample, fields & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID),
                    fields & (PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER));
}

const PerfEvents::Event& PerfEvents::event_of(bool is_sample, Bytes record) {
    const std::uint64_t fields = common_.sample_type;
    const auto id = (fields & PERF_SAMPLE_IDENTIFIER) != 0
                        ? field_of(record, is_sample, 0, 0)
                        : field_of(record, is_sample,
                                   fields & (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR),
                                   fields & (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU));
    if (!id) {
        return common_;
    }
    if (id != last_id_) {
        const auto found = by_id_.find(*id);
        last_ = found == by_id_.end() ? common_ : found->second;
        last_id_ = id;
    }
    return last_;
}

} // namespace gharial::core
