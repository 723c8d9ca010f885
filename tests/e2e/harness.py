"""Runs the built programs as a user would."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("GHARIAL_BUILD", SOURCE / "build")).resolve()
os.environ["GHARIAL_BUILD"] = str(BUILD)  # for helpers that run in another folder
SHARED = SOURCE.parent / "shared"
GHARIAL = BUILD / "bin/gharial"
FAULTY_GHARIAL = BUILD / "tests/gharial-faulty"
PROGRAMS = BUILD / "tests/programs"
TEST_PLUGINS = BUILD / "tests/plugins"
STOCK_PROVIDERS = sorted(path.stem for path in (BUILD / "lib/gharial/providers").glob("*.so"))
_CACHE = BUILD / "CMakeCache.txt"
SANITIZERS = "".join(re.findall(r"^GHARIAL_SANITIZE:STRING=(.*)", _CACHE.read_text() if _CACHE.exists() else "", re.M))

# No test may reach a server that its user happens to have set up.
os.environ.pop("DEBUGINFOD_URLS", None)

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs root")


def shared(relative):
    """A path in the team's reference data, which a plain clone lacks."""
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"../shared/{relative} is absent")
    return path


def run(*arguments, status=0, program=GHARIAL, timeout=120, **options):
    """Runs gharial, and checks its exit status unless that is None."""
    command = [str(program), *map(str, arguments)]
    options.setdefault("stdin", subprocess.DEVNULL)
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=timeout, **options)
    assert status is None or result.returncode == status, f"{command} exited {result.returncode}\n{result.stderr}"
    return result


def run_json(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def report(capture, *arguments):
    return run_json("report", capture, *arguments)


def apc_check(capture):
    """The independent checker's figures; fails if it rejects the capture."""
    checker = shared("apc-check/apc_check.py")
    return run_json(checker, "summary", capture, program=sys.executable)


def write_tree(root, files):
    """Makes files from {relative path: text}, for use as --root."""
    for name, text in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return root


def plugin_directory(folder, *names):
    """A folder that holds only the named test plugins, for --plugin-dir."""
    folder.mkdir(exist_ok=True)
    for name in names:
        shutil.copy(TEST_PLUGINS / f"{name}.so", folder)
    return folder


def wait_until(condition, what, seconds=120 if SANITIZERS else 30):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
