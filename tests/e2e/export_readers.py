"""Strict readers of the exports, written from the formats' descriptions and with no protobuf library."""

import csv
import gzip
import io
import struct
from collections import Counter, defaultdict
from dataclasses import dataclass


def varint(data, at):
    value = shift = 0
    while data[at] & 0x80:
        value |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
    value |= data[at] << shift
    return value - (value >> 63 << 64), at + 1


class Message:
    def __init__(self, data):
        self.fields = defaultdict(list)
        at = 0
        while at < len(data):
            tag, at = varint(data, at)
            value, at = struct.unpack_from("<d", data, at) + (at + 8,) if tag & 7 == 1 else varint(data, at)
            assert tag & 7 in (0, 1, 2)
            if tag & 7 == 2:
                assert at + value <= len(data)
                value, at = data[at : at + value], at + value
            self.fields[tag >> 3].append(value)

    def __contains__(self, field):
        return field in self.fields

    def __getitem__(self, field):
        (value,) = self.fields.get(field, [0])
        return value

    def each(self, field):
        return self.fields.get(field, [])

    def text(self, field):
        return (self[field] or b"").decode()

    def inner(self, field):
        return Message(self[field] or b"")

    def inners(self, field):
        return [Message(data) for data in self.each(field)]

    def packed(self, field):
        values, data, at = [], self[field], 0
        while at < len(data):
            value, at = varint(data, at)
            values.append(value)
        return values


def by_id(messages):
    table = {message[1]: message for message in messages}
    assert len(table) == len(messages) and 0 not in table
    return table


class Pprof:
    """`samples` are (values by type, labels, locations); a location is its (function, file, line), innermost first."""

    def __init__(self, path):
        profile = Message(gzip.decompress(path.read_bytes()))
        self.strings = strings = [data.decode() for data in profile.each(6)]
        assert strings[0] == ""
        self.types = [(strings[kind[1]], strings[kind[2]]) for kind in profile.inners(1)]
        self.default, self.period, self.duration = strings[profile[14]], profile[12], profile[10]
        self.comments = [strings[index] for index in profile.each(13)]
        mappings, locations, functions = (by_id(profile.inners(field)) for field in (3, 4, 5))
        self.binaries = [(strings[mapping[5]], strings[mapping[6]]) for mapping in mappings.values()]
        lines = {}
        for number, location in locations.items():
            if location[2]:
                mapping = mappings[location[2]]
                assert mapping[2] % 2**64 <= location[3] % 2**64 < mapping[3] % 2**64 and mapping[7]
            places = [(functions[line[1]], line[2]) for line in location.inners(4)]
            lines[number] = [(strings[function[2]], strings[function[4]], line) for function, line in places]
        self.samples = [
            (
                dict(zip((name for name, _ in self.types), sample.packed(2), strict=True)),
                {strings[label[1]]: strings[label[2]] for label in sample.inners(3)},
                [lines[number] for number in sample.packed(1)],
            )
            for sample in profile.inners(2)
        ]

    def add_up(self, kind, key):
        """`key` gives the names that a sample's labels and locations count for."""
        totals = Counter()
        for values, labels, locations in self.samples:
            for name in key(labels, locations):
                totals[name] += values[kind]
        return +totals


@dataclass
class Slice:
    time: int
    duration: int
    track: str
    category: str
    name: str
    arguments: dict
    depth: int = 0


