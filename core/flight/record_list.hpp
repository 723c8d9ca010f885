#pragma once

#include "core/buffer/records.hpp"

#include <vector>

namespace gharial::core {

/// Records end to end, as a ring holds them.
class RecordList {
public:
    void reserve(std::size_t bytes) { bytes_.reserve(bytes); }
    void append(const Record& record) {
        const RecordHeader header{static_cast<std::uint32_t>(record.payload.size()), record.type};
        const std::size_t offset = bytes_.size();
        bytes_.resize(offset + stored_size(header.size));
        std::memcpy(bytes_.data() + offset, &header, sizeof header);
        std::copy(record.payload.begin(), record.payload.end(), bytes_.data() + offset + sizeof header);
    }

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

} // namespace gharial::core
