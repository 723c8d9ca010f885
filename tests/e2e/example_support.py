"""Builds the SDK's examples in other ways than the build does, and knows the figures that they must give."""

import json
import shutil
import subprocess

import pytest
from harness import BUILD, SOURCE, report, run, write_tree
from recorder import only_plugins

EXAMPLES = SOURCE / "sdk/examples"
BUILT = BUILD / "examples"
RUSTC = shutil.which("rustc", path="/usr/bin") or shutil.which("rustc")
CORES = [f"npu{device}/core{core}" for device in range(2) for core in range(4)]
CYCLES_A_MS = 20160 * 50

both_ways = pytest.mark.parametrize("isolation", ["host", "process"])
needs_rustc = pytest.mark.skipif(RUSTC is None, reason="needs rustc")
needs_clang = pytest.mark.skipif(shutil.which("clang") is None, reason="needs clang")
needs_32_bits = pytest.mark.skipif(
    not (BUILD / "lib/gharial/gharial-isolate32").exists(),
    reason="gharial-isolate32 is not built: it needs x86-64, g++-12-multilib and no sanitizers",
)


def compile_with(*command):
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def build_c(source, output, include=SOURCE / "sdk/include", flags=()):
    """The C example in that folder, with nothing but the headers."""
    output.mkdir(exist_ok=True)
    for xml in source.glob("*.xml"):
        text = json.dumps(xml.read_text())
        (output / f"{xml.stem}_events.h").write_text(f"static const char {xml.stem}_events_xml[] = {text};\n")
    plugin = output / f"{source.name}.so"
    compile_with("cc", "-shared", "-fPIC", *flags, f"-I{include}", f"-I{output}", *source.glob("*.c"), "-o", plugin)
    return plugin


def flags_for(tmp_path, isolation, plugin, **options):
    return only_plugins(tmp_path, isolation, **{plugin.stem: {"file": plugin.with_suffix(""), "options": options}})


def record_with(tmp_path, isolation, plugin, *arguments, env=None, **options):
    flags = flags_for(tmp_path, isolation, plugin, **options)
    said = run("record", "--force", "-o", tmp_path / "a.apc", *flags, *arguments, env=env).stderr
    return report(tmp_path / "a.apc"), said


def record_npu(tmp_path, isolation, *arguments, plugin=BUILT / "npu.so", **options):
    """Two whole frames, in the second of which its clock wraps."""
    return record_with(tmp_path, isolation, plugin, *arguments, "--", "sleep", 0.25, frames=2, **options)


def levels(counter):
    return counter["min"], counter["max"]


def assert_npu_figures(figures):
    assert figures["providers"]["npu"]["state"] == "ok"
    counters = figures["counters"]
    busy = {name: core["sum"] for name, core in counters["npu_busy"]["instances"].items()}
    assert busy == {name: 2 * 5 * (number + 1) * CYCLES_A_MS for number, name in enumerate(CORES)}
    cycles = counters["npu_cycles"]["instances"]
    assert cycles["npu0/core0"]["sum"] - cycles["npu1/core0"]["sum"] == 2 * 20 * CYCLES_A_MS, "npu1 was off twice"
    assert counters["npu_jobs"]["sum"] == 16
    assert levels(counters["npu_power"]) == (1.2345678, 1.2345678)
    assert levels(counters["npu_memory"]) == (6 << 30, 6 << 30)
    assert figures["lost"] == figures["providers"]["npu"]["lost_by_cause"]["source"] == 7
    assert figures["providers"]["npu"]["powered_off_ns"] == pytest.approx(40e6, rel=1e-3)

    spans = {span["name"]: span for span in figures["spans"]}
    for name, queue, shortest in ("detect", "npu0/inference", 5e6), ("classify", "npu1/inference", 25e6):
        span = spans[name]
        assert (span["queue"], span["count"]) == (queue, 8)
        assert span["pids"] == [int(pid) for pid in counters["npu_memory"]["tasks"]]
        # At the clock's nominal rate they would be 5% longer.
        assert (span["min_ns"], span["max_ns"]) == pytest.approx((shortest, shortest + 15e6), rel=1e-3)


def assert_npu_works(tmp_path, isolation, plugin):
    assert_npu_figures(record_npu(tmp_path, isolation, plugin=plugin)[0])


def counters_under_root(tmp_path, isolation, plugin, files):
    root = write_tree(tmp_path / "root", files)
    figures, _ = record_with(tmp_path, isolation, plugin, "--root", root, "--", "true")
    return figures["counters"]


def assert_open_files_works(tmp_path, isolation, plugin):
    counters = counters_under_root(tmp_path, isolation, plugin, {"proc/sys/fs/file-nr": "5000000000\t0\t9223372036\n"})
    assert levels(counters["open_files"]) == (5000000000, 5000000000)


def assert_sockets_works(tmp_path, isolation, plugin):
    files = {"proc/net/sockstat": "sockets: used 211\nTCP: inuse 14 orphan 0 tw 2\n"}
    counters = counters_under_root(tmp_path, isolation, plugin, files)
    assert (levels(counters["sockets_all"]), levels(counters["sockets_tcp"])) == ((211, 211), (14, 14))
    assert counters["sockets_udp"]["values"] == 0 < counters["sockets_udp"]["gaps"]


def assert_entropy_works(tmp_path, isolation, plugin):
    counters = counters_under_root(tmp_path, isolation, plugin, {"proc/sys/kernel/random/entropy_avail": "199\n"})
    assert levels(counters["entropy_available"]) == (199, 199)
