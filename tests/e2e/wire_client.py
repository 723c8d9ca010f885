"""A client of the wire protocol, written from the protocol's description, and a server for it to talk to."""

import os
import re
import signal
import socket
import struct
import subprocess
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

from harness import GHARIAL, wait_until

REQUEST, DELIVER, START, STOP, DISCONNECT, PING, EXIT, CURRENT = range(8)
SESSION, QUERY = 64, 65
XML, DATA, ACK, NAK, CONFIG, LOG, ACTIVITY, ERROR = 1, 3, 4, 5, 6, 7, 8, 255
MESSAGE, RESULT, DOCUMENT = 64, 65, 66
PROLOG = '<?xml version="1.0" encoding="UTF-8"?>\n'


def session_xml(children="", **attributes):
    attributes = {"version": 1, "buffer_mode": "streaming", "sample_rate": "none", "live_rate": 100} | attributes
    text = " ".join(f'{name}="{value}"' for name, value in attributes.items())
    return f"{PROLOG}<session {text}>{children}</session>"


def configuration_xml(*counters):
    items = "".join(f'<configuration counter="{name}"/>' for name in counters)
    return f'{PROLOG}<configurations revision="3">{items}</configurations>'


def connect(address, receive_buffer=None):
    if address[0] in "@/":
        link, target = socket.socket(socket.AF_UNIX), address.replace("@", "\0", 1)
    else:
        host, _, port = address.rpartition(":")
        link = socket.socket(socket.AF_INET6 if host.startswith("[") else socket.AF_INET)
        target = (host.strip("[]"), int(port))
    if receive_buffer:
        link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_buffer)
    link.settimeout(90)
    try:
        link.connect(target)
    except OSError:
        link.close()
        raise
    return link


class Client:
    def __init__(self, address, greeting=b"VERSION 950\nSTREAMLINE\n", **options):
        self.socket = connect(address, **options)
        self.documents, self.frames, self.messages, self.others = {}, [], [], []
        if greeting:
            with suppress(BrokenPipeError):  # one that is turned away is told so at once
                self.socket.sendall(greeting)
            assert self.read(10) == b"GATOR 950\n"

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.socket.close()

    def read(self, size):
        data = bytearray()
        while len(data) < size:
            piece = self.socket.recv(size - len(data))
            if not piece:
                raise ConnectionError("the server closed the connection")
            data += piece
        return bytes(data)

    def send(self, kind, body=b""):
        body = body.encode() if isinstance(body, str) else body
        self.socket.sendall(struct.pack("<BI", kind, len(body)) + body)

    def receive(self):
        while True:
            kind, size = struct.unpack("<BI", self.read(5))
            body = self.read(size)
            if kind != MESSAGE:
                return kind, body
            self.messages.append(body.decode())

    def call(self, kind, body=b""):
        self.send(kind, body)
        return self.receive()

    def request(self, name):
        kind, body = self.call(REQUEST, f'{PROLOG}<request type="{name}"/>')
        assert kind == XML, body
        self.documents[f"{name}.xml"] = body
        return ElementTree.fromstring(body)

    def deliver(self, text):
        assert self.call(DELIVER, text) == (ACK, b"")

    def extend(self, *entries):
        """Turns the additions on, and delivers a session of KEY=VALUE entries."""
        self.request("gharial")
        del self.documents["gharial.xml"]
        return self.call(SESSION, "".join(f"{entry}\0" for entry in entries))

    def start(self):
        for name in ("events", "counters", "captured"):
            self.request(name)
        self.send(START)

    def take(self):
        """Takes one response of a capture. False at its end."""
        kind, body = self.receive()
        if kind == DATA and body:
            self.frames.append(body)
        elif kind == DOCUMENT:
            name, _, text = body.partition(b"\0")
            self.documents[name.decode()] = text
        elif kind != DATA:
            self.others.append((kind, body))
        return kind != DATA or bool(body)

    def take_until(self, condition):
        while not condition():
            assert self.take(), f"the capture ended early: {self.others} {self.messages}"

    def take_values(self, count=1):
        """Until that many more frames of counter values have come."""
        seen = self.value_frames()
        self.take_until(lambda: self.value_frames() >= seen + count)

    def value_frames(self):
        return sum(frame[0] == 5 for frame in self.frames)

    def finish(self, command=STOP):
        if command is not None:
            self.send(command)
        while self.take():
            pass
        self.expect_close()

    def expect_close(self):
        assert self.socket.recv(1) == b""

    def expect_error(self, reply=None):
        kind, text = reply or self.receive()
        assert kind == ERROR, (kind, text)
        assert self.receive() == (DATA, b"")
        self.expect_close()
        return text.decode()

    def save(self, capture):
        capture.mkdir()
        for name, text in self.documents.items():
            (capture / name).write_bytes(text)
        (capture / "0000000000").write_bytes(b"".join(struct.pack("<I", len(frame)) + frame for frame in self.frames))
        return capture


class Server:
    """`gharial serve` in the background, by default on a free port of the loopback. Entering it waits for that."""

    def __init__(self, folder, *arguments, listen=("127.0.0.1:0",), launcher=(), env=None, **options):
        self.log = folder / "server.log"
        self.count = max(len(listen), 1)
        command = [*launcher, GHARIAL, "serve", *arguments, *(f"--listen={address}" for address in listen)]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                list(map(str, command)),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=os.environ | (env or {}),
                **options,
            )

    def __enter__(self):
        wait_until(lambda: len(self.addresses()) >= self.count or self.process.poll() is not None, "the server")
        assert self.process.poll() is None, self.said()
        self.address = self.addresses()[0]
        return self

    def __exit__(self, failure, *details):
        self.process.send_signal(signal.SIGKILL if failure else signal.SIGTERM)
        status = self.process.wait(90)
        assert failure or (status == 0 and "Sanitizer" not in self.said()), self.said()

    def addresses(self):
        return re.findall(r"gharial: listening on (.*)\n", self.said())

    def said(self):
        return self.log.read_text()

    def await_line(self, text):
        wait_until(lambda: text in self.said(), repr(text), 90)

    def children(self):
        found = subprocess.run(["pgrep", "-P", str(self.process.pid)], capture_output=True, text=True)
        return [int(pid) for pid in found.stdout.split()]


def status_of(pid, field):
    return int(re.search(rf"^{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text(), re.M)[1])
