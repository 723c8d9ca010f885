"""gatord as Android's shell user. The users and the kernel's rules are real; run-as, pm and am are stand-ins."""

import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from cpu_support import PARANOID, THREE_QUARTERS, data_of, in_background, needs_perf, samples_in
from gatord_support import BANNER, CACHED, MEMFREE, Gatord, ended, pids_matching, private_network
from harness import BUILD, needs_root, report, wait_until
from wire_client import Client, configuration_xml, session_xml

STATIC = BUILD / "bin/gharial-static"
SHELL, APP = 2000, 10123
pytestmark = [
    needs_root,
    needs_perf,
    pytest.mark.skipif(not STATIC.exists(), reason="built with GHARIAL_STATIC=OFF"),
    pytest.mark.skipif(not shutil.which("setpriv"), reason="needs setpriv"),
    pytest.mark.skipif(PARANOID.exists() and int(PARANOID.read_text()) > 2, reason="only root may use perf events"),
]

# The shell user here has the two capabilities that Android's run-as has, and so may not signal the package.
AS_SHELL = f"--reuid {SHELL} --regid {SHELL} --clear-groups --inh-caps +setuid,+setgid --ambient-caps +setuid,+setgid"
STAND_INS = {
    "pm": 'echo "package:$PACKAGE"',
    "am": 'echo "$(id -u) $*" >>"$DEVICE/am.log"; case $* in *.Absent) echo "Error: no such activity";; esac',
    "run-as": f"""[ -e "$DEVICE/debuggable" ] || {{ echo "run-as: package not debuggable: $1" >&2; exit 1; }}
        shift
        exec setpriv --reuid {APP} --regid {APP} --clear-groups --inh-caps -all env -C "$DEVICE/data" "$@" """,
}


