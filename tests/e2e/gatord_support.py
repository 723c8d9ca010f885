"""What the tests of `gatord` share. It holds no tests."""

import contextlib
import ctypes
import fcntl
import json
import os
import socket
import struct
import subprocess
from xml.etree import ElementTree

import pytest
from cpu_support import in_background
from harness import BUILD, run, wait_until

MEMFREE, CACHED = "Linux_meminfo_memfree", "Linux_meminfo_cached"
BANNER = "Streamline Data Recorder v9.7.2 (Build gharial-"
LIBC = ctypes.CDLL(None, use_errno=True)


class Gatord:
    """A link named gatord in a folder of its own, which gets the files that gatord keeps beside itself."""

    def __init__(self, folder, target=BUILD / "bin/gatord"):
        self.folder, self.home, self.capture = folder, folder / "bin", folder / "out.apc"
        self.home.mkdir()
        self.program = self.home / "gatord"
        self.program.symlink_to(target)
        self.options = {"cwd": folder}

    def __call__(self, *arguments, **options):
        return run(*arguments, program=self.program, **(self.options | options))

    def record(self, *arguments, **options):
        """A moment of gatord's own process, unless the arguments name another."""
        target = [] if {"--app", "-A", "-i", "-S"} & set(arguments) else ["-i", 0, "-t", 0.01]
        return self("-o", self.capture, *target, *arguments, **options)

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def board(self, **keys):
        return "--board", self.write("board.yaml", json.dumps(keys))

    def captured(self):
        return ElementTree.parse(self.capture / "captured.xml").getroot()

    def counters(self):
        return {each.get("type") for each in self.captured().iter("counter")}

    def said(self):
        return (self.folder / "said").read_text()

    @contextlib.contextmanager
    def started(self, *arguments, until="Gator ready\n", **options):
        with (
            (self.folder / "said").open("w") as said,
            in_background(self.program, *arguments, stdout=said, stderr=said, **(self.options | options)) as process,
        ):
            wait_until(lambda: until in self.said() or process.poll() is not None, repr(until), 90)
            assert until in self.said(), self.said()
            yield process


@contextlib.contextmanager
def private_network():
    """Moves this thread, and what it starts, to a network that has only a loopback: gatord's addresses are fixed."""
    new_network, set_flags, up = 0x40000000, 0x8914, 1
    with open("/proc/thread-self/ns/net") as original:
        if LIBC.unshare(new_network) != 0:
            pytest.skip("needs a network namespace: " + os.strerror(ctypes.get_errno()))
        try:
            with socket.socket() as handle:
                fcntl.ioctl(handle, set_flags, struct.pack("16sH22x", b"lo", up))
            yield
        finally:
            assert LIBC.setns(original.fileno(), new_network) == 0


def ended(process, signal=None):
    if signal:
        process.send_signal(signal)
    return process.wait(90)


def pids_matching(pattern, group):
    """What `pkill PATTERN` would signal in that process group."""
    found = subprocess.run(["pgrep", "-g", str(group), pattern], capture_output=True, text=True)
    return [int(pid) for pid in found.stdout.split()]
