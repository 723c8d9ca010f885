"""What a Perfetto trace shows, and where."""

import pytest
from capture_builder import START, Capture, figures_of
from export_support import check_perfetto, varied_capture, written
from trace_builder import Trace


def trace_of(capture, folder, *flags):
    path = written(capture, folder / "test.apc")
    return check_perfetto(path, figures_of(path, *flags), *flags, start=START)


def placed(slices):
    return sorted((each.track, each.time, each.depth, each.name, each.duration) for each in slices)


def switches(*changes, **options):
    trace = Trace(**options)
    change = trace["sched/sched_switch"]
    events = [
        (
            time,
            change(tid=old, prev_pid=old, prev_state=state, next_pid=new, next_prio=98, prev_comm="a", next_comm="b"),
        )
        for time, old, state, new in changes
    ]
    trace.cpu((500, trace["sched/sched_waking"](tid=0, pid=7, comm="b")), *events)
    return trace.capture()


def test_tracks(tmp_path):
    trace = trace_of(varied_capture(), tmp_path)
    assert trace.utsname == ["Linux", "#1 SMP", "6.1.0", "unknown"] and trace.sampled == "software:cpu-clock"
    assert trace.processes == {100: "app"} and trace.threads == {100: (100, "app"), 101: (100, "worker")}
    assert trace.samples[0] == {"time": 1000, "cpu": 0, "tid": 100, "stack": ("[main]", "[work]", "[leaf]"), "error": 0}
    assert trace.runs == [(500, 9500, 0, 100, 1), (700, 39_300, 1, 101, 1), (30_000, 1000, 0, 100, 0)]
    assert trace.counters.keys() == {"npu_heat [0]", "npu_heat [die]", "npu_jobs"}
    assert trace.counters["npu_heat [0]"] == [(1000, -1.5), (2000, 42), (25_000, 43.5)]
    assert placed(trace.slices_in("span")) == [
        ("npu/compute", 1000, 0, "infer", 6000),
        ("npu/compute", 2000, 0, "copy", 1000),
        ("npu/compute", 5000, 0, "infer", 4000),
        ("npu/compute", 9000, 0, "copy", 0),
        ("thread 100/atrace", 1000, 0, "frame", 8000),
        ("thread 100/atrace", 1000, 1, "draw", 3000),
    ]
    assert placed(trace.slices_in("irq")) == [("kernel/irq [0]", 2500, 0, "eth0", 200)]
    wait = trace.slices_in("off_cpu")[0]
    assert (wait.track, wait.time, wait.arguments) == ("thread 100/off CPU", 10_000, {"stack": "[main];[work]"})
    assert (30_000, 1, 101, "tick", {"n": -30}) in trace.kernel_events
    assert [(each.time, each.name) for each in trace.slices_in("capture")] == [(0, "start"), (50_000, "end")]


def test_a_whole_schedule_is_the_kernels_own(tmp_path):
    trace = trace_of(switches((1000, 0, 0, 7), (2000, 7, 2, 8), (5000, 8, 1, 0)), tmp_path)
    assert trace.runs == [(1000, 1000, 0, 7, 2), (2000, 3000, 0, 8, 1)]
    assert [event[3] for event in trace.kernel_events] == ["sched_waking"] + ["sched_switch"] * 3
    assert trace.kernel_events[1][4][7] == 98
    assert trace.threads.keys() == {7, 8}


def test_the_switches_of_some_threads_say_nothing_of_the_others(tmp_path):
    capture = switches((1000, 0, 0, 7), (2000, 7, 1, 8), (5000, 8, 1, 7), attributes={"ftrace.threads": "7"})
    assert {run[3] for run in trace_of(capture, tmp_path).runs} == {7}


def test_a_schedule_with_holes_is_rebuilt_from_its_whole_runs(tmp_path):
    trace = trace_of(switches((1000, 0, 0, 7), (2000, 7, 1, 8), (5000, 9, 1, 7), (6000, 7, 0, 0)), tmp_path)
    assert [run for run in trace.runs if run[3] == 7] == [(1000, 1000, 0, 7, 1), (5000, 1000, 0, 7, 0)]
    assert [event[4]["prev_pid"] for event in trace.kernel_events if event[3] == "sched/sched_switch"] == [0, 7, 9, 7]


def test_a_time_filter_cuts_the_schedule(tmp_path):
    trace = trace_of(switches((1000, 0, 0, 7), (9000, 7, 1, 0)), tmp_path, "--from", "2us", "--to", "3us")
    assert [run[:4] for run in trace.runs] == [(2000, 1000, 0, 7)]


def test_overruns_are_perfettos_own_kind_of_loss(tmp_path):
    trace = Trace(own_stream=False)
    trace.stream(trace.page((1000, trace["test/tick"](n=1)), lost=40))
    read = trace_of(trace.capture(), tmp_path)
    assert (read.overruns, read.lost_samples) == ({0: 40}, 0)


def test_a_providers_jobs_outages_and_tasks(tmp_path):
    capture = Capture()
    capture.provider(0, "gpu")
    capture.own("queue", 0, 0, "render")
    capture.own("instance", 0, 0, 2, "core 2")
    capture.own("task", 55, 0, "game")
    capture.own("span", 0, 0, 1000, 500, 55, 56, "draw", 7, 2, 99, 300)
    capture.own("span", 0, -1, 4000, 100, 0, 0, "SIGSEGV")
    capture.own("powered_off", 0, 2, 2000, 3000)
    memory = capture.counter("gpu_memory", class_="absolute")
    capture.values(1000, {memory: 5}, task=55)
    capture.values(1000, {memory: 6}, task=60)
    trace = trace_of(capture, tmp_path)
    assert placed(each for each in trace.slices if each.category != "capture") == [
        ("gpu/down", 4000, 0, "SIGSEGV", 100),
        ("gpu/powered off [core 2]", 2000, 0, "powered off", 1000),
        ("gpu/render [core 2]", 1000, 0, "draw", 500),
    ]
    assert trace.slices_in("span")[0].arguments == {"pid": 55, "tid": 56, "id": 99, "wait_ns": 300, "unfinished": 1}
    assert trace.counters == {"gpu_memory [game 55]": [(1000, 5)], "gpu_memory [task 60]": [(1000, 6)]}


@pytest.mark.full
def test_calls_keep_their_times_when_there_are_too_many_to_sort_at_once(tmp_path):
    trace = Trace()
    begin, end = trace["ftrace/print"](buf="B|100|" + "x" * 150), trace["ftrace/print"](buf="E")
    calls = [(10 + 10 * n + step, record) for n in range(90_000) for step, record in ((0, begin), (10, end))]
    trace.cpu((10, trace["ftrace/print"](buf="B|100|outer")), *calls, (calls[-1][0], end))
    read = trace_of(trace.capture(piece=1 << 20), tmp_path)
    assert {(each.name[0], each.duration) for each in read.slices_in("span")} == {("x", 10), ("o", 900_000)}
