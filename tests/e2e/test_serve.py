"""`gharial serve`: several captures at once, and starting on boot."""

import os
import shutil
import signal
import socket
import struct
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
import wire_client as wire
from harness import GHARIAL, SOURCE, needs_root, report, run, wait_until
from recorder import only_plugins
from wire_client import Client, Server, configuration_xml, status_of

COUNTERS = ["memfree", "cached", "slab", "bufferram"]


def test_eight_clients_record_at_once_with_their_own_counters_and_rates(tmp_path):
    with Server(tmp_path, *only_plugins(tmp_path, **{f"p{n}": {} for n in range(8)})) as server, ExitStack() as stack:
        clients = [stack.enter_context(Client(server.address)) for _ in range(8)]
        for n, client in enumerate(clients):
            assert client.extend(f"counter=p{n}_value", f"poll_rate={20 + n}") == (wire.ACK, b"")
            client.send(wire.START)
        for client in clients:
            client.take_values(10)
        for client in clients:
            client.finish()
    for n, client in enumerate(clients):
        figures = report(client.save(tmp_path / f"{n}.apc"))
        assert (figures["complete"], figures["lost"], list(figures["counters"])) == (True, 0, [f"p{n}_value"])
        assert figures["providers"][f"p{n}"]["poll_rate"] == 20 + n
        assert figures["end"]["kind"] == "client"
        # It counts its reads from 1, so any that went missing would show in the sum.
        counted = figures["counters"][f"p{n}_value"]
        assert counted["sum"] == counted["values"] * (counted["values"] + 1) // 2


@needs_root
def test_eight_clients_sample_the_whole_system_at_once_and_lose_nothing(tmp_path):
    def record(n):
        with Client(server.address) as client:
            client.extend(f"counter=Linux_meminfo_{COUNTERS[n % 4]}", f"shared=sample_rate={500 + 100 * n}")
            client.send(wire.START)
            client.take_values(5)
            started.append(n)
            client.take_until(lambda: len(started) == 8)
            client.take_values(5)
            client.finish()
        return report(client.save(tmp_path / f"{n}.apc"))

    started = []
    with Server(tmp_path) as server, subprocess.Popen(["sh", "-c", "while :; do :; done"]) as load:
        try:
            with ThreadPoolExecutor(8) as pool:
                results = list(pool.map(record, range(8)))
        finally:
            load.kill()
    for n, figures in enumerate(results):
        assert (figures["complete"], figures["lost"]) == (True, 0)
        assert f'sample_rate="{500 + 100 * n}"' in (tmp_path / f"{n}.apc/captured.xml").read_text()
        assert figures["samples"] > 0
        assert list(figures["counters"]) == [f"Linux_meminfo_{COUNTERS[n % 4]}"]


def test_a_provider_that_cannot_be_shared_is_busy_until_the_first_capture_ends(tmp_path):
    def begin(client):
        client.extend()
        client.send(wire.START)
        client.take_values(2)

    flags = only_plugins(tmp_path, device={"file": "exclusive"}, other={})
    with Server(tmp_path, *flags, env={"GHARIAL_RUNTIME_DIR": str(tmp_path / "run")}) as server:
        with Client(server.address) as first, Client(server.address) as second:
            begin(first)
            begin(second)
            second.finish()
            first.finish()
        with Client(server.address) as third:
            begin(third)
            third.finish()
    first, second, third = (
        report(client.save(tmp_path / f"{n}.apc")) for n, client in enumerate([first, second, third])
    )
    assert first["providers"]["device"]["state"] == third["providers"]["device"]["state"] == "ok"
    assert second["providers"]["device"]["state"] == "unavailable"
    assert second["providers"]["device"]["reason"] == "busy: another capture is using it"
    assert second["counters"]["other_value"]["values"] > 0


def test_a_configuration_is_remembered_for_its_own_peer_alone(tmp_path):
    with Server(tmp_path, listen=["127.0.0.1:0", tmp_path / "s"]) as server:
        by_tcp, by_file = server.addresses()
        with Client(by_tcp) as client:
            client.deliver(configuration_xml("Linux_net_rx"))
        for address, expected in {by_tcp: True, by_file: False}.items():
            with Client(address) as client:
                assert ("Linux_net_rx" in [item.get("counter") for item in client.request("configuration")]) == expected


def test_a_signal_ends_each_capture_in_order(tmp_path):
    with Server(tmp_path, *only_plugins(tmp_path, p={})) as server:
        with Client(server.address) as recording, Client(server.address) as waiting:
            recording.extend()
            recording.send(wire.START)
            recording.take_values()
            server.process.terminate()
            recording.finish(None)
            assert "the server is ending" in waiting.expect_error()
        assert server.process.wait(60) == 0
    assert report(recording.save(tmp_path / "c.apc"))["complete"]


def test_a_capture_whose_process_dies_costs_no_other(tmp_path):
    with Server(tmp_path, *only_plugins(tmp_path, p={})) as server, Client(server.address) as doomed:
        [victim] = server.children()
        with Client(server.address) as other:
            other.extend()
            other.send(wire.START)
            other.take_values()
            os.kill(victim, signal.SIGKILL)
            doomed.expect_close()
            server.await_line("the process of client 1 was killed by signal 9")
            other.take_values(2)
            other.finish()


