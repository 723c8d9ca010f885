#include "tools/barman/dump_record.hpp"

namespace gharial::tools::barman {
namespace {

bool decode_sample(TargetBytes& in, const DumpHeader& header, DumpRecord& record) {
    const std::uint64_t sampled = header.series.empty() ? 0 : in.u32();
    if (record.core == no_core || sampled > header.series.size()) {
        return false;
    }
    record.value = record.has_pc() ? in.word() : 0;
    const std::size_t totals = 8 * header.cores[record.core].events.size();
    record.data = in.take(totals + 12 * sampled);
    TargetBytes pairs(record.data, header.encoding);
    for (pairs.take(totals); pairs.left() != 0; pairs.u64()) {
        if (pairs.u32() >= header.series.size()) {
            return false;
        }
    }
    return true;
}

bool decode_annotation(TargetBytes& in, const DumpHeader& header, DumpRecord& record) {
    // In a stream, a damaged length would swallow the frames after it.
    const std::uint64_t longest = header.store >= Store::stm ? 256 : 1U << 20U;
    const std::uint64_t length = in.word();
    record.id = in.u32();
    record.group = in.u32();
    record.colour = in.u32();
    record.detail = in.u8();
    if (record.detail > DumpRecord::group_name || length > longest) {
        return false;
    }
    const std::string_view text = in.take(length);
    record.data = text.substr(0, text.find('\0'));
    return true;
}

bool decode_body(TargetBytes& in, const DumpHeader& header, DumpRecord& record) {
    using Kind = DumpRecord::Kind;
    if (record.kind == Kind::task_switch || (header.has_tasks && record.kind != Kind::halt)) {
        record.task = in.u32();
    }
    switch (record.kind) {
    case Kind::task_switch:
    case Kind::halt: record.detail = in.u8(); return record.core != no_core;
    case Kind::custom_counter:
        record.id = in.u32();
        record.value = in.u64();
        return record.id < header.series.size();
    case Kind::annotation: return decode_annotation(in, header, record);
    default: return decode_sample(in, header, record);
    }
}

} // namespace

std::optional<DumpRecord> decode_record(TargetBytes& in, const DumpHeader& header) {
    const std::uint32_t type = in.u32();
    if (type == 0 || type > static_cast<std::uint32_t>(DumpRecord::Kind::halt)) {
        return std::nullopt;
    }
    DumpRecord record{.kind = static_cast<DumpRecord::Kind>(type), .core = in.u32(), .time = in.u64()};
    const bool is_sound = (record.core == no_core || record.core < header.cores.size()) &&
                          decode_body(in, header, record) && !in.ran_out();
    return is_sound ? std::optional(record) : std::nullopt;
}

} // namespace gharial::tools::barman
