"""A FUSE disk that fills at a chosen byte, or stalls for as long as a test likes."""

import errno
import math
import os
import struct
import threading

from polling import Driver


class Disk(Driver):
    """What is written under `folder` is kept under `kept`, where tests read it."""

    MKDIR, UNLINK, RMDIR, WRITE, OPENDIR, READDIR, CREATE = 9, 10, 11, 16, 27, 28, 35
    DIRECT_IO = 1

    def __init__(self, parent, room=math.inf):
        super().__init__(parent / "disk")
        self.kept, self.room = parent / "kept", room
        self.kept.mkdir()
        self.paths = [None, self.kept]
        self.before_stall, self.changed = math.inf, threading.Condition()
        self.holds_a_write = threading.Event()

    def __exit__(self, *failure):
        self.resume()
        super().__exit__(*failure)

    def stall_after(self, size):
        """Lets that many more bytes through, and then holds up the next write."""
        with self.changed:
            self.before_stall = size
            self.holds_a_write.clear()
            self.changed.notify()

    def resume(self):
        self.stall_after(math.inf)

    def answer(self, operation, node, body):
        if operation == self.INIT:
            return struct.pack("<IIIIHHI40x", 7, 26, 0, 0, 0, 0, 1 << 16)
        if operation in (self.FORGET, self.BATCH_FORGET):
            return None
        try:
            return self.carry_out(operation, node, body)
        except OSError as error:
            return error.errno

    def carry_out(self, operation, node, body):
        def child(offset):
            return self.paths[node] / os.fsdecode(body[offset:].split(b"\0")[0])

        match operation:
            case self.LOOKUP:
                return self.entry(child(0))
            case self.GETATTR:
                return bytes(16) + self.attributes(node)
            case self.MKDIR:
                child(8).mkdir()
                return self.entry(child(8))
            case self.CREATE:
                child(16).touch()
                return self.entry(child(16)) + struct.pack("<QI4x", 0, self.DIRECT_IO)
            case self.WRITE:
                offset, size = struct.unpack_from("<8xQI", body)
                return self.write(self.paths[node], offset, body[40 : 40 + size])
            case self.OPENDIR:
                return bytes(16)
            case self.READDIR:
                return b"" if struct.unpack_from("<8xQ", body)[0] else self.listing(self.paths[node])
            case self.UNLINK:
                self.room += child(0).stat().st_size
                child(0).unlink()
                return b""
            case self.RMDIR:
                child(0).rmdir()
                return b""
        return errno.ENOSYS

    def write(self, path, offset, data):
        with self.changed:
            while self.before_stall <= 0:
                self.holds_a_write.set()
                self.changed.wait()
            self.before_stall -= len(data)
        if self.room == 0:
            return errno.ENOSPC
        with path.open("r+b") as file:
            size = os.pwrite(file.fileno(), data[: min(len(data), self.room)], offset)
        self.room -= size
        return struct.pack("<I4x", size)

    def entry(self, path):
        if path not in self.paths:
            self.paths.append(path)
        node = self.paths.index(path)
        return struct.pack("<Q32x", node) + self.attributes(node)

    def attributes(self, node):
        status = self.paths[node].stat()
        return struct.pack("<QQ44xII20x", node, status.st_size, status.st_mode, 1)

    @staticmethod
    def listing(folder):
        entries = (struct.pack("<QQII", 1, 1, len(name), 0) + name for name in os.listdir(os.fsencode(folder)))
        return b"".join(entry + bytes(-len(entry) % 8) for entry in entries)
