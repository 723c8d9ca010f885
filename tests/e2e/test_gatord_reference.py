"""The command lines of real gatord's reference captures give the same kinds of content."""

import json
import re
import signal
import subprocess
import sys

import pytest
from cpu_support import needs_perf
from gatord_support import Gatord, ended, private_network
from harness import apc_check, needs_root, run, shared

pytestmark = [needs_perf, needs_root, pytest.mark.full]


@pytest.fixture(scope="module")
def workload(tmp_path_factory):
    program = tmp_path_factory.mktemp("reference") / "workload"
    source = shared("reference-captures/inputs/workload.c")
    subprocess.run(["cc", "-O1", "-fno-omit-frame-pointer", "-pthread", "-o", program, source], check=True)
    return program


@pytest.fixture
def gatord(tmp_path, workload):
    """The inputs are in its folder, which takes the place of the one that they name."""
    gatord = Gatord(tmp_path)
    offered = gatord("-R", "counters.xml").stdout
    if "Perf_Hardware_switch" not in offered or "diskstats_vda_reads" not in offered:
        pytest.skip("needs the references' kind of machine: no Arm PMU, tracefs, and a disk named vda")
    for path in shared("reference-captures/inputs").glob("*.xml"):
        gatord.write(path.name, path.read_text().replace("/tmp/ref", str(tmp_path)))
    gatord.write("gauge", "0\n")
    (tmp_path / "workload").symlink_to(workload)
    with private_network():
        yield gatord


def arguments_of(name, folder):
    table = shared("reference-captures/README.md").read_text()
    return re.search(rf"^\| `{name}` \| `(.*?)`", table, re.M)[1].replace("/tmp/ref", str(folder)).split()


def assert_same_kinds(capture, name):
    ours, theirs = apc_check(capture), json.loads(shared(f"reference-captures/{name}.json").read_text())
    for key in "protocol", "sample_rate":
        assert ours[key] == theirs[key]
    for key in "perf.is_system_wide", "perf.is_root":
        assert ours["summary_attributes"][key] == theirs["summary_attributes"][key]
    assert ours["samples_by_event"].keys() == theirs["samples_by_event"].keys()
    assert ours["perf_records"].keys() - {"lost"} == theirs["perf_records"].keys() - {"read"}
    # gatord opens its ftrace streams even when they stay empty.
    assert ours["frames"].keys() - {"external"} == theirs["frames"].keys() - {"external"}
    assert ours["counters"].keys() == {name for name in theirs["counters"] if "Mali" not in name}
    for counter, figures in theirs["counters"].items():
        assert figures["values"] == 0 or ours["counters"][counter]["values"] > 0, counter
        assert figures["max"] == 0 or ours["counters"][counter]["max"] > 0 or "diskstats" in counter, counter
    assert (ours["samples_with_callchain"] > 0) == (theirs["samples_with_callchain"] > 0)
    return ours


@pytest.mark.parametrize("name", ["system-wide", "app"])
def test_a_local_capture(gatord, name):
    gatord("-o", gatord.capture, *arguments_of(name, gatord.folder))
    ours = assert_same_kinds(gatord.capture, name)
    assert ours["samples_by_comm"].keys() >= {"spin-0", "spin-1"} and ours["deepest_callchain"] > 20


@pytest.mark.parametrize(
    ("name", "configuration"), [("live", "configuration.xml"), ("event-sampling", "configuration-event-sampling.xml")]
)
def test_a_live_capture(gatord, name, configuration):
    client = [shared("apc-check/apc_check.py"), "client", "127.0.0.1:8080", "--session", "session.xml"]
    client += ["--configuration", configuration, "--seconds", 30, "--output", gatord.capture]
    with gatord.started(*arguments_of("live", gatord.folder)) as process:
        run(*client, program=sys.executable, cwd=gatord.folder)
        assert ended(process, signal.SIGTERM) == 0
    assert_same_kinds(gatord.capture, name)
