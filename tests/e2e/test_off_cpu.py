"""Time off the CPU, and why."""

import struct

import pytest
from capture_builder import (
    CALLCHAIN,
    IDENTIFIER,
    IP,
    KERNEL,
    KERNEL_CONTEXT,
    RAW,
    TID,
    TIME,
    TRACEPOINT,
    USER_CONTEXT,
    Capture,
    comm,
    fork,
    leave,
    mmap2,
    sample,
    switch,
)
from cpu_support import needs_perf, record
from harness import needs_root
from test_unwind_support import NO_FRAME_POINTERS, assert_waits, compiled

END = 2_000_000_000
SWITCH_ID = 5
WITH_STACKS = IDENTIFIER | IP | TID | TIME | CALLCHAIN
KERNEL_FUNCTIONS = [
    "__schedule",
    "io_schedule",
    "pipe_read",
    "futex_wait_queue",
    "__mutex_lock.constprop.0",
    "do_nanosleep",
    "__arm64_sys_pause",
    "do_wait",
    "preempt_schedule_irq",
    "get_signal",
    "exit_to_user_mode_prepare",
    "last",
]
NO_TIME = dict.fromkeys(["preempted", "io", "lock", "sleep", "other"], 0)


def recording(own_stream=True, stacks=True):
    capture = Capture(own_stream, attributes=("perf.off_cpu", "1") if own_stream else ())
    if stacks:
        capture.event(50, [SWITCH_ID], WITH_STACKS, config=3, period=1, switch_records=True)
    capture.kallsyms("".join(f"{0xFFFF0000 + 256 * i:x} T {name}\n" for i, name in enumerate(KERNEL_FUNCTIONS)))
    capture.perf(mmap2("[caller]", 0x1000, 0x1000), mmap2("[waiter]", 0x2000, 0x1000), comm("main"))
    return capture


def stack(time, *functions, user=(0x2010, 0x1010), **options):
    kernel = [0xFFFF0010 + 256 * KERNEL_FUNCTIONS.index(name) for name in ("__schedule", *functions)]
    chain = [KERNEL_CONTEXT, *kernel, USER_CONTEXT, *user]
    return sample(kernel[0], chain, time=time, mode=KERNEL, event_id=SWITCH_ID, **options)


def wait(start, length, *functions, preempted=False, cpu_wide=False, **options):
    out = switch(True, time=start, preempted=preempted, cpu_wide=cpu_wide)
    return stack(start - 1, *functions, **options), out, switch(False, time=start + length, cpu_wide=cpu_wide)


@pytest.mark.parametrize("own_stream", [True, False], ids=["gharial", "gatord"])
@pytest.mark.parametrize("cpu_wide", [False, True])
def test_time_goes_to_its_reason_thread_and_functions(tmp_path, own_stream, cpu_wide):
    capture = recording(own_stream)
    capture.perf(
        *wait(1000, 1, "pipe_read", preempted=True, cpu_wide=cpu_wide),
        *wait(2000, 20, "io_schedule", cpu_wide=cpu_wide),
        *wait(3000, 300, "futex_wait_queue", cpu_wide=cpu_wide),
        *wait(4000, 4000, "do_nanosleep", user=[0x1010, 0x1010], cpu_wide=cpu_wide),
        *wait(9000, 50000, "do_wait", cpu_wide=cpu_wide),
        sample(0x1010, time=70000),
    )
    figures = capture.figures(tmp_path)
    reasons = {"preempted": 1, "io": 20, "lock": 300, "sleep": 4000, "other": 50000}
    off_cpu, (thread,) = figures["off_cpu"], figures["threads"]
    assert (off_cpu["total_ns"], off_cpu["by_reason"]) == (54321, reasons)
    assert (thread["off_cpu_ns"], thread["off_cpu_by_reason"]) == (54321, reasons)
    times = {function["name"]: (function["self_ns"], function["total_ns"]) for function in off_cpu["functions"]}
    assert [times[name] for name in ("[waiter]", "[caller]", "io_schedule")] == [(50321, 50321), (4000, 54321), (0, 20)]
    assert off_cpu["functions"][0]["by_reason"] == reasons | {"sleep": 0}
    longest = off_cpu["stacks"][0]
    assert [frame["name"] for frame in longest["frames"]] == ["__schedule", "do_wait", "[waiter]", "[caller]"]
    assert (figures["samples"], [function["name"] for function in figures["functions"]]) == (1, ["[caller]"])
    text = capture.text(tmp_path)
    assert "Off-CPU time" in text and "other  [waiter] < [caller]" in text


