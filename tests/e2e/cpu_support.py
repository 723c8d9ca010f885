"""What the tests of cpu_pmu share. It holds no tests."""

import contextlib
import os
import signal
import subprocess
from pathlib import Path

import pytest
from harness import FAULTY_GHARIAL, GHARIAL, PROGRAMS, SANITIZERS, STOCK_PROVIDERS, report, run, wait_until

RATE = 1009
THREE_QUARTERS = PROGRAMS / "three_quarters"
FAULTS_AND_NAPS = PROGRAMS / "faults_and_naps"
PARANOID = Path("/proc/sys/kernel/perf_event_paranoid")

needs_perf = pytest.mark.skipif(
    "cpu_pmu" not in STOCK_PROVIDERS or not PARANOID.exists() or (os.geteuid() != 0 and int(PARANOID.read_text()) > 2),
    reason="needs cpu_pmu, and leave to use perf events",
)


def with_faults(rules):
    """Options for `run` that make chosen system calls fail: see tests/faulty/rules.hpp."""
    return {"program": FAULTY_GHARIAL, "env": {**os.environ, "GHARIAL_FAULTS": rules}}


def only_thread(counter):
    """The figures of a command's one thread. TSan starts another in the held command, which ends at the exec."""
    (thread,) = (one for one in counter["tasks"].values() if one["sum"] != 0 or "thread" not in SANITIZERS)
    return thread


def record(folder, *arguments, **options):
    """Records into folder/cpu.apc, and returns the report."""
    run("record", "-o", folder / "cpu.apc", *arguments, **options)
    return report(folder / "cpu.apc")


def samples_in(result, function, column="self"):
    return sum(each[column] for each in result["functions"] if each["name"] == function)


def notes(result):
    return "\n".join(note["text"] for note in result["notes"] if note["provider"] == "cpu_pmu")


def assert_sampled_once(result, function, milliseconds):
    """Wide enough for time that a hypervisor steals, and too narrow for work that was counted twice."""
    assert 0.7 < samples_in(result, function, "total") / (milliseconds * RATE / 1000) < 1.6, function


def data_of(capture):
    path = capture / "0000000000"
    return path.read_bytes() if path.exists() else b""


@contextlib.contextmanager
def in_background(*command, **options):
    """A process in a group of its own, which is killed if it is still there afterwards."""
    options.setdefault("stdin", subprocess.DEVNULL)
    with subprocess.Popen(list(map(str, command)), start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


@contextlib.contextmanager
def waiting_program(name, *arguments, **options):
    """`resident` or `spawner`, once it is ready."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with in_background(PROGRAMS / name, *arguments, **pipes, **options) as process:
        assert process.stdout.readline() == b"ready\n"
        yield process


def let_work(process):
    process.stdin.write(b"x")
    assert process.stdout.readline() == b"done\n"


def wait_for_start(recorder, capture, target):
    # The provider describes running processes only after it has enabled its events.
    image = os.fsencode(os.readlink(f"/proc/{target.pid}/exe"))
    wait_until(lambda: recorder.poll() is not None or image in data_of(capture), "the recording to start")
    assert recorder.poll() is None


def finish(recorder):
    recorder.send_signal(signal.SIGINT)
    assert recorder.wait(60) == 0


@contextlib.contextmanager
def recording(capture, target, *arguments, program=GHARIAL, **options):
    """Records for the length of the block. `target` is a running process that the arguments cover."""
    with in_background(program, "record", "-o", capture, *arguments, **options) as recorder:
        wait_for_start(recorder, capture, target)
        yield recorder
        finish(recorder)


def signed_number(data, at):
    """A LEB128 number, and where it ends."""
    value = shift = 0
    while True:
        value |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 0x80:
            return value - ((data[at - 1] & 0x40) << (shift - 6)), at


def frames_of(capture, kind, fields):
    """For each frame of that type: that many numbers from its start, and then the rest."""
    data, at = data_of(capture), 0
    while at < len(data):
        end = at + 4 + int.from_bytes(data[at : at + 4], "little")
        found, at = signed_number(data, at + 4)
        if found == kind:
            numbers = []
            for _ in range(fields):
                number, at = signed_number(data, at)
                numbers.append(number)
            yield *numbers, data[at:end]
        at = end
