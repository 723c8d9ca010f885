"""Frequencies, idle states, and the counters that come from tracepoints."""

import os
import subprocess

import pytest
from cpu_support import FAULTS_AND_NAPS, data_of, finish, in_background, needs_perf, notes, record
from harness import GHARIAL, needs_root, report, run, wait_until, write_tree

pytestmark = needs_perf

CPUS = "sys/devices/system/cpu"
CLUSTER = "ARMv8_Cortex_A53"
FREQUENCY = f"{CPUS}/cpu0/cpufreq/scaling_cur_freq"
MOUNT = "mount -t tracefs nodev"


@pytest.fixture
def root(tmp_path):
    """One CPU, at 600 MHz."""
    files = {"proc/cpuinfo": "processor : 0\nCPU implementer : 0x41\nCPU part : 0xd03\n", FREQUENCY: "600000\n"}
    files |= {f"{CPUS}/cpu0/cpuidle/state{state}/time": "1000000000000\n" for state in range(2)}
    (tmp_path / "root/sys/kernel/tracing").mkdir(parents=True)
    return write_tree(tmp_path / "root", files | {f"{CPUS}/online": "0\n", f"{CPUS}/present": "0\n"})


def with_tracefs(root):
    """What runs gharial with the real tracefs under `root`, in a mount namespace of its own."""
    prefix = ["unshare", "--mount", "sh", "-ec", f'{MOUNT} {root}/sys/kernel/tracing; exec "$@"', "sh"]
    events = [f"{root}/sys/kernel/tracing/events/power/{name}" for name in ("cpu_idle", "cpu_frequency")]
    if subprocess.run([*prefix, "ls", *events], capture_output=True).returncode != 0:
        pytest.skip("cannot mount a tracefs with power events here")
    return [*prefix, GHARIAL]


def record_a_change(command, root, counter, path, text, *arguments):
    """Records a few polls, a change to a file, and a few more."""
    capture = root.parent / "cpu.apc"

    def polls():
        for _ in range(4):
            size = len(data_of(capture))
            wait_until(lambda size=size: len(data_of(capture)) > size, "a poll")

    chosen = ["-C", f"{CLUSTER}_{counter},PERF_COUNT_SW_CPU_CLOCK", "--poll-rate", 50, "-F", 0]
    with in_background(
        *command, "record", "-o", capture, "--root", root, *chosen, *arguments, "--", "sleep", 600
    ) as recorder:
        polls()
        with open(root / path, "r+") as file:
            file.write(text)
        polls()
        finish(recorder)
    result = report(capture)
    return result["counters"][f"{CLUSTER}_{counter}"], notes(result)


def test_the_frequency_is_polled_without_tracefs(root):
    counter, said = record_a_change([GHARIAL], root, "freq", FREQUENCY, "1800000\n")
    assert (counter["min"], counter["max"], counter["units"]) == (600e6, 1800e6, "Hz")
    assert "CPU frequencies are polled from sysfs: this kernel shows no tracing directory" in said


@needs_root
@pytest.mark.parametrize(("source", "highest"), [("auto", 1234e6), ("tracepoint", 600e6)])
def test_a_silent_tracepoint_has_a_starting_value_and_gives_way(root, source, highest):
    if os.path.exists("/sys/devices/system/cpu/cpu0/cpufreq"):
        pytest.skip("this machine's own frequency changes")
    arguments = ["--set", f"cpu_pmu.power_source={source}"]
    counter, said = record_a_change(with_tracefs(root), root, "freq", FREQUENCY, "1234000\n", *arguments)
    assert (counter["min"], counter["max"]) == (600e6, highest)
    assert "CPU frequencies come from the kernel's tracepoint" in said
    assert ("the tracepoint stayed silent" in said) == (source == "auto")


def test_the_idle_state_is_polled_from_residencies(root):
    counter, said = record_a_change([GHARIAL], root, "idle", f"{CPUS}/cpu0/cpuidle/state1/time", "2000000000000\n")
    assert (counter["min"], counter["max"], counter["sum"]) == (0, 2, 2)
    assert "idle states are polled from sysfs" in said


def test_a_tracepoint_that_was_demanded_is_not_replaced(tmp_path, root):
    chosen = ["-C", f"{CLUSTER}_freq,{CLUSTER}_irq,PERF_COUNT_SW_CPU_CLOCK", "--set", "cpu_pmu.power_source=tracepoint"]
    refused = record(tmp_path, "--root", root, *chosen, "--", "true")["refused"]
    assert ["no tracing directory" in reason for reason in refused.values()] == [True, True]


@needs_root
def test_switches_are_counted_from_their_tracepoint(tmp_path, root):
    chosen = ["-F", 0, "-C", f"{CLUSTER}_switch,PERF_COUNT_SW_CONTEXT_SWITCHES", "--root", root]
    run(
        *with_tracefs(root),
        "record",
        "-o",
        tmp_path / "cpu.apc",
        *chosen,
        "--",
        "taskset",
        "-c",
        0,
        FAULTS_AND_NAPS,
        0,
        50,
        program="env",
    )
    counters = report(tmp_path / "cpu.apc")["counters"]
    assert counters[f"{CLUSTER}_switch"]["sum"] == counters["PERF_COUNT_SW_CONTEXT_SWITCHES"]["sum"] >= 45
