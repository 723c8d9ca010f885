"""What ten times the duration, threads, counters and plugins cost, as ratios of runs that take turns."""

import contextlib
import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from measuring import BUILD, print_row, take_turns

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
from large_machine import sensor_files  # noqa: E402

GHARIAL = str((BUILD / "bin/gharial").resolve())
# The kernel's symbols are a fixed cost, which would hide any growth.
RECORD = [GHARIAL, "record", "-o", "out", "--kernel", "no"]


def compare(name: str, larger: list[str], smaller: list[str], rounds: int, folder: Path) -> None:
    costs = take_turns([larger, smaller], rounds, folder)
    print_row(f"{name}: CPU, s", "cpu_s", *costs)
    print_row("the same: peak memory, MiB", "peak_mib", *costs)


@contextlib.contextmanager
def running(program: str, argument: int) -> Iterator[subprocess.Popen[bytes]]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([BUILD / "tests/programs" / program, str(argument)], **pipes) as process:
        try:
            yield process
        finally:
            process.stdin.write(b"x")  # `resident` has a child that waits for it
            process.kill()


def board(path: Path, providers: dict[str, dict]) -> list[str]:
    """Flags that turn on only these."""
    stock = {file.stem: {"enabled": False} for file in (BUILD / "lib/gharial/providers").glob("*.so")}
    path.write_text(json.dumps({"providers": stock | providers}))
    return ["--board", str(path)]


def compare_durations(rounds: int, folder: Path) -> None:
    with running("three_quarters", 10**9) as load:
        record = [*RECORD, "-F", "10000", "-p", str(load.pid), "-t"]
        compare("10 s against 1 s, at 10 kHz", [*record, "10"], [*record, "1"], rounds, folder)


def compare_threads(rounds: int, folder: Path) -> None:
    with running("resident", 1000) as many, running("resident", 100) as few:
        for process in many, few:
            process.stdout.readline()
        commands = [[*RECORD, "-t", "1", "-p", str(process.pid)] for process in (many, few)]
        compare("attaching to 1,000 threads against 100", *commands, rounds, folder)


def polling_sensors(count: int, folder: Path) -> list[str]:
    root = folder / f"root{count}"
    for name, text in sensor_files(count)[0].items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    flags = board(folder / "sensors.yaml", {"hwmon": {}})
    return [GHARIAL, "record", "-o", "out", *flags, "--root", str(root), "-C", "hwmon_*", "-t", "2"]


def compare_counters(rounds: int, folder: Path) -> None:
    records = [polling_sensors(count, folder) for count in (5000, 500)]
    compare("5,000 counters against 500, at 10 Hz", *records, rounds, folder)
    reports = []
    for number, command in enumerate(records):
        place = folder / f"counters{number}"
        place.mkdir()
        subprocess.run(command, cwd=place, stderr=subprocess.DEVNULL, check=True)
        reports.append([GHARIAL, "report", "--json", str(place / "out")])
    compare("reporting them", *reports, rounds, folder)


def polling_plugins(count: int, isolation: str, folder: Path) -> list[str]:
    place = folder / f"{isolation}{count}"
    place.mkdir()
    names = [f"plugin{number}" for number in range(count)]
    for name in names:
        shutil.copy(BUILD / "tests/plugins/scripted.so", place / f"{name}.so")
    flags = board(place / "board.yaml", {name: {"isolation": isolation, "options": {"name": name}} for name in names})
    return [GHARIAL, "record", "-o", "out", *flags, "--plugin-dir", str(place), "--poll-rate", "100", "-t", "2"]


def compare_plugins(rounds: int, folder: Path) -> None:
    for isolation, where in ("host", "in the host"), ("process", "isolated"):
        commands = [polling_plugins(count, isolation, folder) for count in (100, 10)]
        compare(f"100 plugins against 10, {where}, at 100 Hz", *commands, rounds, folder)


def compare_scales(rounds: int, folder: Path) -> None:
    print("\n| Ten times the work | Larger | Smaller | Ratio: median (range) |\n| --- | --- | --- | --- |")
    for comparison in compare_durations, compare_threads, compare_counters, compare_plugins:
        comparison(rounds, folder)
