"""Protocol 950 and our additions, against `gharial serve`."""

import json
import re
import subprocess
import sys
import time
import uuid
from xml.etree import ElementTree

import pytest
import wire_client as wire
from harness import PROGRAMS, apc_check, needs_root, report, run, shared
from recorder import only_plugins
from wire_client import Client, Server, configuration_xml, session_xml

MEMORY = "Linux_meminfo_memfree"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server"), "--allow-command") as running:
        yield running


@pytest.fixture
def client(server):
    with Client(server.address) as connected:
        connected.deliver(configuration_xml(MEMORY))
        yield connected


@pytest.mark.parametrize(
    "greeting", [b"STREAMLINE\n", b"VERSION 1\rSTREAMLINE\0", b"x" * 128 + b"STREAMLINE\r", b"GET /\r\n\nSTREAMLINE\n"]
)
def test_lines_before_the_greeting_are_dropped(server, greeting):
    with Client(server.address, greeting) as client:
        assert client.call(wire.PING, b"a body is ignored") == (wire.ACK, b"")


def test_a_command_may_come_a_byte_at_a_time(server):
    with Client(server.address, greeting=None) as client:
        for byte in b"STREAMLINE\n" + bytes([wire.PING, 2, 0, 0, 0, 1, 2]):
            client.socket.sendall(bytes([byte]))
            time.sleep(0.002)
        assert client.read(10) == b"GATOR 950\n"
        assert client.receive() == (wire.ACK, b"")


def test_each_request_gives_its_document(client):
    client.deliver(session_xml(sample_rate="low", call_stack_unwinding="yes"))
    assert MEMORY in {event.get("counter") for event in client.request("events").iter("event")}
    assert MEMORY in {counter.get("name") for counter in client.request("counters").iter("counter")}
    assert [item.get("counter") for item in client.request("configuration")] == [MEMORY]
    defaults = client.request("defaults")
    assert (defaults.tag, defaults.get("revision")) == ("configurations", "3")
    assert not [item for item in defaults if item.get("counter").startswith("Linux_")]

    captured = client.request("captured")
    assert (captured.get("protocol"), captured.get("backtrace_processing")) == ("950", "perf")
    assert "created" not in captured.attrib
    target = captured.find("target").attrib
    assert (target["sample_rate"], target["supports_live"]) == ("101", "yes")
    assert "local_capture" not in target
    assert [(item.get("type"), item.get("key")) for item in captured.find("counters")] == [(MEMORY, "0x4")]


@pytest.mark.parametrize("body", ['<request type="other"/>', "<request/>", "<other/>", "<request", "", b"\xff\0\1"])
def test_an_unknown_request_or_delivery_is_refused_and_the_connection_stays(client, body):
    assert client.call(wire.REQUEST, body) == (wire.NAK, b"Unknown request")
    assert client.call(wire.DELIVER, body) == (wire.NAK, b"")
    assert client.call(wire.PING) == (wire.ACK, b"")


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (session_xml(sample_rate="fast"), "sample_rate must be"),
        (session_xml(buffer_mode="flight"), "flight recorder"),
        (session_xml(gpu_timeline="yes"), "no GPU timeline"),
        (session_xml(metric_sampling_mode="strobing"), "no strobing"),
        (configuration_xml("a", "A"), "already on line"),
        (configuration_xml(""), "names no counter"),
    ],
)
def test_an_invalid_delivery_is_fatal_and_the_last_configuration_stays(server, client, document, cause):
    assert cause in client.expect_error(client.call(wire.DELIVER, document))
    with Client(server.address) as later:
        assert [item.get("counter") for item in later.request("configuration")] == [MEMORY]


def test_templates_come_back_and_an_unknown_counter_is_dropped(client):
    items = f'<configuration counter="{MEMORY}"/><configuration counter="absent"/><template name="a &lt; b"/>'
    client.deliver(f'<configurations revision="3">{items}</configurations>')
    captured = client.request("captured")
    assert [item.get("type") for item in captured.find("counters")] == [MEMORY]
    assert captured.find("templates/template").attrib == {"name": "a < b"}


@pytest.mark.parametrize("command", [wire.STOP, wire.DISCONNECT, wire.EXIT])
def test_these_close_the_setup_without_a_reply_and_the_server_stays(server, client, command):
    client.send(command)
    client.expect_close()
    with Client(server.address) as later:
        assert later.call(wire.PING) == (wire.ACK, b"")


@pytest.mark.parametrize("command", [8, wire.SESSION, wire.QUERY, 255])
def test_an_unknown_command_is_fatal_and_so_is_an_addition_that_was_not_asked_for(client, command):
    assert f"the command {command} is unknown" in client.expect_error(client.call(command))


