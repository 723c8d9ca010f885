"""What recording and reporting cost, as ratios to perf. The two take turns, and each ratio is of one pair of runs."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from annotation_costs import compare_annotations
from measuring import BUILD, Cost, print_row, take_turns
from report_costs import compare_reports
from sampler_costs import compare_sampler

GHARIAL = [str(BUILD / "bin/gharial"), "record", "-o", "out"]
PERF = ["perf", "record", "-o", "out", "-e", "cpu-clock", "-g", "-z", "--no-bpf-event"]


@dataclass
class TraceCost(Cost):
    million_events: float
    bytes_per_event: float
    lost: int


def measure_tracing(is_ours: bool, folder: Path) -> TraceCost:
    """The load runs beside the recorder, which waits for a `cat` to end, so none of its time is the recorder's."""
    run = folder / "run"
    run.mkdir()
    # perf mounts tracefs, and would leave it mounted.
    perf = ["unshare", "--mount", "perf", "record", "-o", "out"]
    recorder = [*GHARIAL, "-F", "0", "-C", "", "--kernel", "no"] if is_ours else perf
    events = ["-a", "-e", "sched:sched_switch", "-e", "sched:sched_waking"]
    timed = ["/usr/bin/time", "-f", "%M", "-o", folder / "peak", *recorder, *events, "--", "sh", "-c", "echo; exec cat"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "env": {**os.environ, "HOME": str(folder)}}
    began = time.perf_counter()
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(timed, cwd=run, stderr=log, **pipes)
        process.stdout.readline()
        subprocess.run(["perf", "bench", "sched", "pipe", "-l", "300000"], stdout=subprocess.DEVNULL, check=True)
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
    wall_s = time.perf_counter() - began
    said = (folder / "log").read_text()
    if status != 0:
        sys.exit(f"{' '.join(recorder)} failed:\n{said}")
    size = sum(file.stat().st_size for file in run.rglob("*") if file.is_file())
    if is_ours:
        figures = json.loads(subprocess.check_output([GHARIAL[0], "report", "--json", run / "out"]))
        count, lost = sum(figures["events"].values()), figures["lost"]
    else:
        count, lost = int(re.search(r"\((\d+) samples\)", said)[1]), 0
    shutil.rmtree(run)
    peak_mib = int((folder / "peak").read_text()) / 1024
    return TraceCost(usage.ru_utime + usage.ru_stime, wall_s, peak_mib, size / 1e6, count / 1e6, size / count, lost)


def compare_tracing(rounds: int, folder: Path) -> None:
    pairs = [(measure_tracing(True, folder), measure_tracing(False, folder)) for _ in range(rounds + 1)]
    ours, theirs = ([pair[side] for pair in pairs[1:]] for side in (0, 1))
    print_row("scheduler tracepoints: recorder CPU, s", "cpu_s", ours, theirs)
    print_row("the same: peak memory, MiB", "peak_mib", ours, theirs)
    print_row("the same: events, millions", "million_events", ours, theirs)
    print_row("the same: bytes an event", "bytes_per_event", ours, theirs)
    print(f"| the same: events lost in all rounds | {sum(cost.lost for cost in ours)} | | |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--tracepoints", action="store_true", help="only that comparison")
    parser.add_argument("--report", action="store_true", help="only the costs of reading a capture")
    parser.add_argument("--annotations", action="store_true", help="only the annotation library's costs")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the million samples here, for later runs")
    arguments = parser.parse_args()
    rounds = arguments.rounds
    if os.geteuid() != 0:
        sys.exit("system-wide sampling needs root: sudo ./dev bench")

    if arguments.annotations:
        with tempfile.TemporaryDirectory() as name:
            return compare_annotations(rounds, Path(name))
    print("| Work | gharial | perf | Ratio: median (range) |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if arguments.tracepoints:
            return compare_tracing(rounds, folder)
        if arguments.report:
            return compare_reports(rounds, folder, arguments.keep)
        busy = ["-a", "-F", "10000", "--", "sleep", "5"]
        with subprocess.Popen([BUILD / "tests/bench/deep_stacks"]) as load:
            try:
                plain, packed, perf = take_turns([GHARIAL + busy, [*GHARIAL, "-z", *busy], PERF + busy], rounds, folder)
            finally:
                load.kill()
        print_row("5 s at 10 kHz: recorder CPU, s", "cpu_s", plain, perf)
        print_row("the same with `--compress`", "cpu_s", packed, perf)
        print_row("the same: peak memory, MiB", "peak_mib", plain, perf)
        print_row("the same: size with `--compress`, MB", "size_mb", packed, perf)

        brief = ["-F", "1009", "--", "true"]
        print_row(
            "recording `true`: wall time, s", "wall_s", *take_turns([GHARIAL + brief, PERF + brief], rounds, folder)
        )
        compare_tracing(rounds, folder)
        compare_reports(rounds, folder, arguments.keep)
        compare_annotations(rounds, folder)
    compare_sampler(rounds)


if __name__ == "__main__":
    main()
