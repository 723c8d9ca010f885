#pragma once

#include "core/flight/context.hpp"

#include <deque>
#include <memory>

namespace gharial::core {

/// One provider's recent records, and the descriptions from before them that they need.
class History {
public:
    struct Chunk {
        std::shared_ptr<RecordList> records; ///< a dump shares it, so it never changes after one
        std::uint64_t last_arrival = 0;
    };

    /// All that a dump needs, which another thread may read.
    struct Snapshot {
        RecordList context;
        std::deque<Chunk> chunks;
        bool starts_within_restatement = false;
        std::uint64_t forgotten_until = 0; ///< the arrival of the last data to be dropped
        bool lacks_descriptions = false;
    };

    explicit History(std::size_t chunk_size) : chunk_size_(chunk_size), context_(chunk_size) {}

    void append(const Record& record, std::uint64_t arrival);

    std::size_t data_bytes() const { return data_bytes_; }
    std::size_t context_bytes() const { return context_.bytes(); }
    /// Nothing if there is no data.
    std::optional<std::uint64_t> oldest_arrival() const;

    /// Drops the oldest chunk, but keeps its descriptions, up to `context_room` more bytes of them.
    void forget_oldest(std::size_t context_room);

    bool wants_restatement() { return context_.wants_restatement(); }

    Snapshot snapshot();

private:
    std::size_t chunk_size_;
    Context context_; ///< from the chunks that were dropped
    std::deque<Chunk> chunks_;
    bool is_last_chunk_shared_ = false;
    std::size_t data_bytes_ = 0;
    std::uint64_t forgotten_until_ = 0;
};

} // namespace gharial::core
