"""Who gets in, and what a bad client or a slow link can cost."""

import ctypes
import errno
import os
import platform
import random
import socket
import struct
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest
import wire_client as wire
from harness import needs_root, report, run, wait_until
from recorder import only_plugins, reads_and_emitted
from wire_client import Client, Server, session_xml, status_of

NOBODY = 65534


def abstract_name():
    return f"@gharial-test-{uuid.uuid4().hex}"


@contextmanager
def as_user(uid, groups=()):
    """The kernel notes a peer's effective ids when it connects."""
    before = os.getgroups()
    os.setgroups(groups)
    os.setegid(uid)
    os.seteuid(uid)
    try:
        yield
    finally:
        os.seteuid(0)
        os.setegid(0)
        os.setgroups(before)


def test_without_listen_it_opens_one_unix_socket_and_no_port(tmp_path):
    with Server(tmp_path, listen=[], env={"GHARIAL_RUNTIME_DIR": str(tmp_path / "run")}) as server:
        assert server.addresses() == [str(tmp_path / "run/serve.sock")]
        sockets = run("--all", "--processes", "--tcp", "--udp", "--unix", program="ss").stdout.splitlines()
        assert [line.split()[0] for line in sockets if f"pid={server.process.pid}," in line] == ["u_str"]


@needs_root
@pytest.mark.parametrize(
    ("flags", "groups", "is_let_in"),
    [
        ([], [], False),
        (["--allow-user", "daemon", "--allow-group", "4242"], [4243], False),
        (["--allow-user", "nobody"], [], True),
        (["--allow-group", str(NOBODY)], [], True),
        (["--allow-group", "4242"], [4242], True),
    ],
)
def test_another_user_gets_in_only_if_named(tmp_path, flags, groups, is_let_in):
    with Server(tmp_path, *flags, listen=[abstract_name()]) as server:
        with as_user(NOBODY, groups):
            client = Client(server.address)
        with client:
            if is_let_in:
                assert client.call(wire.PING) == (wire.ACK, b"")
            else:
                assert f"uid {NOBODY} may not use this server" in client.expect_error()
                assert server.children() == []


@needs_root
def test_a_user_who_is_let_in_runs_commands_only_as_themselves(tmp_path):
    flags = [*only_plugins(tmp_path, p={}), "--allow-user", "nobody", "--allow-command"]
    with Server(tmp_path, *flags, listen=[abstract_name()]) as server, tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        with as_user(NOBODY):
            honest, ambitious = Client(server.address), Client(server.address)
        with honest, ambitious:
            honest.extend("command=touch", f"command={folder}/made")
            honest.send(wire.START)
            honest.finish(None)
            assert os.stat(f"{folder}/made").st_uid == NOBODY
            assert "only as itself" in ambitious.expect_error(ambitious.extend("command=true", "user=root"))


@needs_root
def test_a_guests_command_gets_nothing_of_the_servers(tmp_path):
    flags = [*only_plugins(tmp_path, p={}), "--allow-user", "nobody", "--allow-command"]
    with (
        Server(tmp_path, *flags, listen=[abstract_name()], env={"ROOTS_SECRET": "1"}) as server,
        tempfile.TemporaryDirectory() as folder,
    ):
        os.chmod(folder, 0o777)
        with as_user(NOBODY):
            client = Client(server.address)
        with client:
            script = f"echo forged; echo forged >&2; env >{folder}/env; echo $$ $(ps -o sid= $$) >{folder}/ids"
            client.extend("command=sh", "command=-c", f"command={script}")
            client.send(wire.START)
            client.finish(None)
        names = {line.partition("=")[0] for line in Path(folder, "env").read_text().splitlines()}
        assert {"HOME", "PATH", "USER"} <= names
        assert "ROOTS_SECRET" not in names
        pid, session = Path(folder, "ids").read_text().split()
        assert pid == session
    assert "forged" not in server.said().splitlines()


@pytest.mark.parametrize(
    "entry", ["option=cpu_pmu=ring_kib=65536", "shared=ring_pages=16384", "option=ftrace=buffer_kib=65536"]
)
def test_a_client_cannot_go_round_the_boards_memory_cap(tmp_path, entry):
    board = tmp_path / "board.yaml"
    board.write_text("memory: 16M\n")
    with Server(tmp_path, "--board", board) as server, Client(server.address) as client:
        client.extend(entry)
        assert "the board file caps memory" in client.expect_error(client.call(wire.START))


