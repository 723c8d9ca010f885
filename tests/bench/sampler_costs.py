"""What the thread sampler costs its thread, as ratios to a clock_gettime call in the same run."""

import argparse
import statistics
import subprocess
import sys
import tempfile

from measuring import BUILD

PROGRAM = BUILD / "tests/bench/sampled_calls"
# 25 ns an event, on a machine whose clock_gettime takes 34 ns.
BUDGET = 25 / 34


def measure_sampler(command: list) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        printed = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout
    return dict(zip(["clock", "idle", "event", "tick", "lost"], map(float, printed.split()), strict=True))


def print_cost(name: str, field: str, runs: list[dict[str, float]]) -> float:
    ratios = [run[field] / run["clock"] for run in runs]
    ours, clock = (statistics.median(run[each] for run in runs) for each in (field, "clock"))
    ratio = statistics.median(ratios)
    print(f"| {name} | {ours:.1f} | {clock:.1f} | {ratio:.2f} ({min(ratios):.2f} to {max(ratios):.2f}) |", flush=True)
    return ratio


def compare_sampler(rounds: int) -> bool:
    """Whether a call or return is within its budget."""
    recorder = [BUILD / "bin/gharial", "record", "-F", "0", "--"]
    commands = [[PROGRAM, "file"], [PROGRAM, "file", "posix"], [*recorder, PROGRAM, "-"]]
    to_file, posix, recorded = ([measure_sampler(command) for _ in range(rounds)] for command in commands)
    print("\n| The thread sampler | ns | `clock_gettime`, ns | Ratio: median (range) |\n| --- | --- | --- | --- |")
    print_cost("a call or return, not sampled", "idle", to_file)
    ratios = [print_cost("the same, to a file", "event", to_file), print_cost("to a recorder", "event", recorded)]
    print_cost("a tick, with perf", "tick", to_file)
    print_cost("a tick, with a POSIX timer and getrusage", "tick", posix)
    lost = sum(run["lost"] for run in to_file + recorded)
    print(f"\nThe budget for a call or return is a ratio of {BUDGET:.2f}. {lost:.0f} were lost.")
    return max(ratios) <= BUDGET and lost == 0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    sys.exit(0 if compare_sampler(parser.parse_args().rounds) else 1)
