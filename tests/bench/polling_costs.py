"""What counters cost, beside the least that the same work can, and how many values the ABI can carry."""

import json
import re
from pathlib import Path

from measuring import BUILD, RECORD, measure, print_heading, print_ratios, print_spread

BARE_LOOP = str(BUILD / "tests/bench/bare_loop")
SECONDS = 4
POLL = [*RECORD, "-F", "0", "--poll-rate", "1000", "--kernel", "no"]


def values_said(folder: Path) -> int:
    return int(re.search(r"(\d+) counter values", (folder / "log").read_text())[1])


def compare_polls(name: str, options: list[str], files: list[str], rounds: int, folder: Path) -> None:
    """CPU for each poll that was made, since either side may miss some. A run of one second gives the fixed costs."""

    def ours(seconds: int) -> tuple[float, float]:
        return measure([*POLL, *options, "-t", str(seconds)], folder).cpu_s, values_said(folder) / 100

    def bare(seconds: int, *flags: str) -> tuple[float, float]:
        return measure([BARE_LOOP, *flags, str(seconds), *files], folder).cpu_s, int((folder / "log").read_text())

    def apart(seconds: int) -> tuple[float, float]:
        return bare(seconds, "--apart")

    def each_poll(short: tuple[float, float], long: tuple[float, float]) -> float:
        return (long[0] - short[0]) / (long[1] - short[1]) * 1e6

    runs = (ours, bare, apart) if files else (ours, bare)
    costs = list(zip(*([each_poll(run(1), run(1 + SECONDS)) for run in runs] for _ in range(rounds)), strict=True))
    print_ratios(f"{name} at 1 kHz: CPU for each poll, µs", costs[0], costs[1])
    if files:
        print_ratios("the floor, in place of gharial", costs[2], costs[1])


def plugin_options(name: str, isolation: str, folder: Path) -> list[str]:
    board = folder / f"{name}-{isolation}.yaml"
    board.write_text(json.dumps({"providers": {name: {"isolation": isolation}}}))
    return ["--board", str(board), "--plugin-dir", str(BUILD / "tests/bench" / name), "-C", "in_memory_*"]


def file_options(files: list[str], folder: Path) -> list[str]:
    events = "".join(
        f'<event counter="filesystem_{number}" path="{path}" title="File" name="{number}" class="absolute"/>'
        for number, path in enumerate(files)
    )
    (folder / "files.xml").write_text(f'<events><category name="Files">{events}</category></events>')
    return ["-E", str(folder / "files.xml"), "-C", "filesystem_*"]


def measure_throughput(isolation: str, rounds: int, folder: Path) -> None:
    """The provider offers 30 million a second. Those that reach the file count."""
    rates = []
    for _ in range(rounds):
        measure([*POLL, *plugin_options("flood", isolation, folder), "-t", "2"], folder)
        rates.append(values_said(folder) / 2e6)
    print_spread(f"million values stored a second, `isolation: {isolation}`", rates)


def compare_polling(rounds: int, folder: Path) -> None:
    print_heading("A bare loop")
    in_sysfs = sorted(Path("/sys/class/net/lo/statistics").iterdir())
    files = [str(in_sysfs[number % len(in_sysfs)]) for number in range(100)]
    compare_polls("100 files in `/sys`", file_options(files, folder), files, rounds, folder)
    for isolation in ("host", "process"):
        name = f"100 counters from memory, `isolation: {isolation}`,"
        compare_polls(name, plugin_options("trickle", isolation, folder), [], rounds, folder)
    print("\n| Figure | Median (range) |\n| --- | --- |")
    for isolation in ("host", "process"):
        measure_throughput(isolation, rounds, folder)
