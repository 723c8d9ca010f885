"""Captures that the real gatord made, against the figures of an independent decoder."""

import json
import tarfile

import pytest
from capture_builder import figures_of, series, tools
from harness import shared


@pytest.mark.parametrize("name", ["annotations", "app", "event-sampling", "ftrace", "live", "system-wide"])
def test_reference_capture(tmp_path, name):
    expected = json.loads(shared(f"reference-captures/{name}.json").read_text())
    with tarfile.open(shared(f"reference-captures/{name}.apc.tar.xz")) as archive:
        archive.extractall(tmp_path)
    figures = figures_of(tmp_path / f"{name}.apc")

    assert figures["complete"]
    assert figures["samples_by_event"] == expected["samples_by_event"]
    expected["counters"] |= expected.get("annotation_counters", {})
    # That decoder applies no counter's `arg` or `regex`. test_trace.py checks these three against their events.
    from_fields = {"ftrace_ext4_ext4_da_write", "ftrace_test_fdatasync", "ftrace_test_xmit"}
    assert figures["counters"].keys() == expected["counters"].keys()
    for counter in expected["counters"].keys() - from_fields:
        assert series(figures["counters"][counter]) == series(expected["counters"][counter]), counter
    assert (figures["duration_ns"], figures["lost"]) == (expected["duration_ns"], expected["lost_records"])
    sampler = "PERF_COUNT_SW_PAGE_FAULTS" if name == "event-sampling" else "software:cpu-clock"
    assert figures["samples"] == expected["samples_by_event"][sampler]
    assert sum(thread["samples"] for thread in figures["threads"]) == figures["samples"]
    assert figures["cut_stacks"]["share"] < 0.01
    assert f"{figures['samples']} samples" in tools("report", tmp_path / f"{name}.apc").stdout


def test_off_cpu_time_in_an_application_capture(tmp_path):
    """The workload's main thread only waits, for a second, for two threads that never block."""
    with tarfile.open(shared("reference-captures/app.apc.tar.xz")) as archive:
        archive.extractall(tmp_path)
    threads = {thread["name"]: thread for thread in figures_of(tmp_path / "app.apc")["threads"]}
    assert 0.98e9 < threads["workload"]["off_cpu_by_reason"]["other"] < 1.02e9
    assert threads["spin-0"]["off_cpu_by_reason"]["preempted"] == threads["spin-0"]["off_cpu_ns"] > 0
