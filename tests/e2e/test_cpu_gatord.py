"""What cpu_pmu records for a reader that knows only gatord's captures."""

import json

import pytest
from cpu_support import FAULTS_AND_NAPS, THREE_QUARTERS, assert_sampled_once, data_of, needs_perf, notes, record
from harness import BUILD, apc_check, needs_root, report, run, run_json, shared

pytestmark = [needs_perf, needs_root]

NAPS = 50
WORK = ["sh", "-c", f"{THREE_QUARTERS} 200; {FAULTS_AND_NAPS} 2000 {NAPS}"]


def as_gatord(folder, *arguments):
    run("-o", folder / "cpu.apc", *arguments, "--app", *WORK, program=BUILD / "bin/gatord")
    return report(folder / "cpu.apc")


@pytest.fixture(scope="module")
def cluster():
    names = [each["name"] for each in run_json("list") if each["name"].endswith("_switch")]
    if len(names) != 1:
        pytest.skip("needs tracefs, and CPUs of one kind")
    return names[0].removesuffix("_switch")


def assert_like_reference(capture, name):
    ours, theirs = apc_check(capture), json.loads(shared(f"reference-captures/{name}.json").read_text())
    for figures in ours, theirs:
        figures["flags"] = {key: value for key, value in figures["summary_attributes"].items() if "devices" not in key}
        del figures["flags"]["uname"], figures["flags"]["PAGESIZE"]
    assert ours["flags"] == theirs["flags"]
    assert ours["sample_rate"] == theirs["sample_rate"]
    assert ours["samples_by_event"].keys() == theirs["samples_by_event"].keys()
    assert ours["perf_records"].keys() - {"lost"} == theirs["perf_records"].keys() - {"read"}
    assert ours["messages"].keys() >= {f"perf_attrs.{kind}" for kind in ("format", "kallsyms", "comm", "maps")}


def test_the_whole_systems_schedule_is_in_sched_switch(tmp_path, cluster):
    result = as_gatord(tmp_path, "-S", "yes", "-C", f"{cluster}_switch")
    switches = result["events"]["sched/sched_switch"]
    assert switches >= NAPS
    assert result["counters"][f"{cluster}_switch"]["sum"] == pytest.approx(switches, rel=0.2)
    assert result["samples"] == result["samples_by_event"]["software:cpu-clock"]
    assert b"name: sched_switch" in data_of(tmp_path / "cpu.apc")
    assert_like_reference(tmp_path / "cpu.apc", "system-wide")


def test_a_commands_switches_are_sampled_but_are_not_its_profile(tmp_path, cluster):
    result = as_gatord(tmp_path, "-C", "PERF_COUNT_SW_TASK_CLOCK")
    switches = result["samples_by_event"]["software:context-switches"]
    assert switches >= NAPS * 0.9
    assert sum(thread["context_switches"] for thread in result["threads"]) == pytest.approx(switches, abs=5)
    assert result["samples"] == result["samples_by_event"]["software:cpu-clock"]
    assert_sampled_once(result, "hot", 150)
    assert_like_reference(tmp_path / "cpu.apc", "app")


def test_a_counter_with_a_period_replaces_the_timer(tmp_path, cluster):
    counter = '<configuration counter="PERF_COUNT_SW_PAGE_FAULTS" count="50"/>'
    (tmp_path / "c.xml").write_text(f'<configurations revision="3">{counter}</configurations>')
    result = as_gatord(tmp_path, "-S", "yes", "-c", tmp_path / "c.xml")
    assert result["samples_by_event"].keys() == {"PERF_COUNT_SW_PAGE_FAULTS", "tracepoint:sched_switch"}
    assert result["samples"] == result["samples_by_event"]["PERF_COUNT_SW_PAGE_FAULTS"] >= 38
    assert_like_reference(tmp_path / "cpu.apc", "event-sampling")


@pytest.mark.parametrize("system_wide", ["yes", "no"])
def test_off_cpu_time_has_stacks(tmp_path, cluster, system_wide):
    result = as_gatord(tmp_path, "-Y", "yes", "-S", system_wide)
    waits = [each for each in result["off_cpu"]["functions"] if "nanosleep" in each["name"]]
    assert max(each["total_ns"] for each in waits) >= NAPS * 0.9e6


def test_gatords_counters_are_taken(tmp_path, cluster):
    derived = [f"{cluster}_user", f"{cluster}_system", "Linux_cpu_wait_contention", "Linux_cpu_wait_io"]
    counted = [f"{cluster}_{name}" for name in ("switch", "irq", "softirq")]
    result = record(tmp_path, "-F", 0, "-C", ",".join(derived + counted), "--", *WORK)
    assert result["refused"] == {}
    assert [result["counters"][name]["values"] > 0 for name in derived + counted] == [False] * 4 + [True] * 3
    assert f"only Streamline shows {' '.join(derived)}" in notes(result)
    assert sum(thread["context_switches"] for thread in result["threads"]) >= NAPS * 0.9
