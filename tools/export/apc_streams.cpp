#include "tools/export/apc_streams.hpp"

#include "tools/capture/cursor.hpp"

namespace gharial::tools {
namespace {

/// Each is a type, a length of four bytes, and a body.
std::size_t whole_annotations(std::string_view bytes) {
    constexpr std::size_t heading_size = 5;
    std::size_t whole = 0;
    while (bytes.size() - whole >= heading_size) {
        const std::uint32_t size = Cursor(bytes.substr(whole + 1)).u32();
        if (size > bytes.size() - whole - heading_size) {
            break;
        }
        whole += heading_size + size;
    }
    return whole;
}

} // namespace

PlainStreams::PlainStreams(const Capture& capture, core::FrameBuffer& out)
    : out_(out), pages_(EventKinds(capture).pages()), is_from_gatord_(!capture.index().has_own_stream()) {}

PlainStreams::Form PlainStreams::form_of(std::string_view greeting) {
    if (greeting.starts_with("GHARIAL ") || greeting.starts_with("GHARIAL-FILE ")) {
        return Form::dropped;
    }
    if (greeting == "FTRACE 2") {
        return Form::pages;
    }
    if (greeting == "FTRACE 1") {
        return Form::lines;
    }
    if (greeting == "ANNOTATE 5") {
        return Form::annotation_header;
    }
    if (is_from_gatord_ || greeting.starts_with("ANNOTATE ") || greeting == "PERFETTO" ||
        greeting == "MALI_GPU_TIMELINE" || greeting == "MALI_GRAPHICS 1") {
        return Form::opaque;
    }
    dropped_.emplace(greeting);
    return Form::dropped;
}

std::size_t PlainStreams::measure(Stream& stream) {
    constexpr std::size_t longest_greeting = 64;
    constexpr std::size_t annotation_hello_size = 20;
    const std::string_view bytes = stream.pending;
    std::size_t whole = 0;
    if (stream.form == Form::unknown) {
        whole = bytes.substr(0, longest_greeting).find('\n') + 1;
        if (whole != 0) {
            stream.form = whole > 1 ? form_of(bytes.substr(0, whole - 1)) : Form::dropped;
        } else if (bytes.size() >= longest_greeting) {
            stream.form = Form::dropped;
        }
    }
    switch (stream.form) {
    case Form::unknown: return 0;
    case Form::pages: return bytes.size() - (bytes.size() - whole) % pages_.size;
    case Form::lines: return bytes.rfind('\n') + 1;
    case Form::annotations: return whole_annotations(bytes);
    case Form::annotation_header:
        if (bytes.size() < annotation_hello_size) {
            return 0;
        }
        stream.form = Form::annotations;
        return annotation_hello_size + whole_annotations(bytes.substr(annotation_hello_size));
    default: return bytes.size();
    }
}

void PlainStreams::take(std::string_view body) {
    Cursor frame(body);
    const std::int32_t id = frame.p32();
    if (id == apc::close_stream_id) {
        close(frame.p32());
        return;
    }
    Stream& stream = streams_[id];
    stream.pending += frame.rest();
    const std::size_t whole = measure(stream);
    if (whole != 0 && stream.form != Form::dropped) {
        write(id, std::string_view(stream.pending).substr(0, whole));
        stream.is_written = true;
    }
    stream.pending.erase(0, whole);
}

void PlainStreams::write(std::int32_t id, std::string_view bytes) {
    out_.begin_frame(apc::Frame::external);
    out_.p32(id);
    out_.bytes(bytes);
    out_.end_frame();
}

// A page that was cut after its last record has lost only its padding.
void PlainStreams::write_last_page(std::int32_t id, Stream& stream) {
    constexpr std::uint32_t length_mask = (1U << 30U) - 1;
    std::string& page = stream.pending;
    if (stream.form == Form::pages && page.size() > pages_.data_offset &&
        (Cursor(std::string_view(page).substr(pages_.commit_offset)).u32() & length_mask) <=
            page.size() - pages_.data_offset) {
        page.resize(pages_.size);
        write(id, page);
    }
}

void PlainStreams::close(std::int32_t id) {
    auto stream = streams_.extract(id);
    if (stream && stream.mapped().is_written) {
        write_last_page(id, stream.mapped());
        out_.begin_frame(apc::Frame::external);
        out_.p32(apc::close_stream_id);
        out_.p32(id);
        out_.end_frame();
    }
}

void PlainStreams::finish() {
    for (auto& [id, stream] : streams_) {
        write_last_page(id, stream);
    }
    streams_.clear();
}

} // namespace gharial::tools
