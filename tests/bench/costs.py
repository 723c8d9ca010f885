"""Prints the tables of docs/cost.md. gharial and its peer take turns, and each ratio is of one pair of runs."""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from annotation_costs import compare_annotations
from footprint import measure_footprint
from polling_costs import compare_polling
from report_costs import compare_reports
from sampler_costs import compare_sampler
from sampling_costs import compare_sampling
from scaling import compare_scales
from tracing_costs import compare_tracing


def main() -> None:
    parts: dict[str, Callable[[int, Path], None]] = {
        "sampling": compare_sampling,
        "polling": compare_polling,
        "footprint": measure_footprint,
        "scaling": compare_scales,
        "tracepoints": compare_tracing,
        "report": lambda rounds, folder: compare_reports(rounds, folder, arguments.keep),
        "annotations": compare_annotations,
        "sampler": lambda rounds, _folder: compare_sampler(rounds),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    for name in parts:
        parser.add_argument(f"--{name}", action="store_true", help="this part; without any, all of them")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the report's million samples, for later runs")
    arguments = parser.parse_args()
    if os.geteuid() != 0:
        sys.exit("system-wide sampling needs root: sudo ./dev bench")

    for name in [name for name in parts if getattr(arguments, name)] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](arguments.rounds, Path(folder))


if __name__ == "__main__":
    main()
