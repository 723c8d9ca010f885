"""Records a light load in four ways at once for a long time, and prints each agent's memory and descriptors."""

import argparse
import contextlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measuring import BUILD

GHARIAL = (BUILD / "bin/gharial").resolve()
PROGRAMS = (BUILD / "tests/programs").resolve()
# New processes, threads, maps, annotations and kernel events, twice a second.
LOAD = f"""while :; do
    {PROGRAMS}/three_quarters 10; {PROGRAMS}/calls_and_marks 300; {PROGRAMS}/annotated 'spans frame 20'; sleep 0.5
done"""
SOURCES = ["-e", "syscall/getppid,sched_process_exec", "-C", "Linux_*"]


def family_of(pid: int) -> list[int]:
    children = subprocess.run(
        ["pgrep", "--runstates", "R,S,D", "-P", str(pid)], capture_output=True, text=True
    ).stdout.split()
    return [pid, *map(int, children)]


def usage_of(pid: int) -> tuple[float, int]:
    """Resident MiB and descriptors, with those of its isolated providers."""
    mib, descriptors = 0.0, 0
    for member in family_of(pid):
        mib += int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{member}/status").read_text())[1]) / 1024
        descriptors += len(os.listdir(f"/proc/{member}/fd"))
    return mib, descriptors


def agents_for(load: int, folder: Path) -> dict[str, list]:
    # The annotations' sockets are one for the whole machine, so they are left to other captures.
    annotate = {"options": {"socket": ""}}
    stock = [file.stem for file in (BUILD / "lib/gharial/providers").glob("*.so")]
    for isolation in "host", "process":
        providers = {name: {"isolation": isolation} | (annotate if name == "annotate" else {}) for name in stock}
        (folder / f"{isolation}.yaml").write_text(json.dumps({"providers": providers}))
    record = [GHARIAL, "record", "-p", str(load), *SOURCES]
    return {
        "streaming, isolated": [*record, "--board", "process.yaml", "-o", "streaming.apc"],
        "rotating": [*record, "--board", "host.yaml", "-o", "r.apc", "-z", "--rotate", "20", "--disk-cap", "20M"],
        "flight": [*record, "--board", "host.yaml", "-o", "flight.apc", "--flight", "10", "--max-dumps", "10000"],
        "serve": [GHARIAL, "serve", "--board", "host.yaml", "--listen", str(folder / "socket")],
    }


def keep_busy(agents: dict[str, subprocess.Popen], load: int, folder: Path, until: float) -> None:
    """Asks for a dump and a remote capture every ten seconds, and returns while neither is under way."""
    remote = [GHARIAL, "record", "--remote", folder / "socket", "--force", "-o", "remote.apc", "-t", "1"]
    while (left := until - time.monotonic()) > 1:
        began = time.monotonic()
        agents["flight"].send_signal(signal.SIGUSR2)
        subprocess.run([*remote, "-p", str(load), *SOURCES], cwd=folder, stderr=subprocess.DEVNULL, check=True)
        time.sleep(max(min(left, 10) - (time.monotonic() - began), 3))
        for dump in sorted(folder.glob("flight-*.apc"), key=os.path.getmtime)[:-2]:
            subprocess.run(["rm", "-r", dump], check=True)


def check_captures(folder: Path) -> bool:
    print("\n| Capture | Complete | Seconds | Samples | Events | Lost |\n| --- | --- | --- | --- | --- | --- |")
    are_sound = True
    for capture in "streaming.apc", max(folder.glob("r-*.apc")).name, "flight.apc", "remote.apc":
        figures = json.loads(subprocess.check_output([GHARIAL, "report", "--json", folder / capture]))
        cells = [capture, figures["complete"], round(figures["duration_ns"] / 1e9), figures["samples"]]
        print("|", " | ".join(map(str, [*cells, sum(figures["events"].values()), figures["lost"]])), "|")
        are_sound = are_sound and figures["complete"] and figures["lost"] == 0
    return are_sound


def soak(minutes: float, rows: int, folder: Path) -> bool:
    os.environ["GHARIAL_RUNTIME_DIR"] = str(folder / "run")
    with contextlib.ExitStack() as stack:
        load = stack.enter_context(subprocess.Popen(["sh", "-c", LOAD], stdout=subprocess.DEVNULL))
        stack.callback(load.kill)
        agents = {}
        for name, command in agents_for(load.pid, folder).items():
            log = stack.enter_context((folder / f"{name}.log").open("w"))
            agents[name] = stack.enter_context(subprocess.Popen(command, cwd=folder, stderr=log))
            stack.callback(agents[name].terminate)
        time.sleep(5)

        print("Each cell is resident MiB, and descriptors.\n\n| Minute |", " | ".join(agents), "|")
        print("| --- " * (len(agents) + 1) + "|")
        began = time.monotonic()
        for row in range(1, rows + 1):
            keep_busy(agents, load.pid, folder, began + minutes * 60 * row / rows)
            for name, agent in agents.items():
                if agent.poll() is not None:
                    sys.exit(f"{name} ended:\n{(folder / f'{name}.log').read_text()}")
            cells = ("{:.1f}, {}".format(*usage_of(agent.pid)) for agent in agents.values())
            print(f"| {(time.monotonic() - began) / 60:.1f} |", " | ".join(cells), "|", flush=True)
    return check_captures(folder) and all(agent.returncode == 0 for agent in agents.values())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--rows", type=int, default=15)
    arguments = parser.parse_args()
    if os.geteuid() != 0:
        sys.exit("kernel events need root")
    with tempfile.TemporaryDirectory() as name:
        sys.exit(0 if soak(arguments.minutes, arguments.rows, Path(name)) else "a capture is cut, or lost data")
