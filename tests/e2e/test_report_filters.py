"""A part of a capture; span percentiles; and the time at each frequency."""

import struct
import tarfile

import pytest
from capture_builder import (
    IDENTIFIER,
    PERIOD,
    RAW,
    START,
    SUMMARY,
    TID,
    TIME,
    TRACEPOINT,
    Capture,
    comm,
    figures_of,
    fork,
    mmap2,
    pack,
    record,
    sample,
    self_counts,
    series,
    tools,
    words,
)
from harness import shared
from test_off_cpu import recording, wait
from test_trace_figures import rows, switch
from trace_builder import Trace, listing_of

MS = 1_000_000
CPU_FREQUENCY = ("unsigned int state:4; unsigned int cpu_id:4", '"state=%u cpu_id=%u", REC->state, REC->cpu_id')


@pytest.fixture
def busy(tmp_path):
    """Samples each 100 ms: one of game on CPU 0, and on CPU 1 two of its render thread and one of daemon."""
    capture = Capture()
    capture.provider(0, "gpu")
    capture.perf(comm("game"), comm("render", tid=101), comm("daemon", pid=200))
    capture.perf(mmap2("[logic]", 0x1000, 0x1000), mmap2("[draw]", 0x2000, 0x1000), mmap2("[d]", 0x1000, 9, pid=200))
    heat, load = capture.counter("heat", class_="absolute"), capture.counter("load", per_cpu="yes")
    memory = capture.counter("memory", class_="absolute")
    capture.counter("double", formula="2 * heat")
    for step in range(10):
        time = step * 100 * MS
        capture.perf(sample(0x1000, time=time))
        capture.perf(*[sample(0x2000, tid=101, time=time)] * 2, sample(0x1000, pid=200, time=time), cpu=1)
        capture.values(time, {heat: step, load: 1})
        capture.values(time, {load: 10}, instance=1)
        capture.values(time, {memory: 5}, task=100)
        capture.values(time, {memory: 7}, task=200)
    capture.own("queue", 0, 0, "3d")
    capture.own("queue", 0, 1, "copy")
    capture.own("span", 0, 0, 150 * MS, 200 * MS, 100, 101, "frame")
    capture.own("span", 0, 0, 250 * MS, 200 * MS, 100, 101, "frame")
    capture.own("span", 0, 1, 800 * MS, 100 * MS, 200, 0, "frame")
    capture.own("span", 0, 1, 600 * MS, 1, 0, 0, "up[load]")
    capture.own("loss", 0, 50 * MS, 0, 3)
    capture.own("loss", 0, 450 * MS, 0, 4)
    capture.own("powered_off", 0, -1, 450 * MS, 700 * MS)
    return capture.write(tmp_path / "busy.apc", end=1000 * MS)


def test_a_time_range_holds_its_start_and_not_its_end(busy):
    figures = figures_of(busy, "--from", "0.2", "--to", "500ms")
    assert self_counts(figures) == {"[logic]": 3, "[draw]": 6, "[d]": 3}
    assert figures["samples_by_event"] == {"software:cpu-clock": 12}
    assert series(figures["counters"]["heat"]) == (3, 9, 2, 4)
    assert figures["counters"]["double"]["overall"] == 6
    assert rows(figures["spans"], "queue", "count") == [("3d", 1)]
    assert (figures["lost"], figures["providers"]["gpu"]["powered_off_ns"]) == (4, 50 * MS)
    assert "3 more were lost outside the chosen time" in figures["warnings"][0]
    assert figures["duration_ns"] == 1000 * MS
    assert rows([figures["filter"]], "from_ns", "to_ns", "duration_ns") == [(200 * MS, 500 * MS, 300 * MS)]
    assert figures_of(busy)["filter"] is None


