"""Decoding kernel events: pages, text and perf's samples."""

import struct
import tarfile

import pytest
from capture_builder import (
    CALLCHAIN,
    IDENTIFIER,
    IP,
    RAW,
    START,
    TID,
    TIME,
    TRACEPOINT,
    comm,
    figures_of,
    sample,
    tools,
)
from harness import shared
from trace_builder import Trace, entry, listing_of, timeline

KALLSYMS = "c0001000 T first\nc0001100 T handle_it\nc0001200 T last\nc0001300 D some_data\n"


@pytest.mark.parametrize("piece", [7, 5000])
def test_cpus_are_merged_in_time_order_on_the_samples_clock(tmp_path, piece):
    trace = Trace(attributes={"ftrace.cpus": "2"})
    tick = trace["test/tick"]
    trace.cpu((-5, tick(n=1)), (30, tick(n=4)), (3_000_000_000, tick(n=6)))
    trace.cpu((10, tick(n=2, tid=7)))
    trace.cpu()
    trace.cpu((20, tick(n=3)), (40, tick(n=5)))
    capture = trace.capture(piece)
    capture.perf(comm("worker", pid=90, tid=100))
    events, warnings = listing_of(capture.write(tmp_path / "a.apc"))
    assert timeline(events) == [(-5, 0, 1), (10, 1, 2), (20, 1, 3), (30, 0, 4), (40, 1, 5), (3_000_000_000, 0, 6)]
    assert (events[0]["pid"], events[0]["tid"], events[0]["comm"], events[1]["pid"]) == (90, 100, "worker", None)
    assert warnings == ""
    assert figures_of(tmp_path / "a.apc")["events"] == {"test/tick": 6}
    lines = tools("report", tmp_path / "a.apc", "--list-events").stdout.splitlines()
    assert lines[0].split() == ["-0.000000005", "[000]", "worker-100", "test/tick:", "n=1"]
    assert lines[-1].startswith("   3.000000000 [000]")


def test_more_events_than_fit_in_memory_or_in_one_batch(tmp_path):
    trace = Trace()
    tick, count = trace["test/tick"], 40_000
    for cpu in range(2):
        trace.cpu(*((n, tick(n=n)) for n in range(cpu, count, 2)))
    events, _ = trace.listing(tmp_path)
    assert [event["text"] for event in events] == [f"n={n}" for n in range(count)]
    figures = figures_of(tmp_path / "test.apc", env={"TMPDIR": str(tmp_path / "absent")})
    assert "kernel events are left out" in figures["warnings"][0] and "TMPDIR" in figures["warnings"][0]
    assert 0 < figures["events"]["test/tick"] < count


def test_every_kind_of_page_entry(tmp_path):
    trace = Trace()
    tick = trace["test/tick"]
    stamp = START + 9_000_000_000
    body = entry(3, 1, tick(n=1)) + entry(29, 4, struct.pack("<I", 12) + tick(n=99)[:8]) + entry(3, 10, tick(n=2))
    body += entry(30, 5, struct.pack("<I", 1)) + entry(0, 0, struct.pack("<I", 204) + tick(n=3).ljust(200, b"\0"))
    body += entry(31, stamp % 2**27, struct.pack("<I", stamp >> 27)) + entry(3, 2, tick(n=4))
    trace.stream(trace.page_of(body + entry(29, 0, b"left over" * 4), time=100))
    events, warnings = trace.listing(tmp_path)
    assert timeline(events) == [(101, 0, 1), (115, 0, 2), (120 + 2**27, 0, 3), (9_000_000_002, 0, 4)]
    assert warnings == ""


@pytest.mark.parametrize(("long_size", "common_size"), [(8, 8), (4, 8), (4, 12)])
def test_offsets_and_sizes_come_from_the_format(tmp_path, long_size, common_size):
    trace = Trace(long_size, common_size=common_size)
    fields = {"prev_comm": "a b", "prev_pid": 7, "prev_prio": -1, "prev_state": 2}
    fields |= {"next_comm": "sixteen letters!", "next_pid": 8, "next_prio": 120}
    trace.cpu((5, trace["sched/sched_switch"](tid=7, **fields | {"next_comm": b"sixteen letters!"})))
    (event,), _ = trace.listing(tmp_path)
    assert (event["event"], event["comm"], event["fields"]) == ("sched/sched_switch", "a b", fields)
    assert event["text"] == "a b:7 D ==> sixteen letters!:8"


