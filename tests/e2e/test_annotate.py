"""The annotate provider's sockets, with a client written from the protocol."""

import contextlib
import os
import signal
import socket
import struct
import subprocess
import sys
import time
from pathlib import Path

import annotate_client as arm
import pytest
from annotate_client import Sockets, check_one_of_each, marker_counts, span_totals
from capture_builder import EXTERNAL
from gatord_support import Gatord, private_network
from harness import STOCK_PROVIDERS, apc_check, needs_root, report, run, run_json, wait_until
from recorder import Recorder, notes

pytestmark = pytest.mark.skipif("annotate" not in STOCK_PROVIDERS, reason="the annotate provider is not built")


def now():
    return time.clock_gettime_ns(time.CLOCK_MONOTONIC_RAW)


def program(code, name="streamline-annotate", user=None):
    """A command in which `data` is a connection that has said hello."""
    opening = f"""
import os, socket, sys, time
sys.path.insert(0, {str(Path(__file__).parent)!r})
import annotate_client as arm
now = lambda: time.clock_gettime_ns(time.CLOCK_MONOTONIC_RAW)
{f"os.setuid({user})" if user else ""}
parent, data = socket.socket(socket.AF_UNIX), socket.socket(socket.AF_UNIX)
parent.connect("\\0{name}-parent")
data.connect("\\0{name}")
data.sendall(arm.hello(os.getpid()))
"""
    return [sys.executable, "-c", opening + code]


def streams_of(capture):
    """The external streams in Arm's protocol. Their ids are small, so each is one byte."""
    data, streams, at = (capture / "0000000000").read_bytes(), {}, 0
    while at < len(data):
        (size,) = struct.unpack_from("<I", data, at)
        frame, at = data[at + 4 : at + 4 + size], at + 4 + size
        if frame[0] == EXTERNAL:
            streams[frame[1]] = streams.get(frame[1], b"") + frame[2:]
    return [stream for stream in streams.values() if stream.startswith(b"ANNOTATE")]


def is_listening(connect):
    with contextlib.suppress(ConnectionRefusedError), connect():
        return True
    return False


@pytest.fixture
def sockets(tmp_path):
    return Sockets(tmp_path)


@contextlib.contextmanager
def recording(sockets, *flags, name="a", **options):
    with Recorder(sockets.folder / f"{name}.apc", *sockets.flags(**options), *flags) as recorder:
        yield recorder
        recorder.end(signal.SIGINT)


@pytest.mark.parametrize("isolation", ["host", "process"])
def test_every_message_is_stored_as_it_was_sent(tmp_path, isolation):
    sockets = Sockets(tmp_path, isolation)
    with recording(sockets) as recorder, sockets.connect() as data:
        sent = arm.hello(os.getpid()) + arm.one_of_each(now(), b"BM" + os.urandom(300_000))
        for start in [*range(200), *range(200, len(sent), 7001)]:
            data.sendall(sent[start : start + (1 if start < 200 else 7001)])
    assert streams_of(tmp_path / "a.apc") == [sent] and "warning" not in recorder.said()
    figures = report(tmp_path / "a.apc")
    check_one_of_each(figures)
    assert figures["lost"] == 0 and figures["warnings"] == []
    assert len(apc_check(tmp_path / "a.apc")["annotations"]) == 16


def test_all_that_a_command_sent_before_it_ended_is_kept(sockets, tmp_path):
    code = "data.sendall(b''.join(arm.marker(now(), 'last words') for _ in range(20000))); os._exit(0)"
    run("record", "-o", tmp_path / "a.apc", *sockets.flags(), "--", *program(code, sockets.name))
    assert marker_counts(report(tmp_path / "a.apc")) == {"last words": 20000}


def test_the_parent_socket_says_when_the_capture_has_ended(sockets):
    with recording(sockets):
        parent = sockets.connect("-parent")
    with parent:
        assert (parent.recv(9), parent.recv(9)) == (b"\0", b"")
    assert not is_listening(sockets.connect)


