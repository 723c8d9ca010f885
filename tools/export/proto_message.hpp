#pragma once

#include "tools/export/plain_text.hpp"

#include <protozero/pbf_writer.hpp>

namespace gharial::tools {

/// A protobuf message's bytes. Unlike protozero's nested writers, it keeps a submessage that is empty.
class ProtoMessage {
public:
    /// Any integer that is not zigzag, a bool or an enum.
    template <typename Integer>
    ProtoMessage& number(std::uint32_t field, Integer value) {
        protozero::pbf_writer(bytes_).add_int64(field, static_cast<std::int64_t>(value));
        return *this;
    }
    ProtoMessage& real(std::uint32_t field, double value) {
        protozero::pbf_writer(bytes_).add_double(field, value);
        return *this;
    }
    /// Readers reject a string that is not UTF-8, and print the others as they are.
    ProtoMessage& text(std::uint32_t field, std::string_view value) {
        protozero::pbf_writer(bytes_).add_string(field, plain_text(value));
        return *this;
    }
    ProtoMessage& packed(std::uint32_t field, const std::vector<std::uint64_t>& values) {
        protozero::pbf_writer(bytes_).add_packed_uint64(field, values.begin(), values.end());
        return *this;
    }
    ProtoMessage& message(std::uint32_t field, const ProtoMessage& inner) {
        protozero::pbf_writer(bytes_).add_message(field, inner.bytes_);
        return *this;
    }
    ProtoMessage& append(const ProtoMessage& fields) {
        bytes_ += fields.bytes_;
        return *this;
    }

    std::string_view bytes() const { return bytes_; }
    bool empty() const { return bytes_.empty(); }
    ProtoMessage& clear() {
        bytes_.clear();
        return *this;
    }

private:
    std::string bytes_;
};

} // namespace gharial::tools
