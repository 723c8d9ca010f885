"""SIGKILL at seeded moments from the recorder's first instruction to its last."""

import contextlib
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import pytest
from cpu_support import in_background
from fault_support import (
    ENTER,
    STEADY,
    assert_no_value_is_skipped,
    assert_nothing_is_left,
    load,
    needs_kernel_providers,
    providers,
    run_next_capture,
)
from ftrace_support import controls
from harness import GHARIAL, report, run, wait_until

pytest_plugins = ["ftrace_support"]
pytestmark = [needs_kernel_providers, pytest.mark.usefixtures("lab")]

STOCK = ["cpu_pmu", "ftrace", "system", "annotate"]
MODES = {
    "streaming": ("host", []),
    "isolated": ("process", []),
    "compressed": ("host", ["--compress"]),
    "rotating": ("host", ["--rotate", 1]),
    "flight": ("host", ["--flight", 5]),
}


def processes_in_session(session):
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            state, _, _, its_session = path.read_text().rpartition(")")[2].split()[:4]
            found += [path.parent.name] if state != "Z" and int(its_session) == session else []
    return found


def record_and_kill(capture, arguments, moment):
    """`moment` is a line to wait for, and the seconds after it. Returns the pid, and all that it said."""
    log = capture.parent.with_suffix(".log")
    with log.open("w") as file, in_background(GHARIAL, "record", "-o", capture, *arguments, stderr=file) as recorder:
        line, delay = moment
        wait_until(lambda: line in log.read_text(), repr(line))
        with contextlib.suppress(subprocess.TimeoutExpired):
            recorder.wait(delay)
        recorder.kill()
    assert recorder.returncode in (0, -signal.SIGKILL), log.read_text()
    wait_until(lambda: not processes_in_session(recorder.pid), "its providers and its short command to end")
    return recorder.pid, log.read_text()


def moments(folder, arguments, seed, rounds):
    """As many in each of starting, recording and ending, whose lengths a whole run shows."""
    command = [GHARIAL, "record", "-o", folder / "whole.apc", *arguments]
    times = [time.monotonic()]
    lines = ["gharial: recording", "load is done"]
    with in_background(*command, stderr=subprocess.PIPE, text=True) as recorder:
        times += [time.monotonic() for said in recorder.stderr if said.startswith(tuple(lines))]
        assert recorder.wait() == 0
    times.append(time.monotonic())
    phases = list(zip(["", *lines], times, times[1:], strict=False))
    assert len(phases) == 3
    choose = random.Random(seed).uniform
    return [(line, choose(0, end - start)) for _ in range(rounds) for line, start, end in phases]


def captures_in(folder, has_begun):
    """A capture whose XML was still being written holds no data, and is refused."""
    paths = sorted(folder.glob("*.apc"))
    if paths and (not has_begun or len(paths) > 1):
        opened = run("report", paths[-1], status=None)
        if opened.returncode != 0:
            assert opened.returncode == 1 and not any(file.stat().st_size for file in paths[-1].glob("0*"))
            paths.pop()
    assert paths or not has_begun
    return [report(path) for path in paths]


@pytest.mark.parametrize("rounds", [1, pytest.param(4, marks=pytest.mark.full)])
@pytest.mark.parametrize("mode", MODES)
def test_what_was_recorded_opens_and_the_next_run_clears_up(tmp_path, tracefs, mode, rounds):
    isolation, more = MODES[mode]
    flags = providers(tmp_path, STOCK, isolation, steady=STEADY)
    script = f"{load(1000, 3000)}; sleep {1.3 if mode == 'rotating' else 0.3}; echo load is done >&2"
    arguments = [*flags, *more, "--kernel", "no", "-e", "syscall/getppid", "--", "sh", "-c", script]
    for number, moment in enumerate(moments(tmp_path, arguments, f"{mode} {rounds}", rounds)):
        folder = tmp_path / str(number)
        folder.mkdir()
        pid, said = record_and_kill(folder / "a.apc", arguments, moment)
        captures = captures_in(folder, "gharial: recording" in said)
        # Each of a series is cut on its own, so the last but one may lack its end.
        cut = [number for number, figures in enumerate(captures) if not figures["complete"]]
        assert_no_value_is_skipped(*captures[: cut[0] + 1] if cut else captures)
        hits = sum(figures["events"].get(ENTER, 0) for figures in captures)
        assert hits <= 3001 and all(figures["lost"] == 0 for figures in captures)
        if captures and not cut and captures[-1]["end"]["kind"] == "target_ended":
            assert hits == 3001, "what says that it is complete has everything"
        else:
            assert "gharial: ended" not in said, moment

        # Its name and its locks are free again.
        run("record", "--force", "-o", folder / "a.apc", *flags, *more, "-F", 0, "--", "true")
        assert_nothing_is_left(tracefs, pid)


@pytest.mark.parametrize("rounds", [2, pytest.param(8, marks=pytest.mark.full)])
def test_a_shared_buffer_is_put_back_by_the_next_run(tmp_path, lab, lone_buffer, rounds):
    (lone_buffer / "tracing_on").write_text("0")
    before = controls(lone_buffer)
    flags = [*providers(tmp_path, ["ftrace"]), *lab.flags]
    events = ["-e", f"sched_switch if prev_pid == {os.getpid()},print"]
    arguments = [*flags, *events, "--", "sh", "-c", "sleep 0.1; echo load is done >&2"]
    changed = 0
    for number, moment in enumerate(moments(tmp_path, arguments, rounds, rounds)):
        (tmp_path / str(number)).mkdir()
        record_and_kill(tmp_path / f"{number}/a.apc", arguments, moment)
        changed += controls(lone_buffer) != before
        run_next_capture(tmp_path, *flags)
        assert controls(lone_buffer) == before, moment
    assert changed