def test_the_current_configuration(server, client):
    kind, body = client.call(wire.CURRENT)
    assert (kind, body[:15]) == (wire.CONFIG, b"<current_config")
    document = ElementTree.fromstring(body)
    assert document.get("pid") == str(server.process.pid)
    assert document.find("state").attrib == {"is_system_wide": "yes", "is_waiting_on_command": "no"}


@pytest.mark.parametrize("ending", [wire.STOP, wire.EXIT, 99])
def test_a_capture_answers_only_pings_until_it_is_ended(client, tmp_path, ending):
    client.deliver(session_xml())
    client.start()
    for command in (wire.REQUEST, wire.DELIVER, wire.START, wire.DISCONNECT, wire.CURRENT, wire.PING):
        client.send(command, '<request type="events"/>')
    client.take_values(3)
    client.take_until(lambda: client.others)
    client.finish(ending)
    assert client.others == [(wire.ACK, b"")]
    figures = report(client.save(tmp_path / "live.apc"))
    assert figures["complete"]
    assert figures["counters"][MEMORY]["values"] >= 3


def test_a_stop_that_comes_with_the_start_is_obeyed(client):
    client.socket.sendall(bytes([wire.START, 0, 0, 0, 0, wire.STOP, 0, 0, 0, 0]))
    client.finish(None)
    assert client.frames[0][0] == 1  # the summary


def test_a_plain_client_gets_a_profile_and_nothing_of_ours(client, tmp_path):
    command = f"{PROGRAMS / 'three_quarters'} 300"
    client.deliver(session_xml(sample_rate="normal", call_stack_unwinding="yes", capture_command=command))
    client.start()
    client.finish(None)
    assert (client.others, client.messages) == ([], [])
    assert not [frame for frame in client.frames if frame[0] == 10 and b"GHARIAL" in frame]
    assert sum(frame.startswith(b"\x0b\0\x09") for frame in client.frames) <= 1  # the kernel's symbols
    figures = report(client.save(tmp_path / "live.apc"))
    assert figures["samples"] > 100
    assert {"inner", "outer", "main"} <= {function["name"] for function in figures["functions"]}
    assert figures["duration_ns"] > 1e9  # as gatord does, it goes on for a second


def test_the_duration_ends_it(client):
    client.deliver(session_xml(duration=1))
    client.start()
    client.finish(None)
    assert client.others == []
    assert client.value_frames() > 0


def test_a_command_that_cannot_run_is_an_error(client):
    client.deliver(session_xml(capture_command="true", capture_working_dir="/absent"))
    client.start()
    assert "cannot run the command in /absent" in client.expect_error()


@pytest.mark.parametrize("session", [{"live_rate": 600_000}, {"buffer_mode": "small", "live_rate": 10}], ids=str)
def test_data_waits_for_the_live_rate_or_a_one_shot_buffers_end_and_a_ping_does_not(tmp_path, session):
    with Server(tmp_path, *only_plugins(tmp_path, p={"rate": 100})) as server, Client(server.address) as client:
        client.deliver(configuration_xml("p_value"))
        client.deliver(session_xml(**session))
        client.start()
        server.await_line("recording")
        client.send(wire.PING)
        client.take_until(lambda: client.others)
        from_the_start = client.value_frames()
        time.sleep(0.5)
        client.send(wire.PING)
        client.take_until(lambda: len(client.others) == 2)
        assert client.value_frames() == from_the_start
        client.finish()
        assert client.value_frames() > from_the_start


def test_a_one_shot_buffer_is_held_and_ends_the_capture_when_it_is_full(tmp_path):
    flags = only_plugins(tmp_path, flood={"options": {"reads": "flood"}, "rate": 1000})
    with Server(tmp_path, *flags) as server, Client(server.address, receive_buffer=65536) as client:
        client.deliver(configuration_xml("flood_value"))
        client.deliver(session_xml(buffer_mode="small"))
        assert "supports_live" not in client.request("captured").find("target").attrib
        client.start()
        client.take_until(lambda: sum(map(len, client.frames)) > 4 << 20)
        client.send(wire.PING)
        time.sleep(1)  # a server looks for commands when it waits for its client
        client.take_until(lambda: client.others)
        assert sum(map(len, client.frames)) < 15 << 20, "the answer overtakes the data"
        client.finish(None)
        server.await_line("the buffer is full")
        assert 15 << 20 < sum(map(len, client.frames)) < 24 << 20


