"""Sound inputs for the targets that read binary formats, from the builders of the end-to-end tests."""

import struct
import tempfile
from pathlib import Path

import annotate_client as annotate
import barman_dumps as barman
import capture_builder as apc
import sampler_support as sampler
from capture_builder import EXTERNAL, START, Capture, pack, raw, words
from parts import parts
from trace_builder import Trace

MS = 1_000_000


def counters():
    capture = Capture(timer=False)
    capture.provider(0, "acme")
    level = capture.counter("level", title="T", name="L", class_="absolute", units="Hz", per_cpu="yes")
    rise = capture.counter("rise", title="T", name="R", class_="delta", multiplier=0.5)
    real = capture.counter("real", title="T", name="F", class_="absolute")
    capture.counter("ratio", title="T", name="Q", formula="rise / level")
    capture.own("instance", 0, level, 1, "core")
    capture.own("task", 7, 8, "worker")
    for time in (MS, 2 * MS):
        capture.values(time, {level: 5, rise: 3}, instance=1)
        capture.values(time, {rise: 2}, task=8)
        capture.own("floats", time, real, 0, 0, 1.5)
    capture.own("gaps", 3 * MS, level, 1, 0)
    capture.own("loss", 0, MS, 0, 3)
    capture.own("powered_off", 0, 1, 3 * MS, 4 * MS)
    capture.own("queue", 0, 1, "jobs")
    capture.own("span", 0, 1, MS, MS, 7, 8, "job")
    capture.own("span", 0, 1, 2 * MS, MS, 7, 8, "job", 7, 1, 9, 500)
    capture.own("span", 0, -1, 5 * MS, MS, 0, 0, "it crashed")
    capture.own("clock", 0, 99, MS, 0)
    capture.own("note", 0, "a note")
    capture.own("command", "make", "all")
    capture.own("dump", 4 * MS, "a trigger")
    return capture


def perf_records():
    return [
        apc.comm("main", is_exec=True),
        apc.mmap2("/program", 0x8000, 0x1000, build_id=b"\x01" * 20),
        apc.fork(100, 101, time=500),
        apc.switch(False, time=900),
        apc.sample(0x8010, [apc.KERNEL_CONTEXT, 0xFFFFFFFF81000010, apc.USER_CONTEXT, 0x8010, 0x1010]),
        apc.switch(True, time=2000, preempted=True),
        apc.switch(False, time=3000),
        apc.lost(2),
        apc.leave(time=4000),
    ]


def samples(own_stream):
    capture = Capture(own_stream, timer=False, attributes=("perf.off_cpu", "1"))
    capture.timer(switch_records=True)
    capture.kallsyms("ffffffff81000000 T _stext\nffffffff81000100 T _etext\n")
    capture.thread(100, 100, "main")
    capture.maps(100, "1000-2000 rwxp 00000000 00:00 0\n")
    capture.keep("jit 100", "1000 100 compiled\n")
    capture.perf(*perf_records())
    return capture


def stack_copies():
    capture = Capture(timer=False, machine="aarch64")
    capture.timer(apc.REGS_USER | apc.STACK_USER, registers=0xF << 29)
    capture.keep(f"binary {'01' * 20}", barman.elf_file(["main"]))
    rest = words(2, 0x7010, 0x8020, 0x7000, 0x8010, 32, 0, 0, 0, 0x8030, 32)
    capture.perf(perf_records()[1], apc.sample(0x8010, rest=rest))
    return capture


def trace_of(long_size):
    trace = Trace(long_size, page_size=512)
    switch, mark = trace["sched/sched_switch"], trace["ftrace/print"]
    events = [
        trace["sched/sched_waking"](comm="b", pid=8),
        switch(prev_comm="a", prev_pid=100, prev_state=1, next_comm="b", next_pid=8),
        trace["irq/irq_handler_entry"](irq=3, name="uart"),
        trace["irq/irq_handler_exit"](irq=3),
        trace["raw_syscalls/sys_enter"](id=1),
        trace["raw_syscalls/sys_exit"](id=1, ret=-11),
        trace["ftrace/funcgraph_exit"](func=0x10, calltime=START, rettime=START + 5),
        *(mark(buf=text) for text in ("B|100|draw", "C|100|depth|3", "E|100")),
    ]
    return trace, trace.page(*((MS * place**3, event) for place, event in enumerate(events)), lost=2)


def trace_pages(long_size):
    trace, page = trace_of(long_size)
    trace.stream(page)
    return trace.capture()