def test_a_later_capture_is_told_only_when_it_matters_and_then_takes_over(sockets, tmp_path):
    with Recorder(tmp_path / "first.apc", *sockets.flags()) as first:
        with recording(sockets, name="idle") as idle:
            checks = run_json("doctor", *sockets.flags())["checks"]
        assert "warning" not in idle.said() and report(tmp_path / "idle.apc")["notes"] == []
        assert any("busy: another capture" in check["finding"] for check in checks)

        with recording(sockets, name="second") as second:
            sockets.send(arm.marker(now(), "early"))
            second.await_line("is busy")
            first.end(signal.SIGINT)
            wait_until(lambda: is_listening(lambda: sockets.connect("-parent")), "the second to take over")
            sockets.send(arm.marker(now(), "late"))
    assert marker_counts(report(tmp_path / "first.apc")) == {"early": 1}
    figures = report(tmp_path / "second.apc")
    assert marker_counts(figures) == {"late": 1} and figures["providers"]["annotate"]["state"] == "ok"
    assert "goes to an earlier capture" in notes(figures, "annotate")[0]


def test_a_socket_that_another_program_has_is_named(sockets, tmp_path):
    with socket.socket(socket.AF_UNIX) as other:
        other.bind(f"\0{sockets.name}-parent")
        with recording(sockets) as recorder:
            assert not is_listening(sockets.connect)
    assert "another program, such as gatord" in recorder.said() and report(tmp_path / "a.apc")["complete"]


@needs_root
def test_another_users_program_is_taken_only_if_it_is_being_recorded(sockets, tmp_path):
    code = "data.sendall(arm.marker(now(), sys.argv[1])); data.shutdown(socket.SHUT_WR); data.recv(1)"
    nobodys = program(code, sockets.name, user=65534)
    with recording(sockets, "sh", "-c", '"$@" descendant; echo done >&2; exec sleep 600', "sh", *nobodys) as recorder:
        recorder.await_line("done")
        subprocess.run([*nobodys, "stranger"], stderr=subprocess.DEVNULL, check=False)
        recorder.await_line("other users' programs")
        sockets.send(arm.marker(now(), "own user"))
    figures = report(tmp_path / "a.apc")
    assert marker_counts(figures) == {"descendant": 1, "own user": 1} and figures["lost"] == 0
    with recording(sockets, "-a", name="all"):
        subprocess.run([*nobodys, "stranger"], check=True)
    assert marker_counts(report(tmp_path / "all.apc")) == {"stranger": 1}


@needs_root
def test_a_program_in_a_pid_namespace_gets_the_recorders_ids(sockets, tmp_path):
    code = """
assert os.getpid() == 1
data.sendall(arm.image(now(), os.readlink('/proc/self'), b'?'))
data.shutdown(socket.SHUT_WR)
data.recv(1)
"""
    run("record", "-o", tmp_path / "a.apc", *sockets.flags(), "--", "unshare", "-pf", *program(code, sockets.name))
    (image,) = report(tmp_path / "a.apc")["images"]
    assert image["pid"] == image["tid"] == int(image["text"]) != 1


@pytest.mark.parametrize(
    "span",
    [
        lambda begin, end: arm.text(begin, 3, "frame") + arm.text(end, 3),
        lambda begin, end: arm.job(1, 1, 1, begin, end - begin, "frame"),
        lambda begin, end: arm.job_start(1, 1, 1, begin, "frame") + arm.job_stop(1, 1, end),
    ],
    ids=["channel", "job", "open job"],
)
def test_a_long_span_triggers_the_flight_recorder(sockets, tmp_path, span):
    with recording(sockets, "--flight", 30, "--flight-after", 0, "--trigger", "span:frame > 20ms") as recorder:
        time.sleep(0.05)
        end = now()
        sockets.send(span(end - 45_000_000, end - 30_000_000), span(end - 25_000_000, end))
        recorder.await_line("a-1.apc")
    figures = report(tmp_path / "a-1.apc")
    assert "span frame took 25 ms" in figures["dump"]["cause"] and figures["lost"] == 0
    assert list(span_totals(figures).values()) == [(2, 40_000_000)]


