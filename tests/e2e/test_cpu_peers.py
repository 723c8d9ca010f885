"""Programs that no one here wrote must look the same to gharial as to perf."""

import re
import shutil
import sys
from pathlib import Path

import pytest
from cpu_support import needs_perf
from harness import GHARIAL, report, run

pytestmark = [pytest.mark.full, needs_perf, pytest.mark.skipif(not shutil.which("perf"), reason="needs perf")]

# Distributions strip xz of the names of its hot functions, but the static library that does all its work has them.
XZ = """
#include <lzma.h>
#include <stdio.h>

static uint8_t input[4 << 20], output[5 << 20];

int main(int argc, char** argv) {
    size_t size = fread(input, 1, sizeof input, fopen(argv[1], "rb")), written = 0;
    return lzma_easy_buffer_encode(6, LZMA_CHECK_CRC64, NULL, input, size, output, &written, sizeof output);
}
"""

PYTHON = """
import zlib
block = bytes(range(256)) * 4096
for turn in range(150):
    for _ in range(12):
        zlib.adler32(block)
    for _ in range(6):
        zlib.crc32(block)
    total = 0
    for number in range(200000):
        total = total ^ number & 127
"""


def profile_with_both(folder, command):
    """Of one run, since how a program's time divides depends on what else the machine does."""
    data, capture = folder / "perf.data", folder / "a.apc"
    ours = [GHARIAL, "record", "-o", capture, "--kernel", "no", "--call-graph", "none", "-F", 4001, "--", *command]
    run("record", "-N", "--no-bpf-event", "-e", "cpu-clock:u", "-F", 3803, "-o", data, "--", *ours, program="perf")
    only_the_program = ["--comms", Path(command[0]).name, "--percentage", "relative"]
    text = run("report", "-i", data, "--stdio", "--sort", "symbol", *only_the_program, program="perf").stdout
    lines = re.findall(r"^\s*([\d.]+)%\s+\[\.\] (\S+)", text, re.MULTILINE)
    return report(capture), {name: float(share) / 100 for share, name in lines if not name.startswith("0x")}


def assert_same_top_functions(folder, command, count):
    result, theirs = profile_with_both(folder, command)
    named = [each for each in result["functions"] if re.fullmatch(r"[A-Za-z_][\w.]*", each["name"])]
    ours = {each["name"]: each["self"] / result["samples"] for each in named}

    def top(shares):
        return sorted(shares, key=shares.get, reverse=True)[:count]

    assert result["lost"] == 0
    assert len(top(theirs)) == len(top(ours)) == count
    # By share and not by place: two functions can tie to within the error of sampling.
    for name in {*top(ours), *top(theirs)}:
        assert ours[name] == pytest.approx(theirs[name], abs=0.03), name


def test_xz_has_the_same_top_functions(tmp_path):
    library = run("-print-file-name=liblzma.a", program="cc").stdout.strip()
    if library == "liblzma.a":
        pytest.skip("needs liblzma-dev")
    (tmp_path / "xz.c").write_text(XZ)
    run(tmp_path / "xz.c", library, "-o", tmp_path / "xz", program="cc")
    assert_same_top_functions(tmp_path, [tmp_path / "xz", shutil.which("perf")], 2)


def test_python_has_the_same_top_functions(tmp_path):
    assert_same_top_functions(tmp_path, [sys.executable, "-c", PYTHON], 3)
