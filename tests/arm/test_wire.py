"""Clients on this machine record from `gatord` on a real Arm kernel, over TCP."""

import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import wire_client as wire
from harness import SHARED, apc_check, report, run, shared
from rig import ARCHITECTURES, STATIC_GHARIAL, boot
from wire_client import Client, configuration_xml, session_xml

SESSION = session_xml(
    sample_rate="normal", call_stack_unwinding="yes", use_efficient_ftrace="yes", capture_command="three_quarters 300"
)
CONFIGURATION = configuration_xml("Linux_meminfo_memfree", "Linux_net_rx")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def await_server(address, booted):
    """QEMU takes connections long before the guest does."""
    while not booted.done():
        try:
            return Client(address)
        except OSError:
            time.sleep(0.2)
    raise AssertionError(f"the guest ended first: {booted.result()}")


def record_with_each_client(address, folder, booted):
    with await_server(address, booted) as client:
        client.deliver(CONFIGURATION)
        client.deliver(SESSION)
        client.start()
        client.finish(None)
    client.save(folder / "plain.apc")
    run(
        "record",
        "--remote",
        address,
        "-C",
        "Linux_meminfo_memfree",
        "-o",
        folder / "ours.apc",
        "--",
        "three_quarters",
        300,
    )
    if SHARED.exists():
        (folder / "session.xml").write_text(SESSION)
        (folder / "configuration.xml").write_text(CONFIGURATION)
        arguments = ["--session", "session.xml", "--configuration", "configuration.xml", "--seconds", 60]
        checker = [shared("apc-check/apc_check.py"), "client", address, *arguments, "--output", "checked.apc"]
        run(*checker, program=sys.executable, cwd=folder)


@pytest.fixture(scope="module", params=ARCHITECTURES)
def recorded(request, tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("captures"), free_port()
    steps = {"daemon": f"cp {STATIC_GHARIAL} /tmp/gatord; /tmp/gatord -a -S yes"}
    with ThreadPoolExecutor() as pool:
        booted = pool.submit(boot, tmp_path_factory.mktemp("rig"), steps, arch=request.param, forward=port)
        try:
            record_with_each_client(f"127.0.0.1:{port}", folder, booted)
        finally:
            with await_server(f"127.0.0.1:{port}", booted) as client:
                client.send(wire.EXIT)
                client.expect_close()
        return folder, booted.result()["daemon"].succeeded()


@pytest.mark.parametrize("capture", ["plain.apc", "ours.apc"])
def test_a_live_capture_has_the_profile_and_the_counters(recorded, capture):
    folder, daemon = recorded
    figures = report(folder / capture, "--sysroot", daemon.sysroot)
    assert figures["complete"]
    assert figures["counters"]["Linux_meminfo_memfree"]["values"] > 0
    assert {"inner", "outer", "main"} <= {function["name"] for function in figures["functions"]}


def test_the_independent_client_records_live(recorded):
    folder, daemon = recorded
    figures = apc_check(folder / "checked.apc")
    assert figures["samples_with_callchain"] > 0
    assert figures["counters"]["Linux_net_rx"]["sum"] > 0
    assert len(figures["core_names"]) == 2
    assert "Gator ready\n" in daemon.stdout
