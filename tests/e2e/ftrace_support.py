"""Records kernel events alone, and looks at tracefs without mounting it.

Tests load it as a plugin too, for its fixtures: PYTEST_DONT_REWRITE
"""

import ctypes
import json
import os
import re
from pathlib import Path

import pytest
from harness import PROGRAMS, STOCK_PROVIDERS, report, run, run_json
from recorder import Recorder

CALLS = PROGRAMS / "calls_and_marks"
CONTROLS = ["tracing_on", "current_tracer", "trace_clock", "buffer_size_kb", "set_event", "set_event_pid"]
CONTROLS += ["trace_options", "kprobe_events", "events/raw_syscalls/sys_enter/filter"]
CONTROLS += ["events/sched/sched_switch/filter", "set_event_notrace_pid", "tracing_cpumask"]
CONTROLS += ["per_cpu/cpu0/buffer_size_kb", "per_cpu/cpu1/buffer_size_kb"]

needs_provider = pytest.mark.skipif("ftrace" not in STOCK_PROVIDERS, reason="the ftrace provider is not built")


class Lab:
    """One test's captures. They have a runtime directory of their own, so no other test clears up after them."""

    def __init__(self, folder):
        self.folder = folder
        self.flags = []
        self.count = 0
        self.use_board()

    def use_board(self, isolation="host", others=()):
        providers = {name: {"enabled": name in others} for name in STOCK_PROVIDERS}
        (self.folder / "board.yaml").write_text(
            json.dumps({"providers": providers | {"ftrace": {"isolation": isolation}}})
        )

    def use_root(self, root):
        self.flags = ["--root", root]

    def arguments(self, events, options):
        settings = [word for name, value in options.items() for word in ("--set", f"ftrace.{name}={value}")]
        return ["--board", self.folder / "board.yaml", *self.flags, *(["-e", events] if events else []), *settings]

    def next_capture(self):
        self.count += 1
        return self.folder / f"{self.count}.apc"

    def record(self, events, *more, **options):
        """Returns the capture and what the agent said."""
        capture = self.next_capture()
        return capture, run("record", "-o", capture, *self.arguments(events, options), *more).stderr

    def start(self, events, *more, **options):
        capture = self.next_capture()
        recorder = Recorder(capture, *self.arguments(events, options), *more)
        recorder.capture = capture
        return recorder


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.setenv("GHARIAL_RUNTIME_DIR", str(tmp_path / "run"))
    lab = Lab(tmp_path)
    yield lab
    if any(tmp_path.glob("run/*/*.alive")):
        lab.record("", "true")


@pytest.fixture(scope="module")
def tracefs():
    """A path to the real one, which works in any process while the tests run."""
    if os.geteuid() != 0:
        pytest.skip("needs root")
    call, fsopen, fsconfig, fsmount, create = ctypes.CDLL(None).syscall, 430, 431, 432, 6
    context = call(fsopen, b"tracefs", 1)
    if context < 0:
        pytest.skip("tracefs cannot be mounted here")
    assert call(fsconfig, context, create, None, None, 0) == 0
    mount = call(fsmount, context, 1, 0)
    yield Path(f"/proc/{os.getpid()}/fd/{mount}")
    os.close(mount)
    os.close(context)


@pytest.fixture
def lone_buffer(tracefs, lab):
    """The lab sees a real instance as the whole of tracefs. That is a kernel without instances, whose top-level
    buffer no other test uses."""
    instance = tracefs / f"instances/test-{os.getpid()}"
    instance.mkdir()
    root = lab.folder / "root"
    (root / "sys/kernel").mkdir(parents=True)
    for name, target in {"sys/kernel/tracing": instance, "sys/devices": "/sys/devices", "proc": "/proc"}.items():
        (root / name).symlink_to(target)
    lab.use_root(root)
    (instance / "buffer_size_kb").write_text("400")
    yield instance
    instance.rmdir()


def controls(folder):
    return {name: (folder / name).read_text() for name in CONTROLS if (folder / name).exists()}


def instances_of(tracefs, pid):
    return list((tracefs / "instances").glob(f"gharial-{pid}_*"))


def hits(capture):
    return report(capture)["events"]


def listed(capture, pattern="*"):
    return run_json("report", capture, "--list-events", "--event", pattern)


def start_of(capture):
    """On CLOCK_MONOTONIC_RAW: the third packed number after the summary's canary."""
    after_canary = (capture / "0000000000").read_bytes().split(b"1\n2\r\n3\r4\n\r5", 1)[1]
    packed = re.findall(rb"[\x80-\xff]*[\x00-\x7f]", after_canary[:40])[2]
    return sum((byte & 127) << 7 * place for place, byte in enumerate(packed))


def markers(capture):
    return [event["fields"]["buf"].strip() for event in listed(capture, "ftrace/print")]


def lost_by_cpu(said):
    return {cpu: int(count) for count, cpu in re.findall(r"(\d+) on CPU (\d+)", said)}
