"""What the report works out from kernel events."""

import struct

from capture_builder import (
    CALLCHAIN,
    IDENTIFIER,
    IP,
    PERIOD,
    RAW,
    START,
    TID,
    TIME,
    TRACEPOINT,
    comm,
    record,
    series,
    words,
)
from trace_builder import Trace


def rows(table, *fields):
    return [tuple(row[field] for field in fields) for row in table]


def switch(trace, old, state, new):
    names = {"prev_comm": f"t{old}", "next_comm": f"t{new}"}
    return trace["sched/sched_switch"](tid=old, prev_pid=old, prev_state=state, next_pid=new, **names)


def test_run_queue_latency(tmp_path):
    trace = Trace()
    waking, wakeup = trace["sched/sched_waking"], trace["sched/sched_wakeup"]
    trace.cpu((100, waking(pid=7)), (110, wakeup(pid=7)), (160, wakeup(pid=7)), (1000, waking(pid=7)))
    trace.cpu(
        (150, switch(trace, 0, 0, 7)),
        (200, switch(trace, 7, 0x100, 8)),
        (500, switch(trace, 8, 1, 7)),
        (600, switch(trace, 7, 2, 0)),
        (700, switch(trace, 0, 0, 8)),
        (1005, switch(trace, 8, 0, 7)),
        (1025, switch(trace, 7, 1, 8)),
    )
    capture = trace.capture()
    capture.perf(comm("early name", pid=5, tid=7))
    table = capture.figures(tmp_path)["run_queue"]
    assert rows(table, "pid", "tid", "name", "count", "total_ns", "min_ns", "max_ns", "max_at_ns") == [
        (5, 7, "t7", 3, 345, 5, 300, 200),
        (None, 8, "t8", 1, 20, 20, 20, 1005),
    ]
    assert "Run-queue latency" in capture.text(tmp_path)


def test_nothing_is_paired_across_an_overrun(tmp_path):
    trace = Trace()
    mark = trace["ftrace/print"]
    begins = [trace["sched/sched_wakeup"](pid=7), trace["irq/softirq_entry"](), trace["raw_syscalls/sys_enter"]()]
    ends = [switch(trace, 0, 0, 7), trace["irq/softirq_exit"](), trace["raw_syscalls/sys_exit"]()]
    before = trace.page(*((1, event) for event in [*begins, mark(buf="B|1|a")]))
    trace.stream(before, trace.page(*((9, event) for event in [*ends, mark(buf="E")]), lost=5))
    figures = trace.figures(tmp_path)
    assert figures["run_queue"] == figures["interrupts"] == figures["spans"] == []
    assert rows(figures["syscalls"], "calls", "count") == [(1, 0)]


def test_interrupts_are_paired_on_each_cpu(tmp_path):
    trace = Trace()
    enter, leave = trace["irq/irq_handler_entry"], trace["irq/irq_handler_exit"]
    timer = [trace.define(f"irq_vectors/local_timer_{side}", "int vector:4", '"v"') for side in ("entry", "exit")]
    trace.cpu(
        (5, leave(irq=9)),
        (10, trace["irq/softirq_entry"](vec=3)),
        (20, enter(irq=9, name="eth0")),
        (50, leave(irq=9)),
        (110, trace["irq/softirq_exit"](vec=3)),
    )
    trace.cpu((30, enter(irq=9, name="eth0")), (40, leave(irq=9)), (60, timer[0]()), (67, timer[1]()))
    assert rows(trace.figures(tmp_path)["interrupts"], "kind", "number", "name", "count", "total_ns", "max_ns") == [
        ("softirq", 3, "NET_RX", 1, 100, 100),
        ("irq", 9, "eth0", 2, 40, 30),
        ("irq", None, "local_timer", 1, 7, 7),
    ]
    assert "softirq 3" in trace.capture().text(tmp_path)


def test_each_system_call_counts_once_and_follows_its_thread(tmp_path):
    trace = Trace(long_size=4, attributes={"ftrace.syscalls": "1 exit,3 read"})
    enter, leave = trace["raw_syscalls/sys_enter"], trace["raw_syscalls/sys_exit"]
    read, has_read = trace["syscalls/sys_enter_read"], trace["syscalls/sys_exit_read"]
    number = {"__syscall_nr": 3}
    trace.cpu((1, leave(id=3)), (10, enter(id=3)), (11, read(**number)), (15, enter(id=500, tid=7)))
    trace.cpu(
        (18, leave(id=500, tid=7)),
        (50, leave(id=3, ret=-11)),
        (51, has_read(ret=-11, **number)),
        (60, read(**number)),
        (65, has_read(ret=1, **number)),
        (70, enter(id=1)),
    )
    assert rows(trace.figures(tmp_path)["syscalls"], "name", "calls", "count", "errors", "total_ns") == [
        ("read", 2, 2, 1, 45),
        ("syscall 500", 1, 1, 0, 3),
        ("exit", 1, 0, 0, 0),
    ]
    assert "System calls" in trace.capture().text(tmp_path)