@pytest.mark.parametrize("stated", [False, True])
def test_a_bad_page_is_counted_and_skipped_whatever_the_page_size(tmp_path, stated):
    trace = Trace(page_size=16384, attributes={"ftrace.page_size": "16384"} if stated else {})
    trace.header_page = Trace().header_page if stated else trace.header_page
    tick = trace["test/tick"]
    full = trace.page(*((n, tick(n=n)) for n in range(1000)))
    overlong = trace.page_of(entry(3, 0, tick(n=-1)) + entry(0, 0, struct.pack("<I", 2**31)))
    trace.stream(full, bytes(16384), overlong, b"\xff" * 16384, trace.page((2000, tick(n=1000))), full[:100])
    figures = trace.figures(tmp_path)
    assert (figures["events"], figures["trace"]["bad_pages"], figures["lost"]) == ({"test/tick": 1001}, 4, 0)
    assert figures["warnings"] == ["4 ftrace pages are skipped: they are blank, cut or damaged"]


def test_each_kind_of_field_is_decoded_or_kept_raw(tmp_path):
    trace = Trace(long_size=4)
    mixed = trace.define(
        "test/mixed",
        "const char * file:4; __data_loc char[] name:4; __rel_loc char[] label:4; __data_loc u16[] ports:4; "
        "short levels[2]:4; u64 big:8; struct thing blob:3; void * handler:4; unsigned long calls[2]:8",
        '"file=%s name=%s handler=%pS", REC->file, __get_str(name), REC->handler',
    )
    values = {"file": 0xC0001300, "name": 'é"\x1b', "label": "near", "big": 2**64 - 1, "handler": 0xC0001110}
    packed = {"ports": struct.pack("<2H", 80, 443), "levels": struct.pack("<2h", -1, 2), "blob": b"\1\2\3"}
    record = mixed(**values, **packed, calls=struct.pack("<2I", 0xC0001000, 5))
    trace.cpu((1, record), (2, record[:12] + b"\xff" * 4 + record[16:]))
    capture = trace.capture()
    capture.kallsyms(KALLSYMS)
    (good, bad), warnings = listing_of(capture.write(tmp_path / "a.apc"))
    assert good["fields"] == values | {
        "ports": [80, 443],
        "levels": [-1, 2],
        "blob": [1, 2, 3],
        "calls": [0xC0001000, 5],
    }
    assert good["symbols"] == {"handler": "handle_it+0x10", "calls": ["first", None]}
    assert good["undecoded"] == ["file", "blob"]
    assert good["text"] == 'file=c0001300 name=é"\x1b handler=handle_it+0x10'
    assert bad["fields"]["name"] is None and "name" in bad["undecoded"] and "name=? label=near" in bad["text"]
    assert "target's memory: test/mixed.file" in warnings and "types are unknown: test/mixed.blob" in warnings
    assert "\x1b" not in tools("report", tmp_path / "a.apc", "--list-events").stdout


@pytest.mark.parametrize("long_size", [4, 8])
def test_the_kernels_constant_strings_and_trace_printk(tmp_path, long_size):
    strings = {"ftrace.strings": '0xc0002000 : "a, b"\n0xc0002010 : "x"'}
    trace = Trace(long_size, attributes=strings | {"ftrace.strings.2": '0xc0002020 : "job %d of %s\\n"'})
    phase = trace.define("test/phase", "const char * s:L", '"in %s", REC->s')
    head, printed = "unsigned long ip:L; const char * ", '"%ps: %s", (void *)REC->ip, REC->'
    bputs = trace.define("ftrace/bputs", head + "str:L", printed + "str")
    bprint = trace.define("ftrace/bprint", head + "fmt:L; u32 buf[]:0", printed + "fmt")
    job = bprint(ip=0xC0001100, fmt=0xC0002020, buf=struct.pack("<i", -7) + b"npu\0")
    trace.cpu((1, phase(s=0xC0002000)), (2, bputs(ip=0xC0001100, str=0xC0002010)), (3, job))
    capture = trace.capture()
    capture.kallsyms(KALLSYMS)
    events, warnings = listing_of(capture.write(tmp_path / "a.apc"))
    assert [event["text"] for event in events] == ["in a, b", "handle_it: x", "handle_it: job -7 of npu"]
    assert events[0]["fields"] == {"s": "a, b"} and "undecoded" not in events[0] and warnings == ""


def test_a_groups_list_may_go_on_in_a_second_attribute(tmp_path):
    trace = Trace(own_stream=False, attributes={"ftrace.group.acme": "9", "ftrace.group.acme.2": "300"})
    trace.cpu((1, trace["test/tick"]()))
    assert trace.figures(tmp_path)["events"] == {"acme/tick": 1}


def test_brackets_in_a_print_format_keep_their_meaning(tmp_path):
    trace = Trace()
    sums = "REC->n & (1 | 8), !(REC->n & 1), 24 / (REC->n - 2) + 1, REC->n * (int)(1 + 1)"
    trace.cpu((1, trace.define("test/sums", "int n:4", f'"\\"-(%d) %d %d %d", {sums}')(n=6)))
    assert trace.listing(tmp_path)[0][0]["text"] == '"-(0) 1 7 12'