def test_a_client_cannot_fill_the_servers_log(tmp_path):
    with Server(tmp_path, *only_plugins(tmp_path, p={})) as server, Client(server.address) as client:
        for number in range(20):
            client.deliver(wire.configuration_xml(*(f"c{number}_{other}" + "x" * 1000 for other in range(100))))
            client.request("counters")
    assert "c0_0" in server.said()
    assert len(server.said()) < 256 << 10


def test_no_command_runs_without_the_flag(tmp_path):
    made = tmp_path / "made"
    with Server(tmp_path) as server, Client(server.address) as plain, Client(server.address) as ours:
        reply = plain.call(wire.DELIVER, session_xml(capture_command=f"touch {made}"))
        assert "--allow-command" in plain.expect_error(reply)
        assert "--allow-command" in ours.expect_error(ours.extend("command=touch", f"command={made}"))
    assert not made.exists()


def test_a_client_names_no_file(tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("7654321")
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    events = f'<events><category name="c"><event counter="filesystem_x" path="{secret}"/></category></events>'
    with Server(tmp_path, cwd=tmp_path) as server:
        before = set(tmp_path.iterdir())
        with Client(server.address) as client:
            assert client.call(wire.DELIVER, events) == (wire.NAK, b"")
            # A try to copy this would hang, or be refused by name.
            client.deliver(session_xml(f'<image path="{pipe}"/>'))
            client.start()
            client.finish()
            assert str(pipe) not in server.said()
        for entry in (f"option=cpu_pmu=tables={secret}", f"shared=pmus_xml={secret}"):
            with Client(server.address) as client:
                client.extend(entry)
                assert "a client cannot set cpu_pmu." in client.expect_error(client.call(wire.START))
        assert set(tmp_path.iterdir()) == before


def test_the_servers_own_setting_beats_the_clients(tmp_path):
    flags = [*only_plugins(tmp_path, p={}), "--set", "p.fault_in=open", "--set", "p.fault=busy"]
    with Server(tmp_path, *flags) as server, Client(server.address) as client:
        client.extend("option=p=fault=fail")
        client.send(wire.START)
        client.finish()
    assert report(client.save(tmp_path / "c.apc"))["providers"]["p"]["state"] == "unavailable"


@contextmanager
def beside_a_capture(tmp_path, **board):
    """A server, on which a good capture must go on unharmed while the test misbehaves."""
    providers = {"quiet": {}, "flood": {"options": {"reads": "flood", "report_calls": True}}}
    with Server(tmp_path, *only_plugins(tmp_path, board=board, **providers)) as server, Client(server.address) as good:
        good.extend("counter=quiet_value")
        good.send(wire.START)
        good.take_values()
        [server.good_child] = server.children()
        yield server
        wait_until(lambda: server.children() == [server.good_child], "the bad clients' processes to end", 90)
        good.take_values(2)
        good.finish()
    figures = report(good.save(tmp_path / "good.apc"))
    counted = figures["counters"]["quiet_value"]
    assert (figures["complete"], figures["lost"]) == (True, 0)
    assert counted["values"] == counted["max"]


@pytest.mark.parametrize("size", [(1 << 20) + 1, 2**31 - 1, 2**32 - 1])
def test_a_huge_claim_is_refused_before_its_body(tmp_path, size):
    with beside_a_capture(tmp_path) as server, Client(server.address) as client:
        assert client.call(wire.PING, bytes(1 << 20)) == (wire.ACK, b"")
        client.socket.sendall(struct.pack("<BI", wire.DELIVER, size))
        assert f"claims {size} bytes" in client.expect_error()


def test_garbage_ends_only_its_own_connection(tmp_path):
    noise = random.Random(4)
    with beside_a_capture(tmp_path) as server:
        for prefix in (b"", b"STREAMLINE\n", b"STREAMLINE\n" + bytes([wire.START, 0, 0, 0, 0])) * 3:
            with wire.connect(server.address) as link:
                try:
                    link.sendall(prefix + noise.randbytes(50_000))
                    while link.recv(1 << 16):
                        pass
                except ConnectionError:
                    pass
    assert "killed by signal" not in server.said()


def test_a_silent_client_is_dropped(tmp_path):
    with (
        beside_a_capture(tmp_path, client_timeout=3) as server,
        wire.connect(server.address) as mute,
        Client(server.address) as halting,
    ):
        halting.socket.sendall(struct.pack("<BI", wire.DELIVER, 1000) + b"<")
        assert "no whole command came in 3 s" in halting.expect_error()
        assert mute.recv(1) == b""


def test_too_many_clients_are_told_so(tmp_path):
    with beside_a_capture(tmp_path, max_clients=2) as server, Client(server.address), Client(server.address) as third:
        assert "max_clients" in third.expect_error()


def test_a_client_that_vanishes_ends_its_capture_and_its_command(tmp_path):
    with Server(tmp_path, *only_plugins(tmp_path, p={}), "--allow-command") as server:
        with Client(server.address) as client:
            client.extend("command=sh", "command=-c", f"command=echo $$ >{tmp_path}/pid; exec sleep 1000")
            client.send(wire.START)
            client.take_values()
            wait_until(lambda: (tmp_path / "pid").exists() and (tmp_path / "pid").read_text(), "the command")
            client.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        wait_until(lambda: not server.children(), "the capture to end")
    assert not Path(f"/proc/{(tmp_path / 'pid').read_text().strip()}").exists()


def test_a_client_that_stops_reading_costs_bounded_memory_and_time(tmp_path):
    with beside_a_capture(tmp_path, client_timeout=3) as server, Client(server.address, receive_buffer=4096) as client:
        [child] = set(server.children()) - {server.good_child}
        client.extend("counter=flood_value", "poll_rate=1000")
        client.request("captured")
        idle = status_of(child, "VmHWM")
        client.send(wire.START)
        client.take_until(lambda: client.frames)
        sizes = []
        while "read nothing" not in server.said():
            try:
                sizes.append(status_of(child, "VmRSS"))
            except (OSError, TypeError):
                break
            time.sleep(0.05)
        server.await_line("the client has read nothing for 3 s")
        assert max(sizes) - idle < 32 << 10  # KiB; the flood makes that in a fraction of a second


def test_on_a_slow_link_the_loss_is_counted_and_any_part_opens(tmp_path):
    with beside_a_capture(tmp_path) as server, Client(server.address, receive_buffer=65536) as client:
        client.extend("counter=flood_value", "counter=quiet_value", "rate=flood=1000")
        client.send(wire.START)
        client.take_values()
        for _ in range(100):
            client.take()
            time.sleep(0.02)
        part = report(client.save(tmp_path / "part.apc"))
        client.finish()
    assert not part["complete"]
    assert part["counters"]["flood_value"]["values"] > 0

    whole = report(client.save(tmp_path / "whole.apc"))
    _, emitted = reads_and_emitted(whole, "flood")
    assert whole["complete"]
    assert whole["lost"] > 0
    assert whole["counters"]["flood_value"]["values"] + whole["lost"] == emitted
    assert whole["counters"]["quiet_value"]["values"] == whole["counters"]["quiet_value"]["max"]


def forbid_network_sockets():
    """In a child: the kernel answers EACCES to any socket that is not a Unix one, as Android does to an app."""
    socket_call = {"x86_64": 41, "aarch64": 198}[platform.machine()]
    load, jump_if_equal, answer = 0x20, 0x15, 0x06
    steps = [
        (load, 0, 0, 0),  # the call's number
        (jump_if_equal, 0, 3, socket_call),
        (load, 0, 0, 16),  # its first argument
        (jump_if_equal, 1, 0, socket.AF_UNIX),
        (answer, 0, 0, 0x50000 | errno.EACCES),
        (answer, 0, 0, 0x7FFF0000),
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    program = ctypes.create_string_buffer(struct.pack("HP", len(steps), ctypes.addressof(code)))
    prctl, word = ctypes.CDLL(None).prctl, ctypes.c_ulong
    no_new_privileges, set_seccomp, filter_mode = 38, 22, 2
    assert prctl(no_new_privileges, word(1), word(0), word(0), word(0)) == 0
    assert prctl(set_seccomp, word(filter_mode), program) == 0


def test_where_network_sockets_are_forbidden_a_file_and_a_unix_socket_work_and_are_suggested(tmp_path):
    flags = only_plugins(tmp_path, p={})
    said = run("serve", "--listen", "127.0.0.1:0", status=1, preexec_fn=forbid_network_sockets).stderr
    assert all(words in said for words in ("Permission denied", "Unix socket", "record to a file"))

    run("record", *flags, "-o", tmp_path / "file.apc", "-t", 0.1, preexec_fn=forbid_network_sockets)
    assert report(tmp_path / "file.apc")["counters"]["p_value"]["values"] > 0
    with (
        Server(tmp_path, *flags, listen=[tmp_path / "s"], preexec_fn=forbid_network_sockets) as server,
        Client(server.address) as client,
    ):
        client.extend()
        client.send(wire.START)
        client.take_values()
        client.finish()
