"""What cpu_pmu records, on the real kernel."""

import contextlib
import os
import re
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from cpu_support import (
    FAULTS_AND_NAPS,
    RATE,
    THREE_QUARTERS,
    assert_sampled_once,
    data_of,
    finish,
    in_background,
    let_work,
    needs_perf,
    notes,
    record,
    recording,
    samples_in,
    wait_for_start,
    waiting_program,
    with_faults,
)
from harness import GHARIAL, PROGRAMS, apc_check, needs_root, report, run, run_json, wait_until

pytestmark = needs_perf

RESIDENT_WORK = ["in_main_thread", "in_early_thread", "in_early_child", "in_late_thread", "in_late_child"]


def test_three_quarters_of_the_time_is_reported_so(tmp_path, board):
    result = record(tmp_path, "--board", board, "--", THREE_QUARTERS, 1500)
    assert (result["lost"], result["complete"], result["providers"]["cpu_pmu"]["state"]) == (0, True, "ok")
    assert samples_in(result, "hot") / result["samples"] == pytest.approx(0.75, abs=0.03)
    assert samples_in(result, "cold") / result["samples"] == pytest.approx(0.25, abs=0.03)
    assert_sampled_once(result, "main", 1500)
    # Nothing from before the exec.
    assert {thread["name"] for thread in result["threads"] if thread["samples"]} == {"three_quarters"}


@pytest.mark.parametrize("rate", [1, 4])
def test_counters_are_read_at_a_low_poll_rate_while_it_samples(tmp_path, rate):
    result = record(tmp_path, "--poll-rate", rate, "-C", "PERF_COUNT_SW_TASK_CLOCK", "--", THREE_QUARTERS, 1500)
    counter = result["counters"]["PERF_COUNT_SW_TASK_CLOCK"]
    reads = max(cpu["values"] for cpu in counter["instances"].values())
    # The last follows the stop, and one may be a little early.
    assert 2 <= reads <= rate * result["duration_ns"] / 1e9 + 2
    assert counter["sum"] == pytest.approx(1500e6, rel=0.25)
    assert_sampled_once(result, "main", 1500)


def test_stacks_hold_the_right_callers(tmp_path):
    result = record(tmp_path, "--", THREE_QUARTERS, 400)
    hot, cold = samples_in(result, "hot"), samples_in(result, "cold")
    assert hot > 200
    # A sample can land in a prologue, where the caller's frame is not linked yet.
    for caller in "inner", "outer":
        assert hot - 3 <= samples_in(result, caller, "total") <= result["samples"] - cold
    assert samples_in(result, "main", "total") >= hot + cold - 3


def test_without_call_graphs_there_are_no_callers(tmp_path):
    result = record(tmp_path, "--call-graph", "none", "-F", 4000, "--", THREE_QUARTERS, 200)
    assert samples_in(result, "hot") > 400
    assert all(function["self"] == function["total"] for function in result["functions"])


def test_threads_children_libraries_and_exec_are_followed(tmp_path, board):
    family = [PROGRAMS / "family", PROGRAMS / "loadable.so", THREE_QUARTERS, 400]
    result = record(tmp_path, "--board", board, "--", *family)
    for function in "in_thread", "in_child", "in_library":
        assert_sampled_once(result, function, 200)
    assert_sampled_once(result, "hot", 300)
    busy = [thread for thread in result["threads"] if thread["samples"] > 100]
    assert sorted(thread["name"] for thread in busy) == ["family", "helper", "three_quarters"]
    assert len({thread["pid"] for thread in busy}) == 2


def test_a_pid_covers_its_threads_and_children_and_nothing_else(tmp_path, board):
    capture = tmp_path / "cpu.apc"
    with (
        waiting_program("resident") as target,
        recording(capture, target, "--board", board, "-p", target.pid),
    ):
        run(100, program=THREE_QUARTERS)
        let_work(target)
    result = report(capture)
    for function in RESIDENT_WORK:
        assert_sampled_once(result, function, 200)
    assert (samples_in(result, "hot"), result["lost"]) == (0, 0)


@pytest.mark.parametrize("inherit", ["no", "yes"])
def test_only_inherit_no_leaves_out_a_commands_threads_and_children(tmp_path, inherit):
    family = [PROGRAMS / "family", PROGRAMS / "loadable.so", THREE_QUARTERS, 100]
    result = record(tmp_path, "--kernel", "no", "--set", f"cpu_pmu.inherit={inherit}", "--", *family)
    assert_sampled_once(result, "in_library", 200)
    assert [samples_in(result, name) > 0 for name in ("in_thread", "in_child")] == [inherit != "no"] * 2


