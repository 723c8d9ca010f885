"""--per-thread."""

import shutil

import pytest
from cpu_support import (
    FAULTS_AND_NAPS,
    THREE_QUARTERS,
    let_work,
    needs_perf,
    notes,
    record,
    recording,
    waiting_program,
    with_faults,
)
from harness import needs_root, report, run

pytestmark = needs_perf

FAULTS = "PERF_COUNT_SW_PAGE_FAULTS"
PER_THREAD = ["-F", 0, "--per-thread", "-C", f"{FAULTS},PERF_COUNT_SW_CPU_CLOCK"]


def sums_of(result, name, counter=FAULTS):
    return sorted(task["sum"] for task in result["counters"][counter]["tasks"].values() if task["name"] == name)


@needs_root
def test_threads_that_exit_keep_their_counts_and_strangers_have_none(tmp_path, board):
    capture = tmp_path / "cpu.apc"
    with (
        waiting_program("spawner") as target,
        recording(capture, target, "--board", board, *PER_THREAD, "-p", target.pid),
    ):
        target.stdin.write(b"x")
        run(20000, 0, program=FAULTS_AND_NAPS)
        let_work(target)
    result = report(capture)
    workers = sums_of(result, "worker")
    assert len(workers) == 60
    assert 500 <= workers[0] <= workers[-1] < 520
    assert 60 * 500 <= result["counters"][FAULTS]["sum"] < 60 * 500 + 1000


@needs_root
def test_a_commands_children_are_counted_apart(tmp_path):
    work = f"{FAULTS_AND_NAPS} 3000 5 & {FAULTS_AND_NAPS} 9000 5 & {THREE_QUARTERS} 200; wait"
    result = record(tmp_path, *PER_THREAD, "--", "sh", "-c", work)
    fewer, more = sums_of(result, "faults_and_naps")
    assert 3000 <= fewer < 3300
    assert 9000 <= more < 9300
    (nanoseconds,) = sums_of(result, "three_quarters", "PERF_COUNT_SW_CPU_CLOCK")
    assert 0.7 < nanoseconds / 200e6 < 1.6


@needs_root
def test_a_switch_belongs_to_the_thread_that_left(tmp_path):
    result = record(
        tmp_path, "-F", 0, "-a", "--per-thread", "--", shutil.copy(FAULTS_AND_NAPS, tmp_path / "napper"), 0, 200
    )
    (switches,) = sums_of(result, "napper", "PERF_COUNT_SW_CONTEXT_SWITCHES")
    assert switches >= 180


def test_without_the_privilege_counts_are_kept_for_each_cpu(tmp_path):
    faults = with_faults("perf_event_open pid=-1 fail=EACCES")
    result = record(tmp_path, *PER_THREAD, "--", FAULTS_AND_NAPS, 3000, 0, **faults)
    assert "counters are kept for each CPU only" in notes(result)
    assert result["counters"][FAULTS]["sum"] == pytest.approx(3150, abs=150)
