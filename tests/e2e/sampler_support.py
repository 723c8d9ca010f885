"""Runs the programs that use the thread sampler."""

import json
import os
import struct
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, PROGRAMS, run

PRELOAD = BUILD / "lib/gharial/libgharial-sampler.so"
MS = 1_000_000
GREETING = b"GHARIAL-SAMPLER 1\n"
FROM, FILE, PROCESS, IMAGE, READINGS, CALLS, END = 9, *range(0x100, 0x106)
PARANOID = Path("/proc/sys/kernel/perf_event_paranoid")

needs_all_of_perf = pytest.mark.skipif(os.geteuid() != 0 or not PARANOID.exists(), reason="needs root, and perf")


def results_in(text):
    return [json.loads(line) for line in text.splitlines() if line.startswith("{")]


def play(folder, scene, count, *words, program=PROGRAMS / "sampled", **options):
    """Runs a scene of tests/programs/sampled.c. Returns its file, and what each stop gave."""
    path = folder / "run.sampler"
    return path, results_in(run(scene, count, path, *words, program=program, cwd=folder, **options).stdout)


def preloading(folder, **settings):
    """An environment. Its runtime folder is its own, so that no other test's recorder takes the program."""
    named = {f"GHARIAL_SAMPLER_{name.upper()}": str(value) for name, value in settings.items()}
    return {**os.environ, "LD_PRELOAD": str(PRELOAD), "GHARIAL_RUNTIME_DIR": str(folder / "runtime"), **named}


def preloaded(folder, *command, program=PROGRAMS / "unaware", status=0, **settings):
    """Returns the file."""
    path = folder / "run.sampler"
    result = run(*command, program=program, cwd=folder, env=preloading(folder, output=path, **settings), status=status)
    assert result.stderr == ""
    return path


def total(figures, name, tid=None):
    counter = figures["counters"][f"sampler_{name}"]
    return (counter if tid is None else counter["tasks"][str(tid)])["sum"]


def spans(figures, field="count"):
    return {span["name"]: span.get(field, 0) for span in figures["spans"] if span["provider"] == "sampler"}


def samples(figures, column="total"):
    return {function["name"]: function[column] for function in figures["functions"]}


def sampler_notes(figures):
    return "\n".join(note["text"] for note in figures["notes"] if note["provider"] == "sampler")


def records_of(data):
    """(offset, kind, stored size) of each record in a file."""
    offset = len(GREETING)
    while offset < len(data):
        kind, size = struct.unpack_from("<HH", data, offset)
        yield offset, kind, (size + 7) & ~7
        offset += (size + 7) & ~7


def stripped(program, copy):
    subprocess.run(["strip", "-o", copy, program], check=True)
    return copy
