"""--remote, against `gharial serve` and against servers that misbehave."""

import os
import shutil
import signal
import struct
import subprocess

import pytest
import remote_support as wire
from cpu_support import THREE_QUARTERS, needs_perf, samples_in
from harness import report, run, run_json, wait_until
from recorder import Recorder
from remote_support import children_of, frames, scripted_server, serving, with_timeout

COUNTER = "Linux_meminfo_memfree"
POLLING = ["-F", 0, "-C", COUNTER, "--poll-rate", 50]
DOCUMENTS = {"events.xml": "<events/>", "counters.xml": "<counters/>", "captured.xml": "<captured/>"}


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server"), "--allow-command") as (_, address):
        yield address


@pytest.fixture
def capture(tmp_path):
    return tmp_path / "out.apc"


def has_values(capture):
    result = run("report", capture, "--json", status=None)
    return result.returncode == 0 and '"values"' in result.stdout and report(capture)["counters"][COUNTER]["values"]


def ours(then, documents=DOCUMENTS):
    """A script that takes the additions, and calls `then` after the start or a query."""

    def script(peer):
        peer.greet()
        peer.take()
        peer.send(wire.XML, '<gharial version="1"/>')
        peer.take()
        peer.send(wire.ACK)
        if peer.take()[0] == wire.START:
            for name, text in documents.items():
                peer.send(wire.DOCUMENT, f"{name}\0{text}")
        then(peer)

    return script


@needs_perf
def test_a_command_is_profiled(address, capture):
    said = run("record", "--remote", address, "-o", capture, "--compress", "--", THREE_QUARTERS, 300).stderr
    figures = report(capture)
    assert figures["complete"]
    assert samples_in(figures, "hot") > samples_in(figures, "cold") > 0
    assert (capture / "0000000000.zst").exists()
    assert capture.stat().st_mode & 0o77 == 0
    assert "the command exited with status 0" in said


def test_list_and_doctor_give_what_they_give_there(address):
    assert run("list", "--remote", address, "Linux_net*").stdout == run("list", "Linux_net*").stdout
    assert run_json("doctor", "--remote", address)["providers"] == run_json("doctor")["providers"]


def test_a_capture_is_replaced_only_with_force_and_by_a_good_one(address, capture):
    flags = ["record", "--remote", address, "-o", capture, "-t", 0.2]
    run(*flags, *POLLING)
    data = (capture / "0000000000").read_bytes()
    assert "--force" in run(*flags, *POLLING, status=1).stderr
    assert "-C: unknown counter" in run(*flags, "--force", "-C", "no_such_counter", status=1).stderr
    assert (capture / "0000000000").read_bytes() == data
    run(*flags, "--force", "-F", 0, "-C", "Linux_net_rx")
    assert list(report(capture)["counters"]) == ["Linux_net_rx"]
    assert list(capture.parent.iterdir()) == [capture]


def test_a_command_that_cannot_start_leaves_nothing(address, capture, tmp_path):
    script = tmp_path / "script"
    script.write_text("#!/no/such/interpreter\n")
    script.chmod(0o755)
    assert "interpreter" in run("record", "--remote", address, "-o", capture, *POLLING, "--", script, status=1).stderr
    assert not capture.exists()


def test_no_server_leaves_nothing(capture):
    assert "cannot connect" in run("record", "--remote", capture.parent / "no.sock", "-o", capture, status=1).stderr
    assert not capture.exists()


def test_ctrl_c_ends_it_in_order(address, capture):
    with Recorder(capture, "--remote", address, *POLLING) as recorder:
        wait_until(lambda: has_values(capture), "values on the disk")
        recorder.end(signal.SIGINT)
    assert report(capture)["complete"]


def test_when_the_server_dies_the_part_received_opens(tmp_path, capture):
    with serving(tmp_path) as (server, address), Recorder(capture, "--remote", address, *POLLING) as recorder:
        wait_until(lambda: has_values(capture), "values on the disk")
        os.kill(*children_of(server.pid), signal.SIGKILL)
        assert recorder.process.wait(60) == 1
    assert "the part that came is kept" in recorder.said()
    assert has_values(capture)
    assert not report(capture)["complete"]


@pytest.mark.parametrize("flag", ["--flight", "-E", "--board", "--plugin-dir", "--root"])
def test_flags_that_cannot_work_are_refused_by_name(address, capture, flag):
    said = run("record", "--remote", address, "-o", capture, flag, "5", status=2).stderr
    assert flag in said
    assert "cannot go with --remote" in said
    assert not capture.exists()


def test_a_second_ctrl_c_gives_up_and_keeps_the_part(capture):
    stops = []

    def never_ends(peer):
        peer.send_frames(frames())
        stops.append(peer.await_command(wire.STOP))
        peer.fall_silent()

    with scripted_server(ours(never_ends)) as address, Recorder(capture, "--remote", address) as recorder:
        wait_until(lambda: report(capture)["samples"] == 3, "the samples")
        recorder.process.send_signal(signal.SIGINT)
        wait_until(lambda: stops, "the stop")
        wait_until(lambda: recorder.process.send_signal(signal.SIGINT) or recorder.process.poll(), "it to give up")
        assert recorder.process.returncode == 1
    assert "gave up" in recorder.said()
    assert (report(capture)["samples"], report(capture)["complete"]) == (3, False)