@pytest.mark.parametrize(
    "functions, reason",
    [
        (["__mutex_lock.constprop.0", "pipe_read"], "lock"),
        (["pipe_read"], "io"),
        (["__arm64_sys_pause"], "sleep"),
        (["preempt_schedule_irq", "pipe_read"], "preempted"),
        (["get_signal", "exit_to_user_mode_prepare"], "other"),
    ],
)
def test_the_innermost_telling_frame_gives_the_reason(tmp_path, functions, reason):
    capture = recording()
    capture.perf(*wait(1000, 7, *functions))
    assert capture.figures(tmp_path)["off_cpu"]["by_reason"] == NO_TIME | {reason: 7}


def test_a_thread_that_moves_between_cpus_whose_records_come_late(tmp_path):
    capture = recording()
    first, second = wait(1000, 10, "io_schedule"), wait(2000, 500, "do_nanosleep")
    capture.perf(first[2], *second[:2], cpu=1)
    capture.perf(*first[:2], second[2], cpu=0)
    assert capture.figures(tmp_path)["off_cpu"]["by_reason"] == NO_TIME | {"io": 10, "sleep": 500}


def test_switch_records_alone_tell_preemption_from_the_rest(tmp_path):
    capture = recording(stacks=False)
    capture.perf(*wait(1000, 10, preempted=True)[1:], *wait(2000, 500)[1:])
    off_cpu = capture.figures(tmp_path)["off_cpu"]
    assert (off_cpu["by_reason"], off_cpu["functions"]) == (NO_TIME | {"preempted": 10, "other": 500}, [])


def test_the_idle_the_dead_and_lost_switches_add_nothing(tmp_path):
    capture = recording()
    capture.perf(switch(True, pid=0, time=10, cpu_wide=True), switch(False, pid=0, time=90, cpu_wide=True))
    capture.perf(switch(False, time=50), *wait(100, 1, "io_schedule")[:2], *wait(1000, 7, "do_nanosleep"))
    capture.perf(fork(100, 200, time=1), leave(200, time=500), switch(True, pid=200, time=510))
    capture.perf(fork(100, 200, time=700), switch(False, pid=200, time=800))
    assert capture.figures(tmp_path)["off_cpu"]["by_reason"] == NO_TIME | {"sleep": 7}


def test_a_thread_that_never_wakes_waits_until_the_end(tmp_path):
    capture = recording()
    capture.perf(*wait(1000, 1, "futex_wait_queue")[:2])
    assert capture.figures(tmp_path)["off_cpu"]["by_reason"] == NO_TIME | {"lock": END - 1000}


def test_a_recording_that_did_not_ask_has_no_figures(tmp_path):
    capture = Capture()
    capture.perf(*wait(1000, 10)[1:])
    assert capture.figures(tmp_path)["off_cpu"] is None and "Off-CPU" not in capture.text(tmp_path)


def test_gatords_system_wide_captures_have_only_the_tracepoint(tmp_path):
    capture = recording(own_stream=False, stacks=False)
    fields = "\tfield:long prev_state;\toffset:4;\tsize:8;\tsigned:1;\n\tfield:pid_t next_pid;\toffset:16;\tsize:4;\n"
    capture.attrs(3, f"name: sched_switch\nID: 9\nformat:\n{fields}\0".encode())
    capture.event(50, [SWITCH_ID], WITH_STACKS | RAW, kind=TRACEPOINT, config=9, period=1)

    def traced(time, pid, state, following, *functions):
        return stack(time, *functions, pid=pid, rest=struct.pack("<IIqIi", 20, 0, state, 0, following))

    capture.perf(traced(1000, 100, 2, 0, "io_schedule"), traced(1020, 0, 0, 100))
    capture.perf(traced(2000, 100, 0x100, 0), traced(2300, 0, 0, 100))
    capture.perf(traced(3000, 100, 0x20, 0), traced(9000, 0, 0, 0))
    assert capture.figures(tmp_path)["off_cpu"]["by_reason"] == NO_TIME | {"io": 20, "preempted": 300}


@needs_perf
@needs_root
@pytest.mark.parametrize("scope", [[], ["-a"]], ids=["command", "system"])
def test_a_real_program_waits_where_and_why_it_does(tmp_path, scope):
    program = compiled(tmp_path / "waits", "waits", *NO_FRAME_POINTERS)
    # Without timer samples, and with the small copy that suffices, a busy machine cannot fill the rings.
    stacks = ["--call-graph", "dwarf", "--set", "cpu_pmu.stack_bytes=1024", "--set", "cpu_pmu.ring_kib=8192"]
    figures = record(tmp_path, *scope, "--off-cpu", "-F", 0, *stacks, "--", program, 100)
    assert_waits(figures, 100)
    assert figures["samples"] == 0
    assert all(thread["off_cpu_ns"] == 0 for thread in figures["threads"] if thread["tid"] == 0)
