"""Kernel events from the real kernel, in an instance of the capture's own."""

import os
import signal
import subprocess
import sys

import pytest
from ftrace_support import CALLS, hits, listed, lost_by_cpu, markers, needs_provider, start_of
from harness import FAULTY_GHARIAL, GHARIAL, PROGRAMS, apc_check, report, run, run_json, wait_until

pytest_plugins = ["ftrace_support"]
pytestmark = [needs_provider, pytest.mark.usefixtures("tracefs")]

ENTER, EXIT = "raw_syscalls/sys_enter", "raw_syscalls/sys_exit"
LANDLOCK_RESTRICT_SELF = 446  # on every architecture


@pytest.mark.parametrize("isolation", ["host", "process"])
def test_a_commands_calls_are_counted_exactly_while_another_program_makes_the_same(lab, isolation):
    lab.use_board(isolation)
    with subprocess.Popen(["sh", "-c", f"while {CALLS} 30; do :; done"]) as other:
        try:
            capture, _ = lab.record("syscall/getppid", CALLS, 10_000)
        finally:
            other.kill()
    figures = report(capture)
    assert figures["events"] == {ENTER: 10_000, EXIT: 10_000} and figures["lost"] == 0
    assert [(call["name"], call["calls"]) for call in figures["syscalls"]] == [("getppid", 10_000)]
    assert apc_check(capture)["ftrace_events"] == {"sys_enter": 10_000, "sys_exit": 10_000}


def test_each_event_is_in_exactly_one_capture_of_a_rotation(lab, tmp_path):
    script = f"for turn in 1 2 3 4 5 6 7 8; do {CALLS} 1000; sleep 0.3; done"
    flags = [*lab.arguments("syscall/getppid", {}), "--rotate", 1, "-o", tmp_path / "r.apc"]
    run("record", *flags, "sh", "-c", script)
    counts = [report(capture)["events"].get(ENTER, 0) for capture in sorted(tmp_path.glob("r-*.apc"))]
    assert sum(counts) == 8001 and counts[1] > 0, "the shell itself calls getppid once"


def test_the_command_sees_no_mount_and_no_descriptor_of_ours(lab):
    look = ["sh", "-c", "grep -c tracefs /proc/self/mounts; ls /proc/self/fd"]
    result = run("record", "-o", lab.next_capture(), *lab.arguments("sched/*", {}), *look)
    assert result.stdout == run(*look[1:], program="sh").stdout