@pytest.mark.parametrize(
    "filters, samples, load, memory, spans",
    [
        ("--process game", {"game": 10, "render": 20}, 110, 50, 3),
        ("--process 200", {"daemon": 10}, 110, 70, 2),
        ("--process g* --process daemon", {"game": 10, "render": 20, "daemon": 10}, 110, 120, 4),
        ("--thread render", {"render": 20}, 110, 0, 3),
        ("--thread 100", {"game": 10}, 110, 50, 1),
        ("--cpu 1", {"render": 20, "daemon": 10}, 100, 120, 4),
        ("--cpu 0,4-7", {"game": 10}, 10, 120, 4),
        ("--cpu 1 --process game --to 0.2", {"render": 4}, 20, 10, 1),
        ("--during frame", {"game": 4, "render": 8, "daemon": 4}, 44, 48, 3),
        ("--during 3d/* --process daemon", {"daemon": 3}, 33, 21, 0),
        ("--during up[load]", {"game": 1, "render": 2, "daemon": 1}, 11, 12, 1),
    ],
)
def test_filters(busy, filters, samples, load, memory, spans):
    figures = figures_of(busy, *filters.split())
    assert dict(rows(figures["threads"], "name", "samples")) == samples
    assert figures["samples"] == sum(samples.values())
    assert [figures["counters"][name]["sum"] for name in ("load", "memory")] == [load, memory]
    assert sum(span["count"] for span in figures["spans"]) == spans


def test_the_text_says_what_was_chosen(busy):
    text = tools("report", busy, "--during", "frame", "--process", "game").stdout
    assert "12 samples in 400 ms" in text, "spans that overlap count once"
    assert "only: process game, during frame, from 150 ms to 900 ms of 1 s" in text
    assert "counters that do not tell tasks apart" in text


@pytest.mark.parametrize(
    "filters, status, message",
    [
        ("--process gam", 1, "--process 'gam' matches no process; this capture has game (100), daemon (200)"),
        ("--process game --process render", 1, "'render' matches no process"),
        ("--thread 102", 1, "matches no thread; this capture has game (100), render (101), daemon (200)"),
        ("--cpu 2-3", 1, "--cpu 2-3 matches no CPU; this capture has 0-1"),
        ("--during fram", 1, "matches no span; this capture has 'frame', 'up[load]'"),
        ("--from 2", 1, "--from 2 s is after the end; this capture lasts 1 s"),
        ("--during frame --to 0.1", 1, "they lie from 150 ms to 900 ms"),
        ("--from 0.5 --to 0.5", 2, "--to must be later than --from"),
        ("--to 0.2 --from 0.5", 2, "--to must be later than --from"),
        ("--from 1m --to 60", 2, "--to must be later"),
        ("--from 1d", 2, "'1d' is not a time"),
        ("--from=-1", 2, "'-1' is not a time"),
        ("--to 1e30", 2, "'1e30' is not a time"),
        ("--cpu 3-1", 2, "'3-1' is not a list of CPUs"),
    ],
)
def test_a_filter_that_matches_nothing_says_so(busy, filters, status, message):
    result = tools("report", busy, *filters.split(), status=status)
    assert message in result.stderr and result.stdout == ""


def test_filters_that_exclude_each_other_warn(busy):
    figures = figures_of(busy, "--thread", "render", "--cpu", "0", "--from", "0.7")
    assert figures["samples"] == 0 and "the filters together match no" in figures["warnings"][-1]


def test_near_choices_are_few_and_stay_text(tmp_path):
    capture = Capture()
    names = [f"worker{number}" for number in range(30)] + ["a_very_long_nam", "a_very\x1b[2J"]
    for pid, name in enumerate(names, 100):
        capture.perf(comm(name, pid), sample(0, pid=pid))
    said = tools("report", capture.write(tmp_path / "a.apc"), "--process", "a_very_long_name", status=1).stderr
    assert "the nearest of its 32 are a_very_long_nam (130), a_very\\x1b[2J (131), " in said
    assert said.count("worker") == 4


def test_a_name_chooses_one_life_of_a_reused_id(tmp_path):
    capture = Capture()
    capture.perf(comm("shell", 1), fork(1, 100, time=10), comm("first", time=11), sample(0, time=20))
    capture.perf(fork(1, 100, time=30), comm("second", time=31), sample(0, time=40), sample(0, time=50))
    counts = [capture.figures(tmp_path, "--process", name)["samples"] for name in ("first", "second", "100")]
    assert counts == [1, 2, 3]


