"""What an annotation costs the program, as a ratio to a clock_gettime call that is timed just before it."""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

from measuring import BUILD

KINDS = {
    "span": "a span's begin or end",
    "marker": "a marker",
    "counter": "a counter's value",
    "macro": "`ANNOTATE` or `ANNOTATE_END`",
}
BATCHES_A_ROUND = 10


def print_costs(name: str, batches: list[tuple[float, float]]) -> None:
    ours, clock = (statistics.median(column) for column in zip(*batches, strict=True))
    low, middle, high = statistics.quantiles([event / call for event, call in batches], n=4)
    print(f"| {name} | {ours:.1f} | {clock:.1f} | {middle:.2f} ({low:.2f} to {high:.2f}) |", flush=True)


def compare_annotations(rounds: int, folder: Path) -> None:
    environment = {**os.environ, "GHARIAL_RUNTIME_DIR": str(folder / "annotating")}
    load = [BUILD / "tests/bench/annotating", str(rounds * BATCHES_A_ROUND)]
    gharial, capture, board = BUILD / "bin/gharial", folder / "annotating.apc", folder / "annotating.yaml"
    board.write_text("providers: {annotate: {options: {socket: ''}}}")

    def batches_of(command: list) -> list[tuple[str, float, float]]:
        lines = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout.splitlines()
        return [(kind, float(event), float(call)) for kind, event, call in map(str.split, lines)]

    recorded = batches_of([gharial, "record", "-o", capture, "--board", board, "-F", "0", "-C", "", "--", *load])
    figures = json.loads(subprocess.check_output([gharial, "report", "--json", capture]))
    if figures["lost"] != 0 or not figures["spans"]:
        sys.exit("annotations were dropped, which is cheaper than storing them: try again on a quieter machine")
    print("\n| Event | ns | `clock_gettime`, ns | Ratio: median (quartiles) |\n| --- | --- | --- | --- |")
    for kind, name in KINDS.items():
        print_costs(name, [batch[1:] for batch in recorded if batch[0] == kind])
    print_costs("any, while nothing records", [batch[1:] for batch in batches_of(load)])
