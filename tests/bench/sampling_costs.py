"""What sampling costs, as ratios to perf, and to Arm's gatord if GHARIAL_GATORD names it."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from measuring import BUILD, RECORD, Cost, measure, print_heading, print_ratios, print_row, take_turns

PLAIN_PERF = ["perf", "record", "-o", "out", "-e", "cpu-clock", "-g", "--no-bpf-event"]
PERF = [*PLAIN_PERF, "-z"]
COMPRESSED = [*RECORD, "--compress"]
# By default gharial also records what perf does not.
SAMPLES_ALONE = ["-C", "", "--set", "cpu_pmu.context_switches=no"]
DEEP_STACKS = str(BUILD / "tests/bench/deep_stacks")
BARE_SAMPLER = str(BUILD / "tests/bench/bare_sampler")
AT_10_KHZ = ["-a", "-F", "10000", "--"]


@contextmanager
def busy_threads() -> Iterator[None]:
    with subprocess.Popen([DEEP_STACKS]) as load:
        try:
            yield
        finally:
            load.kill()


def for_seconds(recorder: list[str], seconds: int) -> list[str]:
    return [*recorder, *AT_10_KHZ, "sleep", str(seconds)]


def compare_five_seconds(rounds: int, folder: Path) -> None:
    recorders = (RECORD, [*RECORD, *SAMPLES_ALONE], COMPRESSED, PERF)
    commands = [*(for_seconds(one, 5) for one in recorders), [BARE_SAMPLER, "5", "10000"]]
    with busy_threads():
        plain, alone, packed, perf, floor = take_turns(commands, rounds, folder)
    print_row("5 s at 10 kHz: recorder CPU, s", "cpu_s", plain, perf)
    print_row("the same with `--compress`", "cpu_s", packed, perf)
    print_row("the same uncompressed, samples alone", "cpu_s", alone, perf)
    print_row("the floor, in place of gharial", "cpu_s", floor, perf)
    print_row("5 s at 10 kHz: peak memory, MiB", "peak_mib", plain, perf)
    print_row("the same with `--compress`", "peak_mib", packed, perf)


def compare_further_seconds(rounds: int, folder: Path) -> None:
    short, long = 1, 9

    def slope(first: list[Cost], second: list[Cost]) -> list[float]:
        return [(b.cpu_s - a.cpu_s) / (long - short) * 1000 for a, b in zip(first, second, strict=True)]

    recorders = (RECORD, PLAIN_PERF, COMPRESSED, PERF, [*COMPRESSED, *SAMPLES_ALONE])
    with busy_threads():
        costs = take_turns([for_seconds(one, time) for one in recorders for time in (short, long)], rounds, folder)
    plain, plain_perf, packed, perf, alone = map(slope, costs[::2], costs[1::2])
    print_ratios("CPU for each further second, ms: neither compresses", plain, plain_perf)
    print_ratios("the same: both compress", packed, perf)
    print_ratios("the same, samples alone", alone, perf)


def compare_slowdown(rounds: int, folder: Path) -> None:
    """The program's own wall time, which leaves out the recorder's start and end."""
    timed = ["bash", "-c", f'TIMEFORMAT=%R; {{ time "$0" 1500; }} 2>"{folder}/elapsed"', DEEP_STACKS]

    def elapsed(command: list[str]) -> float:
        measure(command, folder)
        return float((folder / "elapsed").read_text())

    commands = [timed, [*RECORD, *AT_10_KHZ, *timed], [*PERF, *AT_10_KHZ, *timed]]
    times = [[elapsed(command) for command in commands] for _ in range(rounds)]
    ours, theirs = ([one[side] / one[0] for one in times] for side in (1, 2))
    print_ratios("the program's time at 10 kHz, against its time alone", ours, theirs)


def compare_sizes(rounds: int, folder: Path) -> None:
    load = str(Path(__file__).resolve().with_name("mixed_load.sh"))
    costs = take_turns([[*one, *AT_10_KHZ, load] for one in (COMPRESSED, PERF)], rounds, folder)
    print_row("a mixed load at 10 kHz: size with `--compress`, MB", "size_mb", *costs)


def compare_true(rounds: int, folder: Path) -> None:
    commands = [[*RECORD, "--", "true"], [*PERF, "-F", "1009", "--", "true"], [BARE_SAMPLER, "0", "1009"]]
    ours, perf, floor = take_turns(commands, rounds * 3, folder)
    print_row("recording `true`: wall time, s", "wall_s", ours, perf)
    print_row("the floor, in place of gharial", "wall_s", floor, perf)


@contextmanager
def own_namespaces(folder: Path) -> Iterator[list[str]]:
    """The start of a command. gatord listens on fixed names and rewrites tracefs, so it sees only an instance."""
    top = folder / "tracefs"
    top.mkdir()
    instance = top / f"instances/bench-{os.getpid()}"

    def with_tracefs(script: str) -> list[str]:
        mounted = f'mount -t tracefs none "$0" && instance=$1 && shift && {script}'
        return ["unshare", "--net", "--mount", "sh", "-c", mounted, str(top), str(instance)]

    subprocess.run(with_tracefs('mkdir "$instance"'), check=True)
    try:
        only_instance = 'mount --bind "$instance" /sys/kernel/tracing && umount "$0"'
        yield with_tracefs(f'{only_instance} && mount -t tmpfs none /sys/kernel/debug && exec "$@"')
    finally:
        subprocess.run(with_tracefs('rmdir "$instance"'), check=True)


def compare_with_gatord(gatord: str, rounds: int, folder: Path) -> None:
    theirs = [gatord, "-o", "out.apc", "-S", "yes", "-r", "high", "-u", "yes", "-x", "yes", "--app", "sleep", "5"]
    with busy_threads(), own_namespaces(folder) as apart:
        costs = take_turns([[*apart, *one] for one in (for_seconds(RECORD, 5), theirs)], rounds, folder)
    print_heading("gatord")
    print_row("5 s at 10 kHz: recorder CPU, s", "cpu_s", *costs)
    print_row("the same: peak memory, MiB", "peak_mib", *costs)
    print_row("the same: size, MB", "size_mb", *costs)


def compare_sampling(rounds: int, folder: Path) -> None:
    print_heading("perf")
    for compare in (compare_five_seconds, compare_further_seconds, compare_slowdown, compare_sizes, compare_true):
        compare(rounds, folder)
    if gatord := os.environ.get("GHARIAL_GATORD"):
        compare_with_gatord(gatord, rounds, folder)
    else:
        print("\nThe rows against gatord are left out: GHARIAL_GATORD does not name it.")