def trace_lines():
    trace = Trace(own_stream=False)
    trace.lines(
        " a-7 [001] d..2. 5.000010: sched_wakeup: comm=b pid=8 prio=120 target_cpu=001\n"
        " a-7 ( 7) [001] 5.000030: sched_switch: prev_comm=a prev_pid=7 prev_state=S ==> next_comm=b next_pid=8\n"
        " b-8 [001] ..... 5.000040: sys_read(fd: 3)\n b-8 [001] ..... 5.000045: sys_read -> 0x1\n"
        " b-8 [001] ..... 5.000050: tracing_mark_write: C|8|depth|3\nCPU:1 [LOST 2 EVENTS]\n"
    )
    capture = trace.capture()
    capture.counter("wakes", title="T", name="W", regex="^sched_wakeup: .* prio=([0-9]+)", enable="sched/sched_wakeup")
    return capture


ANNOTATIONS = annotate.hello() + annotate.one_of_each(START + MS)


def annotations():
    capture = Capture(timer=False)
    capture.frame(EXTERNAL, pack(1) + ANNOTATIONS)
    return capture


def capture_parts(capture):
    with tempfile.TemporaryDirectory() as folder:
        path = capture.write(Path(folder))
        documents = [(path / name).read_bytes() for name in ("captured.xml", "events.xml")]
    return parts(*documents, *(frame[4:] for frame in capture.frames))


def capture_data(capture):
    with tempfile.TemporaryDirectory() as folder:
        return (capture.write(Path(folder)) / "0000000000").read_bytes()


def link_record(kind, word, payload=b""):
    """As in sdk/annotate/src/layout.h."""
    return struct.pack("<HHI", kind, 8 + len(payload), word) + payload + bytes(-len(payload) % 8)


def sampler_file():
    name = b"main".ljust(16, b"\0")
    readings = words(START, START + 3 * MS, MS) + name
    readings += b"".join(words(START + n * MS, 0x8010, 0, *[n * 10] * 6) for n in (1, 2))
    slots = [1 << 63 | 1000, 1001 << 48 | 0x8010, 1 << 62 | 1500 << 48 | 0x8010]
    return sampler.GREETING + b"".join(
        [
            link_record(sampler.FILE, 4096, words(START) + b"Linux board 6.1.0 #1 aarch64"),
            link_record(sampler.FROM, 0, struct.pack("<i", 100)),
            link_record(sampler.PROCESS, 0, words(START) + name),
            link_record(sampler.IMAGE, 20, words(START, 0x8000, 0x9000, 0) + b"\x01" * 32 + b"/program"),
            link_record(sampler.FROM, 100, struct.pack("<i", 100)),
            link_record(sampler.READINGS, 9, readings),
            link_record(sampler.CALLS, 0, words(1000, START, 4000, START + 3 * MS, 0, *slots)),
            link_record(sampler.END, 0, words(0)),
        ]
    )


def program_memory():
    thread, begin, end, message, part = 2, 4, 5, 6, 7
    definitions = link_record(message, 4, annotate.group_name(1, 1, "G")[5:]) + link_record(sampler.PROCESS, 0)
    picture = annotate.image(1, "tile", b"P5 1 1 255\n\0")[5:]
    ring = link_record(thread, 1, b"main") + link_record(begin, 0, words(1) + b"draw") + link_record(end, 0, words(2))
    ring += link_record(message, 1, annotate.text(1, 2, "parse")[5:])
    for offset in (0, 10):
        ring += link_record(part, offset, struct.pack("<II", 5, len(picture)) + picture[offset : offset + 10])
    control = struct.pack("<III", 1, len(definitions), 0)
    return parts(control, struct.pack("<IIQI", len(ring), 0, 4 << 20, 64 << 10), definitions, ring)


def barman_dumps():
    for word, order in ((8, "<"), (4, ">")):
        dump = barman.Dump(word, order, maps=[(1, 0x8000, 0x1000, 0, "image")], series=["Level"])
        dump.sample(10, 0x8010).add(3, 15, b"\1").add(4, 18, dump.pack("IQ", 0, 7)).sample(20, 0x8020, (5, 9))
        yield dump.circular(256) if word == 8 else dump.stream()
    yield barman.itm_packets([dump.header(4), *dump.records])


def counted(text):
    """Text as core/base/fields.hpp encodes it."""
    return struct.pack("<I", len(text)) + raw(text)


