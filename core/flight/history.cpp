#include "core/flight/history.hpp"

namespace gharial::core {

void History::append(const Record& record, std::uint64_t arrival) {
    const std::size_t size = stored_size(record.payload.size());
    if (chunks_.empty() || is_last_chunk_shared_ ||
        chunks_.back().records->size() + size > chunks_.back().records->capacity()) {
        chunks_.push_back({std::make_shared<RecordList>()});
        // A large record gets a chunk of its own size, so that little room is wasted.
        chunks_.back().records->reserve(size > chunk_size_ / 4 ? size : chunk_size_);
        data_bytes_ += chunks_.back().records->capacity();
        is_last_chunk_shared_ = false;
    }
    chunks_.back().records->append(record);
    chunks_.back().last_arrival = arrival;
}

std::optional<std::uint64_t> History::oldest_arrival() const {
    return chunks_.empty() ? std::nullopt : std::optional(chunks_.front().last_arrival);
}

void History::forget_oldest(std::size_t context_room) {
    const Chunk oldest = std::move(chunks_.front());
    chunks_.pop_front();
    data_bytes_ -= oldest.records->capacity();
    const std::size_t limit = context_.bytes() + context_room;
    oldest.records->for_each([&](const Record& record) {
        if (!context_.learn(record, limit)) {
            forgotten_until_ = oldest.last_arrival;
        }
    });
}

History::Snapshot History::snapshot() {
    is_last_chunk_shared_ = true;
    return {context_.records(), chunks_, context_.is_restating(), forgotten_until_, context_.is_lacking()};
}

} // namespace gharial::core
