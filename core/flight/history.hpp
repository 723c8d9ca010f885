#pragma once

#include "core/buffer/records.hpp"

#include <deque>
#include <memory>

namespace gharial::core {

/// Records end to end, as a ring holds them.
class RecordList {
public:
    void reserve(std::size_t bytes) { bytes_.reserve(bytes); }
    void append(const Record& record);

    std::size_t size() const { return bytes_.size(); }
    std::size_t capacity() const { return bytes_.capacity(); }

    template <typename Take>
    void for_each(Take&& take) const {
        for (std::size_t offset = 0; offset < bytes_.size();) {
            const auto header = load<RecordHeader>(bytes_.data() + offset);
            take(Record{header.type, {bytes_.data() + offset + sizeof header, header.size}});
            offset += stored_size(header.size);
        }
    }

private:
    std::vector<std::byte> bytes_;
};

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

    explicit History(std::size_t chunk_size) : chunk_size_(chunk_size) {}

    void append(const Record& record, std::uint64_t arrival);

    std::size_t data_bytes() const { return data_bytes_; }
    std::size_t context_bytes() const { return kept_.context.size() + restated_.size(); }
    /// Nothing if there is no data.
    std::optional<std::uint64_t> oldest_arrival() const;

    /// Drops the oldest chunk, but keeps its descriptions, up to `context_room` more bytes of them.
    void forget_oldest(std::size_t context_room);

    /// True, once, when old descriptions have piled up so far that fresh ones would be smaller.
    bool wants_restatement();

    Snapshot snapshot();

private:
    void keep_description(const Record& record, std::size_t limit);

    std::size_t chunk_size_;
    Snapshot kept_;
    bool is_last_chunk_shared_ = false;
    std::size_t data_bytes_ = 0;
    RecordList restated_; ///< the part of a restatement that has left the chunks
    bool restated_lacks_descriptions_ = false;
    std::size_t restate_at_ = 2 * chunk_size_;
    bool is_restatement_due_ = false;
};

} // namespace gharial::core