def provider_messages():
    def message(kind, body):
        return struct.pack("<II", len(body), kind) + body

    def listed(*items):
        return struct.pack("<I", len(items)) + b"".join(items)

    log, loaded, described, opened, hello = 0, 2, 4, 10, 0x6F6C6568
    ok, pairs = bytes(4) + counted(""), listed(counted("a") + counted("b"))
    options = [
        b"".join(map(counted, (f"o{kind}", "", "1", "1,2"))) + struct.pack("<IIqq", kind, 0, 0, 9) for kind in range(5)
    ]
    return (
        message(hello, struct.pack("<I", 2))
        + message(log, bytes(4) + counted("a line"))
        + message(loaded, ok + counted("Acme") + counted("1") + bytes(12) + listed(*options))
        + message(described, ok + ok + pairs + pairs + listed(bytes(4) + counted("A53") + counted("little")))
        + message(opened, ok + struct.pack("<d", 10) + listed(bytes(8) + counted("")) + bytes(8) + pairs)
    )


def provider_records():
    """The numbers are those of RecordType, in core/buffer/records.hpp."""
    time, layout = START + MS, apc.IDENTIFIER | apc.IP | apc.TID | apc.TIME | apc.CALLCHAIN
    attr = struct.pack("<II5Q", apc.SOFTWARE, 128, 0, 1000, layout, 0, 1 << 18).ljust(128, b"\0")
    values = b"".join(struct.pack("<IIiiIIq", counter, 0, 0, 0, 0, 0, 5) for counter in (0, 1, 2, 1, 2))
    groups = [
        [
            (1, words(time) + values),
            (5, words(time)),
            (6, struct.pack("<IQQ", 0, time, time + 5)),
            (7, struct.pack("<IQQii", 1, time, time + 5, 7, 8) + counted("job") + struct.pack("<IIQQ", 1, 0, 9, 0)),
            (9, bytes(8) + counted("core")),
            (12, struct.pack("<I", 1) + counted("ACME 1")),
            (4, words(1, 0) + b"data"),
            (14, struct.pack("<I", 1)),
        ],
        [
            (15, struct.pack("<IiI", 0, -1, 1) + counted(attr)),
            (16, struct.pack("<IIQ", 0, 1, apc.TIMER_ID)),
            (2, words(0, 0) + b"".join(perf_records())),
        ],
        [
            (23, b""),
            (17, bytes(4) + counted("name: a\nID: 1\nformat:\n")),
            (18, struct.pack("<ii", 7, 8) + counted("/program") + counted("main")),
            (19, struct.pack("<i", 7) + counted("1000-2000 r-xp 00000000 08:01 42 /program\n")),
            (20, counted("/program") + words(42) + counted("id")),
            (21, words(time, 1, 1)),
            (22, words(time, 1)),
            (24, struct.pack("<I", 1)),
            (3, words(0, 0, 1)),
        ],
    ]
    return [parts(*(bytes([kind]) + payload for kind, payload in group)) for group in groups]


def provider_ring():
    record, padding = struct.pack("<IIQ", 8, 5, START), struct.pack("<II", 512 - 24, 0)
    return parts(words(16) + record, words(512) + record + padding, words(512 + 16) + record)


def trace_format():
    entry = Trace()["irq/irq_handler_entry"]
    return parts(entry.text, entry(irq=3, name="uart"))


def dwarf_expression():
    register_7, constant, plus, dereference = 0x77, 0x10, 0x22, 0x06
    steps = [(register_7, 8), (constant, 16), (plus, 0), (dereference, 0)]
    return b"".join(struct.pack("<BQQ", code, operand, 0) for code, operand in steps)


SEEDS = {
    "wire": [b"VERSION 972\nSTREAMLINE\n" + annotate.message(1, "<session/>") + annotate.message(2)],
    "provider_messages": [provider_messages()],
    "provider_ring": [provider_ring()],
    "provider_records": provider_records(),
    "frames": [capture_data(capture) for capture in (counters(), samples(False), stack_copies())],
    "folded_frames": [parts(capture_data(capture), bytes(9)) for capture in (samples(False), stack_copies())],
    "report_counters": [capture_parts(counters())],
    "report_perf": [capture_parts(capture) for capture in (samples(True), samples(False), stack_copies())],
    "report_ftrace": [capture_parts(capture) for capture in (trace_pages(8), trace_pages(4), trace_lines())],
    "report_annotations": [capture_parts(annotations())],
    "export": [capture_parts(capture) for capture in (counters(), samples(True), annotations(), trace_pages(8))],
    "sampler_file": [sampler_file()],
    "barman_dump": list(barman_dumps()),
    "annotation_stream": [ANNOTATIONS],
    "annotation_memory": [program_memory()],
    "trace_format": [trace_format()],
    "trace_page": [parts(trace.header_page, page) for trace, page in map(trace_of, (4, 8))],
    "elf": [barman.elf_file(["main", "work"]), barman.elf_file(["main"], word=4)],
    "arm_unwind": [bytes.fromhex("02a8b0"), bytes.fromhex("9b40b1018480c900b28101")],
    "dwarf_expression": [dwarf_expression()],
}
