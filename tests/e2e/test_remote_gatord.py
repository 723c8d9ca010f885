"""--remote without our additions: against a stand-in for gatord, and the real one if GHARIAL_GATORD names it."""

import os
import shlex
import signal
import subprocess

import pytest
import remote_support as wire
from cpu_support import THREE_QUARTERS, samples_in
from harness import GHARIAL, needs_root, report, run, run_json, wait_until
from recorder import Recorder
from remote_support import StandInGatord, frames, scripted_server


@pytest.fixture
def capture(tmp_path):
    return tmp_path / "out.apc"


def record(gatord, capture, *flags, **options):
    with scripted_server(gatord) as address:
        said = run("record", "--remote", address, "-o", capture, *flags, **options).stderr
    assert gatord.configuration == gatord.EARLIER
    return said


def until_stopped(peer):
    peer.send_frames(frames())
    peer.await_command(wire.STOP)
    peer.send_frames([frames()[-1], b""])


def test_counters_are_resolved_and_the_configuration_is_put_back(capture):
    gatord = StandInGatord(busy_at=(2, 4))
    record(gatord, capture, "-C", "linux_NET*,Core_cnt1:0x11/5000,Linux_net_rx")
    assert gatord.recorded == {"Linux_net_rx": {}, "Linux_net_tx": {}, "Core_cnt1": {"event": "0x11", "count": "5000"}}
    assert (report(capture)["samples"], report(capture)["complete"]) == (3, True)


def test_the_default_set_is_gatords_and_ours_as_far_as_it_has_them(capture):
    gatord = StandInGatord()
    record(gatord, capture)
    assert gatord.recorded == {"Core_ccnt": {}, "Core_cnt0": {"event": "0x1b"}, "Linux_net_rx": {}, "Linux_net_tx": {}}


def test_the_session_carries_the_flags_and_the_commands_words(capture):
    gatord = StandInGatord()
    words = ["echo", "a b", "it's", '$HOME "<&>"', ""]
    flags = ["-F", 5000, "--call-graph", "none", "--kernel", "no", "--off-cpu", "--user", "me"]
    said = record(gatord, capture, *flags, "--", *words)
    expected = {"sample_rate": "high", "call_stack_unwinding": "no", "exclude_kernel_events": "yes"}
    assert gatord.session.items() >= (expected | {"off_cpu_profiling": "yes", "capture_user": "me"}).items()
    assert shlex.split(gatord.session["capture_command"]) == ["exec", *words]
    assert "samples at 10007 Hz, not 5000" in said
    assert "records the whole system" in said


@pytest.mark.parametrize("seconds", [0.2, 1])
def test_the_client_alone_keeps_the_time_limit(capture, seconds):
    gatord = StandInGatord(until_stopped)
    record(gatord, capture, "-t", seconds)
    assert gatord.session["duration"] == "0"
    assert report(capture)["samples"] == 4


def test_the_time_limit_starts_at_the_summary(capture):
    commands = []

    def slow_to_start(peer):
        summary, attributes, *samples = frames()
        peer.send_frames([attributes])
        commands.append(peer.take()[0])  # a ping comes after a quarter of the timeout
        peer.send_frames([summary, *samples])
        peer.await_command(wire.STOP)
        peer.send(wire.DATA)

    record(StandInGatord(slow_to_start), capture, "-t", 0.1, env=wire.with_timeout(4))
    assert commands == [wire.PING]


def test_ctrl_c_ends_in_order_and_puts_the_configuration_back(capture):
    gatord = StandInGatord(until_stopped)
    with scripted_server(gatord) as address, Recorder(capture, "--remote", address) as recorder:
        recorder.end(signal.SIGINT)
    assert gatord.configuration == gatord.EARLIER
    assert (report(capture)["samples"], report(capture)["complete"]) == (4, True)


def test_a_drop_between_frames_is_marked_as_a_cut(capture):
    said = record(StandInGatord(lambda peer: peer.send_frames(frames())), capture, status=1)
    assert "the connection was closed" in said
    assert (report(capture)["samples"], report(capture)["complete"]) == (3, False)


def test_a_command_that_cannot_run_replaces_nothing(capture):
    record(StandInGatord(), capture)
    data = (capture / "0000000000").read_bytes()
    failing = StandInGatord(lambda peer: (peer.send_frames(frames(1)), peer.send(wire.ERROR, "exec failure")))
    assert "exec failure" in record(failing, capture, "--force", "--", "absent", status=1)
    assert (capture / "0000000000").read_bytes() == data
    assert list(capture.parent.iterdir()) == [capture]


