"""Runs commands in turn, and prints what they cost as ratios of pairs of runs."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(os.environ.get("GHARIAL_BUILD", Path(__file__).resolve().parents[2] / "build"))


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
        process = subprocess.Popen(timed, cwd=run, stdout=subprocess.DEVNULL, stderr=log, env=home)
        _, status, usage = os.wait4(process.pid, 0)
    wall_s = time.perf_counter() - began
    if status != 0:
        sys.exit(f"{' '.join(command)} failed:\n{(folder / 'log').read_text()}")
    size = sum(file.stat().st_size for file in run.rglob("*") if file.is_file())
    shutil.rmtree(run)
    return Cost(usage.ru_utime + usage.ru_stime, wall_s, int((folder / "peak").read_text()) / 1024, size / 1e6)


def print_row(name: str, field: str, ours: list[Cost], theirs: list[Cost]) -> None:
    mine, peers = [getattr(cost, field) for cost in ours], [getattr(cost, field) for cost in theirs]
    ratios = [one / other for one, other in zip(mine, peers, strict=True)]
    spread = f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
    print(f"| {name} | {statistics.median(mine):.3g} | {statistics.median(peers):.3g} | {spread} |", flush=True)


def take_turns(commands: list[list[str]], rounds: int, folder: Path) -> list[list[Cost]]:
    """Each command's costs, after one round that warms the caches."""
    costs = [[measure(command, folder) for command in commands] for _ in range(rounds + 1)]
    return [list(column) for column in zip(*costs[1:], strict=True)]
