"""Installs the build under a temporary prefix, and runs commands that cannot see the checkout."""

import functools
import json
import os
import re
import subprocess
from pathlib import Path

from harness import BUILD, SOURCE, run


def install(prefix, *flags, build=BUILD, **options):
    run("--install", build, "--prefix", prefix, *flags, program="cmake", **options)
    return prefix


def files_under(root):
    return {str(path.relative_to(root)) for path in root.rglob("*") if path.is_symlink() or not path.is_dir()}


@functools.cache
def can_unshare():
    return subprocess.run(["unshare", "--mount", "--net", "true"], capture_output=True).returncode == 0


def as_outsider(script, folder, prefix, status=0, **environment):
    """Runs a shell script with `prefix` on its paths. Where namespaces are allowed, the checkout and its build are
    hidden, and there is no network."""
    paths = {"PATH": f"{prefix}/bin:/usr/bin:/bin", "PKG_CONFIG_PATH": f"{prefix}/share/pkgconfig"}
    command = ["bash", "-euo", "pipefail", "-c", script]
    if can_unshare():
        hidden = [path for path in (BUILD, SOURCE) if not Path(folder).is_relative_to(path)]
        hide = 'while [ "$1" != -- ]; do mount -t tmpfs none "$1" || exit; shift; done; shift; exec "$@"'
        command = ["unshare", "--mount", "--net", "sh", "-c", hide, "sh", *hidden, "--", *command]
    env = {**os.environ, **paths, **environment}
    return run(*command[1:], program=command[0], cwd=folder, env=env, status=status, timeout=900)


def records_and_reports(folder, prefix):
    """The report of a short capture, made and read by the gharial under `prefix`."""
    script = "gharial record -f -o trial.apc -- sleep 0.2 && gharial report trial.apc --json"
    figures = json.loads(as_outsider(script, folder, prefix).stdout)
    assert figures["complete"]
    assert "failed" not in [provider["state"] for provider in figures["providers"].values()]
    return figures


def assert_shows_the_ramp(text):
    """`text` has the report of the counter that `gharial plugin new` starts with."""
    assert re.search(r"^  \w+_ramp +[\d.]+ +0 +[1-9] ", text, re.M), text
    assert re.search(r"^  \w+_ramp +·*[▁-█]*(▁[▁-█]*█|█[▁-█]*▁)", text, re.M), text
