"""Drives programs that use the annotation library, and one that writes the shared memory by hand."""

import contextlib
import fcntl
import json
import mmap
import os
import signal
import socket
import struct
import subprocess
import time
from pathlib import Path

from harness import PROGRAMS, STOCK_PROVIDERS, report, run, wait_until
from recorder import Recorder

ANNOTATED = PROGRAMS / "annotated"


class Site:
    """A runtime directory of one test's own, so that its programs and recorders meet no others."""

    def __init__(self, folder, monkeypatch):
        self.folder, self.sockets = folder, folder / "run/annotate"
        monkeypatch.setenv("GHARIAL_RUNTIME_DIR", str(folder / "run"))

    def flags(self, isolation="host", rules=None, **options):
        providers = {name: {"enabled": False} for name in STOCK_PROVIDERS}
        options = {"socket": "", "kernel_annotations": False, **options}
        providers["annotate"] = {"isolation": isolation, "options": options, **(rules or {})}
        (self.folder / "board.yaml").write_text(json.dumps({"providers": providers}))
        return ["--board", self.folder / "board.yaml"]

    def record(self, *command, **options):
        run("record", "-f", "-o", self.folder / "a.apc", *self.flags(**options), "--", *command)
        return self.report()

    def report(self, *flags, name="a"):
        return report(self.folder / f"{name}.apc", *flags)

    @contextlib.contextmanager
    def recording(self, *flags, name="a", **options):
        with Recorder(self.folder / f"{name}.apc", *self.flags(**options), *flags) as recorder:
            yield recorder
            recorder.end(signal.SIGINT)


class Program:
    """tests/programs/annotated.c, one step at a time."""

    def __init__(self, *command, **environment):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen(command or [ANNOTATED], env={**os.environ, **environment}, **pipes)

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.process.kill()
        self.process.communicate()

    def do(self, *steps):
        """Returns whether anything records after the last."""
        for step in steps:
            print(step, file=self.process.stdin, flush=True)
            answer = self.process.stdout.readline()
            assert answer in ("on\n", "off\n"), f"{step} gave {answer!r}, and status {self.process.poll()}"
        return answer == "on\n"

    def shared_words(self, place, count):
        """From the control block that it shares with recorders."""
        (path,) = (path for path in Path(f"/proc/{self.process.pid}/fd").iterdir() if "memfd" in os.path.realpath(path))
        with path.open("rb") as memory:
            return struct.unpack(f"<{count}I", os.pread(memory.fileno(), 4 * count, place))

    def wait_for(self, is_on):
        wait_until(lambda: self.do("ask") == is_on, "a recorder to come" if is_on else "the recorder to go")


def span_counts(figures):
    return {span["name"]: span["count"] for span in figures["spans"]}


@contextlib.contextmanager
def stopped(process):
    process.send_signal(signal.SIGSTOP)
    os.waitid(os.P_PID, process.pid, os.WSTOPPED)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


# From sdk/annotate/src/layout.h.
WRAP, THREAD, THREAD_END, BEGIN, END, MESSAGE, PART = range(1, 8)
RING_COUNT, DEFINITION_BYTES, LOST, TICKET, HEAD, OFFSET, SIZE, TAIL = 0, 4, 8, 64, 128, 136, 144, 192
DEFINITIONS, FIRST_RING, RING_BYTES = 256 << 10, 4 << 20, 64 << 10


def record(kind, word=0, payload=b""):
    return struct.pack("<HHI", kind, 8 + len(payload), word) + payload + bytes(-len(payload) % 8)


def timed(kind, text=b"", when=None):
    return record(kind, 0, struct.pack("<Q", when or time.clock_gettime_ns(time.CLOCK_MONOTONIC_RAW)) + text)


def span(name):
    return timed(BEGIN, name) + timed(END)


@contextlib.contextmanager
def acting_as(user):
    own = os.geteuid()
    os.seteuid(own if user is None else user)
    try:
        yield
    finally:
        os.seteuid(own)


class HandMadeProgram:
    """Shares one ring with the site's only recorder. Nothing stops it from breaking the rules."""

    def __init__(self, site, seals=fcntl.F_SEAL_SHRINK, size=FIRST_RING + 2 * RING_BYTES, user=None):
        self.file = os.memfd_create("ring", os.MFD_ALLOW_SEALING)
        os.ftruncate(self.file, size)
        self.memory, self.head = mmap.mmap(self.file, size), 0
        fcntl.fcntl(self.file, fcntl.F_ADD_SEALS, seals)
        self.words = memoryview(self.memory).cast("I")  # each is stored whole
        for place, value in {TICKET: 2, OFFSET: FIRST_RING, SIZE: RING_BYTES, RING_COUNT: 1}.items():
            self.set(place, value)
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
        self.socket.settimeout(60)
        (path,) = site.sockets.glob("*.sock")
        with contextlib.chdir(site.sockets), acting_as(user):
            self.socket.connect(path.name)

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        self.socket.close()
        self.words.release()
        self.memory.close()
        os.close(self.file)

    def set(self, place, value):
        self.words[place // 4] = value % 2**32

    def greet(self, version=1, seat=0, files=None, cut=None, ancestor=0):
        """Returns whether the recorder takes it."""
        hello = struct.pack("<5I2i60x", 0x4C414847, version, seat, 2, 0, os.getpid(), ancestor)[:cut]
        with contextlib.suppress(ConnectionError):
            socket.send_fds(self.socket, [hello], [self.file] if files is None else files)
            return self.socket.recv(1) != b""
        return False

    def write(self, *records):
        data = b"".join(records)
        assert self.head + len(data) <= RING_BYTES
        self.memory[FIRST_RING + self.head : FIRST_RING + self.head + len(data)] = data
        self.head += len(data)
        self.set(HEAD, self.head)

    def introduce(self, tid=None, name=b"by hand"):
        self.write(record(THREAD, tid or os.getpid(), name))

    def wake(self):
        self.socket.send(b"\0")

    def await_reading(self):
        self.wake()
        wait_until(lambda: self.words[TAIL // 4] == self.head, "the ring to be read")