def test_addresses_are_named_even_where_the_format_prints_a_number(tmp_path):
    trace = Trace(long_size=4)
    stack = trace.define("ftrace/kernel_stack", "int size:4; unsigned long caller[1]:4", '"%ps", REC->caller[0]')
    frames = struct.pack("<2I", 0xC0001104, 0xC0001008)
    trace.cpu((1, trace["ftrace/funcgraph_exit"](func=0xC0001100)), (2, stack(size=2, caller=frames)))
    capture = trace.capture()
    capture.kallsyms(KALLSYMS)
    events, _ = listing_of(capture.write(tmp_path / "a.apc"))
    texts = ["<-- c0001100 [func=handle_it]", "size=2 caller={handle_it+0x4,first+0x8}"]
    assert [event["text"] for event in events] == texts


@pytest.mark.parametrize("own_stream", [False, True])
@pytest.mark.parametrize("long_size", [4, 8])
def test_overruns_are_counted_for_each_cpu_and_lost_once(tmp_path, own_stream, long_size):
    trace = Trace(long_size, own_stream=own_stream)
    tick = trace["test/tick"]
    trace.stream(trace.page((1, tick()), lost=0))
    trace.stream(trace.page((2, tick()), lost=40), trace.page(lost=2))
    capture = trace.capture()
    if own_stream:
        capture.own("loss", 0, 5, 1, 43)
    figures = capture.figures(tmp_path)
    assert figures["trace"]["overruns"] == {"0": 1, "1": 42} and figures["trace"]["bad_pages"] == 0
    assert figures["lost"] == figures["lost_by_cause"]["kernel"] == 43
    assert "1 on CPU 0, 42 on CPU 1" in tools("report", tmp_path / "test.apc").stdout
    listed = tools("report", tmp_path / "test.apc", "--list-events")
    assert "[001] (40 events lost)" in listed.stdout and "lost 42 events on CPU 1" in listed.stderr


def test_groups_come_from_the_events_xml_or_the_name_when_they_are_not_stated(tmp_path):
    trace = Trace(own_stream=False)
    other = trace.define("vendor/other", "int n:4", '"n"')
    trace.cpu((1, trace["test/tick"]()), (2, trace["irq/softirq_entry"]()), (3, other()))
    capture = trace.capture()
    capture.counter("ftrace_ticks", enable="clock/tick")
    assert capture.figures(tmp_path)["events"] == {"clock/tick": 1, "irq/softirq_entry": 1, "other": 1}


def test_globs_choose_what_is_listed(tmp_path):
    trace = Trace()
    trace.cpu(*((1, trace[path]()) for path in ("test/tick", "irq/softirq_entry", "irq/softirq_exit")))
    events, _ = trace.listing(tmp_path, "--event", "tick,irq/*_exit")
    assert [event["event"] for event in events] == ["test/tick", "irq/softirq_exit"]
    events, warnings = trace.listing(tmp_path, "--event", "sched/*")
    assert events == [] and "no event matches sched/*" in warnings
    assert "has no kernel events" in Trace().listing(tmp_path)[1]


def test_perf_samples_join_in_and_no_hit_counts_twice(tmp_path):
    trace = Trace()
    tick, softirq = trace["test/tick"], trace["irq/softirq_entry"]
    trace.cpu((20, softirq(vec=1)))
    capture = trace.capture()
    layout = IDENTIFIER | IP | TID | TIME | CALLCHAIN | RAW
    for key, known in [(1, tick), (2, tick), (3, softirq)]:
        capture.event(100 + key, [key], layout, kind=TRACEPOINT, config=known.id, period=1)
    hits = [(1, 10, tick(n=1)), (2, 10, tick(n=1)), (3, 20, softirq(vec=1)), (2, 30, tick(n=2)), (1, 30, tick(n=2))]
    samples = [sample(0, time=time, event_id=key, rest=struct.pack("<I", 12) + data) for key, time, data in hits]
    capture.perf(*samples, cpu=3)
    assert capture.figures(tmp_path)["events"] == {"test/tick": 2, "irq/softirq_entry": 1}
    events, _ = listing_of(tmp_path / "test.apc")
    assert [(event["cpu"], event["text"]) for event in events] == [(3, "n=1"), (0, "vec=1"), (3, "n=2")]