def test_a_later_error_keeps_the_part(capture):
    def fails_later(peer):
        peer.send_frames(frames())
        peer.await_command(wire.STOP)
        peer.send(wire.ERROR, "a read failed")

    assert "a read failed; the part that came" in record(StandInGatord(fails_later), capture, "-t", 2.5, status=1)
    assert (report(capture)["samples"], report(capture)["complete"]) == (3, False)


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["-p", 1], "-p cannot be used"),
        (["-a"], "-a cannot be used"),
        (["-e", "sched/sched_switch"], "-e cannot be used"),
        (["--cgroup", "x"], "--cgroup cannot be used"),
        (["--per-thread"], "--per-thread cannot be used"),
        (["--poll-rate", 5], "--poll-rate cannot be used"),
        (["--call-graph", "dwarf"], "--call-graph dwarf cannot be used"),
        (["--set", "a.b=c"], "--set a cannot be used"),
        (["-C", "Linux_net_rz"], "the nearest is 'Linux_net_"),
        (["-C", "Absent_hardware"], "has no counter 'Absent_hardware'"),
        (["-C", "Core_cnt0"], "needs an event"),
    ],
)
def test_what_gatord_cannot_honour_is_refused_by_name(capture, flags, complaint):
    gatord = StandInGatord(system_wide="no")
    assert complaint in record(gatord, capture, *flags, status=1)
    assert gatord.connections == 1
    assert not capture.exists()


def test_a_gatord_that_stays_busy_is_given_up(capture):
    said = record(StandInGatord(busy_at=range(1000)), capture, env=wire.with_timeout(1.5), status=1)
    assert "Session already in progress" in said


def test_list_and_doctor_come_from_its_documents():
    with scripted_server(StandInGatord()) as address:
        counters = {each["name"]: each for each in run_json("list", "--remote", address)}
        table = run("list", "--remote", address, "core_cnt*").stdout
        doctor = run_json("doctor", "--remote", address)
        text = run("doctor", "--remote", address).stdout
    assert set(counters) == set(StandInGatord.NAMES)
    assert counters["Linux_meminfo_memfree"].items() >= {"title": "Memory", "class": "absolute", "units": "B"}.items()
    assert "* Core_cnt0:CODE" in table
    assert "Linux" not in table
    assert [(cpu["cpu"], cpu["core"]) for cpu in doctor["cpus"]] == [(0, "Core"), (1, "Core")]
    assert {check["name"]: check["finding"] for check in doctor["checks"]}["Mali is disabled"] == "no device was found"
    assert "CPUs of A board" in text


def test_a_long_name_is_not_multiplied_by_the_number_of_cpus():
    gatord = StandInGatord()
    cpus = "".join(f'<cpu id="{number}" cluster="0"/>' for number in range(100))
    gatord.COUNTERS = f'<counters><cluster id="0" name="{"x" * 100_000}"/>{cpus}</counters>'
    with scripted_server(gatord) as address:
        assert 10_000 < len(run("doctor", "--remote", address).stdout) < 100_000


@needs_root
@pytest.mark.full
@pytest.mark.skipif("GHARIAL_GATORD" not in os.environ, reason="GHARIAL_GATORD does not name Arm's gatord")
def test_real_gatord(capture, tmp_path):
    configuration = tmp_path / "configuration.xml"
    configuration.write_text(StandInGatord.EARLIER)
    log = tmp_path / "gatord.log"
    # It listens on fixed names, and would change the kernel's tracing state if it could reach that.
    hide = 'ip link set lo up; for d in tracing debug; do mount -t tmpfs none /sys/kernel/$d; done; exec "$@"'
    command = ["unshare", "-nm", "sh", "-c", hide, "sh", os.environ["GHARIAL_GATORD"], "-a", "-S", "no"]
    with log.open("w") as output:
        gatord = subprocess.Popen([*command, "-c", configuration], stdout=output, stderr=output)
    try:
        wait_until(lambda: "Gator ready" in log.read_text(), "gatord")
        there = ["-t", gatord.pid, "-n", GHARIAL]
        names = [each["name"] for each in run_json(*there, "list", "--remote", "127.0.0.1", program="nsenter")]
        assert "Linux_meminfo_memfree" in names
        flags = ["--remote", "127.0.0.1", "-o", capture, "-C", "linux_meminfo_memf*"]
        run(*there, "record", *flags, "--", THREE_QUARTERS, 1000, program="nsenter")
        said = run(*there, "record", *flags, "--force", "--", "/no/such", program="nsenter", status=1).stderr
        assert "exec failure" in said
    finally:
        gatord.terminate()
        gatord.wait(60)
    figures = report(capture)
    assert figures["complete"]
    assert samples_in(figures, "hot") > samples_in(figures, "cold") > 0
    assert figures["counters"]["Linux_meminfo_memfree"]["values"] > 0
    assert 'counter="Earlier"' in configuration.read_text()
