"""What the tests of unwinding share, here and on Arm. It holds no tests."""

import subprocess

from capture_builder import self_counts, total_counts
from harness import SOURCE

NO_FRAME_POINTERS = ["-O2", "-fomit-frame-pointer", "-fno-optimize-sibling-calls"]
CALLERS = {
    "plain_leaf": ["variable_frame", "plain_caller"],
    "sorting_leaf": ["compare", "sorting_caller"],
    "signal_leaf": ["handler", "signal_caller"],
    "thread_leaf": ["thread_caller"],
}


def compiled(path, source, *flags, compiler="cc"):
    source = SOURCE / f"tests/unwind_programs/{source}.c"
    subprocess.run([compiler, "-w", "-Wl,--build-id", "-pthread", *flags, source, "-o", path], check=True)
    return path


def assert_whole_stacks(figures, leaves=tuple(CALLERS)):
    """Each leaf of frames.c has callers of its own, so their totals hold all of its samples or a stack is wrong."""
    total = total_counts(figures)
    own = self_counts(figures)
    for leaf in leaves:
        assert own.get(leaf, 0) >= 10, leaf
        for caller in CALLERS[leaf]:
            assert total.get(caller, 0) >= own[leaf], (leaf, caller)
    assert total["main"] >= sum(own[leaf] for leaf in leaves if leaf != "thread_leaf")
    assert total["main"] + total["thread_caller"] <= figures["samples"]


def assert_clock_stacks(figures):
    """Most of clock_reader's time is in the vdso, the C library, or the kernel."""
    total = total_counts(figures)
    own = self_counts(figures)
    assert total["clock_caller"] >= total["clock_reader"] >= 10
    # Other callers read the clock too, but two thousand times less often, and through the kernel.
    in_vdso = sum(each["self"] for each in figures["functions"] if each["binary"] == "[vdso]")
    assert total["clock_reader"] - own.get("clock_reader", 0) >= max(0.8 * in_vdso, 0.5 * total["clock_reader"])


def assert_waits(figures, milliseconds, on_lock="on_lock"):
    """Each wait of waits.c lasts at least that long, and has one reason besides preemption."""
    reasons = {function["name"]: function["by_reason"] for function in figures["off_cpu"]["functions"]}
    for function, reason in {"on_timer": "sleep", "on_pipe": "io", on_lock: "lock"}.items():
        # The timer starts before the switch, and the thread may be preempted in between.
        assert reasons[function][reason] + reasons[function]["preempted"] >= 0.9e6 * milliseconds, function
        assert reasons[function][reason] > 0 and reasons[function]["other"] == 0, function
    assert all(thread["off_cpu_ns"] <= figures["duration_ns"] for thread in figures["threads"])
