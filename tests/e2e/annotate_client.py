"""Arm's annotation protocol, from a program's side."""

import json
import os
import socket
import struct
import uuid

from capture_builder import pack, raw
from harness import STOCK_PROVIDERS

NO_COLOUR = bytes(4)
DELTA, ABSOLUTE, ACTIVITY, INCIDENT = 1, 2, 3, 4


def rgb(value):
    return value.to_bytes(3, "big") + b"\x1b"


def hello(pid=100, tid=None, global_ids=False, version=5):
    return raw(f"ANNOTATE {version}\n") + struct.pack("<IIB", tid or pid, pid, global_ids)


def message(kind, *parts):
    """Integers are packed, and all else goes as it is."""
    body = b"".join(pack(part) if isinstance(part, int) else raw(part) for part in parts)
    return struct.pack("<BI", kind, len(body)) + body


def text(time, channel, words="", colour=None):
    return message(2, time, channel, colour, words) if colour else message(1, time, channel, words)


def channel_name(time, channel, group, name):
    return message(3, time, channel, group, name)


def group_name(time, group, name):
    return message(4, time, group, name)


def image(time, words, content):
    return message(5, time, words, "\0", content)


def marker(time, words, colour=None):
    return message(7, time, colour, words) if colour else message(6, time, words)


def counter(number, title, name, kind=ABSOLUTE, units="", divisor=1, activities=(), cores=0, per_cpu=0):
    numbers = [number, per_cpu, kind, 1, divisor, 1, 1, 0, 0, 0, len(activities), cores]
    named = [part for activity, colour in activities for part in (activity, "\0", colour)]
    return message(8, *numbers, NO_COLOUR, *named, title, "\0", name, "\0", units, "\0", "what it counts")


def value(time, number, amount, core=0):
    return message(9, time, core, number, amount)


def activity(time, number, which, core=0, tid=-1):
    return message(10, time, core, number, which, tid)


def track(view, number, parent, name):
    return message(11, view, number, parent, name)


def job(view, number, on_track, time, duration, name, colour=NO_COLOUR, after=()):
    return message(12, view, number, on_track, time, duration, colour, -1, len(after), *after, name)


def view_name(view, name):
    return message(13, view, name)


def job_start(view, number, on_track, time, name, colour=NO_COLOUR):
    return message(14, view, number, on_track, time, colour, name)


def job_dependencies(view, number, time, primary, *others):
    return message(15, view, number, time, primary, len(others), *others)


def job_stop(view, number, time):
    return message(16, view, number, time)


def one_of_each(time, picture=b"P5 2 1 255\n\0\xff"):
    """All 16 types, within a millisecond of `time`."""
    return b"".join(
        [
            group_name(time, 1, "Pipeline"),
            channel_name(time, 2, 1, "Stage"),
            text(time, 2, "parse"),
            text(time + 100_000, 2, "draw", rgb(0xFF0000)),
            text(time + 300_000, 2),
            marker(time + 1000, "begin"),
            marker(time + 900_000, "end", rgb(0x00FF00)),
            image(time + 500_000, "tile", picture),
            counter(7, "Queue", "Depth"),
            value(time, 7, 3),
            value(time + 400_000, 7, 5),
            counter(8, "Engine", "State", ACTIVITY, activities=[("busy", rgb(0x0000FF))]),
            activity(time, 8, 1),
            activity(time + 700_000, 8, 0),
            view_name(1, "Jobs"),
            track(1, 1, -1, "Root"),
            track(1, 2, 1, "Child"),
            job(1, 1, 1, time, 400_000, "first"),
            job_start(1, 2, 2, time + 400_000, "second", rgb(0xFFFF00)),
            job_dependencies(1, 2, time + 400_000, -1, 1),
            job_stop(1, 2, time + 1_000_000),
        ]
    )


def span_totals(figures):
    return {(span["queue"], span["name"]): (span["count"], span["total_ns"]) for span in figures["spans"]}


def marker_counts(figures):
    return {each["text"]: each["count"] for each in figures["markers"]}


def check_one_of_each(figures):
    assert span_totals(figures) == {
        ("Pipeline: Stage", "parse"): (1, 100_000),
        ("Pipeline: Stage", "draw"): (1, 200_000),
        ("Engine: State", "busy"): (1, 700_000),
        ("Jobs: Root", "first"): (1, 400_000),
        ("Jobs: Root / Child", "second"): (1, 600_000),
    }
    assert marker_counts(figures) == {"begin": 1, "end": 1}
    assert [each["text"] for each in figures["images"]] == ["tile"]
    assert (figures["counters"]["Queue: Depth"]["values"], figures["counters"]["Queue: Depth"]["sum"]) == (2, 8)


class Sockets:
    """One test's own addresses, which no other recorder has."""

    def __init__(self, folder, isolation="host"):
        self.name = f"gharial-test-{uuid.uuid4().hex}"
        self.folder, self.isolation = folder, isolation

    def flags(self, **options):
        providers = {name: {"enabled": False} for name in STOCK_PROVIDERS}
        providers["annotate"] = {"isolation": self.isolation, "options": {"socket": self.name, **options}}
        (self.folder / "board.yaml").write_text(json.dumps({"providers": providers}))
        return ["--board", self.folder / "board.yaml"]

    def connect(self, suffix=""):
        connection = socket.socket(socket.AF_UNIX)
        connection.settimeout(60)
        try:
            connection.connect(f"\0{self.name}{suffix}")
        except OSError:
            connection.close()
            raise
        return connection

    def send(self, *messages, tid=None):
        """Returns once the recorder has taken them all."""
        with self.connect() as connection:
            connection.sendall(hello(os.getpid(), tid) + b"".join(messages))
            connection.shutdown(socket.SHUT_WR)
            assert connection.recv(1) == b""
