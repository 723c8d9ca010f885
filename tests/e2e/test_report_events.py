"""A capture with several sampled events has a profile for each."""

import pytest
from harness import PROGRAMS, report, run

FAULTS, CLOCK = "PERF_COUNT_SW_PAGE_FAULTS", "PERF_COUNT_SW_CPU_CLOCK"


def test_samples_of_different_events_are_never_added(tmp_path):
    capture = tmp_path / "a.apc"
    script = f"{PROGRAMS}/faults_and_naps 10000 0; {PROGRAMS}/three_quarters 300"
    run("record", "-o", capture, "-C", f"{FAULTS}/10,{CLOCK}/1000000", "--kernel", "no", "sh", "-c", script)

    first = report(capture)
    assert first["sampled_events"] == [FAULTS] and first["functions"][0]["name"] == "fault_in"
    assert first["samples"] == first["samples_by_event"][FAULTS] == pytest.approx(1000, abs=100)
    assert f"the profile is of {FAULTS} alone; --event shows {CLOCK}" in first["warnings"]
    assert f"sampled on: {FAULTS}" in run("report", capture).stdout

    second = report(capture, "--event", "*_cpu_clock")
    assert second["samples"] == first["samples_by_event"][CLOCK] and second["functions"][0]["name"] == "hot"
    assert f"this capture has {FAULTS}, {CLOCK}" in run("report", capture, "--event", "x", status=1).stderr
