"""The report's figures, on captures made by hand."""

import pytest
from capture_builder import (
    ADDR,
    CALLCHAIN,
    COUNTER,
    CPU,
    EXTERNAL,
    ID,
    IDENTIFIER,
    IP,
    KERNEL,
    PERF_AUX,
    PERIOD,
    READ,
    START,
    STREAM_ID,
    TID,
    TIME,
    TRACEPOINT,
    Capture,
    comm,
    figures_of,
    fork,
    lost,
    mmap,
    mmap2,
    pack,
    record,
    sample,
    self_counts,
    series,
    side_band,
    switch,
    tools,
    words,
)


def test_counters_keep_their_labels_instances_and_tasks(tmp_path):
    capture = Capture()
    capture.provider(0, "npu")
    busy = capture.counter("busy", grant=1, title="NPU", name="Busy", units="s", multiplier=0.001)
    silent = capture.counter("silent", class_="absolute")
    capture.own("counter", 0, 0, "extra", 2, "no slot is free", 1.0)
    capture.own("instance", 0, 0, 0, "any core")
    capture.own("instance", 0, busy, 0, "core 0")
    capture.own("instance", 0, 0, 1, "core 1")
    capture.own("task", 42, 0, "client")
    capture.own("estimated", busy)
    capture.values(300, {busy: 7}, instance=1, task=42)
    capture.values(100, {busy: -2})
    capture.values(200, {busy: 5}, instance=2, task=42)
    capture.own("gaps", 400, busy, 0, 0, silent, -1, 0)
    figures = capture.figures(tmp_path)

    def one(value):
        return {"values": 1, "sum": value, "min": value, "max": value}

    assert figures["counters"]["busy"] == {
        **{"values": 3, "sum": 10, "min": -2, "max": 7, "gaps": 1, "first_ns": 100, "last_ns": 300},
        **{"provider": "npu", "title": "NPU", "label": "Busy", "units": "s", "class": "delta", "multiplier": 0.001},
        **{"multiplexed": True, "estimated": True},
        "instances": {"core 0": one(-2), "core 1": one(7), "2": one(5)},
        "tasks": {"42": {"name": "client", "values": 2, "sum": 12, "min": 5, "max": 7}},
    }
    assert [figures["counters"]["silent"][field] for field in ("values", "gaps", "first_ns")] == [0, 1, None]
    assert figures["refused"] == {"extra": "no slot is free"}
    assert figures["warnings"] == []


def test_floats_are_exact_and_their_copies_are_not_counted(tmp_path):
    capture = Capture()
    volts = capture.counter("volts", multiplier=0.001, exact_multiplier=1.0)
    capture.values(1, {volts: 2})
    capture.own("floats", 2, volts, 0, 0, 0.12345)
    capture.values(2, {volts: 123})
    counter = capture.figures(tmp_path)["counters"]["volts"]
    assert series(counter) == (2, 2.12345, 0.12345, 2)
    assert counter["multiplier"] == 1


def test_large_integers_stay_exact_and_their_sum_does_not_wrap(tmp_path):
    capture = Capture()
    exact, huge = capture.counter("exact"), capture.counter("huge")
    for time in range(3):
        capture.values(time, {exact: 2**60 + 1, huge: 2**62})
    counters = capture.figures(tmp_path)["counters"]
    assert counters["exact"]["sum"] == 3 * 2**60 + 3
    assert counters["huge"]["sum"] == 3.0 * 2**62


def test_values_in_the_other_counter_messages(tmp_path):
    capture = Capture(own_stream=False)
    key = capture.counter("frequency")
    capture.attrs(10, pack(5, 0, key, 600, 1, key, 1800, -1))
    capture.frame(COUNTER, pack(9, 1, key, 1200))
    figures = capture.figures(tmp_path)
    assert series(figures["counters"]["frequency"]["instances"]["1"]) == (2, 3000, 1200, 1800)
    assert figures["duration_ns"] == 9