def test_an_idle_server_never_wakes(tmp_path):
    with Server(tmp_path) as server:
        pid = server.process.pid
        wait_until(lambda: "S (sleeping)" in Path(f"/proc/{pid}/status").read_text(), "the server to sleep")
        before = status_of(pid, "voluntary_ctxt_switches")
        time.sleep(1.2)
        assert status_of(pid, "voluntary_ctxt_switches") == before


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        (["--listen", "8080"], 2, "an address must be HOST:PORT"),
        (["--listen", "127.0.0.1:70000"], 2, "a port must be"),
        (["--listen", "/absent/socket"], 1, "cannot listen on /absent/socket: No such file"),
        (["--listen", "/" + "x" * 200], 2, "at most 107 bytes"),
        (["--allow-user", "no-such-user"], 1, "there is no user 'no-such-user'"),
        (["--set", "system.absent=1"], 1, "has no option 'absent'"),
        (["--discovery"], 2, "needs a TCP address"),
        (["--stdio", "--listen", "127.0.0.1:0"], 2, "opens no socket"),
    ],
)
def test_a_mistake_stops_it_at_the_start(tmp_path, flags, status, cause):
    result = run("serve", *flags, status=status, env=os.environ | {"GHARIAL_RUNTIME_DIR": str(tmp_path / "run")})
    assert cause in result.stderr


def test_it_takes_a_dead_servers_socket_but_no_living_ones_and_no_file(tmp_path):
    path = tmp_path / "s"
    with socket.socket(socket.AF_UNIX) as dead:
        dead.bind(str(path))
    with Server(tmp_path, listen=[path]):
        assert "Address already in use" in run("serve", "--listen", path, status=1).stderr
        with Client(str(path)) as client:
            assert client.call(wire.PING) == (wire.ACK, b"")
    path.write_text("precious")
    run("serve", "--listen", path, status=1)
    assert path.read_text() == "precious"


IN_OWN_NETWORK = """
import socket, subprocess, sys
from pathlib import Path
from wire_client import ACK, PING, Client, Server

subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
with Server(Path(sys.argv[1]), "--discovery", listen=[":" + sys.argv[2]]) as server:
    server.await_line("open to the network")
    for family, host, address in [(socket.AF_INET, "127.0.0.1", "127.0.0.1"), (socket.AF_INET6, "::1", "[::1]")]:
        with Client(f"{address}:{sys.argv[2]}") as client:
            assert client.call(PING) == (ACK, b"")
        with socket.socket(family, socket.SOCK_DGRAM) as search:
            search.settimeout(60)
            request = b"DST_REQ \\0\\0\\0\\x64"
            for datagram in (request[:-1], request + b"x", b"x" * 12, b"", request):
                search.sendto(datagram, (host, 30003))
            print(search.recv(1000).hex())
            search.settimeout(0.2)
            try:
                print(search.recv(1000).hex())
            except TimeoutError:
                pass
"""


@needs_root
@pytest.mark.parametrize(("port", "announced"), [(8080, 0), (9000, 9000)])
def test_ipv4_ipv6_and_discovery(tmp_path, port, announced):
    command = ["--net", sys.executable, "-c", IN_OWN_NETWORK, tmp_path, port]
    answers = run(*command, program="unshare", cwd=SOURCE / "tests/e2e").stdout.split()
    name = socket.gethostname().encode()
    name = name if len(name) < 40 else b"Unknown hostname"
    assert answers == [struct.pack("=8s20x40s4xII4x", b"STR_ANS ", name, announced, 950).hex()] * 2


def test_socket_activation(tmp_path):
    path, seen = tmp_path / "s", tmp_path / "environment"
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(path))
        listener.listen()
        launcher = ["bash", "-c", f'LISTEN_PID=$$ LISTEN_FDS=1 exec "$@" 3<&{listener.fileno()}', "bash"]
        with Server(tmp_path, "--allow-command", listen=[], launcher=launcher, pass_fds=[listener.fileno()]) as server:
            assert server.addresses() == [str(path)]
            with Client(str(path)) as client:
                client.extend("counters=", "shared=sample_rate=0", "command=sh", "command=-c", f"command=env >{seen}")
                client.send(wire.START)
                client.finish(None)
    assert "PATH=" in seen.read_text()
    assert "LISTEN_" not in seen.read_text()
    assert path.exists()  # it is the service manager's


@pytest.mark.full
def test_systemd_accepts_the_units_and_starts_the_server(tmp_path):
    for unit in (SOURCE / "packaging/systemd").iterdir():
        (tmp_path / unit.name).write_text(unit.read_text().replace("/usr/bin/gharial", str(GHARIAL)))
    checked = run("verify", "--man=no", *tmp_path.glob("gharial.*"), program="systemd-analyze")
    assert "gharial" not in checked.stderr

    path = tmp_path / "s"
    server = Server(tmp_path, listen=[], launcher=[shutil.which("systemd-socket-activate"), "--listen", path])
    wait_until(path.exists, "the socket")
    client = Client(str(path))
    with server, client:
        assert client.call(wire.PING) == (wire.ACK, b"")
        client.send(wire.DISCONNECT)


@pytest.mark.skipif(os.path.exists("/etc/default/gharial"), reason="this machine has its own settings for the script")
def test_the_init_script(tmp_path):
    def script(action, status=0, options=f"--listen {tmp_path}/s"):
        settings = {"GHARIAL": str(GHARIAL), "GHARIAL_OPTIONS": options, "GHARIAL_STATE": str(tmp_path / "run")}
        return run(action, program=SOURCE / "packaging/init.d/gharial", status=status, env=os.environ | settings)

    script("status", 3)
    assert "cannot listen on /absent/s" in script("start", 1, "--listen /absent/s").stderr
    try:
        pids = []
        for action in ("start", "start", "restart"):
            script(action)
            script("status")
            pids.append((tmp_path / "run/serve.pid").read_text())
            with Client(str(tmp_path / "s")) as client:
                assert client.call(wire.PING) == (wire.ACK, b"")
        assert pids[0] == pids[1] != pids[2]
    finally:
        script("stop")
    script("status", 3)
    assert not (tmp_path / "s").exists()