class Perfetto:
    """Fails where Perfetto's own reader would count an import error. Times are from `start`."""

    TYPED_EVENTS = {4: "sched_switch", 11: "cpu_frequency", 13: "cpu_idle", 17: "sched_wakeup", 20: "sched_waking"}

    def __init__(self, path, start=0):
        self.start = start
        self.interned = defaultdict(dict)
        self.tracks, self.threads, self.processes, self.overruns = {}, {}, {}, {}
        self.samples, self.kernel_events, self.slices, self.runs = [], [], [], []
        self.counters = defaultdict(list)
        self.lost_samples = 0
        self.utsname = None
        track_events = []
        packets = Message(path.read_bytes()).inners(1)
        assert packets[0][13] & 1 and not any(packet[13] & 1 for packet in packets[1:])
        self.sampled = packets[0].inner(59).inner(12).inner(1).text(10)
        for packet in packets:
            assert packet[10] == packets[0][10] != 0 and packet[8] >= 0
            for table in packet.inner(12).fields:
                for entry in packet.inner(12).inners(table):
                    assert entry[1] != 0 and entry[1] not in self.interned[table]
                    self.interned[table][entry[1]] = entry
            if 11 in packet:
                event = packet.inner(11)
                assert (8 in self.tracks[event[11]]) == (event[9] == 4)
                track_events.append((packet[8] - start, event, self.arguments_of(event)))
            else:
                self.read_packet(packet)
        self.read_track_events(sorted(track_events, key=lambda entry: entry[0]))
        self.kernel_events.sort(key=lambda event: event[0])
        self.read_schedule()

    def read_packet(self, packet):
        if 60 in packet:
            track = packet.inner(60)
            assert track[1] != 0 and (track[5] == 0 or track[5] in self.tracks)
            assert track[1] not in self.tracks or track[15] == 2, "only a track that is never merged can be renamed"
            self.tracks[track[1]] = track
        elif 66 in packet:
            self.read_sample(packet[8] - self.start, packet.inner(66))
        elif 1 in packet:
            bundle = packet.inner(1)
            assert 1 in bundle and 0 <= bundle[1] < 1024
            self.kernel_events += [self.kernel_event(bundle[1], event) for event in bundle.inners(2)]
        elif 2 in packet:
            self.processes |= {process[1]: process.text(3) for process in packet.inner(2).inners(1)}
            self.threads |= {thread[1]: (thread[3], thread.text(2)) for thread in packet.inner(2).inners(2)}
        elif 34 in packet and packet.inner(34)[1] == 2:
            self.overruns = {cpu[1]: cpu[3] for cpu in packet.inner(34).inners(2)}
        elif 45 in packet:
            self.utsname = [packet.inner(45).inner(1).text(field) for field in (1, 2, 3, 4)]

    def read_sample(self, time, sample):
        assert 1 in sample
        if 17 in sample:
            self.lost_samples += sample[17]
            return
        frames = [self.interned[6][number] for number in self.interned[7][sample[4]].each(2)]
        assert all(4 in frame and self.interned[19][frame[3]][7] in self.interned[17] for frame in frames)
        stack = tuple(self.interned[5][frame[2]].text(2) for frame in frames)
        self.samples.append({"time": time, "cpu": sample[1], "tid": sample[3], "stack": stack, "error": sample[16]})

    def kernel_event(self, cpu, event):
        """(time, cpu, tid, name, fields): a generic event's by name, and another's by number."""
        (kind,) = event.fields.keys() - {1, 2}
        body = event.inner(kind)
        assert 2 in event
        if kind != 327:
            return event[1] - self.start, cpu, event[2], self.TYPED_EVENTS[kind], body
        fields = {
            field.text(1): field.text(3) if 3 in field else field[4] or field[5] % 2**64 for field in body.inners(2)
        }
        return event[1] - self.start, cpu, event[2], body.text(1), fields

    def read_schedule(self):
        """`runs` are (time, duration, cpu, tid, state after it)."""
        running = {}
        for time, cpu, _, name, switch in self.kernel_events:
            if name == "sched_switch":
                since, tid = running.get(cpu, (None, switch[2]))
                assert switch[2] == tid
                if since is not None and tid != 0:
                    self.runs.append((since, time - since, cpu, tid, switch[4]))
                running[cpu] = time, switch[6]
        self.runs.sort()

    def arguments_of(self, event):
        return {
            each.text(10): self.interned[29][each[17]].text(2) if 17 in each else each.text(6) if 6 in each else each[4]
            for each in event.inners(4)
        }

    def path_of(self, uuid):
        track = self.tracks[uuid]
        owner = f"thread {track.inner(4)[2]}" if 4 in track else f"process {track.inner(3)[1]}"
        return (f"{self.path_of(track[5])}/" if track[5] else "") + (track.text(2) if 2 in track else owner)

    def read_track_events(self, events):
        stacks = defaultdict(list)
        for time, event, arguments in events:
            stack = stacks[event[11]]
            if event[9] == 4:
                self.counters[self.tracks[event[11]].text(2)].append((time, event[44] if 44 in event else event[30]))
            elif event[9] == 2:
                begun = stack.pop()
                begun.duration = time - begun.time
            else:
                track = self.path_of(event[11])
                self.slices.append(Slice(time, 0, track, event.text(22), event.text(23), arguments, len(stack)))
                stack += self.slices[-1:] if event[9] == 1 else []
        assert not any(stacks.values())

    def slices_in(self, category):
        return [each for each in self.slices if each.category == category]


def csv_rows(text):
    return list(csv.DictReader(io.StringIO(text), strict=True))
