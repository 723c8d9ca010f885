#include "tools/sampler/record_splitter.hpp"

namespace gharial::tools {

void RecordSplitter::on_stream_data(std::int32_t stream, std::string_view bytes) {
    using Stage = Stream::Stage;
    Stream& known = streams_[stream];
    bytes_ += bytes.size();
    if (known.stage == Stage::greeting) {
        const std::string_view more = bytes.substr(0, sampler_greeting.size() - known.pending.size());
        known.pending += more;
        bytes.remove_prefix(more.size());
        if (!sampler_greeting.starts_with(known.pending)) {
            known.stage = Stage::foreign;
        } else if (known.pending == sampler_greeting) {
            known = {.stage = Stage::records, .offset = sampler_greeting.size()};
        }
    }
    if (known.stage == Stage::records) {
        known.pending += bytes;
        const std::size_t used = split(known);
        known.pending.erase(0, used);
        known.offset += used;
    }
}

std::size_t RecordSplitter::split(Stream& stream) {
    Cursor rest(stream.pending);
    while (rest.left() >= sizeof(gharial_record)) {
        const auto record = Cursor(rest).raw<gharial_record>();
        const bool is_samplers =
            record.kind >= GHARIAL_RECORD_SAMPLER_FIRST && record.kind <= GHARIAL_RECORD_SAMPLER_LAST;
        const bool is_opening = record.kind == GHARIAL_RECORD_SAMPLER_FROM && record.size >= sizeof record + 4;
        if (!(is_samplers || is_opening) || record.size < sizeof record || record.size > GHARIAL_LINK_MOST_RECORD) {
            stream.stage = Stream::Stage::broken;
            break;
        }
        const std::size_t stored_size = (record.size + 7U) & ~7U;
        if (stored_size > rest.left()) {
            break;
        }
        Cursor payload(rest.take(stored_size).substr(sizeof record, record.size - sizeof record));
        if (is_opening) {
            stream.from = {payload.i32(), static_cast<std::int32_t>(record.word)};
            continue;
        }
        try {
            on_record(stream.from, record, payload);
        } catch (const Malformed&) {
            ++malformed_;
        }
    }
    return stream.pending.size() - rest.left();
}

std::optional<Damage> RecordSplitter::damage() const {
    for (const auto& [id, stream] : streams_) {
        if (stream.stage == Stream::Stage::broken) {
            return Damage{stream.offset, "a record of the sampler's is damaged"};
        }
        if (stream.stage == Stream::Stage::records && !stream.pending.empty()) {
            return Damage{stream.offset, "the data is cut short inside a record"};
        }
    }
    return std::nullopt;
}

} // namespace gharial::tools
