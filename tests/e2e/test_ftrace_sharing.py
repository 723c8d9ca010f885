"""Captures side by side, beside other tracers, and after one has been killed."""

import os
import signal
import subprocess

import pytest
from ftrace_support import CALLS, controls, hits, instances_of, listed, markers, needs_provider
from harness import apc_check, report, wait_until

pytest_plugins = ["ftrace_support"]
pytestmark = needs_provider

ENTER, EXIT = "raw_syscalls/sys_enter", "raw_syscalls/sys_exit"


def run_calls(count, *more):
    """Returns the pid, whose main thread makes a third of the calls."""
    with subprocess.Popen(list(map(str, [CALLS, count, *more]))) as process:
        assert process.wait() == 0
    return process.pid


def calls_of(capture, pid):
    return sum(event["tid"] == pid for event in listed(capture, ENTER))


def test_two_overlapping_captures_each_count_exactly_and_tracefs_is_as_before(lab, tracefs):
    before = controls(tracefs)
    with subprocess.Popen(
        ["sh", "-c", f"echo; read go; exec {CALLS} 9000"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as target:
        assert target.stdout.readline() == b"\n", "the shell itself calls getppid as it starts"
        with (
            lab.start("syscall/getppid", "-p", target.pid) as first,
            lab.start("syscall/getppid,sched_process_fork", "-p", target.pid) as second,
        ):
            assert all(len(instances_of(tracefs, one.process.pid)) == 1 for one in (first, second))
            target.communicate(b"\n")
            first.end()
            second.end()
    assert hits(first.capture) == {ENTER: 9000, EXIT: 9000}
    assert hits(second.capture) == {ENTER: 9000, EXIT: 9000, "sched/sched_process_fork": 2}
    assert controls(tracefs) == before
    assert not instances_of(tracefs, first.process.pid) + instances_of(tracefs, second.process.pid)


def test_the_next_run_removes_a_killed_captures_instance_and_no_other(lab, tracefs):
    bystander = tracefs / f"instances/gharial-{os.getpid()}_1"
    bystander.mkdir()
    try:
        with lab.start("sched_process_fork", "-a") as living, lab.start("sched_switch", "-a") as killed:
            killed.process.kill()
            killed.process.wait()
            (left,) = instances_of(tracefs, killed.process.pid)
            assert (left / "tracing_on").read_text() == "0\n", "the kernel stops recording for the dead"
            lab.record("", "true")
            assert not left.exists() and bystander.exists()
            pid = run_calls(3)
            living.end(signal.SIGINT)
    finally:
        bystander.rmdir()
    assert sum(event["tid"] == pid for event in listed(living.capture)) == 2


def test_without_instances_captures_share_one_buffer_and_the_last_puts_it_back(lab, lone_buffer):
    (lone_buffer / "tracing_on").write_text("0")
    before = controls(lone_buffer)
    # In a shared buffer the agent chooses the system calls, so it needs room for those of every other test.
    with lab.start("syscall/getppid,print", "-a", clock="mono", buffer_kib=131072) as first:
        early = run_calls(300)
        with lab.start("syscall/getppid,syscall/wait4,sched_process_fork", "-a") as second:
            during = run_calls(9000, lone_buffer / "trace_marker", "hello")
            first.end(signal.SIGINT)
            assert "[mono]" in controls(lone_buffer)["trace_clock"]
            late = run_calls(30)
            second.end(signal.SIGINT)
    assert controls(lone_buffer) == before

    assert [calls_of(first.capture, pid) for pid in (early, during, late)] == [100, 3000, 0]
    assert [calls_of(second.capture, pid) for pid in (early, during, late)] == [0, 3001, 11]
    assert set(hits(first.capture)) == {ENTER, EXIT, "ftrace/print"} and markers(first.capture) == ["hello"]
    assert set(hits(second.capture)) == {ENTER, EXIT, "sched/sched_process_fork"}
    assert report(first.capture)["lost"] == report(second.capture)["lost"] == 0
    assert apc_check(second.capture)["ftrace_events"]["sys_enter"] == hits(second.capture)[ENTER]


def test_what_cannot_be_shared_goes_to_the_first(lab, lone_buffer):
    before = controls(lone_buffer)
    with lab.start("sched_switch if prev_pid == 1", "-a") as first:
        capture, said = lab.record("sched_switch,sched_process_fork", "-a", CALLS, 3)
        assert "sched/sched_switch is not recorded: another capture" in said
        assert list(hits(capture)) == ["sched/sched_process_fork"]
        _, said = lab.record("sched_process_fork", "true", efficient_ftrace="no")
        assert "text cannot be shared" in said
        first.end(signal.SIGINT)
    assert controls(lone_buffer) == before


def test_the_next_run_undoes_a_killed_captures_settings_but_not_what_was_set_since(lab, lone_buffer):
    before = controls(lone_buffer)
    with lab.start("sched_switch if prev_pid == 1", "-a") as killed:
        killed.process.kill()
    assert controls(lone_buffer)["set_event"] == "sched:sched_switch\n"
    (lone_buffer / "trace_clock").write_text("global")
    lab.record("", "true")
    assert controls(lone_buffer) == before | {"trace_clock": controls(lone_buffer)["trace_clock"]}
    assert "[global]" in controls(lone_buffer)["trace_clock"]


def test_someone_elses_trace_is_left_alone(lab, lone_buffer):
    (lone_buffer / "set_event").write_text("sched:sched_process_fork")
    before = controls(lone_buffer)
    capture, said = lab.record("sched_switch", "true")
    assert "someone else is tracing sched/sched_process_fork" in said and "keep_existing" in said
    assert hits(capture) == {} and controls(lone_buffer) == before


FORK = "sched/sched_process_fork"


def forks_of(capture, pid):
    return sum(event["tid"] == pid for event in listed(capture, FORK))


@pytest.mark.parametrize("file", ["set_event_pid", "set_event_notrace_pid", "tracing_cpumask"])
def test_a_limit_that_an_earlier_trace_left_is_lifted_and_put_back(lab, lone_buffer, file):
    command = ["sh", "-c", f"read go; exec {CALLS} 3"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as target:
        limits = {"set_event_pid": 1, "set_event_notrace_pid": target.pid, "tracing_cpumask": 0}
        (lone_buffer / file).write_text(str(limits[file]))
        before = controls(lone_buffer)
        with lab.start(FORK, "-a") as recorder:
            target.communicate(b"\n")
            recorder.end(signal.SIGINT)
    assert forks_of(recorder.capture, target.pid) == 2 and controls(lone_buffer) == before


def test_the_limits_of_a_trace_that_was_taken_over_stay_for_a_second_capture(lab, lone_buffer):
    (lone_buffer / "set_event_pid").write_text("1")
    (lone_buffer / "set_event").write_text("sched:sched_process_fork")
    with lab.start("print", "-a", keep_existing="true") as first:
        seen = lab.folder / "seen"
        lab.record("print", "-a", "cp", lone_buffer / "set_event_pid", seen)
        first.end(signal.SIGINT)
    assert seen.read_text() == "1\n"


def test_a_list_of_pids_that_have_all_ended_is_lifted_too(lab, lone_buffer):
    (lone_buffer / "options/event-fork").write_text("1")
    subprocess.run(["sh", "-c", f"echo $$ > {lone_buffer}/set_event_pid"], check=True)
    wait_until(lambda: not (lone_buffer / "set_event_pid").read_text(), "the kernel to forget the pid")
    with lab.start(FORK, "-a") as recorder:
        pid = run_calls(3)
        recorder.end(signal.SIGINT)
    assert forks_of(recorder.capture, pid) == 2


def test_sizes_that_differ_between_cpus_are_kept(lab, lone_buffer):
    if not (lone_buffer / "per_cpu/cpu1").exists():
        pytest.skip("needs two CPUs")
    (lone_buffer / "per_cpu/cpu1/buffer_size_kb").write_text("800")
    before = controls(lone_buffer)
    capture, said = lab.record(FORK, "-a", CALLS, 3)
    assert controls(lone_buffer) == before and before["buffer_size_kb"] == "X\n"
    assert "keeps the sizes" in said and hits(capture)[FORK] >= 2


@pytest.mark.parametrize("option", ["sym-addr", "sym-offset", "stacktrace"])
def test_text_is_readable_whatever_options_were_left_on(lab, lone_buffer, option):
    (lone_buffer / "options" / option).write_text("1")
    before = controls(lone_buffer)
    command = [CALLS, 3, lone_buffer / "trace_marker", "hello"]
    capture, _ = lab.record(f"print,{FORK}", "-a", *command, efficient_ftrace="no")
    assert markers(capture) == ["hello"] and report(capture)["trace"]["bad_lines"] == 0
    assert controls(lone_buffer) == before


def test_tracing_that_someone_turns_off_brings_a_warning(lab, tracefs):
    script = f"echo $0 > $(echo {tracefs}/instances/gharial-${{PPID}}_*/tracing_on)"
    assert "tracing_on" not in lab.record(FORK, "sh", "-c", script, 1)[1]
    assert "tracing_on was turned off during the capture" in lab.record(FORK, "sh", "-c", script, 0)[1]


def test_keep_existing_takes_a_trace_that_began_before_us(lab, lone_buffer):
    (lone_buffer / "set_event").write_text("sched:sched_process_fork")
    pid = run_calls(3, lone_buffer / "trace_marker", "at boot")
    before = controls(lone_buffer)
    # Not system calls: all of the machine's would come into this small buffer, and overwrite what it holds.
    command = f"echo $$ > {lab.folder}/pid; exec {CALLS} 30"
    capture, _ = lab.record("sched_process_exit", "-a", "sh", "-c", command, keep_existing="true")
    early = [event for event in listed(capture) if event["tid"] == pid]
    assert [event["event"] for event in early] == ["sched/sched_process_fork"] * 2 + ["ftrace/print"]
    assert all(-120e9 < event["time_ns"] < 0 for event in early)
    ended = [event["tid"] for event in listed(capture, "sched/sched_process_exit")]
    assert ended.count(int((lab.folder / "pid").read_text())) == 1 and controls(lone_buffer) == before


def test_a_vendors_files_add_to_the_categories(lab, lone_buffer):
    for name, text in {
        "vendor/etc/atrace/atrace_categories.txt": "ion\n sched/sched_process_fork\n acme/absent\n",
        "etc/gharial/events/acme.categories": "acme # ours\n\tion sched_process_wait\nnot a name\n",
    }.items():
        path = lab.folder / "root" / name
        path.parent.mkdir(parents=True)
        path.write_text(text)
    capture, said = lab.record("acme", "-a", CALLS, 3)
    assert set(hits(capture)) == {"sched/sched_process_fork", "sched/sched_process_wait"}
    assert "acme.categories:3:" in said and "absent" not in said


@pytest.fixture
def atrace(lab, tracefs):
    """A stand-in for Android's program, which notes its arguments and knows no tag `bad`."""
    path = lab.folder / "atrace"
    path.write_text(
        '#!/bin/sh\necho "$*" >> "$0.log"\ncase "$*" in *bad*) echo "unknown tracing category bad" >&2; exit 1;; esac\n'
    )
    path.chmod(0o755)
    return path


def atrace_calls(atrace):
    return atrace.with_suffix(".log").read_text().replace(" --only_userspace", "").splitlines()


def test_atrace_has_the_union_of_the_running_captures_tags_and_apps(lab, tracefs, atrace):
    word = f"B|{os.getpid()}|"
    options = {"atrace_program": atrace, "marker_filter": word}
    with lab.start("gfx", "-a", atrace_apps="com.a,--evil", **options) as first:
        with lab.start("atrace/am", "-a", "-C", "atrace_view", **options) as second:
            run_calls(3, tracefs / "trace_marker", word + "frame")
            first.await_line("another capture has turned on atrace's am, view,")
            second.await_line("another capture has turned on atrace's gfx, com.a,")
            first.end(signal.SIGINT)
            second.process.kill()
        lab.record("", "true")
    assert atrace_calls(atrace) == [
        "--async_start -a com.a gfx",
        "--async_start -a com.a am gfx view",
        "--async_start am view",
        "--async_stop",
    ]
    assert all("--only_userspace" in line for line in atrace.with_suffix(".log").read_text().splitlines())
    assert "'--evil' is left out" in first.said() and markers(first.capture) == [word + "frame"]


def test_a_tag_that_atrace_refuses_is_named_and_the_rest_is_recorded(lab, atrace):
    capture, said = lab.record("atrace/bad,syscall/getppid", CALLS, 3, atrace_program=atrace)
    assert "unknown tracing category bad" in said and hits(capture)[ENTER] == 3
    assert atrace_calls(atrace) == ["--async_start bad", "--async_stop"]
