"""Writes captures by hand, so that tests of the reader know exactly what is in them."""

import json
import struct
from xml.etree import ElementTree

from harness import BUILD, run

TOOLS = BUILD / "bin/gharial-tools"
START = 5_000_000_000

SUMMARY, COUNTER, BLOCK_COUNTER, EXTERNAL, PERF_ATTRS, PERF_DATA, PERF_AUX = 1, 4, 5, 10, 11, 12, 14
IP, TID, TIME, ADDR, READ, CALLCHAIN, ID, CPU, PERIOD, STREAM_ID = (1 << bit for bit in range(10))
RAW, REGS_USER, STACK_USER, IDENTIFIER = 1 << 10, 1 << 12, 1 << 13, 1 << 16
SOFTWARE, TRACEPOINT = 1, 2
KERNEL, USER = 1, 2
KERNEL_CONTEXT, USER_CONTEXT = 2**64 - 128, 2**64 - 512
TIMER_KEY, TIMER_ID = 0x7FFFFFFE, 77
TARGET_ENDED, TIME_LIMIT = 1, 2
OWN_RECORDS = [
    "provider",
    "counter",
    "instance",
    "task",
    "floats",
    "gaps",
    "loss",
    "powered_off",
    "queue",
    "span",
    "clock",
    "sampler",
    "build_id",
    "note",
    "estimated",
    "command",
    "dump",
    "end",
]


def tools(*arguments, **options):
    return run(*arguments, program=TOOLS, **options)


def figures_of(capture, *arguments, **options):
    return json.loads(tools("report", capture, "--json", *arguments, **options).stdout)


def self_counts(figures):
    return {function["name"]: function["self"] for function in figures["functions"] if function["self"]}


def total_counts(figures):
    return {function["name"]: function["total"] for function in figures["functions"]}


def series(counter):
    return tuple(counter[field] for field in ("values", "sum", "min", "max"))


def raw(text):
    return text if isinstance(text, bytes) else text.encode()


def pack(*fields):
    """Integers as signed LEB128, floats as doubles, and text or bytes behind their length."""
    out = bytearray()
    for field in fields:
        if isinstance(field, float):
            out += struct.pack("<d", field)
        elif isinstance(field, str | bytes):
            out += pack(len(raw(field))) + raw(field)
        else:
            value = field - 2**64 if field >= 2**63 else field
            while not -64 <= value < 64:
                out.append(value & 0x7F | 0x80)
                value >>= 7
            out.append(value & 0x7F)
    return bytes(out)


def words(*values):
    return struct.pack(f"<{len(values)}Q", *values)


def record(kind, body, misc=0):
    return struct.pack("<IHH", kind, misc, 8 + len(body)) + body


def side_band(kind, body, pid, tid, time, misc=0):
    padded = body + bytes(-len(body) % 8)
    return record(kind, padded + words(pid | tid << 32, START + time, TIMER_ID), misc)


def sample(ip, chain=(), pid=100, tid=None, time=1000, mode=USER, event_id=TIMER_ID, rest=b""):
    task = pid | (pid if tid is None else tid) << 32
    return record(9, words(event_id, ip, task, START + time, len(chain), *chain) + rest, mode)


def mmap2(path, start, size, offset=0, pid=100, time=0, build_id=None, inode=1, protection=5):
    identity = struct.pack("<I20s", len(build_id), build_id) if build_id else words(0, inode, 0)
    body = words(pid | pid << 32, start, size, offset) + identity + words(protection) + raw(str(path)) + b"\0"
    return side_band(10, body, pid, pid, time, 1 << 14 if build_id else 0)


def mmap(path, start, size, offset=0, pid=100, time=0):
    return side_band(1, words(pid | pid << 32, start, size, offset) + raw(str(path)) + b"\0", pid, pid, time)


def comm(name, pid=100, tid=None, time=0, is_exec=False):
    tid = tid or pid
    return side_band(3, words(pid | tid << 32) + raw(name) + b"\0", pid, tid, time, 1 << 13 if is_exec else 0)


def fork(parent, pid, tid=None, time=0):
    body = struct.pack("<4IQ", pid, parent, tid or pid, parent, START + time)
    return side_band(7, body, parent, parent, time)


def switch(out, pid=100, tid=None, time=0, cpu_wide=False, preempted=False):
    misc = out << 13 | preempted << 14
    return side_band(15 if cpu_wide else 14, words(0) if cpu_wide else b"", pid, tid or pid, time, misc)


def leave(pid=100, tid=None, time=0):
    return side_band(4, struct.pack("<4IQ", pid, 1, tid or pid, 1, START + time), pid, tid or pid, time)


def lost(count):
    return side_band(2, words(TIMER_ID, count), 0, 0, 0)


