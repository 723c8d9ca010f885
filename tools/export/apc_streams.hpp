#pragma once

#include "core/apc/frame_buffer.hpp"
#include "tools/trace/event_kinds.hpp"

namespace gharial::tools {

/// Passes on the external streams that gatord knows, in whole pages, lines or messages, since a strict reader rejects
/// a stream that ends inside one.
class PlainStreams {
public:
    PlainStreams(const Capture& capture, core::FrameBuffer& out);

    /// All of an external frame after its type.
    void take(std::string_view body);
    void finish();

    /// The greetings of the providers' streams that were left out.
    const std::set<std::string>& dropped() const { return dropped_; }

private:
    enum class Form : std::uint8_t { unknown, dropped, opaque, pages, lines, annotation_header, annotations };
    struct Stream {
        Form form = Form::unknown;
        std::string pending;
        bool is_written = false;
    };

    Form form_of(std::string_view greeting);
    /// How many of the pending bytes make whole units.
    std::size_t measure(Stream& stream);
    void write(std::int32_t id, std::string_view bytes);
    void write_last_page(std::int32_t id, Stream& stream);
    void close(std::int32_t id);

    core::FrameBuffer& out_;
    PageLayout pages_;
    bool is_from_gatord_;
    std::map<std::int32_t, Stream> streams_;
    std::set<std::string> dropped_;
};

} // namespace gharial::tools