def test_many_waiting_captures_do_not_keep_the_first_awake(sockets):
    def ticks_used():
        return sum(map(int, Path(f"/proc/{recorder.process.pid}/stat").read_text().rsplit(")")[1].split()[11:13]))

    with recording(sockets) as recorder, contextlib.ExitStack() as stack:
        for _ in range(40):
            stack.enter_context(sockets.connect("-queue"))
        sockets.send(arm.marker(now(), "heard"))
        before = ticks_used()
        time.sleep(0.5)
        assert ticks_used() - before < 5


def test_garbage_costs_only_itself(sockets, tmp_path):
    with recording(sockets) as recorder:
        with sockets.connect() as stranger:
            stranger.sendall(b"GHARIAL 1\n" + bytes(50))
            assert stranger.recv(1) == b""
        bad = [
            arm.message(99, "unknown"),
            arm.message(1),
            arm.message(9, now(), 0, 1, 5, "extra"),
            arm.message(5, 1, "no end to this text"),
            arm.message(15, 1, 1, now(), -1, 2**31 - 1),
            arm.message(6, b"\xff" * 12),
        ]
        sockets.send(*(each + arm.marker(now(), "sound") for each in bad))
        sockets.send(arm.marker(now(), "cut")[:-1])
        sockets.send(struct.pack("<BI", 5, 2**32 - 1), bytes(1000))
        sockets.send(arm.one_of_each(now()), tid=7)
    figures = report(tmp_path / "a.apc")
    assert figures["providers"]["annotate"]["lost"] == figures["lost"] == 9
    assert marker_counts(figures) == {"sound": 6, "begin": 1, "end": 1} and figures["warnings"] == []
    assert f"process {os.getpid()} loses annotations: it sends messages that are malformed" in recorder.said()
    assert apc_check(tmp_path / "a.apc")["annotations"]["marker"] == 7


def test_a_flood_loses_only_its_own_and_new_connections_do_not_help_it(sockets, tmp_path):
    code = f"""
for _ in range(20):
    data.sendall(arm.marker(now(), 'flood') * 10000)
    data = socket.socket(socket.AF_UNIX)
    data.connect("\\0{sockets.name}")
    data.sendall(arm.hello(os.getpid()))
"""
    began = time.monotonic()
    with recording(sockets, program_rate_kib=16), sockets.connect() as quiet:
        quiet.sendall(arm.hello(os.getpid()))
        with subprocess.Popen(program(code, sockets.name)) as flood:
            for _ in range(50):
                quiet.sendall(arm.marker(now(), "quiet"))
                time.sleep(0.01)
        assert flood.returncode == 0
    allowed_bytes = 16 * 1024 * (2 + time.monotonic() - began)
    figures = report(tmp_path / "a.apc")
    counts = marker_counts(figures)
    assert counts["quiet"] == 50 and 0 < counts["flood"] * len(arm.marker(0, "flood")) < allowed_bytes
    assert counts["flood"] + figures["lost"] == 200_000


def test_one_program_cannot_take_every_connection(sockets, tmp_path):
    with recording(sockets, max_connections=8) as recorder, contextlib.ExitStack() as stack:
        connections = [stack.enter_context(sockets.connect()) for _ in range(10)]
        assert [connection.recv(1) for connection in connections[4:]] == [b""] * 6
        subprocess.run(program("data.sendall(arm.marker(now(), 'other'))", sockets.name), check=True)
    figures = report(tmp_path / "a.apc")
    assert marker_counts(figures) == {"other": 1} and figures["lost"] == 6 and "max_connections" in recorder.said()


def test_one_program_cannot_take_all_memory_for_images(sockets, tmp_path):
    with recording(sockets, image_memory_kib=2048), sockets.connect() as stalled:
        whole = arm.image(now(), "stalled", bytes(1_000_000))
        stalled.sendall(arm.hello(os.getpid()) + whole[:-1])  # more than the kernel holds, so its header was read
        sockets.send(arm.image(now(), "no room", bytes(100_000)), arm.image(now(), "small", bytes(1000)))
        code = "data.sendall(arm.image(now(), 'too long', bytes(2**21)) + arm.image(now(), 'other', bytes(10**6)))"
        subprocess.run(program(code, sockets.name), check=True)
        stalled.sendall(whole[-1:])
    figures = report(tmp_path / "a.apc")
    assert {each["text"] for each in figures["images"]} == {"stalled", "small", "other"} and figures["lost"] == 2