def test_waits_are_cut_to_the_chosen_time_and_go_by_the_cpu_that_they_left(tmp_path):
    capture = recording()
    capture.perf(*wait(1000, 1000, "pipe_read"))
    capture.perf(*wait(3000, 1000, "do_nanosleep"), cpu=1)
    part = capture.figures(tmp_path, "--from", "1500ns", "--to", "3100ns")["off_cpu"]["by_reason"]
    assert (part["io"], part["sleep"]) == (500, 100)
    inside = capture.figures(tmp_path, "--from", "1200ns", "--to", "1300ns")
    assert rows(inside["threads"], "name", "context_switches", "off_cpu_ns") == [("main", 0, 100)]
    assert capture.figures(tmp_path, "--cpu", "1")["off_cpu"]["by_reason"]["io"] == 0


def test_kernel_events_and_their_spans(tmp_path):
    trace = Trace()
    mark, tick = trace["ftrace/print"], trace["test/tick"]
    enter, leave = trace["syscalls/sys_enter_read"], trace["syscalls/sys_exit_read"]
    trace.cpu(
        *((10, switch(trace, 0, 0, 7)), (100, mark(tid=7, buf="B|7|load")), (110, enter(tid=7)), (120, leave(tid=7))),
        *((200, mark(tid=7, buf="E")), (300, enter(tid=7)), (330, leave(tid=7)), (400, switch(trace, 7, 0, 8))),
        *((410, enter(tid=8)), (415, leave(tid=8)), (500, switch(trace, 8, 1, 7))),
    )
    trace.stream(trace.page((5, tick(tid=9)), (150, tick(tid=9, n=1)), (250, tick(tid=9, n=2)), lost=5))
    path = trace.capture().write(tmp_path / "a.apc")

    during = figures_of(path, "--during", "load")
    assert rows(during["syscalls"], "calls", "total_ns") == [(1, 10)]
    assert (during["events"]["test/tick"], during["run_queue"]) == (1, [])
    named = figures_of(path, "--thread", "t8")
    assert (rows(named["syscalls"], "total_ns"), named["spans"], named["run_queue"]) == ([(5,)], [], [])
    assert rows(figures_of(path, "--thread", "t7")["run_queue"], "total_ns") == [(100,)]
    assert [figures_of(path, "--cpu", cpu)["trace"]["overruns"] for cpu in (0, 1)] == [{}, {"1": 5}]
    events, _ = listing_of(path, "--cpu", "1", "--during", "atrace/load")
    assert [event["fields"] for event in events] == [{"n": 1}]
    assert "no event passes the filters" in listing_of(path, "--from", "1")[1]


def test_a_sampled_counter_of_the_idle_task_belongs_to_no_process(tmp_path):
    capture = Capture(own_stream=False, timer=False)
    capture.event(capture.counter("cycles"), [1], IDENTIFIER | TID | TIME | PERIOD)
    capture.perf(*(record(9, words(1, tid | tid << 32, START, period)) for tid, period in ((0, 1000), (7, 20))))
    assert capture.figures(tmp_path, "--process", "7")["counters"]["cycles"]["sum"] == 20


@pytest.mark.parametrize("name", ["app", "ftrace", "system-wide"])
def test_the_parts_of_a_gatord_capture_add_up(tmp_path, name):
    def totals(*filters):
        figures = figures_of(tmp_path / f"{name}.apc", *filters)
        off_cpu = figures["off_cpu"]["total_ns"] if figures["off_cpu"] else 0
        values = sum(counter["values"] for counter in figures["counters"].values())
        return figures["samples"], off_cpu, sum(figures["events"].values()), values

    with tarfile.open(shared(f"reference-captures/{name}.apc.tar.xz")) as archive:
        archive.extractall(tmp_path)
    whole, before, after = totals(), totals("--to", "0.5"), totals("--from", "0.5")
    assert 0 < before[0] < whole[0]
    assert tuple(map(sum, zip(before, after, strict=True))) == whole
    assert tuple(map(sum, zip(totals("--cpu", "0"), totals("--cpu", "1-99"), strict=True)))[:3] == whole[:3]


