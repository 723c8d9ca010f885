"""Runs commands in turn, and prints what they cost as ratios of pairs of runs."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(os.environ.get("GHARIAL_BUILD", Path(__file__).resolve().parents[2] / "build")).resolve()
RECORD = [str(BUILD / "bin/gharial"), "record", "-o", "out"]


@dataclass
class Cost:
    cpu_s: float
    wall_s: float
    peak_mib: float
    size_mb: float


def measure(command: list[str], folder: Path) -> Cost:
    """GNU time gives the peak memory, since a child of Python starts with Python's."""
    run = folder / "run"
    run.mkdir()
    began = time.perf_counter()
    with (folder / "log").open("w") as log:
        timed = ["/usr/bin/time", "-f", "%M", "-o", folder / "peak", *command]
        # perf keeps a cache of binaries under HOME, which is warm here as it would be for a user.
        home = {**os.environ, "HOME": str(folder)}
        process = subprocess.Popen(timed, cwd=run, stdout=log, stderr=log, env=home)
        _, status, usage = os.wait4(process.pid, 0)
    wall_s = time.perf_counter() - began
    if status != 0:
        sys.exit(f"{' '.join(command)} failed:\n{(folder / 'log').read_text()}")
    size = sum(file.stat().st_size for file in run.rglob("*") if file.is_file())
    shutil.rmtree(run)
    return Cost(usage.ru_utime + usage.ru_stime, wall_s, int((folder / "peak").read_text()) / 1024, size / 1e6)


def print_heading(peer: str) -> None:
    print(f"\n| Work | gharial | {peer} | Ratio: median (range) |\n| --- | --- | --- | --- |")


def spread(figures: Sequence[float]) -> str:
    return f"{statistics.median(figures):.2f} ({min(figures):.2f} to {max(figures):.2f})"


def print_spread(name: str, figures: Sequence[float]) -> None:
    print(f"| {name} | {spread(figures)} |", flush=True)


def print_ratios(name: str, ours: Sequence[float], theirs: Sequence[float]) -> None:
    ratios = spread([one / other for one, other in zip(ours, theirs, strict=True)])
    print(f"| {name} | {statistics.median(ours):.3g} | {statistics.median(theirs):.3g} | {ratios} |", flush=True)


def print_row(name: str, field: str, ours: list[Cost], theirs: list[Cost]) -> None:
    print_ratios(name, *([getattr(cost, field) for cost in side] for side in (ours, theirs)))


def take_turns(commands: list[list[str]], rounds: int, folder: Path) -> list[list[Cost]]:
    """Each command's costs, after one round that warms the caches."""
    costs = [[measure(command, folder) for command in commands] for _ in range(rounds + 1)]
    return [list(column) for column in zip(*costs[1:], strict=True)]