def test_a_dump_has_names_that_were_given_long_before_it(sockets, tmp_path):
    flags = ["--flight", 2, "--flight-memory", "256K"]
    with recording(sockets, *flags) as recorder, sockets.connect() as data:
        sockets.send(arm.counter(7, "Queue", "Depth"), arm.view_name(1, "Jobs"), arm.track(1, 1, -1, "Root"), tid=5)
        data.sendall(arm.hello(os.getpid()) + arm.channel_name(now(), 2, 0, "Stage") + arm.marker(now(), "old"))
        # Threads that come and go make the host ask for all names again, and images push out the old data.
        for thread in range(300):
            sockets.send(arm.channel_name(now(), 1, 0, "x" * 100), arm.marker(now(), "passing"), tid=1000 + thread)
            if thread % 30 == 0:
                data.sendall(arm.image(now(), "filler", b"\5" * 150_000))
                time.sleep(0.15)
        data.sendall(arm.image(now(), "cut at its front", b"\5" * 400_000))
        begin = now()
        data.sendall(arm.text(begin, 2, "work") + arm.text(begin + 50, 2) + arm.value(begin, 7, 3))
        data.sendall(arm.job(1, 1, 1, begin, 70, "first"))
        data.shutdown(socket.SHUT_WR)
        assert data.recv(1) == b""
    figures = report(tmp_path / "a.apc")
    assert figures["dump"] and "old" not in marker_counts(figures) and figures["images"] == []
    assert span_totals(figures) == {("Stage", "work"): (1, 50), ("Jobs: Root", "first"): (1, 70)}
    assert (
        figures["counters"]["Queue: Depth"]["sum"] == 3 and figures["warnings"] == [] and "recording" in recorder.said()
    )
    assert apc_check(tmp_path / "a.apc")["external_streams"]["ANNOTATE 5"]["streams"] < 300


@pytest.mark.parametrize(
    "option, expected", [({"annotation_ports": "8082"}, "two different ports"), ({"socket": "x" * 200}, "at most 96")]
)
def test_a_bad_address_is_named(sockets, tmp_path, option, expected):
    assert expected in run("record", "-o", tmp_path / "a.apc", *sockets.flags(**option), "true", status=None).stderr


def tcp_listeners():
    tables = "".join(Path("/proc/thread-self/net", name).read_text() for name in ("tcp", "tcp6"))
    lines = [line.split() for line in tables.splitlines()]
    return {line[1] for line in lines if line[3] == "0A"}


def test_gatords_command_line_records_on_arms_own_sockets(tmp_path):
    gatord = Gatord(tmp_path)
    flags = ["-S", "no", "-u", "no", "-r", "low", "-C", "PERF_COUNT_SW_TASK_CLOCK"]
    with private_network():
        said = gatord.record(*flags, "--app", *program("data.sendall(arm.one_of_each(now()))")).stderr
    assert "annotat" not in said.replace("annotate_client", "")
    check_one_of_each(report(gatord.capture))
    assert apc_check(gatord.capture)["annotation_counters"]["Queue: Depth"]["sum"] == 8


def test_only_gatord_opens_ports_and_only_on_the_loopback(tmp_path):
    gatord = Gatord(tmp_path)
    local = ["-o", gatord.capture, "-r", "none", "--app", "sleep", 600]
    loopbacks = {"0100007F", "00000000000000000000000001000000"}
    with private_network():
        with Recorder(tmp_path / "a.apc", "-F", 0, "sleep", 600) as recorder:
            assert tcp_listeners() == set()
            recorder.end(signal.SIGINT)
        with gatord.started(*gatord.board(listen=["@elsewhere"]), *local, until="recording"):
            assert tcp_listeners() == set()
        with gatord.started(*local, until="recording") as process:
            hosts, ports = zip(*(address.split(":") for address in tcp_listeners()), strict=True)
            assert set(hosts) <= loopbacks and {int(port, 16) for port in ports} == {8082, 8083}
            with socket.create_connection(("127.0.0.1", 8083)) as data:
                data.sendall(arm.hello(os.getpid()) + arm.one_of_each(now()))
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
    check_one_of_each(report(gatord.capture))
