"""256 CPUs and 5,000 counters, through --root."""

import os
import resource
import signal
from pathlib import Path

import pytest
from cpu_support import FAULTS_AND_NAPS, needs_perf
from fault_support import FAULTS, providers, sampling_every_fault
from harness import FAULTY_GHARIAL, SANITIZERS, report, run, run_json, write_tree
from large_machine import cpu_files, cpu_times, sensor_files
from polling import await_reads
from recorder import Recorder

# Under TSan, describing 5,000 outlasts a provider's time limit. Either number is beyond the limit on descriptors.
CPUS, COUNTERS = 256, 1200 if "thread" in SANITIZERS else 5000
USUAL_SOFT_LIMIT = 1024
TICK = 10**9 // os.sysconf("SC_CLK_TCK")


def descriptor_limits(hard=None):
    """Those of a login shell, whatever this one has."""
    hard = hard or resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (min(USUAL_SOFT_LIMIT, hard), hard))}


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    files, levels = sensor_files(COUNTERS)
    return write_tree(tmp_path_factory.mktemp("root"), files | cpu_files(CPUS)), levels


def test_doctor_and_list_show_them_all(machine):
    root, levels = machine
    cpus = run_json("doctor", "--root", root, **descriptor_limits())["cpus"]
    assert [(cpu["cpu"], cpu["core"]) for cpu in cpus] == [(number, "Neoverse-N1") for number in range(CPUS)]
    assert {counter["name"] for counter in run_json("list", "--root", root, "hwmon_*")} == levels.keys()


@pytest.mark.parametrize("isolation, hard_limit", [("host", None), ("process", None), ("host", USUAL_SOFT_LIMIT)])
def test_every_counter_and_every_cpu_has_its_own_values(tmp_path, machine, isolation, hard_limit):
    root, levels = machine
    flags = [*providers(tmp_path, ["hwmon", "system"], isolation), "--root", root, "--poll-rate", 5]
    flags += ["-C", "hwmon_*,Linux_cpu_time_user", "--rotate", 1]
    (root / "proc/stat").write_text(cpu_times(CPUS, 0))
    with Recorder(tmp_path / "a.apc", *flags, **descriptor_limits(hard_limit)) as recorder:
        with (root / "proc/stat").open("r+") as times:
            times.write(cpu_times(CPUS, 1))
        await_reads(root / "proc/stat", 6)
        # The host can still open files: here, those of the next capture.
        recorder.await_line("a-000001.apc (")
        recorder.end(signal.SIGINT)
    assert "Too many open files" not in recorder.said()
    captures = [report(path) for path in tmp_path.glob("a-*.apc")]
    assert all(figures["complete"] and figures["lost"] == 0 for figures in captures)

    def seen(name):
        return [figures["counters"][name] for figures in captures if figures["counters"][name]["values"]]

    found = {name: {counter[end] for counter in seen(name) for end in ("min", "max")} for name in levels}
    assert found == {name: {level} for name, level in levels.items()}
    spent = [
        sum(counter["instances"][str(cpu)]["sum"] for counter in seen("Linux_cpu_time_user")) for cpu in range(CPUS)
    ]
    assert spent == [cpu * TICK for cpu in range(CPUS)]


@needs_perf
def test_perf_events_open_on_every_cpu_and_nothing_is_counted_twice(tmp_path):
    root = write_tree(tmp_path / "root", cpu_files(CPUS))
    (root / "proc/sys").symlink_to("/proc/sys")
    log = tmp_path / "calls"
    real = Path("/sys/devices/system/cpu/online").read_text().strip()
    env = {**os.environ, "GHARIAL_REAL_CPUS": real, "GHARIAL_CALL_LOG": str(log)}
    flags = [*providers(tmp_path, ["cpu_pmu"]), "--root", root, "--set", "cpu_pmu.ring_kib=64"]
    flags += sampling_every_fault(tmp_path, "PERF_COUNT_SW_TASK_CLOCK", "PERF_COUNT_SW_CONTEXT_SWITCHES")
    command = ["--", FAULTS_AND_NAPS, 300, 0]
    run("record", "-o", tmp_path / "a.apc", *flags, *command, program=FAULTY_GHARIAL, env=env, **descriptor_limits())
    figures = report(tmp_path / "a.apc")
    assert figures["providers"]["cpu_pmu"]["state"] == "ok" and figures["lost"] == 0
    assert log.read_text().count("\nmap ") >= CPUS
    assert len(figures["counters"]["PERF_COUNT_SW_TASK_CLOCK"]["instances"]) == CPUS
    assert 300 < figures["samples"] == figures["counters"][FAULTS]["sum"] < 600
