#pragma once

// Structs as bytes, for rings and the control channel. Fields have fixed widths and no padding, so programs of
// different word sizes agree. A struct takes part by listing its members:
//
//     static auto fields(auto& self) { return std::tie(self.pid, self.name); }

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

namespace gharial::core {

using Bytes = std::span<const std::byte>;

/// The value at the front of `bytes`, which may be unaligned.
template <typename Value>
Value load(const std::byte* bytes) {
    Value value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

template <typename Value>
concept FixedField = std::is_arithmetic_v<Value> || std::is_enum_v<Value>;

template <typename Value>
concept ListsFields = requires(Value& value) {
    Value::fields(value);
};

/// Without a destination it only measures.
class FieldWriter {
public:
    explicit FieldWriter(std::byte* destination = nullptr) : destination_(destination) {}

    std::size_t size() const { return size_; }

    template <FixedField Value>
    void put(Value value) {
        append(&value, sizeof value);
    }
    void put(std::string_view text) {
        put(static_cast<std::uint32_t>(text.size()));
        append(text.data(), text.size());
    }
    template <typename Item>
    void put(const std::vector<Item>& items) {
        put(static_cast<std::uint32_t>(items.size()));
        for (const Item& item : items) {
            put(item);
        }
    }
    template <ListsFields Value>
    void put(const Value& value) {
        std::apply([&](const auto&... field) { (this->put(field), ...); }, Value::fields(value));
    }

private:
    void append(const void* data, std::size_t size) {
        if (destination_ != nullptr && size != 0) {
            std::memcpy(destination_ + size_, data, size);
        }
        size_ += size;
    }

    std::byte* destination_;
    std::size_t size_ = 0;
};

/// The bytes may come from a broken plugin, so nothing in them is trusted.
class FieldReader {
public:
    explicit FieldReader(Bytes bytes) : rest_(bytes) {}

    template <FixedField Value>
    bool get(Value& value) {
        static_assert(!std::is_same_v<Value, bool>, "not every byte is a bool");
        if (rest_.size() < sizeof value) {
            return false;
        }
        value = load<Value>(rest_.data());
        rest_ = rest_.subspan(sizeof value);
        return true;
    }
    bool get(std::string_view& text) {
        std::uint32_t size = 0;
        if (!get(size) || size > rest_.size()) {
            return false;
        }
        text = {reinterpret_cast<const char*>(rest_.data()), size};
        rest_ = rest_.subspan(size);
        return true;
    }
    bool get(std::string& text) {
        std::string_view view;
        const bool whole = get(view);
        text = view;
        return whole;
    }
    template <typename Item>
    bool get(std::vector<Item>& items) {
        std::uint32_t count = 0;
        bool whole = get(count);
        while (whole && items.size() < count) {
            whole = get(items.emplace_back());
        }
        return whole;
    }
    template <ListsFields Value>
    bool get(Value& value) {
        return std::apply([&](auto&... field) { return (this->get(field) && ...); }, Value::fields(value));
    }

private:
    Bytes rest_;
};

template <typename Value>
std::size_t encoded_size(const Value& value) {
    FieldWriter measure;
    measure.put(value);
    return measure.size();
}

/// Not inlined: for a constant value, GCC 12 on 32-bit Arm warns of an overrun that cannot happen.
template <typename Value>
[[gnu::noinline]] std::vector<std::byte> encode(const Value& value) {
    std::vector<std::byte> bytes(encoded_size(value));
    FieldWriter(bytes.data()).put(value);
    return bytes;
}

/// Any string_view in the result points into `bytes`.
template <typename Value>
std::optional<Value> decode(Bytes bytes) {
    Value value{};
    if (!FieldReader(bytes).get(value)) {
        return std::nullopt;
    }
    return value;
}

} // namespace gharial::core
