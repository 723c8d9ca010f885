"""What the tests of `top` and `metrics` share. It holds no tests."""

import contextlib
import queue
import re
import select
import subprocess
import urllib.request
from pathlib import Path

import remote_support as wire
from capture_builder import Capture
from harness import GHARIAL, wait_until

SECOND = 1_000_000_000
HOSTILE = 'a"b\\c\n\033[2J\033]0;owned\007'
HOSTILE_AS_TEXT = r'a"b\c\x0a\x1b[2J\x1b]0;owned\x07'


class StandInAgent:
    """A script for `scripted_server`: an agent that sends what a test adds to `capture`, each time it calls `send`.
    Declare the counters before the client connects."""

    def __init__(self, folder, **options):
        self.folder = folder
        self.capture = Capture(**options)
        self.capture.provider(0, "board", rate=0.0)
        self.outgoing = queue.Queue()
        self.session = None

    def send(self):
        for frame in self.capture.frames:
            self.outgoing.put(frame[4:])
        self.capture.frames = []

    def end(self):
        self.send()
        self.outgoing.put(b"")

    def hang_up(self):
        self.outgoing.put(None)

    def __call__(self, peer):
        peer.greet()
        peer.take()
        peer.send(wire.XML, '<gharial version="1"/>')
        self.session = peer.take()[1].decode().split("\0")
        peer.send(wire.ACK)
        peer.await_command(wire.START)
        described = Capture(own_stream=False)
        described.counters = self.capture.counters
        written = described.write(self.folder / "documents")
        peer.send(wire.DOCUMENT, "counters.xml\0<counters/>")
        for name in ("events.xml", "captured.xml"):
            peer.send(wire.DOCUMENT, f"{name}\0{(written / name).read_text()}")
        while True:
            try:
                frame = self.outgoing.get(timeout=0.05)
            except queue.Empty:
                if not select.select([peer.connection], [], [], 0)[0]:
                    continue
                if peer.take()[0] == wire.PING:
                    peer.send(wire.ACK)
                    continue
                frame = b""
            if frame is not None:
                peer.send(wire.DATA, frame)
            if not frame:
                return


def resident_kib(pid):
    return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])


def parse_page(text):
    """{'name{labels}': value}. No series may come twice."""
    pairs = [line.rsplit(" ", 1) for line in text.splitlines() if not line.startswith("#")]
    assert len(pairs) == len(dict(pairs)), text
    return {series: float(value) for series, value in pairs}


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=60) as response:
        return response.read().decode()


class Exporter:
    """`gharial metrics` on a free loopback port."""

    def __init__(self, folder, *flags, **options):
        self.log = folder / "metrics.log"
        command = [str(word) for word in (GHARIAL, "metrics", "--listen", "127.0.0.1:0", *flags)]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stderr=log, **options)

    def __enter__(self):
        wait_until(lambda: "/metrics\n" in self.said() or self.process.poll() is not None, "the exporter")
        self.port = int(re.search(r"http://127.0.0.1:(\d+)/", self.said())[1])
        return self

    def __exit__(self, failure, *_):
        self.process.terminate()
        try:
            assert self.process.wait(60) == 0 or failure, self.said()
        finally:
            self.process.kill()

    def said(self):
        return self.log.read_text()

    def text(self):
        return fetch(f"http://127.0.0.1:{self.port}/metrics")

    def when(self, condition):
        """The first page for which condition(page) holds."""
        page = {}

        def holds():
            nonlocal page
            page = parse_page(self.text())
            with contextlib.suppress(KeyError):
                return condition(page)

        try:
            wait_until(holds, "a page", 60)
        except AssertionError as failure:
            raise AssertionError(f"{dict(list(page.items())[:100])}\n{self.said()}") from failure
        return page

    def with_value(self, series, value):
        return self.when(lambda page: page[series] == value)