def test_inherit_no_attaches_to_the_given_thread_alone(tmp_path):
    capture = tmp_path / "cpu.apc"
    with waiting_program("resident") as target:
        (thread,) = set(os.listdir(f"/proc/{target.pid}/task")) - {str(target.pid)}
        with recording(capture, target, "--kernel", "no", "--set", "cpu_pmu.inherit=no", "-p", thread):
            let_work(target)
    result = report(capture)
    assert_sampled_once(result, "in_early_thread", 200)
    assert [name for name in RESIDENT_WORK if samples_in(result, name)] == ["in_early_thread"]


def test_a_ring_can_be_sized_in_pages(tmp_path):
    script = "grep perf_event /proc/$PPID/maps"
    maps = run("record", "-o", tmp_path / "cpu.apc", "--set", "cpu_pmu.ring_pages=16", "--", "sh", "-c", script).stdout
    ranges = [line.split()[0].split("-") for line in maps.splitlines()]
    assert {int(end, 16) - int(start, 16) for start, end in ranges} == {17 * resource.getpagesize()}


@needs_root
def test_a_cgroups_path_cannot_leave_its_file_system(tmp_path):
    provider = record(tmp_path, "--cgroup", f"../../..{tmp_path}", "-t", 0.05)["providers"]["cpu_pmu"]
    assert "may not have `..`" in provider["reason"]


@needs_root
def test_system_wide_covers_old_and_new_processes(tmp_path, board):
    capture = tmp_path / "cpu.apc"
    # Other runs of these programs are recorded too, so this one has a name of its own.
    name = f"new-{os.getpid()}"
    shutil.copy(THREE_QUARTERS, tmp_path / name)
    with waiting_program("resident") as target, recording(capture, target, "--board", board, "-a"):
        let_work(target)
        run(200, program=tmp_path / name)
    result = report(capture)
    for function in [*RESIDENT_WORK, "hot"]:
        assert samples_in(result, function) > 100, function
    threads = result["threads"]
    assert [each["name"] for each in threads if each["tid"] == target.pid and each["samples"] > 100] == ["resident"]
    assert len([each for each in threads if each["name"] == name and each["samples"] > 100]) == 1


def test_threads_that_start_while_attaching_are_counted_once(tmp_path):
    capture = tmp_path / "cpu.apc"
    # Slow opens stretch the attachment across the time in which the threads start.
    faults = with_faults("perf_event_open pid>0 delay=1")
    with waiting_program("spawner") as target:
        command = [faults["program"], "record", "-o", capture, "-C", "PERF_COUNT_SW_PAGE_FAULTS", "-p", target.pid]
        with in_background(*command, env=faults["env"]) as recorder:
            wait_until(lambda: "[perf_event]" in Path(f"/proc/{recorder.pid}/maps").read_text(), "the rings")
            target.stdin.write(b"x")
            wait_for_start(recorder, capture, target)
            let_work(target)
            finish(recorder)
    result = report(capture)
    # One worker more or less would be 500.
    assert 0 <= result["counters"]["PERF_COUNT_SW_PAGE_FAULTS"]["sum"] - 60 * 500 < 500
    assert "attaching" not in notes(result)


def limit_descriptors(soft, hard):
    return lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))


