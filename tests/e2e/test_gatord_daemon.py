"""gatord as a daemon: where it listens, what its flags do to a client's capture, and how it ends."""

import ctypes
import errno
import platform
import re
import signal
import socket
import struct
from pathlib import Path

import pytest
from cpu_support import in_background, needs_perf, with_faults
from gatord_support import BANNER, CACHED, LIBC, MEMFREE, Gatord, ended, private_network
from harness import FAULTY_GHARIAL, wait_until
from wire_client import DELIVER, DISCONNECT, EXIT, LOG, START, Client, configuration_xml, session_xml

TCP, UNIX = "127.0.0.1:8080", "@streamline-data"


@pytest.fixture
def gatord(tmp_path):
    with private_network():
        yield Gatord(tmp_path)


def addresses(gatord):
    return re.findall(r"listening on (.*)", gatord.said())


def chosen(address=UNIX):
    with Client(address) as client:
        counters = [each.get("counter") for each in client.request("configuration")]
        client.send(DISCONNECT)
        client.expect_close()
    return counters


def answers_searches():
    return f":{30003:04X} " in "".join(path.read_text() for path in Path("/proc/thread-self/net").glob("udp*"))


@pytest.mark.parametrize(("flags", "port"), [([], 8080), (["-p", 9000], 9000), (["-p", "uds"], None)], ids=str)
def test_it_is_ready_once_it_listens(gatord, flags, port):
    with gatord.started(*flags) as process:
        for address in [UNIX] + ([f"127.0.0.1:{port}"] if port else []):
            chosen(address)
        assert len(addresses(gatord)) == (2 if port else 1)
        assert ("open to the network" in gatord.said()) == answers_searches() == bool(port)
        assert "Address already in use" in gatord(*flags, status=1).stderr
        assert ended(process, signal.SIGTERM) == 0
    assert gatord.said().startswith(BANNER)


def test_standard_output_has_only_the_banner_and_the_ready_line(gatord):
    output = gatord.folder / "output"
    with gatord.started("-c", 'exec "$0" >output', gatord.program, until="", executable="sh") as process:
        wait_until(lambda: output.exists() and "Gator ready" in output.read_text(), "the daemon")
        with Client(TCP) as client:
            client.send(EXIT)
            assert ended(process) == 0
    assert output.read_text() == gatord("-v", status=1).stdout + "Gator ready\n"


@pytest.mark.parametrize(
    ("flags", "expected"),
    [([], ["127.0.0.1:7000", "@mine"]), (["-p", 8080], [TCP, "@mine"]), (["-p", "uds"], ["@mine"])],
    ids=str,
)
def test_the_board_says_where_it_listens(gatord, flags, expected):
    with gatord.started(*gatord.board(listen=["127.0.0.1:7000", "@mine"]), *flags):
        assert addresses(gatord) == expected and "open to the network" not in gatord.said()
        for address in expected:
            chosen(address)


@needs_perf
def test_it_does_not_start_without_leave_to_record_the_whole_system(tmp_path):
    gatord = Gatord(tmp_path, FAULTY_GHARIAL)
    gatord.options["env"] = with_faults("perf_event_open pid=-1 fail=EACCES")["env"]
    with private_network():
        result = gatord(status=1)
        assert "cannot record the whole system" in result.stderr and "Gator ready" not in result.stdout
        with gatord.started("-S", "no", "-a") as process:
            assert ended(process, signal.SIGTERM) == 0