def test_a_bad_choice_in_a_kept_configuration_spoils_no_later_session(server):
    slot = '<configuration counter="Perf_Hardware_cnt0"/>'
    with Client(server.address) as client:
        client.deliver(configuration_xml(MEMORY).replace("</configurations>", f"{slot}</configurations>"))
    with Client(server.address) as client:
        assert MEMORY in [counter.get("type") for counter in client.request("captured").iter("counter")]
    assert "Perf_Hardware_cnt0" in server.said()


def test_the_additions_bring_our_stream_the_documents_and_the_messages(server, tmp_path):
    with Client(server.address) as client:
        entries = ["counters=", f"counter={MEMORY}", "optional_counter=absent", "shared=sample_rate=0"]
        words = ["sh", "-c", 'test "$0" = "$(printf "a=b\\nc")"', "a=b\nc"]
        assert client.extend(*entries, *(f"command={word}" for word in words)) == (wire.ACK, b"")
        client.send(wire.START)
        client.finish(None)
    assert set(client.documents) == {"events.xml", "counters.xml", "captured.xml"}
    assert any("absent is not recorded" in line for line in client.messages)
    assert any("the command exited with status 0" in line for line in client.messages)
    figures = report(client.save(tmp_path / "ours.apc"))
    assert figures["complete"]
    assert figures["providers"]["system"]["state"] == "ok"


def test_a_query_gives_what_the_local_command_prints(server):
    with Client(server.address) as client:
        client.extend()
        kind, result = client.call(wire.QUERY, "kind=list\0json=yes\0pattern=Linux_meminfo_*\0")
        assert (kind, client.receive()) == (wire.RESULT, (wire.ACK, b""))
        assert json.loads(result) == json.loads(run("list", "--json", "Linux_meminfo_*").stdout)


def test_an_unknown_entry_is_named(server):
    with Client(server.address) as client:
        assert "has no setting 'output'" in client.expect_error(client.extend("output=/tmp/x"))


def test_it_waits_for_a_process_and_says_so(server, tmp_path):
    name = f"awaited-{uuid.uuid4().hex}"
    with Client(server.address) as client:
        client.extend(f"await_process={name}", "counters=")
        client.send(wire.START)
        client.take_until(lambda: client.others)
        assert client.others == [(wire.ACTIVITY, b"")]
        with subprocess.Popen([name, "1000"], executable="sleep") as sleeper:
            try:
                client.take_until(lambda: "recording" in client.messages)
            finally:
                sleeper.kill()
        client.finish(None)
    assert any("the process ended" in line for line in client.messages)


def test_every_kind_of_address(tmp_path):
    places = ["127.0.0.1:0", f"@gharial-test-{uuid.uuid4().hex}", str(tmp_path / "s")]
    with Server(tmp_path, listen=places) as server:
        assert server.addresses()[1:] == places[1:]
        for address in server.addresses():
            with Client(address) as client:
                assert client.call(wire.PING) == (wire.ACK, b"")
        assert "open to the network" not in server.said()
    assert not (tmp_path / "s").exists()


def form_of(transcript):
    """The kinds of the messages, with each run of data as one, and the roots of the XML replies."""
    lines = re.findall(r"^ *[\d.]+ ([<>] (?:b'.*|\w+)|closed by the daemon)", transcript, re.M)
    start = lines.index("> APC_START")
    return lines[:start], sorted(set(lines[start:]) - {"> APC_STOP"})


@needs_root
def test_the_independent_client_records_and_sees_replies_of_gatords_form(server, tmp_path):
    inputs, capture, transcript = shared("reference-captures/inputs"), tmp_path / "live.apc", tmp_path / "transcript"
    session = tmp_path / "session.xml"
    session.write_text(session_xml(sample_rate="normal", call_stack_unwinding="yes", use_efficient_ftrace="yes"))
    arguments = ["--session", session, "--configuration", inputs / "configuration.xml", "--seconds", 1.5]
    arguments += ["--output", capture, "--transcript", transcript]
    run(shared("apc-check/apc_check.py"), "client", server.address, *arguments, program=sys.executable)

    reference = shared("reference-captures/live.transcript.txt").read_text()
    assert form_of(transcript.read_text()) == form_of(reference)
    theirs = re.search(r"<captured .*</captured>", reference.replace("           | ", ""), re.S)[0]
    ours, theirs = ElementTree.parse(capture / "captured.xml").getroot(), ElementTree.fromstring(theirs)
    assert ours.attrib == theirs.attrib
    assert list(ours.find("target").attrib) == list(theirs.find("target").attrib)

    figures = apc_check(capture)
    assert figures["counters"][MEMORY]["values"] > 0
    assert figures["samples_by_event"]["software:cpu-clock"] > 0
    assert not [name for name in figures["external_streams"] if "GHARIAL" in name]
