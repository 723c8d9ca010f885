#pragma once

#include "core/buffer/records.hpp"

namespace gharial::core {

/// Keeps what it is given.
struct Collector : RecordSink {
    void take(std::int32_t /*source*/, const Record& record) override {
        types.push_back(record.type);
        last_size = record.payload.size();
        if (record.type == RecordType::values) {
            const record::Values batch(record.payload);
            values.insert(values.end(), batch.values.begin(), batch.values.end());
        }
    }

    std::vector<RecordType> types;
    std::size_t last_size = 0;
    std::vector<gharial_value> values;
};

inline std::vector<std::byte> values_payload(std::uint64_t time, const std::vector<gharial_value>& values) {
    std::vector<std::byte> payload = encode(time);
    const Bytes bytes = std::as_bytes(std::span(values));
    payload.insert(payload.end(), bytes.begin(), bytes.end());
    return payload;
}

} // namespace gharial::core