def deny_internet_sockets():
    """A seccomp filter, under which socket() answers EACCES for any family but AF_UNIX, as Android's rules can."""
    load, equal, answer, allow, refuse = 0x20, 0x15, 0x06, 0x7FFF0000, 0x50000 | errno.EACCES
    call = {"x86_64": 41, "aarch64": 198}[platform.machine()]
    steps = [(load, 0, 0, 0), (equal, 0, 3, call), (load, 0, 0, 16), (equal, 1, 0, socket.AF_UNIX)]
    steps += [(answer, 0, 0, refuse), (answer, 0, 0, allow)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    set_seccomp, by_filter = 22, 2
    assert LIBC.prctl(set_seccomp, by_filter, struct.pack("HP", len(steps), ctypes.addressof(code))) == 0


@pytest.mark.skipif(platform.machine() not in ("x86_64", "aarch64"), reason="needs the number of socket()")
def test_without_tcp_the_unix_socket_and_a_file_work_and_are_suggested(gatord):
    denied = {"preexec_fn": deny_internet_sockets}
    with gatord.started(**denied):
        assert f"connect to {UNIX}" in gatord.said() and "--output" in gatord.said()
        chosen(UNIX)
    assert "--output" in gatord(*gatord.board(listen=[TCP]), status=1, **denied).stderr
    gatord.record("-C", MEMFREE, **denied)
    assert gatord.counters() == {MEMFREE}


@pytest.mark.parametrize("flags", [[], ["-c", "mine.xml"]], ids=str)
def test_a_configuration_is_kept_between_runs(gatord, flags):
    with gatord.started(*flags) as process, Client(TCP) as client:
        client.deliver(configuration_xml(CACHED))
        client.send(EXIT)
        assert ended(process) == 0
    kept = [path.relative_to(gatord.folder).as_posix() for path in gatord.folder.rglob("*.xml")]
    assert kept == ["mine.xml" if flags else "bin/configuration.xml"]
    with gatord.started(*flags):
        assert chosen() == [CACHED]
    gatord.record(*flags)
    assert gatord.counters() == {CACHED}


@needs_perf
def test_our_own_client_cannot_go_round_the_flags(gatord):
    with gatord.started("-r", "low", "-S", "no", "-a"):
        with Client(TCP) as client:
            client.extend("option=cpu_pmu=sample_rate=10007")
            assert client.request("captured").find("target").get("sample_rate") == "101"
            client.send(DISCONNECT)
            client.expect_close()
        with Client(TCP) as client:
            client.extend("pid=1")
            assert "cannot choose a process" in client.expect_error(client.call(START))


def test_flags_beat_the_clients_session_and_give_the_target(gatord):
    with gatord.started("-r", "low", "-u", "no", "-L", "-w", "bin", "-A", "touch", "ran"), Client(TCP) as client:
        client.deliver(session_xml(sample_rate="high", call_stack_unwinding="yes", capture_working_dir="/absent"))
        captured = client.request("captured")
        assert (captured.find("target").get("sample_rate"), captured.get("backtrace_processing")) == ("101", "none")
        client.start()
        client.finish(None)
    assert (gatord.home / "ran").exists()
    log = b"".join(body for kind, body in client.others if kind == LOG)
    assert b"the command exited" in log and log == (gatord.home / "gator-log.txt").read_bytes()


def test_the_end_of_a_named_process_beats_the_clients_stop_gator(gatord):
    with in_background("sleep", 100) as target, gatord.started("-i", target.pid), Client(TCP) as client:
        client.deliver(session_xml(stop_gator="no"))
        client.deliver(configuration_xml(MEMFREE))
        client.start()
        client.take_values()
        ended(target, signal.SIGKILL)
        client.finish(None)
        wait_until(lambda: "(the process ended)" in gatord.said(), "the cause")


def test_a_client_runs_a_command_only_if_that_is_allowed(gatord):
    with gatord.started(), Client(TCP) as client:
        client.send(DELIVER, session_xml(capture_command="touch ran"))
        assert "--allow-command" in client.expect_error()
    assert not (gatord.folder / "ran").exists()


def test_a_capture_of_one_application_needs_the_clients_command(gatord):
    with gatord.started("-a", "-S", "no"):
        assert "and run commands on it" in gatord.said()
        with Client(TCP) as client:
            client.deliver(session_xml())
            client.start()
            assert "capture_command in the session" in client.expect_error()
        with Client(TCP) as client:
            client.deliver(session_xml(capture_command="touch ran"))
            client.start()
            client.finish(None)
    assert (gatord.folder / "ran").exists()


@pytest.mark.parametrize("name", ["SIGINT", "SIGABRT", "SIGUSR1"])
def test_a_signal_exits_0_while_idle_and_9_once_the_capture_has_finished(gatord, name):
    board = gatord.board(providers={"cpu_pmu": {"enabled": False}})
    with gatord.started(*board) as process:
        assert ended(process, getattr(signal, name)) == 0
    with gatord.started(*board) as process:
        with Client(TCP) as client:
            client.deliver(session_xml())
            client.deliver(configuration_xml(MEMFREE))
            client.start()
            client.take_values()
            process.send_signal(getattr(signal, name))
            client.finish(None)
        assert client.others == [] and ended(process) == 9