class Capture:
    """Starts with a summary and a timer event. `own_stream=False` gives plain APC, as gatord writes it."""

    def __init__(self, own_stream=True, timer=True, machine="unknown", attributes=()):
        self.frames = []
        self.counters = {}
        self.own_stream = own_stream
        if own_stream:
            self.frame(EXTERNAL, pack(0) + b"GHARIAL 1\n")
        uname = f"Linux board 6.1.0 #1 SMP {machine} GNU/Linux"
        attributes = ("uname", uname, "PAGESIZE", "4096", *attributes, "")
        self.frame(SUMMARY, pack(1, "1\n2\r\n3\r4\n\r5", 0, 0, START, 0, *attributes))
        if timer:
            self.timer()

    def frame(self, kind, body):
        self.frames.append(struct.pack("<I", 1 + len(body)) + pack(kind) + body)

    def attrs(self, code, body):
        self.frame(PERF_ATTRS, pack(0, code) + body)

    def own(self, name, *fields):
        self.frame(EXTERNAL, pack(0, OWN_RECORDS.index(name) + 1, pack(*fields)))

    def event(
        self,
        key,
        ids,
        sample_type,
        kind=SOFTWARE,
        config=0,
        period=1000,
        read_format=0,
        inherit=False,
        *,
        switch_records=False,
        registers=0,
        max_stack=0,
    ):
        flags = 1 << 18 | inherit << 1 | switch_records << 26
        attr = struct.pack(
            "<II5Q32xQ20xH", kind, 128, config, period, sample_type, read_format, flags, registers, max_stack
        )
        self.attrs(1, attr.ljust(128, b"\0") + pack(key))
        self.attrs(2, pack(len(ids)) + b"".join(pack(event_id, key) for event_id in ids))

    def timer(self, more_fields=0, **options):
        self.event(TIMER_KEY, [TIMER_ID], IDENTIFIER | IP | TID | TIME | CALLCHAIN | more_fields, **options)
        if self.own_stream:
            self.own("sampler", TIMER_KEY)

    def perf(self, *records, cpu=0):
        data = b"".join(records)
        packed = pack(*struct.unpack(f"<{len(data) // 8}Q", data))
        self.frame(PERF_DATA, pack(cpu) + struct.pack("<I", len(packed)) + packed)

    def keep(self, header, content, stream=1, size=None, piece=4096):
        """A file in a stream of its own."""
        data = raw(f"GHARIAL-FILE 1\n{header} {len(content) if size is None else size}\n") + raw(content)
        for start in range(0, len(data), piece):
            self.frame(EXTERNAL, pack(stream) + data[start : start + piece])
        self.frame(EXTERNAL, pack(-1, stream))

    def maps(self, pid, lines):
        self.attrs(4, pack(pid, pid) + raw(lines) + b"\0")

    def thread(self, pid, tid, name):
        self.attrs(5, pack(pid, tid) + b"\0" + raw(name) + b"\0")

    def kallsyms(self, lines):
        self.attrs(9, raw(lines) + b"\0")

    def provider(self, number, name, state=0, reason="", isolated=0, rate=10.0):
        self.own("provider", number, name, "1.2", state, reason, isolated, rate, 0)

    def counter(self, counter, provider=0, grant=0, exact_multiplier=None, **attributes):
        key = 4 + 2 * len(self.counters)
        self.counters[key] = {"counter": counter} | {name.rstrip("_"): str(v) for name, v in attributes.items()}
        if self.own_stream:
            multiplier = exact_multiplier or float(attributes.get("multiplier", 1))
            self.own("counter", key, provider, counter, grant, "", multiplier)
        return key

    def values(self, time, values, instance=0, task=0):
        pairs = [number for pair in values.items() for number in pair]
        self.frame(BLOCK_COUNTER, pack(0, 0, time, 2, instance, 1, task, *pairs))

    def write(self, path, end=2_000_000_000):
        if self.own_stream and end is not None:
            self.own("end", end, "time limit", TIME_LIMIT, -1)
        captured = ElementTree.Element("captured", version="1", protocol="950")
        recorded = ElementTree.SubElement(captured, "counters")
        events = ElementTree.Element("events")
        category = ElementTree.SubElement(events, "category", name="Test")
        for key, attributes in self.counters.items():
            ElementTree.SubElement(recorded, "counter", key=hex(key), type=attributes["counter"])
            ElementTree.SubElement(category, "event", attributes)
        path.mkdir(exist_ok=True)
        ElementTree.ElementTree(captured).write(path / "captured.xml")
        ElementTree.ElementTree(events).write(path / "events.xml")
        (path / "0000000000").write_bytes(b"".join(self.frames))
        return path

    def figures(self, folder, *arguments, **options):
        return figures_of(self.write(folder / "test.apc"), *arguments, **options)

    def text(self, folder, *arguments):
        return tools("report", self.write(folder / "test.apc"), *arguments).stdout