def test_a_signal_that_comes_twice_at_once_is_one(capture):
    """As from `timeout`, which signals the process and then its group."""

    def signals_again(peer):
        peer.send_frames(frames())
        peer.await_command(wire.STOP)
        recorder.process.send_signal(signal.SIGTERM)
        peer.send_frames([frames()[-1], b""])

    with scripted_server(ours(signals_again)) as address, Recorder(capture, "--remote", address) as recorder:
        recorder.end(signal.SIGTERM)
    assert (report(capture)["samples"], report(capture)["complete"]) == (4, True)


def test_a_sessions_images_are_copied_from_here(address, capture, tmp_path):
    session = tmp_path / "session.xml"
    session.write_text(f"""<session version="1" buffer_mode="streaming" sample_rate="none">
        <image path="{THREE_QUARTERS}"/></session>""")
    run("record", "--remote", address, "-o", capture, "--session", session, "-t", 0.1, *POLLING)
    assert (capture / "binaries" / THREE_QUARTERS.name).read_bytes() == THREE_QUARTERS.read_bytes()


def test_a_quiet_server_that_answers_pings_is_waited_for(capture):
    def slow(peer):
        for _ in range(5):  # a ping comes after a quarter of the timeout
            peer.await_command(wire.PING)
            peer.send(wire.ACK)
        peer.send_frames([*frames(), b""])

    with scripted_server(ours(slow)) as address:
        run("record", "--remote", address, "-o", capture, env=with_timeout(2))
    assert report(capture)["complete"]


def test_a_server_that_falls_silent_times_out(capture):
    with scripted_server(ours(lambda peer: (peer.send_frames(frames()), peer.fall_silent()))) as address:
        said = run("record", "--remote", address, "-o", capture, "-z", env=with_timeout(1.5), status=1).stderr
    assert "nothing came for 1.5 s" in said
    assert (report(capture)["samples"], report(capture)["complete"]) == (3, False)


MISBEHAVIOUR = {
    "neither `gharial serve` nor gatord": lambda peer: peer.greet(b"SSH-2.0-Other\r\n"),
    "the connection was closed": lambda peer: peer.greet(b""),
    "claims 2147483647 bytes": ours(lambda peer: peer.connection.sendall(struct.pack("<BI", wire.DATA, 2**31 - 1))),
    "'../escape', which was not wanted": ours(wire.Peer.fall_silent, {"../escape": "text"}),
    "'events.xml', which was not wanted": ours(lambda peer: peer.send(wire.DOCUMENT, "events.xml\0again")),
    "it sent no captured.xml": ours(lambda peer: peer.send(wire.DATA, frames()[0]), {}),
    "type 99 came out of turn": ours(lambda peer: peer.send(99)),
    "without sending any data": ours(lambda peer: peer.send(wire.DATA)),
    "could not start": ours(lambda peer: (peer.send_frames(frames(0)), peer.send(wire.ERROR, "could not start"))),
}


@pytest.mark.parametrize("complaint", MISBEHAVIOUR)
def test_a_server_that_misbehaves_leaves_nothing(capture, complaint):
    with scripted_server(MISBEHAVIOUR[complaint]) as address:
        assert complaint in run("record", "--remote", address, "-o", capture, status=1).stderr
    assert list(capture.parent.iterdir()) == []


def test_a_silent_greeting_times_out():
    with scripted_server(wire.Peer.fall_silent) as address:
        assert "nothing came" in run("list", "--remote", address, env=with_timeout(0.2), status=1).stderr


def test_the_servers_text_is_made_printable_and_short():
    def answer(peer):
        peer.send(wire.MESSAGE, "\x1b[2J" + "x" * 100_000)
        peer.send(wire.RESULT, "one\x1b[31m\ntwo\n")
        peer.send(wire.ACK)
        peer.take()

    with scripted_server(ours(answer)) as address:
        result = run("list", "--remote", address)
    assert result.stdout.lower() == "one\\x1b[31m\ntwo\n"
    assert "\x1b" not in result.stderr
    assert 1000 < len(result.stderr) < 5000


@needs_perf
@pytest.mark.parametrize("place", ["binaries/any-name", "any-name"])
def test_report_finds_binaries_in_the_capture_by_build_id(address, capture, tmp_path, place):
    program = shutil.copy(THREE_QUARTERS, tmp_path / "program")
    run("record", "--remote", address, "-o", capture, "--", program, 100)
    program.unlink()
    (capture / "binaries").mkdir()
    subprocess.run(["objcopy", "-R", ".note.gnu.build-id", THREE_QUARTERS, capture / "binaries/program"], check=True)
    refused = report(capture)
    assert samples_in(refused, "hot") == 0
    assert "has build id none" in " ".join(refused["warnings"])
    shutil.copy(THREE_QUARTERS, capture / place)
    assert samples_in(report(capture), "hot") > 0
