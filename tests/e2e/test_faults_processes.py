"""Thousands of processes that live for a millisecond each."""

import os
import resource
import shutil
import signal

import pytest
from fault_support import (
    FAULTS,
    assert_nothing_is_left,
    assert_samples_add_up,
    needs_kernel_providers,
    providers,
    sampling_every_fault,
)
from harness import PROGRAMS, report, wait_until
from recorder import Recorder

pytest_plugins = ["ftrace_support"]
pytestmark = [needs_kernel_providers, pytest.mark.usefixtures("lab")]

PROCESSES, PAGES = 3000, 5


def few_descriptors():
    """Far fewer than there are processes, so that one kept for each would show."""
    limit = 150 + 16 * os.cpu_count()
    resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))


@pytest.mark.parametrize("isolation", ["host", pytest.param("process", marks=pytest.mark.full)])
def test_each_is_recorded_and_named_or_counted_as_lost(tmp_path, tracefs, isolation):
    brief = shutil.copy(PROGRAMS / "faults_and_naps", tmp_path / "brief")
    storm = f"for i in $(seq {PROCESSES // 2}); do {brief} {PAGES} 0; done"
    flags = providers(tmp_path, ["cpu_pmu", "ftrace", "system"], isolation)
    flags += [*sampling_every_fault(tmp_path, "Linux_proc_rss", "Linux_proc_io_read"), "--poll-rate", 100]
    flags += ["-e", f'sched_process_exec if filename == "{brief}"']
    command = ["sh", "-c", f"{storm} & {storm}; wait; touch done; exec sleep 600"]
    with Recorder(tmp_path / "a.apc", *flags, "--", *command, cwd=tmp_path, preexec_fn=few_descriptors) as recorder:
        wait_until((tmp_path / "done").exists, "the storm to pass", 300)
        recorder.end(signal.SIGINT)
    assert_nothing_is_left(tracefs, recorder.process.pid)
    assert "Too many open files" not in recorder.said()

    figures = report(tmp_path / "a.apc")
    assert figures["complete"] and figures["counters"]["Linux_proc_rss"]["values"] > 0
    assert figures["events"]["sched/sched_process_exec"] + figures["providers"]["ftrace"]["lost"] == PROCESSES
    assert figures["counters"][FAULTS]["sum"] > PROCESSES * PAGES
    assert_samples_add_up(figures, other_records=20 * PROCESSES)
    lost = figures["providers"]["cpu_pmu"]["lost"]
    named = sum(thread["name"] == "brief" for thread in figures["threads"])
    assert PROCESSES - lost <= named <= PROCESSES
    in_place = sum(function["self"] for function in figures["functions"] if function["name"] == "fault_in")
    assert in_place >= (PROCESSES - lost) * PAGES
