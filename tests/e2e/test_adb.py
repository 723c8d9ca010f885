"""--adb, against the stand-ins in android/. No real adb or device is involved."""

import contextlib
import os
import shutil
import signal
from pathlib import Path

import pytest
from cpu_support import THREE_QUARTERS, needs_perf, samples_in
from harness import report, run, wait_until, write_tree
from recorder import Recorder
from remote_support import needs_static_agent

STAND_INS = Path(__file__).parent / "android"
HARDEN = "properties/security.perf_harden"

pytestmark = [needs_static_agent, needs_perf]


class Device:
    def __init__(self, folder):
        self.folder = folder
        self.package = f"com.example.p{os.urandom(6).hex()}"  # the agent looks at all of this machine's processes
        state = {"devices": "one\tdevice\n", "package": self.package, "uid": "2000", "debuggable": "", HARDEN: "1\n"}
        write_tree(folder, state)
        for name in ("bin", "tmp", "data"):
            (folder / name).mkdir()
        for name in ("am", "cmd", "getprop", "id", "pm", "run-as", "setprop"):
            (folder / "bin" / name).symlink_to(STAND_INS / "toolbox")
        shutil.copy(THREE_QUARTERS, folder / "app")
        self.environment = os.environ | {"PATH": f"{STAND_INS}:{os.environ['PATH']}", "DEVICE": str(folder)}
        self.environment.pop("ANDROID_SERIAL", None)

    def read(self, name):
        return (self.folder / name).read_text().strip()

    def left_in(self, name):
        return list((self.folder / name).iterdir())

    def run(self, verb, *arguments, **options):
        before = self.read(HARDEN)
        result = run(verb, "--adb", self.package, *arguments, env=self.environment, **options)
        assert (self.read(HARDEN), self.left_in("tmp"), self.left_in("data")) == (before, [], [])
        return result

    def stop_app(self):
        with contextlib.suppress(FileNotFoundError):
            os.kill(int(self.read("app.pid")), signal.SIGKILL)
            (self.folder / "app.pid").unlink()


@pytest.fixture
def device(tmp_path):
    device = Device(tmp_path / "device")
    yield device
    device.stop_app()


@pytest.fixture
def capture(tmp_path):
    return tmp_path / "out.apc"


@pytest.mark.parametrize(("uid", "agents_place"), [("2000", "data"), ("0", "tmp")])
def test_the_main_activity_is_started_and_recorded_until_it_ends(device, capture, uid, agents_place):
    write_tree(device.folder, {"uid": uid})
    with Recorder(capture, "--adb", device.package, env=device.environment) as recorder:
        wait_until(lambda: report(capture)["samples"] > 20, "samples")
        assert len(device.left_in(agents_place)) == 1
        device.stop_app()
        recorder.end()
    (device.folder / "app").unlink()
    figures = report(capture)
    assert figures["complete"]
    assert samples_in(figures, "hot") > 0
    assert device.read("am.log").splitlines() == [
        f"force-stop|{device.package}|harden=0",
        f"start|-n|{device.package}/.Main|harden=0",
    ]
    assert (device.read(HARDEN), device.left_in(agents_place)) == ("1", [])


def test_an_activitys_arguments_stay_text(device, capture):
    arguments = """--es title 'a  b' --es odd "it's;$HOME" --es none ''"""
    device.run("record", "-o", capture, "-t", 0.1, "--activity", "Other", "--activity-args", arguments)
    assert f"{device.package}/.Other|--es|title|a  b|--es|odd|it's;$HOME|--es|none||" in device.read("am.log")


@pytest.mark.parametrize("hardening", ["1", "0", ""])
def test_a_failure_puts_the_property_back_as_it_was(device, capture, hardening):
    write_tree(device.folder, {HARDEN: hardening})
    assert "does not exist" in device.run("record", "-o", capture, "--activity", ".Absent", status=1).stderr
    assert "harden=0" in device.read("am.log")
    assert not capture.exists()


def test_the_device_cleans_up_after_a_killed_client(device, capture):
    with Recorder(capture, "--adb", device.package, env=device.environment):
        assert device.read(HARDEN) == "0"
    wait_until(lambda: device.read(HARDEN) == "1" and not device.left_in("data"), "the device to clean up")


def test_the_device_is_picked(device):
    write_tree(device.folder, {"devices": "locked\tunauthorized\none\tdevice\ntwo\tdevice\n"})
    assert "choose with --serial from one, two" in device.run("list", status=1).stderr
    assert "locked (unauthorized)" in device.run("list", "--serial", "locked", status=1).stderr
    assert "Linux_net_rx" in device.run("list", "--serial", "two").stdout
    assert device.read("serial") == "two"
    device.environment["ANDROID_SERIAL"] = "one"
    assert "Providers" in device.run("doctor").stdout
    assert device.read("serial") == "one"
    assert not (device.folder / "am.log").exists()


def test_what_cannot_be_profiled_is_refused_with_the_reason(device, capture):
    def complaint(*flags, status=1):
        return device.run("record", "-o", capture, *flags, status=status).stderr

    assert "cannot go with -p" in complaint("-p", 1, status=2)
    assert "cannot go with a command" in complaint("--", "true", status=2)
    assert "-a needs root" in complaint("-a")
    (device.folder / "debuggable").unlink()
    assert "package not debuggable" in complaint()
    device.package = "com.example.absent"
    assert "is not installed on one" in complaint()
    device.package = "a; b"
    assert "takes a package's name" in complaint(status=2)
    device.package = "com.example.absent"
    write_tree(device.folder, {"devices": ""})
    assert "adb sees none" in complaint()
    device.environment["PATH"] = str(device.folder / "tmp")
    assert "cannot run adb" in complaint()
    assert not capture.exists()
