"""A client that drops at seeded points, while the server holds kernel state for it."""

import os
import random
import socket
import struct

import pytest
import wire_client as wire
from fault_support import (
    ENTER,
    STEADY,
    assert_no_value_is_skipped,
    assert_nothing_is_left,
    assert_values_add_up,
    load,
    needs_kernel_providers,
    providers,
)
from ftrace_support import instances_of
from harness import report, wait_until
from remote_support import children_of, is_running
from wire_client import Client, Server

pytest_plugins = ["ftrace_support"]
pytestmark = [needs_kernel_providers, pytest.mark.usefixtures("lab")]

CALLS = 3000


def ask_for_a_capture(client, last_step):
    command = ["sh", "-c", f"{load(1000, CALLS)}; {last_step}"]
    settings = ["option=ftrace=events=syscall/getppid", "shared=kernel=no", "live_rate=10", "counter=steady_value"]
    assert client.extend(*(f"command={word}" for word in command), "counters=", *settings) == (wire.ACK, b"")
    client.send(wire.START)


def reset(link):
    link.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    link.close()


def end_within_a_command(link):
    link.sendall(struct.pack("<BI", wire.DELIVER, 100) + b"<")
    link.shutdown(socket.SHUT_WR)


@pytest.mark.parametrize("isolation", ["host", "process"])
def test_the_server_clears_up_and_serves_the_next(tmp_path, tracefs, isolation):
    flags = providers(tmp_path, ["cpu_pmu", "ftrace"], isolation, steady=STEADY)
    choose = random.Random(isolation).randrange
    with Server(tmp_path, *flags, "--allow-command") as server:
        descriptors = set(os.listdir(f"/proc/{server.process.pid}/fd"))
        drops = [(drop, frames) for drop in (reset, socket.socket.close, end_within_a_command) for frames in (0, 1)]
        for number, (drop, takes_frames) in enumerate(drops):
            with Client(server.address) as client:
                (child,) = server.children()
                ask_for_a_capture(client, "exec sleep 600")
                if takes_frames:
                    client.take_values(choose(1, 60))
                helpers = children_of(child)
                assert not takes_frames or any(instances_of(tracefs, pid) for pid in (child, *helpers))
                drop(client.socket)
                wait_until(lambda: not server.children(), "the capture to end", 90)
            assert not any(map(is_running, helpers))
            for pid in child, *helpers:
                assert_nothing_is_left(tracefs, pid)
            if takes_frames:
                part = report(client.save(tmp_path / f"{number}.apc"))
                assert not part["complete"] and assert_no_value_is_skipped(part) > 0
        wait_until(lambda: set(os.listdir(f"/proc/{server.process.pid}/fd")) == descriptors, "descriptors to close")

        with Client(server.address) as client:
            ask_for_a_capture(client, "true")
            client.finish(None)
    whole = report(client.save(tmp_path / "whole.apc"))
    assert (whole["complete"], whole["lost"], whole["events"][ENTER]) == (True, 0, CALLS + 1)
    assert_values_add_up(whole, "steady")
