"""Watches and serves the files that polled providers read."""

import contextlib
import ctypes
import errno
import os
import select
import stat
import struct
import subprocess
import threading
import time

import pytest
from harness import GHARIAL, report, wait_until

LIBC = ctypes.CDLL(None, use_errno=True)


class Recording:
    """Records for as long as its `with` block lasts, and then holds the report."""

    def __init__(self, board, *arguments, rate=100, command=("sh", "-c", "echo ready; read line")):
        self.capture = board.parent / "capture.apc"
        options = ["-o", self.capture, "-F", 0, "--board", board, "--poll-rate", rate, *arguments]
        self.command = [str(word) for word in (GHARIAL, "record", *options, "--", *command)]

    def __enter__(self):
        pipe = subprocess.PIPE
        self.began_ns = time.monotonic_ns()
        self.process = subprocess.Popen(self.command, stdin=pipe, stdout=pipe, stderr=pipe, text=True, errors="replace")
        self.first_line = self.process.stdout.readline()
        assert self.first_line, self.process.stderr.read()
        return self

    def __exit__(self, failure, *_):
        try:
            self.stderr = self.process.communicate("\n", timeout=60)[1]
        finally:
            self.process.kill()
        if failure is None:
            assert self.process.returncode == 0, self.stderr
            self.report = report(self.capture)
            assert self.report["complete"]
            self.counters = self.report["counters"]

    def notes_on(self, name):
        return [note["text"] for note in self.report["notes"] if name in note["text"]]


@contextlib.contextmanager
def watch_reads(*paths):
    """A descriptor that is ready once one of the files has been read."""
    in_access = 1
    watcher = LIBC.inotify_init1(os.O_CLOEXEC)
    try:
        for path in paths:
            assert LIBC.inotify_add_watch(watcher, os.fsencode(path), in_access) >= 0
        yield watcher
    finally:
        os.close(watcher)


def await_reads(path, count=3):
    """Keeps a test in step with the agent, however loaded the machine is."""
    with watch_reads(path) as watcher:
        for _ in range(count):
            assert select.select([watcher], [], [], 30)[0], f"{path} is not being read"
            os.read(watcher, 4096)


@contextlib.contextmanager
def never_read(*paths):
    with watch_reads(*paths) as watcher:
        yield
        assert not select.select([watcher], [], [], 0)[0], f"one of {paths} was read"


class Driver:
    """A FUSE mount whose files answer as a faulty driver's would.

    Each file is a function from the number of its read to bytes, an errno value, or None to block until interrupted.
    """

    LOOKUP, FORGET, GETATTR, OPEN, READ, INIT, INTERRUPT, BATCH_FORGET = 1, 2, 3, 14, 15, 26, 36, 42
    FIRST_FILE = 2

    def __init__(self, folder, **files):
        self.folder, self.files, self.names = folder, files, list(files)
        self.reads = dict.fromkeys(files, 0)

    def __enter__(self):
        self.folder.mkdir()
        try:
            self.device = os.open("/dev/fuse", os.O_RDWR)
        except OSError as error:
            pytest.skip(f"no FUSE: {error}")
        options = f"fd={self.device},rootmode=40000,user_id=0,group_id=0".encode()
        if LIBC.mount(b"driver", os.fsencode(self.folder), b"fuse", ctypes.c_ulong(0), options) != 0:
            os.close(self.device)
            pytest.skip(f"cannot mount FUSE: {os.strerror(ctypes.get_errno())}")
        self.server = threading.Thread(target=self.serve, daemon=True)
        self.server.start()
        return self

    def __exit__(self, *_):
        force_and_detach = 3
        LIBC.umount2(os.fsencode(self.folder), force_and_detach)
        self.server.join(30)
        os.close(self.device)

    def await_reads(self, name, count):
        wait_until(lambda: self.reads[name] >= count, f"{count} reads of {name}")

    def serve(self):
        while True:
            try:
                request = os.read(self.device, 1 << 17)
            except OSError:
                return
            operation, unique, node = struct.unpack_from("<4xIQQ", request)
            body = request[40:]
            if operation == self.READ:
                name = self.names[node - self.FIRST_FILE]
                self.reads[name] += 1
                threading.Thread(target=self.answer_read, args=(unique, name, self.reads[name]), daemon=True).start()
            elif operation == self.INTERRUPT:
                self.reply(struct.unpack_from("<Q", body)[0], errno.EINTR)
            else:
                self.reply(unique, self.answer(operation, node, body))

    def answer_read(self, unique, name, number):
        self.reply(unique, self.files[name](number))

    def answer(self, operation, node, body):
        if operation == self.INIT:
            return struct.pack("<IIIIHHI40x", 7, 26, 0, 0, 0, 0, 4096)
        if operation == self.LOOKUP and (name := body.split(b"\0")[0].decode()) in self.files:
            node = self.names.index(name) + self.FIRST_FILE
            return struct.pack("<QQQQ8x", node, 0, 3600, 3600) + self.attributes(node)
        if operation == self.GETATTR:
            return struct.pack("<Q8x", 3600) + self.attributes(node)
        if operation == self.OPEN:
            direct_io = 1
            return struct.pack("<QI4x", 0, direct_io)
        return {self.FORGET: None, self.BATCH_FORGET: None, self.LOOKUP: errno.ENOENT}.get(operation, errno.ENOSYS)

    def attributes(self, node):
        mode = stat.S_IFREG | 0o444 if node >= self.FIRST_FILE else stat.S_IFDIR | 0o555
        return struct.pack("<QQ44xII20x", node, 4096, mode, 1)

    def reply(self, unique, answer):
        if answer is not None:
            error, data = (answer, b"") if isinstance(answer, int) else (0, answer)
            # It is refused if the request has been answered or aborted already.
            with contextlib.suppress(OSError):
                os.write(self.device, struct.pack("<IiQ", 16 + len(data), -error, unique) + data)


def slowly(_number):
    time.sleep(0.2)
    return b"5\n"


FAULTS = {
    "blocked": lambda _: None,
    "slow": slowly,
    "flaky": lambda number: errno.EAGAIN if number % 2 else b"5\n",
    "broken": lambda _: errno.EIO,
    "garbled": lambda _: b"\xff5?\n",
    "healthy": lambda _: b"5\n",
}


def check_that_faults_stay_apart(recording, counter_of):
    """After a recording of FAULTS that lasted for three reads of the slow file."""
    found = {name: recording.counters[counter_of(name)] for name in FAULTS}
    for name in FAULTS.keys() - {"healthy"}:
        assert found[name]["gaps"] > 0, name
        assert len(recording.notes_on(counter_of(name) + ":")) == 1, name
    for name in ("blocked", "broken", "garbled"):
        assert found[name]["values"] == 0, name
    for name in ("slow", "flaky", "healthy"):
        assert found[name]["min"] == found[name]["max"] == 5, name
    assert found["healthy"]["values"] > 3 * found["slow"]["values"]
