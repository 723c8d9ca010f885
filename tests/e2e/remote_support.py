"""What the tests of --remote, --ssh and --adb share. It holds no tests."""

import contextlib
import os
import socket
import struct
import subprocess
import threading
from pathlib import Path
from xml.etree import ElementTree

import capture_builder
import pytest
from harness import BUILD, GHARIAL, wait_until

REQUEST_XML, DELIVER_XML, START, STOP, DISCONNECT, PING, EXIT, CURRENT_CONFIG = range(8)
DELIVER_SESSION, QUERY = 0x40, 0x41
XML, DATA, ACK, NAK, STATE, ERROR = 1, 3, 4, 5, 6, 0xFF
MESSAGE, RESULT, DOCUMENT = 0x40, 0x41, 0x42

needs_static_agent = pytest.mark.skipif(
    "GHARIAL_STATIC:BOOL=OFF" in (BUILD / "CMakeCache.txt").read_text(), reason="built with GHARIAL_STATIC=OFF"
)


def with_timeout(seconds):
    return {**os.environ, "GHARIAL_REMOTE_TIMEOUT": str(seconds)}


def is_running(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


def children_of(pid):
    return [int(word) for word in subprocess.run(["pgrep", "-P", str(pid)], capture_output=True).stdout.split()]


@contextlib.contextmanager
def serving(folder, *flags):
    """`gharial serve`. Gives its process and its address."""
    address = f"@gharial-test-{os.urandom(8).hex()}"
    log = folder / "serve.log"
    with log.open("w") as errors:
        server = subprocess.Popen([GHARIAL, "serve", "--listen", address, *flags], stderr=errors)
    try:
        wait_until(lambda: "listening" in log.read_text() or server.poll() is not None, "the server")
        yield server, address
    finally:
        server.terminate()
        server.wait(60)


def frames(samples=3, own_stream=False):
    capture = capture_builder.Capture(own_stream=own_stream)
    for index in range(samples):
        capture.perf(capture_builder.sample(0x1000, time=1000 + index))
    return [frame[4:] for frame in capture.frames]


class Peer:
    """The server's end of one connection."""

    def __init__(self, connection):
        self.connection = connection
        self.input = connection.makefile("rb")

    def greet(self, answer=b"GATOR 950\n"):
        while self.input.readline() not in (b"STREAMLINE\n", b""):
            pass
        self.connection.sendall(answer)

    def take(self):
        header = self.input.read(5)
        if len(header) < 5:
            raise EOFError
        kind, size = struct.unpack("<BI", header)
        return kind, self.input.read(size)

    def await_command(self, wanted):
        while (kind := self.take()[0]) != wanted:
            if kind == PING:
                self.send(ACK)

    def send(self, kind, body=b""):
        body = body.encode() if isinstance(body, str) else body
        self.connection.sendall(struct.pack("<BI", kind, len(body)) + body)

    def send_frames(self, all_frames):
        for frame in all_frames:
            self.send(DATA, frame)

    def fall_silent(self):
        self.input.read()


@contextlib.contextmanager
def scripted_server(script):
    """Runs script(peer) for each connection, on a free loopback port. Gives the address."""

    def serve():
        with contextlib.suppress(OSError):
            while True:
                connection, _ = listener.accept()
                peer = Peer(connection)
                with connection, peer.input, contextlib.suppress(EOFError, ConnectionError):
                    script(peer)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        try:
            yield f"127.0.0.1:{listener.getsockname()[1]}"
        finally:
            listener.shutdown(socket.SHUT_RDWR)
            thread.join(30)


class StandInGatord:
    """gatord's side of protocol 950, as a script for `scripted_server`. As in gatord, a delivered configuration takes
    effect on the next connection."""

    EARLIER = '<?xml version="1.0"?>\n<configurations revision="3"><configuration counter="Earlier"/></configurations>'
    NAMES = ("Linux_net_rx", "Linux_net_tx", "Linux_meminfo_memfree", "Core_ccnt", "Core_cnt0", "Core_cnt1")
    COUNTERS = (
        "<counters>"
        + "".join(f'<counter name="{name}"/>' for name in NAMES)
        + "<setup_warnings>Mali is disabled\nno device was found|</setup_warnings><other_warnings/>"
        + '<cluster id="0" name="Core"/><cpu id="0" cluster="0"/><cpu id="1" cluster="0"/></counters>'
    )
    EVENTS = """<events><category name="Linux">
        <event counter="Linux_net_rx" title="Network" name="Receive" units="B"/>
        <event counter="Linux_meminfo_memfree" title="Memory" name="Free" class="absolute" units="B"/>
        <event counter="Absent_hardware" title="Not" name="here"/></category></events>"""
    DEFAULTS = """<configurations revision="3"><configuration counter="Core_ccnt"/>
        <configuration counter="Core_cnt0" event="1b"/><configuration counter="Other_ccnt"/></configurations>"""

    def __init__(self, capture=None, busy_at=(), system_wide="yes"):
        self.capture = capture or (lambda peer: peer.send_frames([*frames(), b""]))
        self.busy_at = busy_at
        self.system_wide = system_wide
        self.configuration = self.EARLIER
        self.connections = 0
        self.session = {}
        self.recorded = None

    def captured(self):
        rate = {"none": 0, "low": 101, "normal": 1009, "high": 10007}[self.session.get("sample_rate", "normal")]
        return f'<captured protocol="950" product="972"><target name="A board" sample_rate="{rate}"/></captured>'

    def answer(self, peer, kind):
        documents = {"counters": self.COUNTERS, "events": self.EVENTS, "defaults": self.DEFAULTS}
        documents |= {"configuration": self.configuration, "captured": self.captured()}
        peer.send(*((XML, documents[kind]) if kind in documents else (NAK, "Unknown request")))

    def __call__(self, peer):
        self.connections += 1
        peer.greet()
        if self.connections in self.busy_at:
            peer.take()
            return peer.send(ERROR, "Session already in progress")
        active = ElementTree.fromstring(self.configuration)
        while (command := peer.take())[0] not in (DISCONNECT, START):
            kind, body = command
            if kind == CURRENT_CONFIG:
                peer.send(STATE, f'<current_config><state is_system_wide="{self.system_wide}"/></current_config>')
                continue
            assert kind in (REQUEST_XML, DELIVER_XML)
            assert body.startswith(b"<?xml")
            root = ElementTree.fromstring(body)
            if kind == REQUEST_XML:
                self.answer(peer, root.get("type"))
                continue
            if root.tag == "session":
                self.session = root.attrib
            else:
                self.configuration = body.decode()
            peer.send(ACK)
        if command[0] == START:
            self.recorded = {entry.attrib.pop("counter"): entry.attrib for entry in active}
            self.capture(peer)
        return None
