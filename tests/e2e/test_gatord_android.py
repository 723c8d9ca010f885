"""The line that streamline_me.py --headless runs. Android's pm and am are stand-ins."""

import json
import os
import shutil
import sys

import pytest
from cpu_support import THREE_QUARTERS, in_background, needs_perf, samples_in
from gatord_support import MEMFREE, Gatord, ended, pids_matching
from harness import BUILD, needs_root, report, wait_until
from wire_client import configuration_xml

pytestmark = [needs_root, needs_perf]
STATIC = BUILD / "bin/gharial-static"
needs_static = pytest.mark.skipif(not STATIC.exists(), reason="built with GHARIAL_STATIC=OFF")

AM = """#!{python}
import json, sys
with open("{folder}/am.log", "a") as log:
    print(json.dumps(sys.argv[1:]), file=log)
if sys.argv[1] == "start" and not sys.argv[3].endswith("/.Main"):
    print("Error type 3\\nError: Activity class does not exist.", file=sys.stderr)
"""


@pytest.fixture
def gatord(tmp_path):
    gatord = Gatord(tmp_path)
    gatord.package = f"com.example.game{os.getpid()}"
    (tmp_path / "android").mkdir()
    gatord.write("android/pm", f"#!/bin/sh\necho package:{gatord.package}.beta\necho package:{gatord.package}\n")
    gatord.write("android/am", AM.format(python=sys.executable, folder=tmp_path))
    for program in (tmp_path / "android").iterdir():
        program.chmod(0o755)
    gatord.options["env"] = os.environ | {"PATH": f"{tmp_path}/android:{os.environ['PATH']}"}
    return gatord


def am_calls(gatord):
    return [json.loads(line) for line in (gatord.folder / "am.log").read_text().splitlines()]


def headless(gatord, *more):
    line = f"--android-pkg {gatord.package} --stop-on-exit yes --max-duration 0 --capture-log --gpu-timeline auto"
    return [*line.split(), "--output", gatord.capture, *more]


@needs_static
def test_the_static_agent_alone_does_what_the_script_needs(gatord):
    gatord.program.unlink()
    shutil.copy(STATIC, gatord.program)
    gatord.write("bin/configuration.xml", configuration_xml(MEMFREE))
    arguments = """--es title "A $HOME; \\"b\\"" --es empty '' c\\ d $(true)"""
    line = headless(gatord, "--android-activity", ".Main", "--activity-args", arguments)
    with (
        in_background(f"{gatord.package}:service", 100, executable=shutil.which("sleep")),
        gatord.started(*line, until="waiting for") as process,
        in_background(gatord.package, 100_000, executable=THREE_QUARTERS) as game,
    ):
        assert pids_matching("gatord", process.pid) == [process.pid]
        wait_until(lambda: "gatord: recording" in gatord.said(), "the recording")
        worked = cpu_ticks(game.pid)
        wait_until(lambda: cpu_ticks(game.pid) >= worked + 10, "the game to work")
        game.kill()
        assert ended(process) == 0
    words = ["--es", "title", 'A $HOME; "b"', "--es", "empty", "", "c d", "$(true)"]
    assert am_calls(gatord) == [["start", "-n", f"{gatord.package}/.Main", *words], ["force-stop", gatord.package]]
    figures = report(gatord.capture)
    assert samples_in(figures, "hot") > 20 and figures["counters"][MEMFREE]["values"] > 0
    assert gatord.captured().find("process").get("package_name") == gatord.package
    assert "(the process ended)" in (gatord.capture / "gator-log.txt").read_text()
    assert sorted(path.name for path in gatord.home.iterdir()) == ["configuration.xml", "gator-log.txt", "gatord"]


def cpu_ticks(pid):
    with open(f"/proc/{pid}/stat") as status:
        return int(status.read().rpartition(")")[2].split()[11])


@pytest.mark.parametrize(
    ("more", "reason"),
    [
        (["-l", "com.example"], "the Android package 'com.example' is not installed"),
        (["-m", ".Absent"], "Error: Activity class does not exist"),
        (["-m", ".Main", "-n", "--es a 'b"], "a quote that is not closed"),
    ],
)
def test_a_failure_is_in_the_log_and_leaves_no_capture(gatord, more, reason):
    assert reason in gatord(*headless(gatord, *more), status=1).stderr
    assert reason in (gatord.home / "gator-log.txt").read_text() and not gatord.capture.exists()


def test_elsewhere_than_on_android_it_says_so(gatord):
    assert "pm, which only Android has" in gatord(*headless(gatord), status=1, env={"PATH": "/absent"}).stderr


@needs_static
def test_a_user_who_is_neither_root_nor_the_shell_is_refused(gatord):
    # By descriptor, since that user may not be able to reach the build.
    with STATIC.open() as file:
        user = {"user": 2001, "cwd": "/", "executable": f"/proc/self/fd/{file.fileno()}", "pass_fds": [file.fileno()]}
        said = gatord("-l", gatord.package, "-o", "x", status=1, **user).stderr
    assert "needs Android's shell user (`adb shell`) or root" in said
