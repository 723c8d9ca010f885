"""Kernel events under gatord's command line."""

import shutil

import pytest
from ftrace_support import CALLS, listed, needs_provider
from harness import BUILD, apc_check, report, run, shared

pytest_plugins = ["ftrace_support"]
pytestmark = [needs_provider, pytest.mark.usefixtures("tracefs")]

GATORD = BUILD / "bin/gatord"
FORKS = """<events><category name="Mine">
  <event counter="ftrace_forks" enable="sched/sched_process_fork" regex="^sched_process_fork: comm=calls_and"
         title="Mine" name="Forks" class="incident"/>
</category></events>"""


@pytest.mark.parametrize("efficient, greeting", [("yes", "FTRACE 2"), ("no", "FTRACE 1")])
def test_a_users_counter_comes_as_pages_or_as_text(lab, efficient, greeting):
    (lab.folder / "mine.xml").write_text(FORKS)
    flags = f"-o f.apc -S no -u no -r none -f {efficient} -E mine.xml -C ftrace_forks -x yes --app"
    run(*flags.split(), CALLS, 3, program=GATORD, cwd=lab.folder)
    checked = apc_check(lab.folder / "f.apc")
    assert list(checked["external_streams"]) == [greeting] and checked["ftrace_events"] == {"sched_process_fork": 2}
    assert report(lab.folder / "f.apc")["counters"]["ftrace_forks"]["sum"] == 2


def test_the_reference_captures_command_line(lab, tracefs):
    inputs = shared("reference-captures/inputs")
    if not (tracefs / "events/syscalls").exists():
        pytest.skip("this kernel has no events for single system calls")
    workload = lab.folder / "ref_workload"
    run("-O1", "-pthread", inputs / "workload.c", "-o", workload, program="cc")
    shutil.copy(inputs / "ftrace-events.xml", lab.folder)
    counters = "ftrace_test_fdatasync,ftrace_test_xmit,ftrace_ext4_ext4_da_write,ftrace_block_block_rq_issue"
    flags = f"-o f.apc -S yes -u no -r low -f yes -E ftrace-events.xml -C {counters} -x yes --app"
    run(*flags.split(), workload, 1, 1, "io", program=GATORD, cwd=lab.folder)

    capture, rounds = lab.folder / "f.apc", int((lab.folder / "gauge").read_text())
    # Until its first switch, the workload is listed under the name that it had before exec.
    (tid,) = {event["tid"] for event in listed(capture, "net_dev_xmit") if event["comm"] == workload.name}
    for name in ("sys_enter_fdatasync", "net_dev_xmit"):
        assert sum(event["tid"] == tid for event in listed(capture, name)) == rounds
        assert apc_check(capture)["ftrace_events"][name] >= rounds
    found = report(capture)["counters"]
    assert found["ftrace_test_fdatasync"]["sum"] >= rounds and found["ftrace_test_xmit"]["sum"] >= 1000 * rounds
    assert set(counters.split(",")) <= set(found)
