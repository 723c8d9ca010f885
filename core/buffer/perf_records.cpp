#include "core/buffer/perf_records.hpp"

#include <gharial/abi/ext/perf.h>

#include <algorithm>

namespace gharial::core {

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
    case PERF_RECORD_LOST: return load<std::uint64_t>(record.data() + 16);
    case PERF_RECORD_LOST_SAMPLES: return load<std::uint64_t>(record.data() + 8);
    default: return 0;
    }
}

// A reader keeps only the last declaration of each event and counter, and reads the whole capture by it.
bool PerfEvents::agrees_with_earlier(const record::PerfEvent& declaration, const PerfLayout& layout) const {
    const auto event = by_number_.find(declaration.event);
    const auto counter = by_counter_.find(declaration.counter);
    return (event == by_number_.end() || event->second.layout == layout) &&
           (counter == by_counter_.end() || counter->second == layout) &&
           (any_ == nullptr || any_->layout == layout || any_->layout.can_be_told_from(layout));
}

bool PerfEvents::declare(const record::PerfEvent& declaration) {
    constexpr std::size_t most_events = 1 << 16;
    perf_event_attr attr{};
    if (declaration.attr.size() < PERF_ATTR_SIZE_VER0 ||
        std::max(by_number_.size(), by_counter_.size()) >= most_events) {
        return false;
    }
    std::memcpy(&attr, declaration.attr.data(), std::min(sizeof attr, declaration.attr.size()));
    if (attr.size != declaration.attr.size() || attr.sample_id_all == 0) {
        return false;
    }
    const Event event{PerfLayout(attr), (declaration.flags & GHARIAL_PERF_SAMPLER) != 0};
    if (!agrees_with_earlier(declaration, event.layout)) {
        if (const auto earlier = by_number_.find(declaration.event); earlier != by_number_.end()) {
            earlier->second.takes_ids = false;
        }
        return false;
    }
    if (declaration.counter != GHARIAL_ALL) {
        by_counter_[declaration.counter] = event.layout;
    }
    any_ = &(by_number_[declaration.event] = event);
    return true;
}

void PerfEvents::learn(const Record& record) {
    if (record.type == RecordType::perf_event) {
        declare(*decode<record::PerfEvent>(record.payload));
    } else if (record.type == RecordType::perf_ids) {
        bind(*decode<record::PerfIds>(record.payload));
    }
}

bool PerfEvents::bind(const record::PerfIds& binding) {
    constexpr std::size_t most_ids = 1 << 22;
    const auto event = by_number_.find(binding.event);
    if (event == by_number_.end() || !event->second.takes_ids || by_id_.size() >= most_ids) {
        return false;
    }
    const auto has_other_layout = [&](std::uint64_t id) {
        const auto bound = by_id_.find(id);
        return bound != by_id_.end() && bound->second->layout != event->second.layout;
    };
    if (std::any_of(binding.ids.begin(), binding.ids.end(), has_other_layout)) {
        return false;
    }
    for (const std::uint64_t id : binding.ids) {
        by_id_[id] = &event->second;
    }
    last_id_.reset();
    return true;
}

const PerfEvents::Event* PerfEvents::owner_of(const perf_event_header& header, Bytes record) {
    if (any_ == nullptr || !any_->layout.has_id()) {
        return any_;
    }
    const auto id = any_->layout.id_of(header.type == PERF_RECORD_SAMPLE, record);
    if (id && id != last_id_) {
        const auto found = by_id_.find(*id);
        last_ = found != by_id_.end() ? found->second : nullptr;
        last_id_ = id;
    }
    return id ? last_ : nullptr;
}

} // namespace gharial::core