def test_span_percentiles(tmp_path):
    capture = Capture()
    capture.provider(0, "npu")
    for number in range(200):
        rank = number * 7 % 200 + 1
        capture.own("span", 0, 0, 1000, rank * MS, 0, 0, "job", 2, 0, 0, rank)
    (span,) = capture.figures(tmp_path)["spans"]
    fields = ("p50_ns", "p90_ns", "p95_ns", "p99_ns")
    assert rows([span, span["wait"]], *fields) == [(100 * MS, 180 * MS, 190 * MS, 198 * MS), (100, 180, 190, 198)]
    assert "job   100 ms  180 ms  190 ms  198 ms" in capture.text(tmp_path)


def times_of(figures):
    return [
        (each["cluster"], each["cpus"], dict(rows(each["times"], "hz", "time_ns")), each["unknown_ns"])
        for each in figures["frequencies"]
    ]


def test_time_at_each_frequency(tmp_path):
    capture = Capture()
    little, big = (
        capture.counter(name, units="Hz", per_cpu="yes", class_="absolute") for name in ("A55_freq", "X1_freq")
    )
    capture.values(0, {capture.counter("gpu_freq", units="Hz", class_="absolute"): 5})
    for cpu in (0, 1):
        capture.values(0, {little: 600_000_000}, instance=cpu)
        capture.values(1500 * MS, {little: 1_800_000_000}, instance=cpu)
    capture.values(1000 * MS, {big: 3_000_000_000}, instance=2)
    capture.values(100 * MS, {big: 1_000_000_000}, instance=2)
    capture.own("gaps", 1600 * MS, big, -1, 0)

    figures = capture.figures(tmp_path)
    assert times_of(figures) == [
        ("A55", [0, 1], {600_000_000: 1500 * MS, 1_800_000_000: 500 * MS}, 0),
        ("X1", [2], {1_000_000_000: 900 * MS, 3_000_000_000: 600 * MS}, 500 * MS),
    ]
    assert figures["frequencies"][0]["mean_hz"] == 900e6
    part = capture.figures(tmp_path, "--from", "1.4", "--to", "1.7", "--cpu", "1")
    assert times_of(part) == [("A55", [1], {600_000_000: 100 * MS, 1_800_000_000: 200 * MS}, 0)]
    text = capture.text(tmp_path)
    assert "Time at each frequency: A55 (CPU 0-1), mean 900 MHz" in text
    assert "1.8 GHz  500 ms  25.0%" in text and "unknown  500 ms  25.0%" in text


@pytest.mark.parametrize("source", ["events", "our counter", "gatord's counter", "gatord's samples"])
def test_a_frequency_belongs_to_the_cpu_that_its_event_names(tmp_path, source):
    trace = Trace(own_stream=not source.startswith("gatord"))
    change = trace.define("power/cpu_frequency", *CPU_FREQUENCY)
    changes = [(0, change(state=500_000, cpu_id=4)), (500 * MS, change(state=2_000_000, cpu_id=4))]
    if source != "gatord's samples":
        trace.cpu(*changes)
    capture = trace.capture()
    capture.frame(SUMMARY, pack(3, 4, 0x41D08, "Cortex-A72"))
    capture.values(2000 * MS, {})
    labels = {"units": "Hz", "per_cpu": "yes", "class_": "absolute"}
    if source == "gatord's samples":
        key = capture.counter("Cortex-A72_freq", **labels)
        capture.event(key, [1], IDENTIFIER | TID | TIME | PERIOD | RAW, kind=TRACEPOINT, config=change.id, period=1)
        for time, raw in changes:
            capture.perf(record(9, words(1, 7, START + time, 1) + struct.pack("<I", 20) + raw.ljust(20, b"\0")))
    elif source != "events":
        scale = {"arg": "state", "multiplier": 1000} if source == "our counter" else {}
        capture.counter("ftrace_power_cpu_frequency", tracepoint="power/cpu_frequency", **labels, **scale)
    figures = capture.figures(tmp_path)
    assert times_of(figures) == [("Cortex-A72", [4], {500_000_000: 500 * MS, 2_000_000_000: 1500 * MS}, 0)]
    assert [list(counter["instances"]) for counter in figures["counters"].values()] == [["4"]] * (source != "events")
