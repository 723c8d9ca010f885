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
    assert {name: series(counter) for name, counter in figures["counters"].items()} == {
        name: series(counter) for name, counter in expected["counters"].items()
    }
    assert (figures["duration_ns"], figures["lost"]) == (expected["duration_ns"], expected["lost_records"])
    sampler = "PERF_COUNT_SW_PAGE_FAULTS" if name == "event-sampling" else "software:cpu-clock"
    assert figures["samples"] == expected["samples_by_event"][sampler]
    assert sum(thread["samples"] for thread in figures["threads"]) == figures["samples"]
    assert f"{figures['samples']} samples" in tools("report", tmp_path / f"{name}.apc").stdout
