#include "tools/export/perfetto_packets.hpp"

#include "tools/export/perfetto_fields.hpp"

namespace gharial::tools {

Time time_after(Time time, std::int64_t duration) {
    Time sum = 0;
    if (__builtin_add_overflow(time, duration, &sum)) {
        return duration < 0 ? before_start : std::numeric_limits<Time>::max();
    }
    return sum;
}

PacketWriter::PacketWriter(OutputFile& file, std::int64_t start, std::string_view sampled)
    : file_(file), start_(start) {
    using namespace perfetto;
    const ProtoMessage timebase = ProtoMessage().text(defaults::timebase_name, sampled);
    const ProtoMessage of_samples = ProtoMessage().message(defaults::perf_sample_timebase, timebase);
    packet_.number(packet::timestamp, timestamp(0))
        .number(packet::sequence_flags, packet::Flag::state_cleared)
        .number(packet::first_on_sequence, true);
    finish_packet(packet::defaults, ProtoMessage().message(defaults::perf_sample, of_samples));
}

std::int64_t PacketWriter::timestamp(Time time) const {
    // Readers add durations to times, so leave them room.
    return std::clamp<Time>(time_after(start_, time), 0, std::numeric_limits<Time>::max() / 2);
}

void PacketWriter::intern(std::uint32_t table, std::uint64_t id, std::string_view text) {
    intern(table, ProtoMessage().number(perfetto::interned::iid, id).text(perfetto::interned::string, text));
}

void PacketWriter::write(Time time, std::uint32_t field, const ProtoMessage& payload) {
    using namespace perfetto;
    packet_.number(packet::timestamp, timestamp(time)).number(packet::sequence_flags, packet::Flag::needs_state);
    if (!interned_.empty()) {
        packet_.message(packet::interned_data, interned_);
        interned_.clear();
    }
    finish_packet(field, payload);
}

void PacketWriter::write(std::uint32_t field, const ProtoMessage& payload) {
    finish_packet(field, payload);
}

void PacketWriter::finish_packet(std::uint32_t field, const ProtoMessage& payload) {
    packet_.number(perfetto::packet::sequence_id, 1).message(field, payload);
    file_.write(framed_.clear().message(perfetto::trace::packet, packet_).bytes());
    packet_.clear();
}

} // namespace gharial::tools
