#include "core/provider/emitter.hpp"

namespace gharial::core {

void Emitter::values(std::uint64_t time, std::span<const gharial_value> values) {
    constexpr std::size_t most_in_a_record = 1024;
    const std::uint64_t host_time = convert(time);
    reserved_.reset();
    while (!values.empty()) {
        const auto batch = values.first(std::min(values.size(), most_in_a_record));
        const std::size_t size = sizeof host_time + batch.size_bytes();
        if (std::byte* room = ring_.reserve(size, WhenFull::give_up)) {
            std::memcpy(room, &host_time, sizeof host_time);
            std::memcpy(room + sizeof host_time, batch.data(), batch.size_bytes());
            ring_.commit(RecordType::values, size);
        } else {
            ring_.count_lost(apc::LossCause::buffer_full, batch.size());
        }
        values = values.subspan(batch.size());
    }
}

void* Emitter::reserve_raw(std::uint32_t kind, record::RawHeader header, std::uint32_t size, std::uint32_t flags) {
    constexpr RecordType types[] = {RecordType::perf_data, RecordType::perf_aux, RecordType::stream_data};
    reserved_.reset();
    if (kind >= std::size(types) || size > GHARIAL_RAW_MAX_UNIT) {
        return nullptr;
    }
    std::byte* room =
        ring_.reserve(sizeof header + size, (flags & GHARIAL_RAW_WAIT) != 0 ? patience_ : WhenFull::give_up);
    if (room == nullptr) {
        return nullptr;
    }
    std::memcpy(room, &header, sizeof header);
    const bool is_description = kind == GHARIAL_RAW_STREAM && (flags & GHARIAL_RAW_DESCRIPTION) != 0;
    reserved_ = {is_description ? RecordType::stream_description : types[kind], size};
    return room + sizeof header;
}

void Emitter::commit_raw(std::uint32_t size) {
    if (reserved_ && size != 0 && size <= reserved_->size) {
        ring_.commit(reserved_->type, sizeof(record::RawHeader) + size);
    } else if (size != 0) {
        ring_.count_lost(apc::LossCause::malformed, 1);
    }
    reserved_.reset();
}

void Emitter::perf_ids(std::uint32_t event, std::span<const std::uint64_t> ids) {
    while (!ids.empty()) {
        const auto batch = ids.first(std::min<std::size_t>(ids.size(), GHARIAL_RAW_MAX_UNIT / sizeof ids[0]));
        description(record::PerfIds{event, {batch.begin(), batch.end()}});
        ids = ids.subspan(batch.size());
    }
}

void Emitter::maps(std::int32_t pid, std::string_view lines) {
    while (!lines.empty()) {
        const std::size_t last_break =
            lines.size() > GHARIAL_RAW_MAX_UNIT ? lines.rfind('\n', GHARIAL_RAW_MAX_UNIT) : std::string_view::npos;
        const std::string_view piece = last_break == std::string_view::npos ? lines : lines.substr(0, last_break + 1);
        description(record::ExistingMaps{pid, piece});
        lines.remove_prefix(piece.size());
    }
}

} // namespace gharial::core