def test_a_slot_takes_the_labels_of_its_event(tmp_path):
    path = Capture().write(tmp_path / "x.apc")
    (path / "captured.xml").write_text(
        '<captured><counters><counter key="4" type="A53_cnt12" event="0x3"/></counters></captured>'
    )
    (path / "events.xml").write_bytes(
        '<Events><Category counter_set="A53_cnt"><event event="0x01" name="Fetch"/>'
        '<event EVENT="0x03" name="Refill"/></Category></Events>'.encode("utf-16")
    )
    assert figures_of(path)["counters"]["A53_cnt12"]["label"] == "Refill"


def test_derived_counters_follow_their_inputs_for_each_instance(tmp_path):
    capture = Capture()
    percent = capture.counter("percent", formula="100 * rate")
    hits, tries = capture.counter("hits", multiplier=0.5), capture.counter("tries")
    capture.counter("rate", formula="hits / tries")
    clock = capture.counter("the-clock", class_="absolute")
    capture.counter("scaled", formula="tries * {the-clock}")
    assert percent < hits, "a formula must be able to come before those that it uses"
    capture.values(0, {clock: 3})
    capture.values(20, {hits: 2})
    capture.values(10, {hits: 2, tries: 4})
    capture.values(10, {hits: 12, tries: 8}, instance=1)
    capture.values(20, {tries: 2})
    capture.values(30, {hits: 2, tries: 0})
    capture.values(40, {hits: 1000})
    capture.own("gaps", 40, tries, 0, 0)
    capture.values(50, {hits: 2, tries: 1})
    counters = capture.figures(tmp_path)["counters"]
    assert series(counters["rate"]["instances"]["0"]) == (3, 1.75, 0.25, 1)
    assert series(counters["percent"]["instances"]["1"]) == (1, 75, 75, 75)
    assert counters["rate"]["gaps"] == counters["percent"]["gaps"] == 2
    assert counters["scaled"]["instances"]["1"]["sum"] == 24


def test_a_ratios_overall_value_is_that_of_the_totals(tmp_path):
    capture = Capture()
    work, cycles = capture.counter("work"), capture.counter("cycles")
    capture.counter("ipc", formula="work / cycles")
    capture.counter("percent", formula="100 * ipc")
    capture.counter("both", formula="work + cycles")
    capture.values(10, {work: 2000, cycles: 1000})
    capture.values(20, {work: 5, cycles: 0})
    capture.values(10, {work: 1, cycles: 3}, instance=1)
    counters = capture.figures(tmp_path)["counters"]
    assert counters["ipc"]["overall"] == pytest.approx(2), "the mean of its values is 1.17"
    assert counters["percent"]["overall"] == pytest.approx(200)
    assert counters["ipc"]["instances"]["0"]["overall"] == pytest.approx(2.005)
    assert counters["both"]["overall"] == pytest.approx(counters["both"]["sum"] / 3)
    assert "overall" not in counters["work"]


def test_a_faster_input_adds_up_until_the_slower_one_comes(tmp_path):
    capture = Capture()
    fast, slow = capture.counter("fast"), capture.counter("slow")
    capture.counter("ratio", formula="fast / slow")
    for time in range(1, 9):
        capture.values(time, {fast: 1} | ({slow: 2} if time % 4 == 0 else {}))
    assert series(capture.figures(tmp_path)["counters"]["ratio"]) == (2, 4, 2, 2)


@pytest.mark.parametrize("formula, reason", [("absent + 1", "absent"), ("1 +", "expected"), ("bad * 2", "circle")])
def test_a_bad_formula_costs_only_its_own_counter(tmp_path, formula, reason):
    capture = Capture()
    capture.counter("bad", formula=formula)
    capture.values(1, {capture.counter("good"): 5})
    figures = capture.figures(tmp_path)
    (warning,) = figures["warnings"]
    assert "cannot evaluate bad" in warning and reason in warning
    assert (figures["counters"]["bad"]["values"], figures["counters"]["good"]["sum"]) == (0, 5)


