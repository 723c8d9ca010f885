"""The records that the page, the exports and diff are made from."""

import tarfile
from collections import Counter, defaultdict
from itertools import pairwise

import pytest
from capture_builder import USER_CONTEXT, Capture, comm, figures_of, leave, mmap2, sample, switch
from harness import BUILD, run, shared
from test_off_cpu import recording, wait
from test_trace_figures import switch as traced_switch
from trace_builder import Trace


def observed(capture, *times):
    records = defaultdict(list)
    for line in run(capture, *times, program=BUILD / "tests/observer/observe").stdout.splitlines():
        kind, *words = line.split("\t")
        records[kind].append(tuple(int(word) if word.lstrip("-").isdigit() else word.strip() for word in words))
    return records


def test_equal_stacks_share_an_id(tmp_path):
    capture = Capture()
    capture.perf(mmap2("[code]", 0x1000, 0x1000), comm("main"))
    chains = [(0x1010, 0x1021), (0x1010, 0x1031), (0x1010, 0x1021)]
    capture.perf(*(sample(0x1010, [USER_CONTEXT, *chain], time=time) for time, chain in enumerate(chains)), cpu=3)
    assert observed(capture.write(tmp_path / "a.apc"))["sample"] == [
        (0, 3, "main", 1000, 1, "[code]@4112 [code]@4128"),
        (1, 3, "main", 1000, 2, "[code]@4112 [code]@4144"),
        (2, 3, "main", 1000, 1, "[code]@4112 [code]@4128"),
    ]


def test_scheduling_from_switch_records(tmp_path):
    capture = recording()
    capture.perf(
        *(sample(0x1010, time=10), switch(True, time=50, preempted=True)),
        *(switch(False, 200, time=60), switch(True, 200, time=90)),
        *(switch(False, 300, time=100), sample(0x1010, pid=300, time=120)),
        *(switch(False, 200, time=150), leave(200, time=170)),
    )
    capture.perf(switch(False, time=70), cpu=1)
    path = capture.write(tmp_path / "a.apc", end=1000)
    assert sorted(observed(path)["run"]) == [
        (0, 10, 40, 100, "preempted"),  # it was running already
        (0, 60, 30, 200, "blocked"),
        (0, 100, 20, 300, "unknown"),  # its switch out was lost
        (0, 150, 20, 200, "exited"),
        (1, 70, 930, 100, "unknown"),
    ]
    assert sorted(observed(path, 40, 80)["run"]) == [
        (0, 40, 10, 100, "preempted"),
        (0, 60, 20, 200, "unknown"),
        (1, 70, 10, 100, "unknown"),
    ]


def test_scheduling_from_ftrace(tmp_path):
    trace = Trace()
    changes = [(100, 0, 0, 7), (200, 7, 0x100, 8), (500, 8, 1, 0), (600, 0, 0, 7), (650, 7, 0x20, 0)]
    trace.cpu(*((time, traced_switch(trace, old, state, new)) for time, old, state, new in changes))
    records = observed(trace.capture().write(tmp_path / "a.apc"))
    assert records["run"] == [(0, 100, 100, 7, "preempted"), (0, 200, 300, 8, "blocked"), (0, 600, 50, 7, "exited")]
    assert records["kernel span"] == [(200, 400, "")]


def test_a_wait_has_its_cpu_and_stack_and_is_cut_to_the_chosen_time(tmp_path):
    capture = recording()
    capture.perf(*wait(1000, 500, user=[0x2010]), cpu=2)
    (record,) = observed(capture.write(tmp_path / "a.apc"), 1200, 9000)["wait"]
    assert record == (1200, 300, 2, f"__schedule@{0xFFFF0010} [waiter]@{0x2010}")


@pytest.mark.parametrize("name", ["app", "ftrace", "system-wide"])
@pytest.mark.parametrize("times", [(), (200_000_000, 700_000_000)], ids=["whole", "part"])
def test_records_add_up_to_the_report(tmp_path, name, times):
    with tarfile.open(shared(f"reference-captures/{name}.apc.tar.xz")) as archive:
        archive.extractall(tmp_path)
    capture = tmp_path / f"{name}.apc"
    records = observed(capture, *times)
    figures = figures_of(capture, *(f"{flag}={time}ns" for flag, time in zip(("--from", "--to"), times, strict=False)))
    assert len(records["sample"]) == figures["samples"] > 0
    assert sum(each[1] for each in records["wait"]) == (figures["off_cpu"] or {"total_ns": 0})["total_ns"]
    assert Counter(path for (path,) in records["event"]) == figures["events"]
    values = {counter: each["values"] for counter, each in figures["counters"].items() if each["values"]}
    assert Counter(counter for (counter,) in records["value"]) == values
    assert records["run"]
    for before, after in pairwise(sorted(records["run"])):
        assert before[0] != after[0] or before[1] + before[2] <= after[1]
