"""Stacks of real programs, from `gharial record` to the report."""

import platform
import subprocess
from pathlib import Path

import pytest
from capture_builder import self_counts, total_counts
from cpu_support import needs_perf, record
from test_unwind_support import NO_FRAME_POINTERS, assert_clock_stacks, assert_whole_stacks, compiled

pytestmark = needs_perf
DWARF = ["--call-graph", "dwarf", "-F", 499]
ONLY_DEBUG_FRAME = ["-g", "-fno-asynchronous-unwind-tables"]


def assert_no_stack_is_cut(figures):
    """But for those of `touch_stack`: the kernel cannot copy a page that it is still faulting in."""
    assert figures["cut_stacks"]["count"] <= total_counts(figures).get("touch_stack", 0)


@pytest.mark.parametrize("flags", [[], ONLY_DEBUG_FRAME, ["-static"]], ids=["eh_frame", "debug_frame", "static"])
def test_stacks_without_frame_pointers_are_whole(tmp_path, flags):
    program = compiled(tmp_path / "frames", "frames", *NO_FRAME_POINTERS, *flags)
    # An x86 signal frame can be larger than the usual copy.
    figures = record(tmp_path, *DWARF, "--set", "cpu_pmu.stack_bytes=16384", "--", program, 100)
    assert_whole_stacks(figures)
    assert_clock_stacks(figures)
    assert_no_stack_is_cut(figures)
    assert figures["broken_stacks"]["share"] < 0.05


@pytest.mark.full
@pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64")
def test_a_32_bit_x86_process(tmp_path):
    try:
        program = compiled(tmp_path / "frames", "frames", *NO_FRAME_POINTERS, "-static", compiler="i686-linux-gnu-gcc")
        subprocess.run([program, "0"], check=True)
    except OSError:
        pytest.skip("needs i686-linux-gnu-gcc, and a kernel that runs its programs")
    assert_whole_stacks(record(tmp_path, *DWARF, "--", program, 100), ["plain_leaf", "sorting_leaf", "thread_leaf"])


@pytest.mark.parametrize("method, cause", [("fp", "depth_limit"), ("dwarf", "stack_copy")])
def test_deep_recursion_is_reported_as_cut(tmp_path, method, cause):
    program = compiled(tmp_path / "frames", "frames", "-O0")
    too_deep = int(Path("/proc/sys/kernel/perf_event_max_stack").read_text()) + 200
    for depth in (20, too_deep):
        figures = record(tmp_path, "--force", "--call-graph", method, "-F", 499, "--", program, 100, depth)
        leaf = self_counts(figures)["deep_leaf"]
        if depth == too_deep:
            assert figures["cut_stacks"]["by_cause"][cause] >= leaf and figures["cut_stacks"]["share"] > 0.5
        else:
            assert_no_stack_is_cut(figures)
            assert total_counts(figures)["main"] >= leaf
