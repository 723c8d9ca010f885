"""The harness itself, and the machines that it offers."""

import pytest
from rig import as_nobody, boot

pytestmark = pytest.mark.full

STEPS = {
    "fails": "echo out; echo err >&2; (exit 7); echo unreachable",
    "hangs": "exec sleep 1000",
    "files": "cat /payload/a/text >copy",
    "user": as_nobody("id -un; echo 'it is' writable >file"),
    "pmus": "ls /sys/bus/event_source/devices",
    "part": "grep 'CPU part' /proc/cpuinfo",
}


@pytest.fixture(scope="module")
def guest(tmp_path_factory):
    options = {"cpu": "cortex-a72", "big_little": True, "uncore": True, "icount": True, "step_seconds": 100}
    return boot(tmp_path_factory.mktemp("rig"), STEPS, files={"a/text": "hello"}, **options)


def test_a_step_stops_at_its_first_failure(guest):
    step = guest["fails"]
    assert (step.status, step.stdout, step.stderr) == (7, "out\n", "err\n")
    with pytest.raises(AssertionError, match="exited 7"):
        step.succeeded()


def test_a_step_that_hangs_is_killed(guest):
    assert guest["hangs"].status == 137


def test_files_go_in_and_come_back(guest):
    assert (guest["files"].succeeded().folder / "copy").read_text() == "hello"


def test_a_step_can_drop_root(guest):
    assert guest["user"].succeeded().stdout == "nobody\n"
    assert (guest["user"].folder / "file").read_text() == "it is writable\n"


def test_options_shape_the_machine(guest):
    expected = {"armv8_cortex_a53", "armv8_cortex_a72", "CCI_400_r1", "smmuv3_pmcg_7ff00"}
    assert expected <= set(guest["pmus"].stdout.split())
    assert guest["part"].stdout.count("0xd08") == 2
