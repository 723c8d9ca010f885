#include "tools/export/perfetto_tracks.hpp"

#include "tools/export/perfetto_fields.hpp"

namespace gharial::tools {

void PerfettoTracks::describe(TrackId track, TrackId parent, ProtoMessage fields) {
    fields.number(perfetto::track::uuid, track);
    if (parent != no_track) {
        fields.number(perfetto::track::parent_uuid, parent);
    }
    packets_.write(0, perfetto::packet::track_descriptor, fields);
}

TrackId PerfettoTracks::of_task(Task task) {
    using namespace perfetto::track;
    task = {task.pid > 0 ? task.pid : task.tid, std::max(task.tid, 0)};
    if (task.pid <= 0) {
        return no_track;
    }
    TrackId& id = tasks_[{task.pid, task.tid}];
    if (id == no_track) {
        id = ++last_;
        ProtoMessage owner = ProtoMessage().number(pid, task.pid);
        describe(id, no_track,
                 task.tid != 0 ? ProtoMessage().message(thread, owner.number(tid, task.tid))
                               : ProtoMessage().message(process, owner));
    }
    return id;
}

TrackId PerfettoTracks::group(std::string_view name) {
    const auto found = groups_.find(name);
    return found != groups_.end() ? found->second : groups_.emplace(name, add(no_track, name)).first->second;
}

TrackId PerfettoTracks::add(TrackId parent, std::string_view name) {
    describe(++last_, parent, ProtoMessage().text(perfetto::track::name, name));
    return last_;
}

TrackId PerfettoTracks::add_counter(TrackId parent, std::string_view name, std::string_view units) {
    rename_counter(++last_, parent, name, units);
    return last_;
}

void PerfettoTracks::rename_counter(TrackId track, TrackId parent, std::string_view name, std::string_view units) {
    ProtoMessage counter;
    if (!units.empty()) {
        counter.text(perfetto::track::counter_unit_name, units);
    }
    // A track that may be merged with others keeps its first name.
    describe(track, parent,
             ProtoMessage()
                 .text(perfetto::track::name, name)
                 .message(perfetto::track::counter, counter)
                 .number(perfetto::track::sibling_merge_behavior, perfetto::track::Merge::never));
}

void PerfettoTracks::begin(TrackId track, Time time, const ProtoMessage& details) {
    using namespace perfetto::track_event;
    event_.clear().number(type, Type::begin).number(track_uuid, track).append(details);
    packets_.write(time, perfetto::packet::track_event, event_);
}

void PerfettoTracks::end(TrackId track, Time time) {
    using namespace perfetto::track_event;
    event_.clear().number(type, Type::end).number(track_uuid, track);
    packets_.write(time, perfetto::packet::track_event, event_);
}

void PerfettoTracks::instant(TrackId track, Time time, const ProtoMessage& details) {
    using namespace perfetto::track_event;
    event_.clear().number(type, Type::instant).number(track_uuid, track).append(details);
    packets_.write(time, perfetto::packet::track_event, event_);
}

void PerfettoTracks::value(TrackId track, Time time, const Number& number) {
    using namespace perfetto::track_event;
    event_.clear().number(type, Type::counter).number(track_uuid, track);
    const auto* integer = std::get_if<std::int64_t>(&number);
    integer != nullptr ? event_.number(counter_value, *integer) : event_.real(double_counter_value, as_real(number));
    packets_.write(time, perfetto::packet::track_event, event_);
}

ProtoMessage describe_event(std::string_view category, std::string_view name) {
    ProtoMessage details;
    details.text(perfetto::track_event::category, category).text(perfetto::track_event::name, name);
    return details;
}

void annotate(ProtoMessage& details, std::string_view name, std::int64_t value) {
    using namespace perfetto;
    details.message(track_event::annotation,
                    ProtoMessage().text(annotation::name, name).number(annotation::int_value, value));
}

void annotate(ProtoMessage& details, std::string_view name, std::string_view text) {
    using namespace perfetto;
    details.message(track_event::annotation,
                    ProtoMessage().text(annotation::name, name).text(annotation::string_value, text));
}

} // namespace gharial::tools
