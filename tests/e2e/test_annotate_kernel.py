"""The gator/* tracepoints. No usual kernel has them, so uprobes of the same names and fields stand in."""

import os
import platform
import re
import subprocess
from pathlib import Path

import pytest
from annotate_client import Sockets, marker_counts, span_totals
from gatord_support import Gatord
from harness import FAULTY_GHARIAL, PROGRAMS, STOCK_PROVIDERS, apc_check, report, run, write_tree

pytest_plugins = ["ftrace_support"]
pytestmark = pytest.mark.skipif("annotate" not in STOCK_PROVIDERS, reason="the annotate provider is not built")

DRIVER = PROGRAMS / "annotating_driver"
REGISTERS = {"x86_64": ["di", "si", "dx", "cx", "r8", "r9"], "aarch64": [f"x{number}" for number in range(6)]}
FIELDS = {
    "gator_bookmark": "tid=%{}:s32 color=%{}:s32 label=+0(%{}):string",
    "gator_text": "tid=%{}:s32 color=%{}:s32 channel=+0(%{}):string label=+0(%{}):string",
    "gator_counter": "tid=%{}:s32 isdelta=%{}:u8 value=%{}:u64 title=+0(%{}):string name=+0(%{}):string "
    "units=+0(%{}):string",
}


def append(path, line):
    descriptor = os.open(path, os.O_WRONLY | os.O_APPEND)
    try:
        os.write(descriptor, line.encode())
    finally:
        os.close(descriptor)


@pytest.fixture
def root(tracefs, tmp_path):
    """A machine whose group `gator` is ours. The real group has another name, so no other capture takes it."""
    probes = Path(tracefs, "uprobe_events")
    if not probes.exists() or platform.machine() not in REGISTERS:
        pytest.skip("needs uprobes, on x86-64 or arm64")
    listing = subprocess.check_output(["objdump", "-dF", DRIVER], text=True)
    group, made = f"annotate_test_{os.getpid()}", []
    cpus = Path("/sys/devices/system/cpu")
    files = {f"sys/devices/system/cpu/{name}": (cpus / name).read_text() for name in ("present", "online")}
    files["sys/kernel/tracing/events/header_page"] = ""
    try:
        for name, fields in FIELDS.items():
            offset = re.search(rf"<{name}> \(File Offset: (0x\w+)\):", listing)[1]
            append(probes, f"p:{group}/{name} {DRIVER}:{offset} {fields.format(*REGISTERS[platform.machine()])}\n")
            made.append(name)
            for file in ("format", "id"):
                text = Path(tracefs, "events", group, name, file).read_text()
                files[f"sys/kernel/tracing/events/gator/{name}/{file}"] = text
        yield write_tree(tmp_path / "root", files)
    finally:
        for name in made:
            append(probes, f"-:{group}/{name}\n")


def check_drivers_annotations(figures):
    assert marker_counts(figures) == {"reset": 1}
    ((queue, (count, total)),) = span_totals(figures).items()
    assert queue == ("Kernel: dma", "copy") and count == 3 and total >= 3_000_000
    counter = figures["counters"]["Bus: Bytes"]
    assert (counter["values"], counter["sum"], counter["class"], counter["units"]) == (3, 600, "delta", "B")
    assert figures["samples"] == 0 and figures["warnings"] == []


@pytest.mark.parametrize("mode", [[], ["--flight", 60]])
def test_a_drivers_annotations_are_recorded(root, tmp_path, mode):
    run("record", "-o", tmp_path / "a.apc", "--root", root, *Sockets(tmp_path).flags(), *mode, DRIVER)
    check_drivers_annotations(report(tmp_path / "a.apc"))
    assert apc_check(tmp_path / "a.apc")["samples"] == 10


def test_gatord_records_them_unless_told_not_to(root, tmp_path):
    gatord = Gatord(tmp_path)
    flags = ["--root", root, *Sockets(tmp_path).flags(annotation_ports="")]
    gatord.record(*flags, "--app", DRIVER)
    check_drivers_annotations(report(gatord.capture))
    gatord.record(*flags, "-D", "--app", DRIVER)
    assert report(gatord.capture)["events"] == {}


def test_a_kernel_that_refuses_them_is_named(root, tmp_path):
    flags = ["-o", tmp_path / "a.apc", "--root", root, *Sockets(tmp_path).flags()]
    faults = os.environ | {"GHARIAL_FAULTS": "perf_event_open type=2 after=1 fail=EACCES"}
    said = run("record", *flags, DRIVER, program=FAULTY_GHARIAL, env=faults).stderr
    assert "the kernel's annotations are not recorded: Permission denied; run as root" in said
    assert report(tmp_path / "a.apc")["providers"]["annotate"]["state"] == "ok"
