"""One recording of a real program, read both by `perf report` and, repacked as a capture, by gharial."""

import platform
import shutil
import struct
import subprocess
from collections import Counter
from pathlib import Path

import pytest
from capture_builder import Capture, pack

HEAVY_SOURCE = '#include <regex>\nint main() { return std::regex_match("a", std::regex("a+")); }'
SORTING_SOURCE = """
#include <map>
#include <string>
int main() {
    std::map<std::string, int> counts;
    for (int i = 0; i < 1000000; ++i) ++counts[std::to_string(i % 5003) + " is long enough for the heap"];
}
"""


def repack(perf_data):
    data = perf_data.read_bytes()
    attr_size, attrs_offset, _, offset, size = struct.unpack_from("<5Q", data, 16)
    capture = Capture(own_stream=False, timer=False, machine=platform.machine())
    capture.attrs(1, data[attrs_offset : attrs_offset + attr_size - 16] + pack(100))
    capture.kallsyms(Path("/proc/kallsyms").read_text())
    capture.perf(data[offset : offset + size])
    return capture


def perf_functions(perf_data):
    command = ["perf", "report", "-i", perf_data, "--stdio", "--no-children", "-g", "none", "-F", "sample,sym"]
    counts = Counter()
    for line in subprocess.check_output(command, text=True).splitlines():
        if line.strip() and not line.startswith("#"):
            count, _, name = line.split(None, 2)
            counts[name.removesuffix("-      -").strip()] += int(count)
    return counts


@pytest.mark.skipif(not shutil.which("perf"), reason="needs perf")
@pytest.mark.parametrize("load", ["compiler", "c++ program"])
def test_top_functions_have_the_counts_that_perf_gives(tmp_path, load):
    (tmp_path / "source.cpp").write_text(HEAVY_SOURCE if load == "compiler" else SORTING_SOURCE)
    command = ["c++", "source.cpp", "-o", "program"]
    if load != "compiler":
        subprocess.run(command, cwd=tmp_path, check=True)
        command = ["./program"]
    record = ["perf", "record", "-o", "perf.data", "-N", "-e", "cpu-clock", "-F", "2000", "-g", "--", *command]
    recording = subprocess.run(record, cwd=tmp_path, capture_output=True, text=True)
    if recording.returncode != 0:
        pytest.skip(f"perf cannot record here: {recording.stderr[:200]}")

    expected = perf_functions(tmp_path / "perf.data")
    figures = repack(tmp_path / "perf.data").figures(tmp_path)
    found = Counter()
    for function in figures["functions"]:
        found[function["name"]] += function["self"]
    # perf names PLT entries by counting them, and gets them wrong where relocations are in another order.
    top = [name for name, _ in expected.most_common() if not name.startswith("0x") and "@plt" not in name][:15]
    assert figures["samples"] == expected.total() and len(top) == 15
    assert {name: found[name] for name in top} == {name: expected[name] for name in top}
