#include "tools/barman/annotation_writer.hpp"

#include "core/apc/frame_buffer.hpp"

#include <gharial/annotate_wire/message.hpp>
#include <gharial/annotate_wire/stream.hpp>

namespace gharial::tools::barman {
namespace {

bool is_name(const DumpRecord& record) {
    return record.kind == DumpRecord::Kind::annotation && record.detail >= DumpRecord::channel_name;
}

std::uint32_t named_id(const DumpRecord& record) {
    return record.detail == DumpRecord::group_name ? record.group : record.id;
}

std::string message_of(const DumpRecord& record) {
    using annotate_wire::Type;
    constexpr Type types[] = {Type::coloured_text, Type::coloured_marker, Type::channel_name, Type::group_name};
    core::FrameBuffer body;
    body.p64(static_cast<std::int64_t>(record.time));
    if (record.detail == DumpRecord::string || record.detail == DumpRecord::channel_name) {
        body.p32(static_cast<std::int32_t>(record.id));
    }
    if (is_name(record)) {
        body.p32(static_cast<std::int32_t>(record.group));
    } else {
        for (const unsigned shift : {16, 8, 0, 24}) {
            body.bytes(std::string(1, static_cast<char>(record.colour >> shift)));
        }
    }
    if (!record.data.empty()) {
        body.bytes(record.data);
    }
    std::string message;
    annotate_wire::append_message_header(message, static_cast<std::uint8_t>(types[record.detail]), body.size());
    return message += body.contents();
}

} // namespace

AnnotationWriter::AnnotationWriter(const Dump& dump, core::RecordSink& out) : out_(out) {
    for (const DumpRecord& record : dump.records) {
        if (is_name(record)) {
            names_[{record.detail, named_id(record)}] = &record;
        }
    }
}

void AnnotationWriter::send(std::int32_t tid, std::string_view bytes) {
    const core::record::RawHeader header{.channel = static_cast<std::uint32_t>(tid)};
    std::string payload(reinterpret_cast<const char*>(&header), sizeof header);
    payload += bytes;
    out_.take(0, {core::RecordType::stream_data, std::as_bytes(std::span(payload))});
}

void AnnotationWriter::send_name_once(std::int32_t tid, DumpRecord::Annotation kind, std::uint32_t id) {
    if (const auto name = names_.find({kind, id}); name != names_.end() && named_.emplace(tid, kind, id).second) {
        send(tid, message_of(*name->second));
        if (kind == DumpRecord::channel_name) {
            send_name_once(tid, DumpRecord::group_name, name->second->group);
        }
    }
}

void AnnotationWriter::write(const DumpRecord& record, Threads::Id owner) {
    if (opened_.insert(owner.tid).second) {
        const annotate_wire::Hello hello{.tid = owner.tid, .pid = owner.pid};
        out_.take_fields(0, core::record::StreamOpened{static_cast<std::uint32_t>(owner.tid), hello.greeting()});
        send(owner.tid, hello.fields());
    }
    if (is_name(record)) {
        named_.emplace(owner.tid, record.detail, named_id(record));
    }
    if (record.detail == DumpRecord::string) {
        send_name_once(owner.tid, DumpRecord::channel_name, record.id);
    } else if (record.detail == DumpRecord::channel_name) {
        send_name_once(owner.tid, DumpRecord::group_name, record.group);
    }
    send(owner.tid, message_of(record));
}

} // namespace gharial::tools::barman
