#include "core/flight/history.hpp"

#include "core/buffer/perf_records.hpp"

#include <utility>

namespace gharial::core {

void RecordList::append(const Record& record) {
    const RecordHeader header{static_cast<std::uint32_t>(record.payload.size()), record.type};
    const std::size_t offset = bytes_.size();
    bytes_.resize(offset + stored_size(header.size));
    std::memcpy(bytes_.data() + offset, &header, sizeof header);
    std::copy(record.payload.begin(), record.payload.end(), bytes_.data() + offset + sizeof header);
}

void History::append(const Record& record, std::uint64_t arrival) {
    const std::size_t size = stored_size(record.payload.size());
    auto& chunks = kept_.chunks;
    if (chunks.empty() || is_last_chunk_shared_ ||
        chunks.back().records->size() + size > chunks.back().records->capacity()) {
        chunks.push_back({std::make_shared<RecordList>()});
        // A large record gets a chunk of its own size, so that little room is wasted.
        chunks.back().records->reserve(size > chunk_size_ / 4 ? size : chunk_size_);
        data_bytes_ += chunks.back().records->capacity();
        is_last_chunk_shared_ = false;
    }
    chunks.back().records->append(record);
    chunks.back().last_arrival = arrival;
}

std::optional<std::uint64_t> History::oldest_arrival() const {
    return kept_.chunks.empty() ? std::nullopt : std::optional(kept_.chunks.front().last_arrival);
}

void History::forget_oldest(std::size_t context_room) {
    const Chunk oldest = std::move(kept_.chunks.front());
    kept_.chunks.pop_front();
    data_bytes_ -= oldest.records->capacity();
    const std::size_t limit = context_bytes() + context_room;
    std::vector<std::byte> scratch;
    oldest.records->for_each([&](const Record& record) {
        if (record.type == RecordType::restate_begin) {
            kept_.starts_within_restatement = true;
        } else if (record.type == RecordType::restate_end) {
            if (decode<record::RestateEnd>(record.payload)->whole != 0 && kept_.starts_within_restatement) {
                kept_.context = std::move(restated_);
                kept_.lacks_descriptions = restated_lacks_descriptions_;
            }
            restated_ = {};
            restated_lacks_descriptions_ = kept_.starts_within_restatement = is_restatement_due_ = false;
            restate_at_ = 2 * (kept_.context.size() + chunk_size_);
        } else if (is_description(record.type)) {
            keep_description(record, limit);
        } else {
            kept_.forgotten_until = oldest.last_arrival;
            const auto wanted = [](const perf_event_header& header, Bytes /*whole*/) {
                return is_perf_description(header);
            };
            if (record.type == RecordType::perf_data && filter_perf_records(record.payload, scratch, wanted)) {
                keep_description({RecordType::perf_data, scratch}, limit);
            }
        }
    });
}

void History::keep_description(const Record& record, std::size_t limit) {
    const bool is_restated = kept_.starts_within_restatement;
    // A restatement replaces the context, so it may be as large as that may.
    const std::size_t used = is_restated ? restated_.size() : context_bytes();
    if (used + stored_size(record.payload.size()) > limit) {
        (is_restated ? restated_lacks_descriptions_ : kept_.lacks_descriptions) = true;
    } else {
        (is_restated ? restated_ : kept_.context).append(record);
    }
}

bool History::wants_restatement() {
    return (kept_.context.size() > restate_at_ || kept_.lacks_descriptions) &&
           !std::exchange(is_restatement_due_, true);
}

History::Snapshot History::snapshot() {
    is_last_chunk_shared_ = true;
    return kept_;
}

} // namespace gharial::core