def troubled_capture():
    capture = Capture()
    capture.provider(0, "cpu_pmu")
    capture.provider(1, "npu", isolated=1)
    capture.provider(2, "mali", state=2, reason="no device")
    capture.own("command", "sh", "-c", "true")
    capture.perf(lost(30))
    capture.own("loss", 0, 5, 1, 30)
    capture.own("loss", 1, 5, 0, 4)
    capture.own("loss", 1, 6, 2, 3)
    for instance, start, end in [(0, 100, 300), (1, 200, 400), (-1, 1000, 1050)]:
        capture.own("powered_off", 1, instance, start, end)
    capture.own("queue", 1, 0, "compute")
    capture.own("span", 1, 0, 10, 500, 42, 43, "conv")
    capture.own("span", 1, 0, 900, 300, 44, 44, "conv")
    capture.own("clock", 1, 99, 10)
    capture.own("note", 1, "running hot")
    capture.own("dump", 700, "SIGUSR1")
    capture.provider(1, "npu", state=3, reason="it crashed", isolated=1)
    return capture


def test_providers_losses_and_spans(tmp_path):
    figures = troubled_capture().figures(tmp_path)
    assert figures["lost"] == 37
    assert figures["providers"]["cpu_pmu"]["lost"] == 30
    assert figures["providers"]["npu"] == {
        **{"state": "failed", "reason": "it crashed", "version": "1.2", "isolated": True, "poll_rate": 10},
        **{"lost": 7, "powered_off_ns": 350, "clock_snapshots": 1},
        "lost_by_cause": {"buffer_full": 4, "kernel": 0, "source": 3, "malformed": 0},
    }
    assert figures["providers"]["mali"]["state"] == "unavailable"
    assert figures["spans"] == [
        {"provider": "npu", "queue": "compute", "name": "conv", "pids": [42, 44]}
        | {"count": 2, "total_ns": 800, "min_ns": 300, "max_ns": 500}
        | {"p50_ns": 300, "p90_ns": 500, "p95_ns": 500, "p99_ns": 500}
    ]
    assert figures["notes"] == [{"provider": "npu", "text": "running hot"}]
    assert figures["command"] == ["sh", "-c", "true"]
    assert figures["dump"] == {"time_ns": 700, "cause": "SIGUSR1"}
    assert (figures["complete"], figures["duration_ns"]) == (True, 2_000_000_000)
    assert figures["end"] == {
        "time_ns": 2_000_000_000,
        "kind": "time_limit",
        "cause": "time limit",
        "exit_status": None,
    }


@pytest.mark.parametrize("fields", [(), (99, -1)], ids=["absent", "unknown"])
def test_an_end_of_no_known_kind_is_other(tmp_path, fields):
    capture = Capture()
    capture.own("end", 5, "why", *fields)
    figures = figures_of(capture.write(tmp_path / "a.apc", end=None))
    assert figures["complete"] and figures["end"] == {
        "time_ns": 5,
        "kind": "other",
        "cause": "why",
        "exit_status": None,
    }


def test_the_text_shows_each_providers_losses_and_trouble(tmp_path):
    text = tools("report", troubled_capture().write(tmp_path / "x.apc")).stdout
    assert "37 lost" in text
    assert "cpu_pmu: ok, 30 lost (kernel 30)" in text
    assert "npu: failed, 7 lost (buffer_full 4, source 3), powered off for 350 ns: it crashed" in text
    assert "npu: running hot" in text


def test_plain_apc_counts_perfs_lost_records(tmp_path):
    capture = Capture(own_stream=False)
    capture.perf(lost(30), sample(1))
    figures = capture.figures(tmp_path)
    assert (figures["lost"], figures["samples"], figures["complete"]) == (30, 1, True)


def test_newer_records_and_fields_are_skipped(tmp_path):
    capture = Capture()
    capture.frame(EXTERNAL, pack(0, 99, "a later record"))
    capture.own("note", -1, "kept", "a later field")
    figures = capture.figures(tmp_path)
    assert figures["complete"] and figures["notes"] == [{"provider": None, "text": "kept"}]


def test_only_the_first_stream_can_be_gharials(tmp_path):
    capture = Capture()
    capture.frame(EXTERNAL, pack(5) + b"GHARIAL 1\n" + pack(7, pack(0, 0, 0, 1000)))
    assert capture.figures(tmp_path)["lost"] == 0


