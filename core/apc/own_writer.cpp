#include "core/apc/own_writer.hpp"

namespace gharial::core {

void OwnWriter::greet() {
    if (!is_wanted_) {
        return;
    }
    out_.begin_frame(apc::Frame::external);
    out_.p32(stream_id);
    out_.bytes(apc::own_stream_greeting);
    out_.end_frame();
}

void OwnWriter::finish(apc::OwnRecord type) {
    if (!is_wanted_) {
        return fields_.clear();
    }
    out_.begin_frame(apc::Frame::external);
    out_.p32(stream_id);
    out_.p32(static_cast<std::int32_t>(type));
    out_.str(fields_.contents());
    out_.end_frame();
    fields_.clear();
}

} // namespace gharial::core