def test_a_running_process_is_followed_with_its_early_and_late_threads_and_children(lab):
    with subprocess.Popen([PROGRAMS / "resident"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as target:
        assert target.stdout.readline() == "ready\n"
        with lab.start("sched_process_exit", "-p", target.pid) as recorder:
            run(30, program=CALLS)
            target.communicate("\n")
            recorder.end()
    assert [event["fields"]["comm"] for event in listed(recorder.capture)] == ["resident"] * 5


def test_scope_system_takes_in_other_processes(lab):
    with lab.start("sched_process_exec", "sleep", 600, scope="system") as recorder:
        run(3, program=CALLS)
        recorder.end(signal.SIGINT)
    assert str(CALLS) in [event["fields"]["filename"] for event in listed(recorder.capture)]


@pytest.mark.parametrize(
    "events, expected",
    [
        ("sched/sched_process_fork,sched:sched_process_wait", {"fork": 2, "wait": 1}),
        ("sched_process_exit", {"exit": 3}),
        ("sched/sched_process_e?it,*/sched_process_fo*", {"exit": 3, "fork": 2}),
        ('sched_process_exit if comm == "a,b" || comm ~ "calls*",sched_process_wait', {"exit": 3, "wait": 1}),
        ('sched/sched_process_exi*,sched_process_exit if comm == "x"', {}),
        ('sched_process_exit if comm == "x",sched_process_exit if pid > 0', {"exit": 3}),
        ('sched_process_exit if comm == "x",sched_process_exit', {"exit": 3}),
    ],
)
def test_names_globs_and_filters(lab, events, expected):
    capture, _ = lab.record(events, CALLS, 3)
    assert hits(capture) == {f"sched/sched_process_{name}": count for name, count in expected.items()}


def test_a_category_skips_what_this_kernel_lacks_without_a_word(lab):
    capture, said = lab.record("sched", CALLS, 3)
    found = hits(capture)
    assert found["task/task_newtask"] == 2 and found["sched/sched_switch"] > 0
    assert "sched/sched_stat_runtime" not in found and "warning" not in said


def test_each_bad_item_is_named_and_the_rest_is_recorded(lab):
    bad = {
        "sched/nope": "no such event",
        "nothing": "no event, group or category",
        "category/nothing": "binder_driver, binder_lock",
        "syscall/nope": "no system call",
        "../instances": "group's name",
        "sched/../../x": "event's name",
        "sched/sched_switch when": "GROUP/EVENT if FILTER",
        "kprobe/do_exit+8": "function's name",
        "kprobe/0xffff": "function's name",
        "atrace/gfx": "Android's atrace",
        "ftrace/wakeup": "only print",
        "sched/sched_waking": "the kernel refused the filter 'nope == 1': Field not found",
    }
    items = [*list(bad)[:-1], "sched/sched_waking if nope == 1", "sched/sched_wakeup if pid > 0\n0", "syscall/getppid"]
    capture, said = lab.record(",".join(items), CALLS, 9)
    for item, cause in bad.items():
        assert any(f"{item} is not recorded" in line and cause in line for line in said.splitlines()), (item, said)
    assert "line break" in said
    assert hits(capture) == {ENTER: 9, EXIT: 9}


def test_a_number_is_not_passed_on_as_a_functions_place_in_the_kernels_list(lab):
    _, said = lab.record("syscall/getppid", CALLS, 3, graph_filters="8250*")
    assert "'8250*' is left out" in said and "function_graph is not recorded: none of its functions is left" in said


def test_a_capture_with_no_good_event_says_so_and_is_still_written(lab):
    capture, said = lab.record("sched/nope", "true")
    assert report(capture)["providers"]["ftrace"]["state"] == "unavailable" and "none of the events" in said


@pytest.mark.parametrize("as_pages", ["yes", "no"])
def test_every_event_is_either_recorded_or_counted_as_lost_on_its_cpu(lab, as_pages):
    # The agent is the shell's parent, and cannot read while it is stopped.
    script = f"kill -STOP $PPID; {CALLS} 30000; kill -CONT $PPID"
    events = 'raw_syscalls/sys_exit if ret > 1 && comm ~ "calls*" && id == ' + str(getppid_number(lab))
    capture, said = lab.record(events, "sh", "-c", script, buffer_kib=16, efficient_ftrace=as_pages)
    figures = report(capture)
    assert figures["lost"] > 20_000 and figures["lost"] + figures["events"][EXIT] == 30_000
    assert figures["trace"]["overruns"] == lost_by_cpu(said) and "buffer_kib" in said
    assert apc_check(capture)["ftrace_events"]["sys_exit"] == figures["events"][EXIT]


def getppid_number(lab):
    return listed(lab.record("syscall/getppid", CALLS, 1)[0])[0]["fields"]["id"]


MARK_TIMES = """
import os, sys, time
marker = os.open(sys.argv[1], os.O_WRONLY)
for pause in (0, 0.2, 0):
    time.sleep(pause)
    before = time.clock_gettime_ns(time.CLOCK_MONOTONIC_RAW)
    os.write(marker, f"{sys.argv[2]} {before}".encode())
    print(time.clock_gettime_ns(time.CLOCK_MONOTONIC_RAW))
    os.write(marker, b"not wanted")
"""


@pytest.mark.parametrize("clock, as_pages", [("auto", "yes"), ("boot", "yes"), ("local", "yes"), ("mono", "no")])
def test_any_trace_clock_is_converted_to_the_captures(lab, tracefs, clock, as_pages):
    capture, word = lab.next_capture(), f"time{os.getpid()}"
    flags = lab.arguments("print", {"clock": clock, "efficient_ftrace": as_pages, "marker_filter": word})
    output = run("record", "-o", capture, *flags, sys.executable, "-c", MARK_TIMES, tracefs / "trace_marker", word)
    start = start_of(capture)
    events = listed(capture)
    assert len(events) == 3
    for event, after in zip(events, output.stdout.split(), strict=True):
        slack = 0 if clock == "auto" else 300_000
        assert int(event["fields"]["buf"].split()[1]) - slack <= start + event["time_ns"] <= int(after) + slack


def test_markers_become_spans_and_counters_and_are_filtered_by_prefix(lab, tracefs):
    pid = os.getpid()
    texts = [f"B|{pid}|draw", f"C|{pid}|depth|7", f"C|{pid}|noise|1", f"E|{pid}", "plain"]
    rules = f"!C|*|noise,B|{pid}|,C|{pid}|,E|{pid}"
    capture, _ = lab.record("print", CALLS, 3, tracefs / "trace_marker", *texts, marker_filter=rules)
    assert markers(capture) == [texts[0], texts[1], texts[3]]
    figures = report(capture)
    assert "draw" in str(figures["spans"])
    assert [counter["sum"] for name, counter in figures["counters"].items() if "depth" in name] == [7]


def test_bprint_in_an_instance_brings_a_warning_that_offers_the_top_level_buffer(lab):
    capture, said = lab.record("ftrace/bprint,syscall/getppid", CALLS, 3)
    assert "ftrace/bprint is not recorded" in said and "--set ftrace.instance=top" in said
    assert hits(capture)[ENTER] == 3


def test_a_pointer_to_one_of_the_kernels_constant_strings_is_shown_as_its_text(lab, tracefs):
    if not (tracefs / "events/rcu/rcu_utilization").exists():
        pytest.skip("this kernel has no rcu/rcu_utilization")
    capture, _ = lab.record("rcu/rcu_utilization", "sleep", 0.01)
    result = run("report", capture, "--list-events")
    assert "rcu/rcu_utilization: Start context switch\n" in result.stdout and result.stderr == ""


def test_the_last_system_calls_have_names_though_the_table_is_longer_than_one_attribute(lab):
    call = f"import ctypes; ctypes.CDLL(None).syscall({LANDLOCK_RESTRICT_SELF}, -1, 0)"
    figures = report(lab.record("raw_syscalls/*", sys.executable, "-c", call)[0])
    assert "landlock_restrict_self" in [row["name"] for row in figures["syscalls"]]


def test_run_queue_latency_is_of_the_command_and_not_of_those_that_it_meets(lab):
    pin = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    with subprocess.Popen([*pin, "sh", "-c", "while :; do :; done"]) as other:
        try:
            capture, _ = lab.record("sched/*", *pin, "sh", "-c", "for n in 1 2 3 4 5; do sleep 0.02; done")
        finally:
            other.kill()
    waited = report(capture)["run_queue"]
    met = {event["tid"] for event in listed(capture, "sched_switch")} - {row["tid"] for row in waited} - {0}
    assert met, "the busy loop, or on a loaded machine whichever ran between it and the command"
    assert [row["name"] for row in waited].count("sleep") == 5 and len(waited) == 6


def test_a_cgroup_brings_a_warning_that_it_does_not_limit_events(lab):
    _, said = lab.record("sched_process_fork", "--cgroup", "/", "-a", "true")
    assert "--cgroup does not limit kernel events: they are those of the whole system" in said


def test_a_flood_leaves_no_disk_space_reserved_beyond_its_end(lab):
    data = (lab.record("syscall/getppid", CALLS, 90_000)[0] / "0000000000").stat()
    assert data.st_size > 1 << 20 and data.st_blocks * 512 < data.st_size + (1 << 20)


def test_kernel_symbols_are_stored_only_for_events_with_addresses(lab):
    plain, _ = lab.record("sched_switch,print", CALLS, 3)
    assert "perf_attrs.kallsyms" not in apc_check(plain)["messages"]
    named, _ = lab.record("kmem/kmalloc", CALLS, 3)
    assert listed(named)[0]["symbols"]["call_site"]


COUNTERS = """<events><category name="Mine">
  <event counter="ftrace_forks" tracepoint="sched/sched_process_fork" title="Mine" name="Forks" class="incident"/>
  <event counter="ftrace_absent" enable="no/such" regex="^such" title="Mine" name="Absent" class="incident"/>
  <event counter="ftrace_marks" regex="^tracing_mark_write: WORD ([0-9]+)" title="Mine" name="Marks" class="absolute"/>
</category></events>"""


@pytest.mark.parametrize("as_pages", ["yes", "no"])
def test_gatords_counters_and_users_own(lab, tracefs, as_pages):
    word = f"level{os.getpid()}"
    (lab.folder / "mine.xml").write_text(COUNTERS.replace("WORD", word))
    flags = ["-E", lab.folder / "mine.xml", "-C", "ftrace_forks,ftrace_absent,ftrace_marks,ftrace_kmem_kmalloc"]
    command = [CALLS, 3, tracefs / "trace_marker", f"{word} 42"]
    capture, said = lab.record("", *flags, *command, efficient_ftrace=as_pages)
    figures = report(capture)
    counters = figures["counters"]
    assert counters["ftrace_forks"]["sum"] == 2 and counters["ftrace_marks"]["sum"] == 42
    assert counters["ftrace_kmem_kmalloc"]["sum"] >= 8 * figures["events"]["kmem/kmalloc"] > 0
    assert "ftrace_absent is not recorded: no/such: this kernel has no such event" in said
    assert list(apc_check(capture)["external_streams"]).count("FTRACE 2" if as_pages == "yes" else "FTRACE 1") == 1


@pytest.mark.parametrize("attribute", ['tracepoint="../../x"', 'enable="sched/*"', ""])
def test_a_counter_that_names_no_one_event_is_refused_with_its_line(lab, attribute):
    path = lab.folder / "bad.xml"
    path.write_text(
        f'<events><category name="M">\n<event counter="ftrace_x" {attribute} title="a" name="b"/></category></events>'
    )
    result = run("list", "-E", path, status=None)
    assert result.returncode != 0 and "bad.xml:2" in result.stderr and "ftrace_x" in result.stderr


def test_a_flight_dump_opens_alone_after_its_formats_have_left_the_window(lab):
    rounds = lab.folder / "rounds"
    script = f"while {CALLS} 3000; do echo >> {rounds}; sleep 0.01; done"
    with lab.start("syscall/getppid", "--flight", 0.3, "--flight-memory", "1M", "sh", "-c", script) as recorder:
        wait_until(lambda: rounds.exists() and rounds.stat().st_size > 20, "several times the memory")
        recorder.process.send_signal(signal.SIGUSR1)
        recorder.await_line("dumped")
        recorder.end(signal.SIGINT)
    figures = report(lab.folder / "1-1.apc")
    assert 0 < figures["events"][ENTER] < 30_000 and figures["trace"]["unknown_records"] == 0


def test_without_events_tracefs_is_left_alone(lab):
    """Every way to it would need a file of tracefs to be opened, and the faulty agent refuses those."""
    faults = os.environ | {"GHARIAL_FAULTS": "open path~/tracing_on fail=EIO"}
    for events, state in (("", "ok"), ("sched", "unavailable")):
        capture = lab.next_capture()
        run("record", "-o", capture, *lab.arguments(events, {}), "true", program=FAULTY_GHARIAL, env=faults)
        assert report(capture)["providers"]["ftrace"]["state"] == state


def test_list_and_doctor(lab):
    flags = lab.arguments("", {})
    names = [counter["name"] for counter in run_json("list", *flags)]
    assert "ftrace_block_block_rq_issue" in names and not any(name.startswith("atrace") for name in names)
    checks = {check["name"]: check["result"] for check in run_json("doctor", *flags)["checks"]}
    assert checks["tracefs"] == checks["instances"] == checks["trial capture"] == "passed"


def test_in_a_pid_namespace_the_targets_events_are_not_lost(lab):
    capture = lab.next_capture()
    record = [GHARIAL, "record", "-o", capture, *lab.arguments("syscall/getppid", {}), CALLS, 30]
    said = run("--pid", "--fork", "--mount-proc", *record, program="unshare").stderr
    assert "whole system" in said and hits(capture)[ENTER] >= 30