class Device(Gatord):
    def __init__(self, folder):
        super().__init__(folder)
        self.package, self.data = f"com.example.p{os.urandom(6).hex()}", folder / "data"
        self.program.unlink()
        shutil.copy(STATIC, self.program)
        shutil.copy(THREE_QUARTERS, folder / "app")
        (folder / "android").mkdir()
        for name, script in STAND_INS.items():
            self.write(f"android/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)
        self.write("debuggable", "")
        self.data.mkdir()
        for path, owner, mode in (folder, SHELL, 0o711), (self.home, SHELL, 0o700), (self.data, APP, 0o700):
            os.chown(path, owner, owner)
            path.chmod(mode)
        self.line = [*AS_SHELL.split(), self.program, "--android-pkg", self.package]
        self.program = "setpriv"
        found = {"PATH": f"{folder}/android:{os.environ['PATH']}", "DEVICE": str(folder), "PACKAGE": self.package}
        self.options["env"] = os.environ | found

    def headless(self, *more):
        flags = "--stop-on-exit yes --max-duration 0 --capture-log --gpu-timeline auto --output"
        return [*self.line, *flags.split(), self.capture, *more]

    def app(self):
        return in_background(self.package, 600_000, executable=self.folder / "app", user=APP, group=APP)

    def am_calls(self):
        log = self.folder / "am.log"
        return log.read_text().replace(self.package, "P").splitlines() if log.exists() else []

    def await_samples(self):
        wait_until(lambda: "gatord: recording" in self.said(), "the recording")
        (capture,) = self.data.glob("*/capture.apc")
        wait_until(lambda: data_of(capture) and samples_in(report(capture), "hot") > 20, "samples")

    def older_capture(self):
        self.capture.mkdir()
        os.chown(self.capture, SHELL, SHELL)
        return self.write("out.apc/0000000000", "older")


@pytest.fixture
def device():
    """Other users cannot enter pytest's own folders."""
    with tempfile.TemporaryDirectory(prefix="gharial-device-") as folder:
        yield Device(Path(folder))


def test_the_headless_line_records_as_the_package_and_leaves_only_the_capture(device):
    device.write("bin/configuration.xml", configuration_xml(MEMFREE))
    device.older_capture()
    with device.started(*device.headless("-m", ".Main", "-n", "--ei level 2"), until="waiting for") as process:
        wait_until(device.am_calls, "the activity")
        with device.app() as app:
            device.await_samples()
            owners = {Path(f"/proc/{pid}").stat().st_uid for pid in pids_matching("gatord", process.pid)}
            assert owners == {SHELL, APP}
            app.kill()
            assert ended(process) == 0
    assert device.am_calls() == [f"{SHELL} start -n P/.Main --ei level 2", f"{SHELL} force-stop P"]
    figures = report(device.capture)
    assert figures["complete"] and samples_in(figures, "hot") > 20 and figures["counters"][MEMFREE]["values"] > 0
    assert device.captured().find("process").get("package_name") == device.package
    assert {path.stat().st_uid for path in [device.capture, *device.capture.iterdir()]} == {SHELL}
    log = (device.capture / "gator-log.txt").read_text()
    assert "(the process ended)" in log and log == (device.home / "gator-log.txt").read_text()
    assert device.said().count(BANNER) == 1 and not list(device.data.iterdir())


def test_the_files_that_flags_name_go_along_and_a_signal_is_passed_on(device):
    mine = f'<event counter="filesystem_mine" path="{device.write("gauge", "7")}" title="Mine" name="Gauge"/>'
    device.write("bin/my $events.xml", f'<events><category name="Mine">{mine}</category></events>')
    device.write("bin/session.xml", session_xml(sample_rate="high"))
    device.write("bin/chosen.xml", configuration_xml(CACHED))
    flags = ["-E", "bin/my $events.xml", "-s", "bin/session.xml", "-c", "bin/chosen.xml", "-C", "filesystem_mine"]
    with device.app(), device.started(*device.headless(*flags), until="waiting for") as process:
        device.await_samples()
        assert ended(process, signal.SIGINT) == 0
    assert device.counters() == {CACHED, "filesystem_mine"} and report(device.capture)["complete"]
    assert device.captured().find("target").get("sample_rate") == "10007"
    assert not list(device.data.iterdir()) and not device.am_calls()


def test_the_copy_finishes_its_capture_if_gatord_is_killed(device):
    with device.app(), device.started(*device.headless(), until="waiting for") as process:
        device.await_samples()
        (copy,) = set(pids_matching("gatord", process.pid)) - {process.pid}
        ended(process, signal.SIGKILL)
        wait_until(lambda: not os.path.exists(f"/proc/{copy}/exe"), "the copy to end")
    assert report(*device.data.glob("*/capture.apc"))["complete"]


def test_what_a_killed_copy_recorded_is_brought_back(device):
    with device.app(), device.started(*device.headless(), until="waiting for") as process:
        device.await_samples()
        os.kill(*set(pids_matching("gatord", process.pid)) - {process.pid}, signal.SIGKILL)
        assert ended(process) == 1
    assert "killed by signal 9" in device.said() and samples_in(report(device.capture), "hot") > 20
    assert not list(device.data.iterdir())


def test_a_capture_that_cannot_be_brought_back_is_left_with_the_package(device):
    device.write("android/cat", f'#!/bin/sh\n[ $# = 0 ] && exec {shutil.which("cat")}\necho "I/O error" >&2; exit 1')
    (device.folder / "android/cat").chmod(0o755)
    older = device.older_capture()
    with device.app():
        said = device(*device.headless("-t", 0.01), status=1).stderr
    (left,) = device.data.glob("*/capture.apc")
    assert "I/O error" in said and f"tar -c {left.relative_to(device.data)}`" in said
    assert report(left)["complete"] and older.read_text() == "older"


@pytest.mark.parametrize(
    ("flags", "reason"),
    [("", "package not debuggable"), ("-m .Absent", "no such activity"), ("-E absent.xml", "absent.xml")],
)
def test_a_failure_replaces_nothing_and_leaves_nothing(device, flags, reason):
    older = device.older_capture()
    if not flags:
        (device.folder / "debuggable").unlink()
    assert reason in device(*device.headless(*flags.split()), status=1).stderr
    assert reason in (device.home / "gator-log.txt").read_text()
    assert older.read_text() == "older" and not list(device.data.iterdir()) and not list(device.folder.glob(".*"))


def test_the_daemon_starts_the_activity_for_a_client_and_keeps_its_configuration(device):
    with private_network(), device.started(*device.line, "-p", "uds", "-m", ".Main") as process:
        with Client("@streamline-data") as client:
            client.deliver(session_xml())
            client.deliver(configuration_xml(MEMFREE))
            assert not device.am_calls()
            client.start()
            wait_until(device.am_calls, "the activity")
            with device.app():
                client.take_values()
                process.terminate()
                client.finish(None)
        assert ended(process) == 9
    assert (device.home / "configuration.xml").read_text() == configuration_xml(MEMFREE)
    assert device.am_calls()[-1].endswith("force-stop P") and not list(device.data.iterdir())
