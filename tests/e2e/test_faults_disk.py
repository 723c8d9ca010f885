"""A disk that fills or stalls, under samples, kernel events and counters at once."""

import contextlib
import random
import signal
import subprocess
import time

import pytest
from cpu_support import in_background
from fault_support import (
    ENTER,
    EXIT,
    STEADY,
    assert_no_value_is_skipped,
    assert_nothing_is_left,
    assert_samples_add_up,
    assert_values_add_up,
    load,
    needs_kernel_providers,
    providers,
    sampling_every_fault,
)
from faulty_disk import Disk
from harness import GHARIAL, report, run, wait_until
from recorder import Recorder

pytest_plugins = ["ftrace_support"]
pytestmark = [needs_kernel_providers, pytest.mark.usefixtures("lab")]

MODES = {
    "streaming": [],
    "compressed": ["--compress"],
    "one_shot": ["--buffer-mode", "small"],
    "flight": ["--flight", 60],
    "rotating": ["--rotate", 60],
}


def sources(folder, isolation="host", **plugins):
    flags = providers(folder, ["cpu_pmu", "ftrace"], isolation, steady=STEADY, **plugins)
    counters = [f"{name}_value" for name in ("steady", *plugins)]
    return [*flags, *sampling_every_fault(folder, *counters), "-e", "syscall/getppid"]


@pytest.mark.parametrize("mode", MODES)
def test_a_disk_that_fills_at_any_point_leaves_a_capture_that_opens_or_none(tmp_path, tracefs, mode):
    arguments = [*sources(tmp_path), *MODES[mode], "--", "sh", "-c", f"{load(2000, 3000)}; sleep 0.05"]
    run("record", "-o", tmp_path / "whole", *arguments)
    documents = sum(file.stat().st_size for file in tmp_path.glob("whole*/*.xml"))
    data = sum(file.stat().st_size for file in tmp_path.glob("whole*/0*"))
    choose = random.Random(mode).randrange
    kept = 0
    for room in choose(documents), documents + choose(100), documents + choose(data // 4, data // 2):
        (tmp_path / str(room)).mkdir()
        with Disk(tmp_path / str(room), room) as disk:
            command = [GHARIAL, "record", "-o", disk.folder / "a.apc", *arguments]
            with in_background(*command, stderr=subprocess.PIPE, text=True) as recorder:
                said = recorder.communicate(timeout=120)[1]
        assert recorder.returncode == 1 and "No space left on device" in said, (room, said)
        assert_nothing_is_left(tracefs, recorder.pid)
        captures = [report(path) for path in disk.kept.iterdir()]
        assert len(captures) == ("is kept, and opens" in said), (room, said)
        assert not any(figures["complete"] for figures in captures)
        assert_no_value_is_skipped(*captures)
        kept += len(captures)
    assert kept >= 1


@contextlib.contextmanager
def load_during_a_stall(folder, flags, work):
    """Gives the disk and the recorder once the work is done. A write has been held up since before it began."""
    script = f"until [ -e go ]; do sleep 0.02; done; {work}; touch done; exec sleep 600"
    with Disk(folder) as disk:
        arguments = [*flags, "--", "sh", "-c", script]
        with Recorder(disk.folder / "a.apc", *arguments, log=folder / "log", cwd=folder) as recorder:
            try:
                disk.stall_after(0)
                wait_until(disk.holds_a_write.is_set, "a write")
                (folder / "go").touch()
                wait_until((folder / "done").exists, "the load, which must not wait for the disk", 120)
                yield disk, recorder
            finally:
                disk.resume()
                recorder.process.terminate()
                recorder.process.wait(120)


def assert_all_adds_up(figures, calls):
    assert figures["complete"]
    assert {each["state"] for each in figures["providers"].values()} == {"ok", "disabled"}, figures["providers"]
    assert_samples_add_up(figures, other_records=1000)
    shells_own = 1
    events = figures["events"].get(ENTER, 0) + figures["events"].get(EXIT, 0)
    assert events + figures["providers"]["ftrace"]["lost"] == 2 * (calls + shells_own)
    assert_values_add_up(figures, "steady")
    assert_no_value_is_skipped(figures)


@pytest.mark.parametrize("isolation, more", [("host", []), ("process", ["--compress"])])
def test_a_stalled_disk_costs_only_what_is_counted(tmp_path, tracefs, isolation, more):
    flags = sources(tmp_path, isolation, flood={"rate": 10, "options": {"reads": "flood", "report_calls": True}})
    flags += ["--set", "ftrace.buffer_kib=128", *more]
    with load_during_a_stall(tmp_path, flags, load(100_000, 90_000)) as (disk, recorder):
        disk.resume()
        recorder.end(signal.SIGINT)
    figures = report(disk.kept / "a.apc")
    assert all(figures["providers"][name]["lost"] > 0 for name in ("cpu_pmu", "ftrace", "flood"))
    assert_all_adds_up(figures, 90_000)
    assert_values_add_up(figures, "flood")
    assert f"{figures['lost']} lost\n" in recorder.said()
    assert_nothing_is_left(tracefs, recorder.process.pid)


@pytest.mark.full
def test_a_long_stall_at_the_end_is_not_blamed_on_the_providers(tmp_path, tracefs):
    longer_than_any_deadline = 32
    flags = [*sources(tmp_path), "--set", "ftrace.buffer_kib=32768", "--set", "cpu_pmu.ring_kib=16384"]
    with load_during_a_stall(tmp_path, flags, load(200_000, 150_000)) as (disk, recorder):
        recorder.process.send_signal(signal.SIGINT)
        # Past what the agent's rings held, so the providers are stopping, with far more in the kernel's buffers.
        disk.stall_after(5 << 20)
        wait_until(disk.holds_a_write.is_set, "a write")
        time.sleep(longer_than_any_deadline)
        disk.resume()
        recorder.end()
    figures = report(disk.kept / "a.apc")
    assert_all_adds_up(figures, 150_000)
    assert_nothing_is_left(tracefs, recorder.process.pid)
