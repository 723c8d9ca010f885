"""Names for generated code, from perf maps."""

import os
import shutil
from pathlib import Path

import pytest
from capture_builder import Capture, fork, mmap2, sample, self_counts, total_counts
from cpu_support import needs_perf
from harness import report, run, write_tree

MAP = "1000 100 old\n0x1040 0x20 JS:*newer app.js:3\n\n1800 10 last"


def jitted(*addresses):
    capture = Capture()
    capture.perf(mmap2("//anon", 0x1000, 0x1000), *map(sample, addresses))
    return capture


def test_later_lines_override_earlier_ones(tmp_path):
    capture = jitted(0x103F, 0x1040, 0x105F, 0x1060, 0x1100, 0x180F)
    capture.keep("jit 100", MAP, piece=3)
    write_tree(tmp_path, {"tmp/perf-100.map": "1000 1000 stale\n"})
    figures = capture.figures(tmp_path, "--sysroot", tmp_path)
    assert self_counts(figures) == {"old": 2, "JS:*newer app.js:3": 2, "[anon]": 1, "last": 1}
    assert (figures["functions"][0]["binary"], figures["warnings"]) == ("[jit]", [])


def test_each_process_has_its_own_map(tmp_path):
    capture = jitted(0x1000)
    capture.perf(fork(100, 200, time=5), sample(0x1000, pid=200))
    capture.keep("jit 100", "1000 10 parent\n")
    capture.keep("jit 200", "1000 10 child\n")
    assert self_counts(capture.figures(tmp_path)) == {"parent": 1, "child": 1}


def test_a_map_in_the_sysroot_is_used_with_a_warning(tmp_path):
    write_tree(tmp_path, {"tmp/perf-100.map": "junk\n1000 10\nffffffffffffffff 10 wraps\n" + MAP})
    figures = jitted(0x1000).figures(tmp_path, "--sysroot", tmp_path)
    assert self_counts(figures) == {"old": 1}
    assert "same run" in figures["warnings"][0] and "3 malformed lines" in figures["warnings"][1]


def make_huge(path):
    path.touch()
    os.truncate(path, 1 << 30)


@pytest.mark.parametrize("make", [os.mkfifo, Path.mkdir, lambda path: path.symlink_to("/dev/zero"), make_huge])
def test_a_map_that_is_not_a_plain_file_of_a_sane_size_is_refused(tmp_path, make):
    (tmp_path / "tmp").mkdir()
    make(tmp_path / "tmp/perf-100.map")
    figures = jitted(0x1000).figures(tmp_path, "--sysroot", tmp_path)
    assert self_counts(figures) == {"[anon]": 1} and "no JIT names for process 100" in figures["warnings"][0]


SCRIPT = """
function hotLoop() { let x = 1; for (let i = 0; i < 1e6; ++i) x = (x * 31 + i) | 0; return x; }
function caller() { while (process.cpuUsage().user < 6e5) hotLoop(); }
caller();
console.log(process.pid);
"""


@pytest.mark.full
@needs_perf
@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
@pytest.mark.parametrize("method", ["fp", "dwarf"])
def test_node(tmp_path, method):
    (tmp_path / "app.js").write_text(SCRIPT)
    node = ["node", "--perf-basic-prof", "--no-turbo-inlining", "--interpreted-frames-native-stack", "app.js"]
    pid = int(run("record", "--call-graph", method, "-F", 499, "--", *node, cwd=tmp_path).stdout)
    os.unlink(f"/tmp/perf-{pid}.map")
    figures = report(tmp_path / "gharial.apc")
    hot = sum(count for name, count in self_counts(figures).items() if "hotLoop" in name)
    assert hot > 0.4 * figures["samples"]
    assert sum(count for name, count in total_counts(figures).items() if "caller " in name) > 0.9 * hot
