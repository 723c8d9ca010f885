#!/usr/bin/python3
"""Prints the table of barman's flash, RAM and stack in docs/barman.md."""

import re
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from barman_support import AGENT, CIRCULAR, ITM, LINEAR, STM, compile_for  # noqa: E402
from harness import run  # noqa: E402

SMALL = {"MAX_CORES": 1, "MAX_TASK_INFOS": 8, "MAX_MMAP_LAYOUTS": 0, "MAX_COUNTERS": 1}
LARGE = {"MAX_CORES": 4, "MAX_TASK_INFOS": 8, "MAX_MMAP_LAYOUTS": 0, "MAX_COUNTERS": 7}
CASES = [
    ("Cortex-M0, circular", "cortex-m0", {**SMALL, "USE_DATASTORE": CIRCULAR}),
    ("Cortex-M3, linear", "cortex-m3", {**SMALL, "USE_DATASTORE": LINEAR}),
    ("Cortex-M3, circular", "cortex-m3", {**SMALL, "USE_DATASTORE": CIRCULAR}),
    ("Cortex-M3, ITM", "cortex-m3", {**SMALL, "USE_DATASTORE": ITM}),
    ("Cortex-A15, 4 cores, circular", "armv7a", {**LARGE, "USE_DATASTORE": CIRCULAR}),
    ("AArch64, 4 cores, circular", "aarch64", {**LARGE, "USE_DATASTORE": CIRCULAR}),
    ("AArch64, 4 cores, STM", "aarch64", {**LARGE, "USE_DATASTORE": STM}),
]


def measure(folder: Path, target: str, settings: dict[str, int]) -> list[int]:
    compile_for(target, folder, "-Os", "-fstack-usage", "-c", AGENT / "barman.c", **settings)
    text, data, bss = map(int, run("barman.o", program="size", cwd=folder).stdout.splitlines()[1].split()[:3])
    frames = [int(line.split("\t")[1]) for line in (folder / "barman.su").read_text().splitlines()]
    (folder / "size.c").write_text('#include "barman.c"\nconst int header_size = HEADER_SIZE;\n')
    compile_for(target, folder, "-S", "size.c", **settings)
    header = re.search(r"header_size:\s+\.\w+\s+(\d+)", (folder / "size.s").read_text())[1]
    return [text + data, data + bss, int(header), max(frames)]


def main() -> None:
    print("| Build | Flash | Static RAM | Header | Largest stack frame |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        (Path(name) / "barman_config.h").touch()
        for label, target, settings in CASES:
            print("|", " | ".join(map(str, [label, *measure(Path(name), target, settings)])), "|")


if __name__ == "__main__":
    main()
