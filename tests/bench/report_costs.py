"""What reading a capture costs: as ratios to perf on a million samples, and as the capture grows."""

import json
import os
import shutil
import struct
import subprocess
import sys
from pathlib import Path

from measuring import BUILD, print_heading, print_row, take_turns

GHARIAL = str(BUILD / "bin/gharial")
LOAD = str(BUILD / "tests/bench/mixed_stacks")
SAMPLES = 1_000_000
DATA_FILE = "0000000000"
PERF_DATA_FRAME = b"\x0c"


def output_of(*command: object, **options) -> str:
    result = subprocess.run([str(word) for word in command], capture_output=True, text=True, **options)
    if result.returncode != 0:
        sys.exit(f"{' '.join(result.args)} failed:\n{result.stderr}")
    return result.stdout


def our_samples(capture: Path) -> int:
    return json.loads(output_of(GHARIAL, "report", "--json", capture))["samples"]


def perf_samples(data: Path) -> int:
    counts = output_of("perf", "report", "-i", data, "--stats").splitlines()
    return next(int(line.split()[2]) for line in counts if line.split()[:2] == ["SAMPLE", "events:"])


def record_a_million(recorder: list[object], output: Path, count_samples) -> int:
    """A timer drops samples at a high rate, so a run that falls short is made again for longer."""
    rate = min(20_000, int(Path("/proc/sys/kernel/perf_event_max_sample_rate").read_text()))
    seconds = 1.1 * SAMPLES / rate
    count = count_samples(output) if output.exists() else 0
    for _ in range(3):
        if count >= SAMPLES:
            break
        home = {**os.environ, "HOME": str(output.parent)}
        output_of(*recorder, "-o", output, "-F", rate, "--", LOAD, seconds, env=home)
        count = count_samples(output)
        seconds *= min(1.05 * SAMPLES / max(count, 1), 2)
    if count < SAMPLES:
        sys.exit(f"{recorder[0]} took only {count} samples")
    return count


def frames_of(capture: Path) -> list[bytes]:
    frames = []
    with (capture / DATA_FILE).open("rb") as data:
        while header := data.read(4):
            frames.append(header + data.read(struct.unpack("<I", header)[0]))
    return frames


def scaled(capture: Path, copy: Path, tenths: int) -> Path:
    """A copy with only the first tenths of its frames of perf records, or with each of them several times."""
    shutil.copytree(capture, copy, ignore=shutil.ignore_patterns(DATA_FILE))
    frames = frames_of(capture)
    left = sum(len(frame) for frame in frames if frame[4:5] == PERF_DATA_FRAME) * tenths // 10
    with (copy / DATA_FILE).open("wb") as data:
        for frame in frames:
            if frame[4:5] != PERF_DATA_FRAME:
                data.write(frame)
            elif left > 0:
                left -= data.write(frame * max(tenths // 10, 1))
    return copy


def folded(capture: Path) -> list[str]:
    """This export keeps every distinct stack, which `report` has no need to."""
    return [GHARIAL, "export", str(capture), "--format", "folded", "-o", "-"]


def compare_with_perf(rounds: int, folder: Path, ours: Path, theirs: Path) -> None:
    counts = (
        record_a_million([GHARIAL, "record", "--force"], ours, our_samples),
        record_a_million(["perf", "record", "-e", "cpu-clock", "-g", "--no-bpf-event"], theirs, perf_samples),
    )
    print_heading("perf")
    print(f"| reporting: samples | {counts[0]} | {counts[1]} | {counts[0] / counts[1]:.2f} |")
    perf = ["perf", "report", "-i", str(theirs), "--stdio"]
    commands = [[GHARIAL, "report", str(ours), "--top", "0"], perf, [*perf, "-g", "none"]]
    report, plain, flat = take_turns(commands, rounds, folder)
    print_row("the same: wall time, s", "wall_s", report, plain)
    print_row("the same: CPU, s", "cpu_s", report, plain)
    print_row("the same: peak memory, MiB", "peak_mib", report, plain)
    print_row("the same: CPU, s, against `-g none`", "cpu_s", report, flat)


def compare_sizes(rounds: int, folder: Path, small: Path, large: Path) -> None:
    samples = [our_samples(capture) for capture in (large, small)]
    stacks = [output_of(*folded(capture)).count("\n") for capture in (large, small)]
    print(f"\n| {large.stem} against {small.stem} | Larger | Smaller | Ratio |\n| --- | --- | --- | --- |")
    for name, (more, fewer) in (("samples", samples), ("distinct stacks", stacks)):
        print(f"| {name} | {more} | {fewer} | {more / fewer:.2f} |")
    for name, command_for in (("report", lambda capture: [GHARIAL, "report", str(capture)]), ("folded", folded)):
        costs = take_turns([command_for(large), command_for(small)], rounds, folder)
        print_row(f"{name}: wall time, s", "wall_s", *costs)
        print_row(f"{name}: CPU, s", "cpu_s", *costs)
        print_row(f"{name}: peak memory, MiB", "peak_mib", *costs)


def compare_reports(rounds: int, folder: Path, kept: Path | None) -> None:
    recordings = (kept or folder).resolve()
    recordings.mkdir(exist_ok=True)
    million = recordings / "million.apc"
    compare_with_perf(rounds, folder, million, recordings / "perf.data")
    compare_sizes(rounds, folder, scaled(million, folder / "tenth.apc", 1), million)
    compare_sizes(rounds, folder, million, scaled(million, folder / "tenfold.apc", 100))