def test_the_limit_on_descriptors_is_raised_for_many_threads(tmp_path):
    capture = tmp_path / "cpu.apc"
    limit = limit_descriptors(128, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
    with waiting_program("resident", 64) as target, recording(capture, target, "-p", target.pid, preexec_fn=limit):
        let_work(target)
    assert_sampled_once(report(capture), "in_early_thread", 200)


def test_a_hard_limit_on_descriptors_is_named(tmp_path):
    with waiting_program("resident", 200) as target:
        result = record(tmp_path, "-p", target.pid, "-t", 0.1, preexec_fn=limit_descriptors(400, 400))
    assert result["complete"]
    assert "the limit is 400; raise `ulimit -Hn`" in result["providers"]["cpu_pmu"]["reason"]


@pytest.mark.parametrize(
    ("rate", "wish", "recorded"), [(RATE, "auto", True), (RATE, "no", False), (0, "auto", False), (0, "yes", True)]
)
def test_context_switches_follow_their_option(tmp_path, rate, wish, recorded):
    arguments = ["-F", rate, "--set", f"cpu_pmu.context_switches={wish}"]
    result = record(tmp_path, *arguments, "--", FAULTS_AND_NAPS, 0, 100)
    switches = sum(thread["context_switches"] for thread in result["threads"])
    assert switches >= 90 if recorded else switches == 0
    assert rate != 0 or result["samples"] == 0


@needs_root
def test_software_counters_count_from_the_exec_to_the_end(tmp_path, board):
    result = record(tmp_path, "--board", board, "-F", 0, "-C", "PERF_COUNT_SW_*", "--", FAULTS_AND_NAPS, 5000, 100)
    sums = {name.removeprefix("PERF_COUNT_SW_"): counter["sum"] for name, counter in result["counters"].items()}
    assert len(sums) == 9
    assert 5000 <= sums["PAGE_FAULTS_MIN"] <= sums["PAGE_FAULTS"] < 5300
    assert sums["CONTEXT_SWITCHES"] >= 90
    assert 0 < sums["TASK_CLOCK"] < result["duration_ns"]


@needs_root
def test_a_few_software_counters_are_recorded_by_default(tmp_path):
    offered = {counter["name"] for counter in run_json("list") if counter["provider"] == "cpu_pmu"}
    recorded = offered & record(tmp_path, "--", "true")["counters"].keys()
    software = {f"PERF_COUNT_SW_{name}" for name in ("PAGE_FAULTS", "CONTEXT_SWITCHES", "CPU_MIGRATIONS")}
    # Cycles are offered only where there is a PMU.
    assert recorded == software | {name for name in offered if name.endswith("_ccnt")}


def sampled_on(folder, counter, period):
    path = folder / "configuration.xml"
    path.write_text(
        f'<configurations revision="3"><configuration counter="{counter}" count="{period}"/></configurations>'
    )
    return ["--session", path]


def test_a_counter_with_a_period_replaces_the_timer(tmp_path, board):
    session = sampled_on(tmp_path, "PERF_COUNT_SW_PAGE_FAULTS", 100)
    result = record(tmp_path, "--board", board, *session, "--", FAULTS_AND_NAPS, 20000, 0)
    # Each CPU keeps a remainder of its own.
    assert 199 - os.cpu_count() <= samples_in(result, "fault_in") <= result["samples"] <= 203
    assert sum(result["samples_by_event"].values()) == result["samples"]
    assert 20000 <= result["counters"]["PERF_COUNT_SW_PAGE_FAULTS"]["sum"] < 20300


@pytest.mark.parametrize(
    ("counter", "reason"),
    [("PERF_COUNT_SW_CPU_CLOCK", "at least 10000"), ("PERF_COUNT_SW_CONTEXT_SWITCHES", "in the kernel")],
)
def test_a_period_that_would_mislead_is_refused(tmp_path, counter, reason):
    session = sampled_on(tmp_path, counter, 1)
    result = run("record", "-o", tmp_path / "cpu.apc", *session, "--kernel", "no", "--", "true", status=None)
    assert re.search(f"{counter}.*{reason}", result.stderr)


@needs_root
@pytest.mark.parametrize("kernel", ["yes", "no"])
def test_the_kernel_is_sampled_and_named_when_wanted(tmp_path, kernel):
    result = record(tmp_path, "--kernel", kernel, "--", FAULTS_AND_NAPS, 100000, 0)
    in_kernel = samples_in(result, "handle_mm_fault", "total")
    assert in_kernel > 0 if kernel == "yes" else in_kernel == 0
    assert (b" handle_mm_fault\n" in data_of(tmp_path / "cpu.apc")) == (kernel == "yes")


def test_a_rate_that_is_too_high_is_lowered_and_said(tmp_path):
    result = record(tmp_path, "-F", 200000, "--", THREE_QUARTERS, 5)
    assert re.search(r"sampling at \d+ Hz, not 200000.*perf_event_max_sample_rate", notes(result))
    assert result["samples"] > 0


def is_stopped(pid):
    try:
        states = [status.read_text() for status in Path(f"/proc/{pid}/task").glob("*/status")]
    except OSError:  # a thread ended just then
        return False
    return all(re.search(r"^State:\t[TZ]", state, re.MULTILINE) for state in states)


@contextlib.contextmanager
def stalled(recorder):
    """Stops the recorder, and the processes of its isolated providers."""
    pids = [recorder.pid]
    for status in Path("/proc").glob("[0-9]*/status"):
        with contextlib.suppress(OSError):
            if b"\nPPid:\t%d\n" % recorder.pid in status.read_bytes():
                pids.append(int(status.parent.name))
    try:
        for pid in pids:
            os.kill(pid, signal.SIGSTOP)
        wait_until(lambda: all(map(is_stopped, pids)), "the recorder to stop")
        yield
    finally:
        for pid in pids:
            os.kill(pid, signal.SIGCONT)


@pytest.mark.parametrize("more_follows", [True, False], ids=["by a lost record", "only by the event's count"])
def test_a_stalled_reader_gives_counted_loss(tmp_path, board, more_follows):
    capture = tmp_path / "cpu.apc"
    tiny = ["--set", "cpu_pmu.ring_kib=4", "--set", "cpu_pmu.context_switches=no"]
    arguments = ["--board", board, *tiny, *sampled_on(tmp_path, "PERF_COUNT_SW_PAGE_FAULTS", 1)]
    with waiting_program("spawner") as target:
        target.stdin.write(b"x")
        tasks = Path(f"/proc/{target.pid}/task")
        wait_until(lambda: len(list(tasks.iterdir())) >= 61, "the workers")
        with recording(capture, target, *arguments, "-p", target.pid) as recorder:
            with stalled(recorder):
                size = len(data_of(capture))
                let_work(target)
            if more_follows:
                wait_until(lambda: len(data_of(capture)) > size + 1000, "the rings to be drained")
                target.stdin.close()
                target.wait()
    result = report(capture)
    faults = result["counters"]["PERF_COUNT_SW_PAGE_FAULTS"]["sum"]
    assert result["providers"]["cpu_pmu"]["lost"] == result["lost"] > faults / 2 >= 15000
    # Every fault is either a sample or a loss. The other losses are of the threads' exits and names.
    assert 0 <= result["samples"] + result["lost"] - faults < 150
    assert "cpu_pmu.ring_kib" in notes(result)


def test_a_late_dump_names_an_orphan_that_started_long_before(tmp_path, board):
    # The stream of short processes fills the flight recorder with maps, so that it asks for a fresh start.
    script = f"({THREE_QUARTERS} 60000 & echo $! >orphan); while env true; do :; done"
    flight = ["--flight", 0.5, "--flight-memory", "4M", "--kernel", "no"]
    command = [GHARIAL, "record", "-o", "cpu.apc", "--board", board, *flight, "--", "sh", "-c", script]
    with in_background(*command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as recorder:
        orphan = tmp_path / "orphan"
        wait_until(lambda: orphan.exists() and orphan.read_text(), "the command")
        dumps = []

        def dump_has_restated_maps():
            time.sleep(0.5)
            recorder.send_signal(signal.SIGUSR1)
            dumps.append(
                tmp_path / next(filter(None, (re.search(r"cpu-\d+.apc", line) for line in recorder.stderr)))[0]
            )
            return re.search(rb"r-xp [^\n]*/three_quarters\n", data_of(dumps[-1]))

        try:
            wait_until(dump_has_restated_maps, "a fresh start", seconds=90)
        finally:
            os.kill(int(orphan.read_text()), signal.SIGKILL)
            finish(recorder)
    assert samples_in(report(dumps[-1]), "outer", "total") > 0
    assert apc_check(dumps[-1])["samples"] > 0


@pytest.mark.parametrize("kind", ["command", "pid", pytest.param("system", marks=needs_root), "counter", "no samples"])
def test_the_independent_checker_agrees(tmp_path, board, kind):
    capture = tmp_path / "cpu.apc"
    if kind in ("pid", "system"):
        with waiting_program("resident") as target:
            scope = ["-p", target.pid] if kind == "pid" else ["-a"]
            with recording(capture, target, "--board", board, "-F", 101, *scope):
                let_work(target)
    else:
        choice = {"counter": sampled_on(tmp_path, "PERF_COUNT_SW_PAGE_FAULTS", 100), "no samples": ["-F", 0]}
        run("record", "-o", capture, "--board", board, *choice.get(kind, []), "--", FAULTS_AND_NAPS, 20000, 10)
    ours, theirs = report(capture), apc_check(capture)
    assert theirs["samples"] == ours["samples"]
    assert (ours["samples"] == 0) == (kind == "no samples")
    name = "PERF_COUNT_SW_PAGE_FAULTS"
    assert theirs["counters"][name]["sum"] == ours["counters"][name]["sum"] > 0
    for attribute in (
        b"\x06nosync\x00",
        b"perf.is_system_wide\x01%d" % (kind == "system"),
        b"perf.devices.software.type",
    ):
        assert attribute in data_of(capture)
