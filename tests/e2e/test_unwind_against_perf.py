"""Stacks that `perf record` copied, unwound by gharial."""

import shutil
import subprocess

import pytest
from test_symbols_against_perf import repack
from test_unwind_support import NO_FRAME_POINTERS, assert_clock_stacks, assert_whole_stacks, compiled


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("perf"), reason="needs perf")
def test_perfs_copies_are_unwound(tmp_path):
    program = compiled(tmp_path / "frames", "frames", *NO_FRAME_POINTERS)
    record = ["perf", "record", "-N", "-e", "cpu-clock", "-F", "500", "--call-graph", "dwarf,16384", "-m", "8M"]
    recording = subprocess.run([*record, "-o", tmp_path / "perf.data", program, "100"], capture_output=True, text=True)
    if recording.returncode != 0:
        pytest.skip(f"perf cannot record here: {recording.stderr[:200]}")
    figures = repack(tmp_path / "perf.data").figures(tmp_path)
    assert_whole_stacks(figures)
    assert_clock_stacks(figures)