def test_declarations_may_follow_the_records_that_need_them(tmp_path):
    capture = Capture(timer=False)
    capture.perf(comm("early"), sample(0x1010, mode=KERNEL), sample(1, event_id=999))
    capture.timer()
    capture.kallsyms("1000 T schedule\n")
    figures = capture.figures(tmp_path)
    assert self_counts(figures) == {"schedule": 1}
    assert figures["threads"][0]["name"] == "early"
    assert figures["warnings"] == ["1 perf records are left out: the capture does not declare their events"]


def test_events_without_an_identifier_are_told_apart_by_their_id(tmp_path):
    capture = Capture(own_stream=False, timer=False)
    layout = IP | TID | TIME | ADDR | ID | STREAM_ID | CPU | PERIOD
    capture.event(100, [1], layout)
    capture.event(capture.counter("faults"), [2], layout, config=2)
    task = 7 | 7 << 32
    capture.perf(*(record(9, words(0, task, START, 0, event, 0, 3, 50), 2) for event in (1, 2, 2)))
    capture.perf(record(3, words(task) + b"named\0\0\0" + words(task, START, 1, 0, 3)))
    figures = capture.figures(tmp_path)
    assert figures["samples_by_event"] == {"software:cpu-clock": 1, "faults": 2}
    assert (figures["samples"], figures["threads"][0]["name"]) == (1, "named")
    assert series(figures["counters"]["faults"]["instances"]["3"]) == (2, 100, 50, 50)


def test_totals_read_with_samples_become_increases_for_each_thread(tmp_path):
    capture = Capture(own_stream=False, timer=False)
    layout = IDENTIFIER | TID | TIME | READ
    capture.event(100, [1], layout, read_format=0xF)
    capture.event(capture.counter("cycles"), [2], layout, kind=0, period=0, read_format=0xF, inherit=True)
    for tid, total in [(7, 100), (8, 30), (7, 150)]:
        capture.perf(record(9, words(1, 7 | tid << 32, START, 2, 0, 0, 999, 1, total, 2)))
    cycles = capture.figures(tmp_path)["counters"]["cycles"]
    assert series(cycles) == (3, 180, 30, 100)
    assert cycles["tasks"]["7"]["sum"] == 150


def test_tracepoint_hits_are_events_and_not_the_profile(tmp_path):
    capture = Capture(own_stream=False)
    layout = IDENTIFIER | IP | TID | TIME | CALLCHAIN
    for event, name in [(1, "sched_switch"), (2, "block_rq_issue")]:
        capture.attrs(3, f"name: {name}\nID: {300 + event}\n\0".encode())
    capture.event(100, [1], layout, kind=TRACEPOINT, config=301, period=1)
    issued = capture.counter("issued", tracepoint="block/block_rq_issue")
    capture.event(issued, [2], layout, kind=TRACEPOINT, config=302, period=1)
    capture.perf(sample(0), sample(0, event_id=1), sample(0, event_id=1), sample(0, event_id=2))
    figures = capture.figures(tmp_path)
    assert figures["events"] == {"sched/sched_switch": 2, "block/block_rq_issue": 1}
    assert figures["samples_by_event"] == {"software:cpu-clock": 1, "tracepoint:sched_switch": 2, "issued": 1}
    assert (figures["samples"], figures["threads"][0]["context_switches"]) == (1, 2)


