#pragma once

#include "core/apc/frame_buffer.hpp"
#include "core/apc/own_stream.hpp"

#include <type_traits>

namespace gharial::core {

/// Writes records of the GHARIAL 1 stream, each in a frame of its own.
class OwnWriter {
public:
    static constexpr std::int32_t stream_id = 1;

    /// Unless `is_wanted`, it writes nothing.
    explicit OwnWriter(FrameBuffer& out, bool is_wanted = true) : out_(out), is_wanted_(is_wanted) {}

    void greet();

    /// Each field's C++ type gives its encoding: 32-bit or smaller p32, 64-bit p64, double f64, text str.
    template <typename... Fields>
    void write(apc::OwnRecord type, const Fields&... fields) {
        add(fields...);
        finish(type);
    }

    /// For a record that is built in steps.
    template <typename... Fields>
    void add(const Fields&... fields) {
        (put(fields), ...);
    }
    void finish(apc::OwnRecord type);

private:
    template <typename Field>
    void put(const Field& field) {
        if constexpr (std::is_floating_point_v<Field>) {
            fields_.f64(field);
        } else if constexpr (std::is_convertible_v<Field, std::string_view>) {
            fields_.str(field);
        } else if constexpr (sizeof field <= sizeof(std::int32_t)) {
            fields_.p32(static_cast<std::int32_t>(field));
        } else {
            fields_.p64(static_cast<std::int64_t>(field));
        }
    }

    FrameBuffer& out_;
    bool is_wanted_;
    FrameBuffer fields_;
};

} // namespace gharial::core
