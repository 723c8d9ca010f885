"""--compress keeps only the kernel symbols that are used, and loses no name by it."""

import struct
import subprocess
from pathlib import Path

from harness import needs_root, report, run, wait_until
from recorder import Recorder

pytestmark = needs_root

IN_THE_KERNEL = ["sh", "-c", "while :; do ls -lR /proc/sys /sys/class >/dev/null 2>&1; done"]


def functions(capture):
    return {one["name"]: (one["self"], one["total"]) for one in report(capture, "--top", 0)["functions"]}


def kernel_names():
    return {line.split()[2] for line in Path("/proc/kallsyms").read_text().splitlines()}


def with_every_symbol(capture):
    plain = capture.with_name("plain.apc")
    run("export", capture, "--format", "apc", "-o", plain)
    frame = bytes([11, 0, 9]) + Path("/proc/kallsyms").read_bytes() + b"\0"
    with (plain / "0000000000").open("ab") as data:
        data.write(struct.pack("<I", len(frame)) + frame)
    return plain


def test_the_names_are_those_that_all_of_kallsyms_gives(tmp_path):
    capture = tmp_path / "a.apc"
    run("record", "-o", capture, "--compress", "-t", 1, "--", *IN_THE_KERNEL)
    named = functions(capture)
    assert len(named.keys() & kernel_names()) > 20
    assert named == functions(with_every_symbol(capture))
    assert (capture / "0000000000.zst").stat().st_size < len(Path("/proc/kallsyms").read_bytes()) / 20


def test_a_killed_recorder_has_stored_the_names_of_its_samples(tmp_path):
    capture, names = tmp_path / "a.apc", kernel_names()
    with subprocess.Popen(IN_THE_KERNEL) as load:
        try:
            with Recorder(capture, "--compress", "-p", load.pid):
                wait_until(lambda: len(functions(capture).keys() & names) > 20, "kernel functions on disk")
        finally:
            load.kill()
    assert not report(capture)["complete"] and len(functions(capture).keys() & names) > 20
