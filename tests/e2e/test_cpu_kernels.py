"""Older kernels, as the system-call seam plays them: see tests/faulty/aged_kernel.hpp."""

import os

import pytest
from cpu_support import (
    FAULTS_AND_NAPS,
    THREE_QUARTERS,
    assert_sampled_once,
    let_work,
    needs_perf,
    notes,
    only_thread,
    record,
    recording,
    samples_in,
    waiting_program,
)
from harness import FAULTY_GHARIAL, PROGRAMS, apc_check, needs_root, report, run_json

pytestmark = needs_perf


def on_linux(version):
    return {"program": FAULTY_GHARIAL, "env": {**os.environ, "GHARIAL_KERNEL": "{}.{}".format(*version)}}


def assert_on_the_captures_clock(result):
    # The stand-in's own clock is decades away.
    assert 0 < result["duration_ns"] < 120e9


@pytest.mark.parametrize("version", [(3, 4), (3, 10), (3, 14), (3, 18), (4, 1), (4, 9), (5, 15)], ids=str)
def test_a_profile_has_names_stacks_and_counters(tmp_path, version):
    result = record(tmp_path, "--kernel", "no", "--", THREE_QUARTERS, 200, **on_linux(version))
    assert_sampled_once(result, "outer", 150)
    assert_on_the_captures_clock(result)
    assert result["counters"]["PERF_COUNT_SW_PAGE_FAULTS"]["sum"] > 0
    assert ("context switches are not recorded" in notes(result)) == (version < (4, 3))
    assert apc_check(tmp_path / "cpu.apc")["samples"] == result["samples"]


def test_the_oldest_follows_forks_and_execs(tmp_path):
    family = [PROGRAMS / "family", PROGRAMS / "loadable.so", THREE_QUARTERS, 200]
    result = record(tmp_path, "--kernel", "no", "--", *family, **on_linux((3, 4)))
    for function in "in_thread", "in_child", "in_library":
        assert_sampled_once(result, function, 200)
    assert_sampled_once(result, "hot", 150)


def test_the_oldest_attaches_to_a_process(tmp_path):
    capture = tmp_path / "cpu.apc"
    with (
        waiting_program("resident") as target,
        recording(capture, target, "--kernel", "no", "-p", target.pid, **on_linux((3, 4))),
    ):
        let_work(target)
    result = report(capture)
    assert_on_the_captures_clock(result)
    for function in "in_early_thread", "in_late_child":
        assert_sampled_once(result, function, 200)


@needs_root
def test_the_oldest_counts_for_each_thread(tmp_path):
    result = record(tmp_path, "-F", 0, "--per-thread", "--", FAULTS_AND_NAPS, 3000, 0, **on_linux((3, 4)))
    thread = only_thread(result["counters"]["PERF_COUNT_SW_PAGE_FAULTS"])
    assert 3000 <= thread["sum"] < 3300


@pytest.mark.parametrize("version", [(3, 4), (3, 18)], ids=str)
def test_frame_pointers_stand_in_where_stacks_cannot_be_copied(tmp_path, version):
    result = record(tmp_path, "--kernel", "no", "--call-graph", "dwarf", "--", THREE_QUARTERS, 100, **on_linux(version))
    assert samples_in(result, "outer", "total") > 40
    assert ("stacks follow frame pointers" in notes(result)) == (version < (3, 7))


def test_off_cpu_time_is_declined_without_switch_records(tmp_path):
    result = record(tmp_path, "--off-cpu", "-F", 0, "--", FAULTS_AND_NAPS, 0, 5, **on_linux((4, 1)))
    assert result["off_cpu"] is None
    assert "off-CPU time is not recorded" in notes(result)


def test_doctor_passes_the_oldest():
    checks = {check["name"]: check["result"] for check in run_json("doctor", status=None, **on_linux((3, 4)))["checks"]}
    assert checks["perf on own processes"] == checks["locked memory"] == "passed"