def test_maps_follow_fork_exec_and_pid_reuse_in_time_order(tmp_path):
    capture = Capture()
    capture.thread(100, 100, "shell")
    capture.maps(100, "1000-2000 r-xp 00000000 08:01 5   /gone/a shell\n")
    capture.maps(100, "3000-4000 rw-p 00000000 08:01 6   /gone/data\n")
    times = {"inherited": (200, 15), "after exec": (200, 21), "new image": (200, 30), "reused": (200, 60)}
    capture.perf(*(sample(0x1800, pid=pid, time=time) for pid, time in times.values()), cpu=1)
    capture.perf(sample(0x1800, time=11), sample(0x1800, time=13), sample(0x1100, time=13), sample(0x3000), cpu=1)
    capture.perf(fork(100, 200, time=50), mmap2("/gone/tool", 0x1000, 0x1000, pid=200, time=22), cpu=2)
    capture.perf(fork(100, 200, time=10), mmap("/gone/plugin", 0x1400, 0x800, time=12))
    capture.perf(comm("tool", pid=200, time=20, is_exec=True), mmap2("/gone/heap", 0x1000, 0x1000, protection=3))
    figures = capture.figures(tmp_path)
    assert self_counts(figures) == {"[a shell]": 3, "[plugin]": 2, "[tool]": 1, "[unknown]": 2}
    threads = [(thread["tid"], thread["name"], thread["samples"]) for thread in figures["threads"]]
    assert threads == [(100, "shell", 4), (200, "tool", 3), (200, "shell", 1)]


@pytest.mark.parametrize("cpu_wide", [False, True])
def test_threads_share_maps_and_count_their_own_switches(tmp_path, cpu_wide):
    capture = Capture()
    capture.perf(comm("main"), fork(100, 100, tid=101, time=1), comm("worker", tid=101, time=2))
    capture.perf(mmap2("//anon", 0x1000, 0x1000, time=3), sample(0x1000, tid=101))
    capture.perf(*(switch(out, tid=tid, time=9, cpu_wide=cpu_wide) for tid in (100, 101, 101) for out in (0, 1)))
    figures = capture.figures(tmp_path)
    assert self_counts(figures) == {"[anon]": 1}
    assert figures["threads"] == [
        {"pid": 100, "tid": 101, "name": "worker", "samples": 1, "context_switches": 2},
        {"pid": 100, "tid": 100, "name": "main", "samples": 0, "context_switches": 1},
    ]


def test_text_has_units_and_top_limits_only_the_text(tmp_path):
    capture = Capture()
    capture.values(1, {capture.counter("heat", class_="absolute", units="°C", multiplier=0.001): 49850})
    capture.kallsyms("".join(f"{0x1000 + 16 * i:x} T function_{i}\n" for i in range(4)))
    capture.perf(*(sample(0x1000 + 16 * i, mode=KERNEL) for i in range(4) for _ in range(4 - i)))
    path = capture.write(tmp_path / "x.apc")
    text = tools("report", path, "--top", 2).stdout
    rows = [line.split() for line in text.splitlines()]
    assert ["40.0%", "40.0%", "4", "function_0", "[kernel]"] in rows
    assert ["heat", *["49.85", "°C"] * 3, "1"] in rows
    assert "top 2 of 4" in text and "function_2" not in text
    assert len(figures_of(path, "--top", 2)["functions"]) == 4


def test_hostile_and_long_names_stay_text_and_fit(tmp_path):
    capture = Capture()
    name = b'\x1b[2J\xff"\xc2\x9b'
    capture.provider(0, name, reason=name + b" word" * 60)
    capture.own("note", 0, name)
    capture.own("command", name)
    capture.kallsyms(b"1000 T " + name + b"x" * 500 + b"\n")
    capture.perf(comm(name), sample(0x1000, mode=KERNEL))
    path = capture.write(tmp_path / "x.apc")
    for output in (tools("report", path).stdout, tools("report", path, "--json").stdout):
        assert output.isascii() and "\x1b" not in output
    assert max(map(len, tools("report", path).stdout.splitlines())) <= 100
    assert figures_of(path)["threads"][0]["name"] == '\x1b[2J\ufffd"\x9b'


def test_aux_data_is_summarised(tmp_path):
    capture = Capture()
    assert capture.figures(tmp_path)["aux"] == {"bytes": 0, "records": 0, "truncated": 0}
    for offset, size, flags in [(0, 3000, 0), (3000, 72, 1)]:
        capture.perf(side_band(11, words(offset, size, flags), 100, 100, 5))
        capture.frame(PERF_AUX, pack(0, offset, bytes(size)))
    assert capture.figures(tmp_path)["aux"] == {"bytes": 3072, "records": 2, "truncated": 1}
    assert "in 2 records, 1 truncated" in capture.text(tmp_path)
