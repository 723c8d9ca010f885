"""What recording the scheduler's tracepoints costs, as ratios to perf."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from measuring import RECORD, Cost, print_heading, print_row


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
    recorder = [*RECORD, "-F", "0", "-C", "", "--kernel", "no"] if is_ours else perf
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
        figures = json.loads(subprocess.check_output([RECORD[0], "report", "--json", run / "out"]))
        count, lost = sum(figures["events"].values()), figures["lost"]
    else:
        count, lost = int(re.search(r"\((\d+) samples\)", said)[1]), 0
    shutil.rmtree(run)
    peak_mib = int((folder / "peak").read_text()) / 1024
    return TraceCost(usage.ru_utime + usage.ru_stime, wall_s, peak_mib, size / 1e6, count / 1e6, size / count, lost)


def compare_tracing(rounds: int, folder: Path) -> None:
    print_heading("perf")
    pairs = [(measure_tracing(True, folder), measure_tracing(False, folder)) for _ in range(rounds + 1)]
    ours, theirs = ([pair[side] for pair in pairs[1:]] for side in (0, 1))
    print_row("scheduler tracepoints: recorder CPU, s", "cpu_s", ours, theirs)
    print_row("the same: peak memory, MiB", "peak_mib", ours, theirs)
    print_row("the same: events, millions", "million_events", ours, theirs)
    print_row("the same: bytes an event", "bytes_per_event", ours, theirs)
    print(f"| the same: events lost in all rounds | {sum(cost.lost for cost in ours)} | | |")