def test_probes_and_the_function_graph_are_spans(tmp_path):
    trace = Trace()
    enter, leave = (trace.define(f"gharial_12/{name}", "unsigned long ip:L", '"x"') for name in ("p0", "r0"))
    trace.attributes = {f"ftrace.probe.{enter.id}": "entry vfs_read", f"ftrace.probe.{leave.id}": "return vfs_read"}
    returned = trace["ftrace/funcgraph_exit"]
    trace.cpu((1, leave()), (10, enter()), (20, enter()), (21, enter(tid=7)), (25, leave()))
    trace.cpu((110, leave()), (200, returned(func=0xFFFF1000, calltime=70, rettime=100)), (201, returned(func=16)))
    capture = trace.capture()
    capture.kallsyms("ffff1000 T schedule\n")
    figures = capture.figures(tmp_path)
    assert figures["events"] == {"kprobes/vfs_read": 3, "kretprobes/vfs_read": 3, "ftrace/funcgraph_exit": 2}
    assert sorted(rows(figures["spans"], "provider", "queue", "name", "count", "min_ns", "max_ns")) == [
        ("ftrace", "function_graph", "0x10", 1, 0, 0),
        ("ftrace", "function_graph", "schedule", 1, 30, 30),
        ("ftrace", "kprobes", "vfs_read", 2, 5, 100),
    ]


def test_atrace_markers_are_spans_and_counters(tmp_path):
    trace = Trace()
    marks = [
        (0, 7, "E|5"),
        (10, 7, "B|5|frame\n"),
        (20, 7, "B|5|draw|fast"),
        (22, 8, "S|5|load|1"),
        (23, 8, "S|5|load|2"),
        (24, 8, "G|5|gpu|upload|2"),
        (25, 7, "E|5\n"),
        (30, 9, "F|5|load|1"),
        (41, 9, "H|5|gpu|2"),
        (50, 7, "E"),
        (60, 7, "C|5|queue|depth|-3"),
        (61, 7, "C|5|queue|depth|10\n"),
        (62, 7, "C|5|queue|many"),
        (63, 7, "Begin|5|plain text"),
    ]
    trace.cpu(*((time, trace["ftrace/print"](tid=tid, buf=text)) for time, tid, text in marks))
    figures = trace.figures(tmp_path)
    assert sorted(rows(figures["spans"], "queue", "name", "total_ns", "pids")) == [
        ("atrace", "draw|fast", 5, [5]),
        ("atrace", "frame", 40, [5]),
        ("atrace async", "load", 8, [5]),
        ("atrace async", "upload", 17, [5]),
    ]
    assert {name: series(counter) for name, counter in figures["counters"].items()} == {
        "atrace: queue|depth": (2, 7, -3, 10)
    }


def test_ftrace_counters_follow_their_xml(tmp_path):
    trace = Trace()
    tick, mark = trace["test/tick"], trace["ftrace/print"]
    frequency = trace.define("power/cpu_frequency", "u32 state:4; u32 cpu_id:4", '"x"')
    events = [tick(n=5), tick(n=70), mark(buf="42\n"), mark(buf="a" * 200), trace["syscalls/sys_enter_read"](fd=3)]
    trace.cpu(*enumerate([*events, frequency(state=600_000, cpu_id=3)]))
    capture = trace.capture()
    counters = {
        "hits": ({"tracepoint": "test/tick"}, (2, 2, 1, 1)),
        "arg": ({"tracepoint": "test/tick", "arg": "n", "regex": "never"}, (2, 75, 5, 70)),
        "group": ({"enable": "test/tick", "regex": "^tick: n=([0-9]{2})"}, (1, 70, 70, 70)),
        "call": ({"enable": "syscalls/sys_enter_read", "regex": r"^sys_read\(fd: 3\)"}, (1, 1, 1, 1)),
        "marks": ({"regex": "^tracing_mark_write: ([0-9]+)$"}, (1, 42, 42, 42)),
        "explosive": ({"regex": "((a*)*)*(a|aa)+b"}, (0, 0, 0, 0)),
        "wrong": ({"enable": "test/tick", "regex": "("}, (0, 0, 0, 0)),
        "fieldless": ({"tracepoint": "test/tick", "arg": "m"}, (0, 0, 0, 0)),
        "power_cpu_frequency": ({"tracepoint": "power/cpu_frequency"}, (1, *[600_000_000] * 3)),
    }
    for name, (attributes, _) in counters.items():
        capture.counter(f"ftrace_{name}", **attributes)
    figures = capture.figures(tmp_path)
    assert {name: series(figures["counters"][f"ftrace_{name}"]) for name in counters} == {
        name: expected for name, (_, expected) in counters.items()
    }
    assert list(figures["counters"]["ftrace_power_cpu_frequency"]["instances"]) == ["3"]
    wrong, fieldless = figures["warnings"]
    assert wrong.startswith("ftrace_wrong has no values: its regex is wrong")
    assert fieldless == "ftrace_fieldless has no values: test/tick has no field m"


def test_a_counter_that_came_through_perf_takes_its_arg(tmp_path):
    trace = Trace(own_stream=False)
    tick = trace["test/tick"]
    capture = trace.capture()
    key = capture.counter("ftrace_bytes", tracepoint="test/tick", arg="n")
    capture.event(key, [1], IDENTIFIER | IP | TID | TIME | PERIOD | CALLCHAIN | RAW, kind=TRACEPOINT, config=tick.id)
    capture.perf(*(record(9, words(1, 0, 7, START, 1, 0) + struct.pack("<I", 12) + tick(n=n)) for n in (512, 4096)))
    assert series(capture.figures(tmp_path)["counters"]["ftrace_bytes"]) == (2, 4608, 512, 4096)
