"""The size of a capture's page, and how soon headless Chromium makes it usable: page.py CAPTURE [ROUNDS]."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(SOURCE / "tests/e2e"))

from browser import Page, chromium  # noqa: E402

TOOLS = Path(os.environ.get("GHARIAL_BUILD", SOURCE / "build")) / "bin/gharial-tools"

# Each is timed inside the page, up to the frame after the one that shows it.
ACTIONS = {
    "select a time": "from.value = 0.001; from.dispatchEvent(new Event('change'))",
    "select a thread": "document.querySelector('#threads tbody tr').click()",
    "search": "search.value = 'e'; search.dispatchEvent(new Event('input'))",
    "zoom": "document.getElementById('zoom-in').click()",
}


def seconds_to_write(capture: str, *arguments: str | Path) -> float:
    began = time.perf_counter()
    subprocess.run([TOOLS, "report", capture, *arguments], check=True, capture_output=True)
    return time.perf_counter() - began


def seconds_in_browser(path: Path) -> dict[str, float]:
    """In a new browser, so that nothing is cached or compiled."""
    with chromium() as driver:
        page = Page(driver, path)
        times = {"usable": page.run("return performance.getEntriesByName('usable')[0].startTime")}
        for name, action in ACTIONS.items():
            times[name] = driver.execute_async_script(
                f"""const began = performance.now(); {action};
                requestAnimationFrame(() => requestAnimationFrame(() => arguments[0](performance.now() - began)))"""
            )
    return {name: milliseconds / 1000 for name, milliseconds in times.items()}


def main(capture: str, rounds: str = "5") -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "page.html"
        runs = []
        for _ in range(int(rounds)):
            writing = {
                "report --json": seconds_to_write(capture, "--json"),
                "report --html": seconds_to_write(capture, "--html", path),
            }
            runs.append(writing | seconds_in_browser(path))
        print(f"page: {path.stat().st_size / 1e6:.1f} MB; load average: {os.getloadavg()[0]:.1f}")
    for name in runs[0]:
        times = [one[name] for one in runs]
        print(f"{name}: {statistics.median(times):.2f} s ({min(times):.2f} to {max(times):.2f})")


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
