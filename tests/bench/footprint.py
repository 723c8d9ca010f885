"""What the agent costs while it does nothing: an idle server, and the static agent's file."""

import re
import subprocess
import time
from pathlib import Path

from measuring import BUILD

STRIP = {"": "strip", "-arm64": "aarch64-linux-gnu-strip", "-armhf": "arm-linux-gnueabihf-strip"}
IDLE_SECONDS = 10


def status_total(pid: int, field: str) -> int:
    texts = [path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/status")]
    return sum(int(number) for text in texts for number in re.findall(rf"{field}:\s+(\d+)", text))


def measure_idle_server(program: str, folder: Path) -> None:
    command = [BUILD / "bin" / program, "serve", "--listen", folder / "idle.sock"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as server:
        try:
            server.stderr.readline()
            time.sleep(1)
            before = status_total(server.pid, "ctxt_switches")
            time.sleep(IDLE_SECONDS)
            wakes = status_total(server.pid, "ctxt_switches") - before
            memory = status_total(server.pid, "VmRSS") / 1024
        finally:
            server.terminate()
    print(f"| an idle `{program} serve` | {wakes} wake-ups in {IDLE_SECONDS} s, {memory:.1f} MiB |", flush=True)


def measure_footprint(_rounds: int, folder: Path) -> None:
    print("\n| Figure | Measured |\n| --- | --- |")
    for program in ("gharial", "gharial-static"):
        measure_idle_server(program, folder)
    for suffix, strip in STRIP.items():
        agent = BUILD.with_name(BUILD.name + suffix) / "bin/gharial-static"
        if agent.exists():
            subprocess.run([strip, "-o", folder / "stripped", agent], check=True)
            size = (folder / "stripped").stat().st_size / 1e6
            print(f"| the static agent, stripped: {suffix[1:] or 'native'} | {size:.2f} MB |")
