#pragma once

#include "tools/export/perfetto_packets.hpp"

#include <map>

namespace gharial::tools {

using TrackId = std::uint64_t;
constexpr TrackId no_track = 0;

/// The tracks of a Perfetto trace, each described when it is first asked for, and the events on them.
class PerfettoTracks {
public:
    explicit PerfettoTracks(PacketWriter& packets) : packets_(packets) {}

    /// Of the thread, or else of the process; no_track if the task has neither.
    TrackId of_task(Task task);
    TrackId group(std::string_view name);
    /// These two always make a new one.
    TrackId add(TrackId parent, std::string_view name);
    TrackId add_counter(TrackId parent, std::string_view name, std::string_view units);
    void rename_counter(TrackId track, TrackId parent, std::string_view name, std::string_view units);

    /// `details` are fields of a track event, such as those of `describe_event`.
    void begin(TrackId track, Time time, const ProtoMessage& details);
    void end(TrackId track, Time time);
    void instant(TrackId track, Time time, const ProtoMessage& details);
    void value(TrackId track, Time time, const Number& number);

private:
    void describe(TrackId track, TrackId parent, ProtoMessage fields);

    PacketWriter& packets_;
    TrackId last_ = no_track;
    std::map<std::pair<std::int32_t, std::int32_t>, TrackId> tasks_;
    std::map<std::string, TrackId, std::less<>> groups_;
    ProtoMessage event_;
};

ProtoMessage describe_event(std::string_view category, std::string_view name);
void annotate(ProtoMessage& details, std::string_view name, std::int64_t value);
void annotate(ProtoMessage& details, std::string_view name, std::string_view text);

} // namespace gharial::tools