def test_text_streams(tmp_path):
    trace = Trace(own_stream=False)
    trace.lines(
        "# tracer: nop\n"
        "    a [1]-b-7     [001] d..2.   5.000010: sched_wakeup: comm=my task pid=8 prio=120 target_cpu=001\n"
        "   <idle>-0 (-------) [001] 5.000030: sched_switch: prev_comm=swapper/1 prev_pid=0 prev_prio=120 "
        "prev_state=R ==> next_comm=my task next_pid=8 next_prio=120\n"
        "    <...>-8 (      6) [001] .....   5.000040: sys_read(fd: 3, buf: 7f00, count: 1)\n"
        "    <...>-8 (      6) [001] .....   5.000045: sys_read -> 0xfffffffffffffff5\n"
        "    <...>-8 [001] ..s1. 5.000046: softirq_entry: vec=1 [action=TIMER]\n"
        "    <...>-8 [001] ..s1. 5.000048: softirq_exit: vec=1 [action=TIMER]\n"
        "CPU:1 [LOST 12 EVENTS]\n"
        "not an event\n"
        "    <...>-8 [000] ..... 5.000050: tracing_mark_write: C|6|depth|4\n"
        "    <...>-8 [000] ..... 5.000060: tracing_mark_write: C|6|dep"
    )
    events, _ = trace.listing(tmp_path)
    assert [(event["time_ns"], event["comm"], event["event"]) for event in events[:3]] == [
        (10_000, "a [1]-b", "sched/sched_wakeup"),
        (30_000, "<idle>", "sched/sched_switch"),
        (40_000, "my task", "syscalls/sys_enter_read"),
    ]
    assert events[0]["fields"] == {"comm": "my task", "pid": 8, "prio": 120, "target_cpu": 1}
    assert (events[1]["fields"]["prev_state"], events[4]["fields"]) == ("R", {"vec": 1, "action": "TIMER"})
    figures = figures_of(tmp_path / "test.apc")
    assert (sum(figures["events"].values()), figures["trace"]["bad_lines"], figures["lost"]) == (7, 2, 12)
    assert [(row["pid"], row["total_ns"]) for row in figures["run_queue"]] == [(6, 20_000)]
    assert [(row["name"], row["total_ns"], row["errors"]) for row in figures["syscalls"]] == [("read", 5000, 1)]
    assert [(row["name"], row["total_ns"]) for row in figures["interrupts"]] == [("TIMER", 2000)]
    assert figures["counters"]["atrace: depth"]["sum"] == 4


def test_the_formats_of_real_phones(tmp_path):
    kernels = sorted(shared("boards/ftrace-formats").iterdir())
    assert kernels
    for kernel in kernels:
        header = (kernel / "events/header_page").read_text()
        trace = Trace(long_size=4 if "offset:12" in header else 8)
        trace.header_page = header
        for path in kernel.glob("events/*/*/format"):
            trace.add_format(f"{path.parts[-3]}/{path.parts[-2]}", path.read_text())
        values = {
            "sched/sched_switch": {"prev_comm": "a", "prev_pid": 7, "prev_state": 1, "next_comm": "b", "next_pid": 8},
            "irq/irq_handler_entry": {"irq": 5, "name": "uart"},
            "power/cpu_frequency": {"state": 300_000, "cpu_id": 2},
            "ftrace/print": {"buf": "hello\n"},
        }
        trace.cpu(*((1, known(**values.get(path, {}))) for path, known in trace.formats.items()))
        listed, warnings = trace.listing(tmp_path)
        events = {event["event"]: event for event in listed}
        assert events.keys() == trace.formats.keys() and warnings == "", kernel.name
        assert all(events[path]["fields"].items() >= fields.items() for path, fields in values.items()), kernel.name
        assert "prev_pid=7 prev_prio=0 prev_state=S ==> next_comm=b" in events["sched/sched_switch"]["text"]
        assert events["irq/irq_handler_entry"]["text"].startswith("irq=5 name=uart")
        assert events["ftrace/print"]["text"] == "hello"


def test_gatords_own_capture(tmp_path):
    with tarfile.open(shared("reference-captures/ftrace.apc.tar.xz")) as archive:
        archive.extractall(tmp_path)
    figures = figures_of(tmp_path / "ftrace.apc")
    assert figures["events"] == {
        "net/net_dev_xmit": 19,
        "syscalls/sys_enter_fdatasync": 19,
        "sched/sched_switch": 1076,
        "block/block_rq_issue": 62,
        "ext4/ext4_da_write_end": 71,
    }
    events, _ = listing_of(tmp_path / "ftrace.apc")
    times = [event["time_ns"] for event in events]
    assert times == sorted(times) and len(times) == 1247 and 0 < times[0] < times[-1] <= figures["duration_ns"]
    for counter, path in [
        ("ftrace_test_xmit", "net/net_dev_xmit"),
        ("ftrace_ext4_ext4_da_write", "ext4/ext4_da_write_end"),
    ]:
        sizes = [event["fields"]["len"] for event in events if event["event"] == path]
        assert (figures["counters"][counter]["values"], figures["counters"][counter]["sum"]) == (len(sizes), sum(sizes))
    assert figures["counters"]["ftrace_test_fdatasync"]["sum"] == 19
