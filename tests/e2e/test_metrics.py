"""`gharial metrics`: its page, its agent's comings and goings, bad HTTP clients, and a real Prometheus."""

import contextlib
import json
import os
import re
import select
import shutil
import signal
import socket
import subprocess
import urllib.parse

import pytest
import remote_support as wire
from harness import SOURCE, STOCK_PROVIDERS, run, wait_until
from live_support import HOSTILE, HOSTILE_AS_TEXT, SECOND, Exporter, StandInAgent, fetch, parse_page, resident_kib
from recorder import only_plugins
from remote_support import children_of, scripted_server, serving

UP = "gharial_agent_up"
FREE = "gharial_linux_meminfo_memfree_bytes"
PROMETHEUS_PATH = f"{SOURCE}/.cache/prometheus/usr/bin:{os.environ['PATH']}"
PROMETHEUS, PROMTOOL = (shutil.which(name, path=PROMETHEUS_PATH) for name in ("prometheus", "promtool"))

needs_prometheus = pytest.mark.skipif(not PROMETHEUS or not PROMTOOL, reason="needs prometheus")
needs_system = pytest.mark.skipif("system" not in STOCK_PROVIDERS, reason="the system provider is not built")


@pytest.fixture
def agent(tmp_path):
    return StandInAgent(tmp_path, timer=False)


@contextlib.contextmanager
def exporting(agent, *flags):
    with scripted_server(agent) as address, Exporter(agent.folder, "--remote", address, *flags) as exporter:
        agent.send()
        yield exporter


def counters_in(page):
    return {name: value for name, value in page.items() if not re.match("gharial_(agent|provider|lost|dropped)_", name)}


def add_units(capture):
    """Returns the series that they make."""
    levels = {
        ("Mem.Free", "KiB", 3): ("mem_free_bytes", 3072),
        ("busy", "%", 25): ("busy_ratio", 0.25),
        ("heat", "°C", -4): ("heat_celsius", -4),
        ("clock", "MHz", 1800): ("clock_hertz", 1.8e9),
        ("draw", "mW", 1500): ("draw_watts", 1.5),
        ("link", "Mbit/s", 8): ("link_bytes_per_second", 1e6),
        ("job_count", "", 7): ("job_count_value", 7),
        ("3d-größe", "Widgets", 2): ("3d_gr_e_widgets", 2),
    }
    for name, units, value in levels:
        capture.values(0, {capture.counter(name, units=units, class_="absolute"): value})
    sent = capture.counter("sent_bytes", units="B", description=r'back\slash and "quotes"')
    busy = capture.counter("time", units="ms", multiplier=0.5, class_="incident")
    for time in range(3):
        capture.values(time, {sent: 2**40 + 1, busy: 1000})
    expected = dict(levels.values()) | {"sent_bytes_total": 3 * (2**40 + 1), "time_seconds_total": 1.5}
    return {f"gharial_{name}": value for name, value in expected.items()}


def test_names_types_and_base_units(agent):
    expected = add_units(agent.capture)
    with exporting(agent) as exporter:
        exporter.when(lambda page: counters_in(page) == expected)
        types = dict(re.findall(r"# TYPE (\S+) (\S+)", exporter.text()))
    assert {name: types[name] for name in expected} == {
        name: "counter" if name.endswith("_total") else "gauge" for name in expected
    }
    assert "shared=sample_rate=0" in agent.session


def test_names_that_clash_stay_distinct(agent):
    for value, name in enumerate(["a-b", "a_b", "A.B", "agent_up", "alone"], 10):
        agent.capture.values(0, {agent.capture.counter(name, class_="absolute"): value})
    with exporting(agent) as exporter:
        page = exporter.with_value("gharial_alone", 14)
    assert {value for name, value in page.items() if re.fullmatch("gharial_a_b_[0-9a-f]{8}", name)} == {10, 11, 12}
    assert {value for name, value in page.items() if name.startswith(UP)} == {1, 13}
    assert page[UP] == 1


def add_labels(capture):
    """Returns the series that they make."""
    load = capture.counter("load", class_="absolute", per_cpu="yes")
    jobs = capture.counter("jobs", class_="absolute")
    for instance, name in enumerate([HOSTILE.encode() + b"\xff", "twin", "twin"]):
        capture.own("instance", 0, jobs, instance, name)
        capture.values(0, {jobs: instance + 1}, instance=instance)
    capture.values(0, {load: 5})
    return {
        r'gharial_jobs{device="a\"b\\c\\x0a\\x1b[2J\\x1b]0;owned\\x07\\xff"}': 1,
        'gharial_jobs{device="twin"}': 2,
        'gharial_jobs{device="twin #2"}': 3,
        'gharial_load{cpu="0"}': 5,
    }


def test_instances_are_escaped_labels(agent):
    expected = add_labels(agent.capture)
    with exporting(agent) as exporter:
        exporter.when(lambda page: counters_in(page) == expected)


def test_a_gap_is_an_absent_series_in_formulas_too(agent):
    capture = agent.capture
    hits, tries = capture.counter("hits"), capture.counter("tries")
    level = capture.counter("level", class_="absolute")
    capture.counter("rate", formula="100 * hits / tries", units="%", class_="absolute")
    capture.counter("misses", formula="tries - hits")
    capture.values(1, {hits: 1, tries: 4, level: 9})

    def shows(**expected):
        agent.send()
        exporter.when(lambda page: counters_in(page) == {f"gharial_{name}": v for name, v in expected.items()})

    with exporting(agent) as exporter:
        shows(hits_total=1, tries_total=4, level=9, rate_ratio=0.25, misses_total=3)
        capture.own("gaps", 2, hits, -1, 0, level, 0, 0)
        shows(tries_total=4)
        capture.values(3, {hits: 2, tries: 4, level: 0})
        shows(hits_total=3, tries_total=8, level=0, rate_ratio=0.5, misses_total=5)
        capture.own("powered_off", 0, -1, 4, 5)
        shows()
        capture.own("floats", 6, level, 0, 0, 0.125)
        shows(level=0.125)
        capture.provider(0, "board", state=3, reason="it broke")
        shows()


def test_polled_values_go_when_they_stop_and_changes_hold(agent):
    capture = agent.capture
    capture.provider(0, "board", rate=10.0)
    polled, changing = (capture.counter(name, class_="absolute") for name in ("polled", "changing"))
    capture.values(0, {changing: 1})
    for poll in range(5):
        capture.values(poll * SECOND // 10, {polled: 2})
    with exporting(agent) as exporter:
        exporter.with_value("gharial_polled", 2)
        assert exporter.when(lambda page: "gharial_polled" not in page)["gharial_changing"] == 1


def test_losses_and_provider_states(agent):
    agent.capture.provider(1, "npu", state=2, reason="no device")
    for count in (5, 7):
        agent.capture.own("loss", 0, 0, 1, count)
    with exporting(agent) as exporter:
        page = exporter.with_value('gharial_lost_total{provider="board",cause="kernel"}', 12)
    assert page['gharial_lost_total{provider="board",cause="source"}'] == 0
    assert [name for name, value in page.items() if name.startswith("gharial_provider_state") and value] == [
        'gharial_provider_state{provider="board",state="ok"}',
        'gharial_provider_state{provider="npu",state="unavailable"}',
    ]


def test_tasks_are_capped_and_make_room_when_they_end(agent):
    capture = agent.capture
    size = capture.counter("size", class_="absolute")
    capture.counter("twice", formula="2 * size", class_="absolute")
    for pid in range(1, 11):
        capture.own("task", pid, 0, f"job{pid}")
        capture.values(0, {size: pid}, task=pid)
    with exporting(agent, "--max-tasks", 3) as exporter:
        page = exporter.when(lambda page: page["gharial_dropped_values_total"] == 7 and len(counters_in(page)) == 6)
        assert page['gharial_twice{task="3",task_name="job3"}'] == 6
        exporter.when(lambda page: not counters_in(page))

        def has_room(page):
            capture.values(SECOND, {size: 50}, task=50)
            agent.send()
            return page['gharial_size{task="50"}'] == 50

        exporter.when(has_room)


@pytest.mark.full
def test_memory_is_flat_as_tasks_come_and_go(agent):
    capture = agent.capture
    size = capture.counter("size", class_="absolute")
    capture.counter("twice", formula="2 * size", class_="absolute")
    sizes = []
    with exporting(agent, "--max-tasks", 20000) as exporter:
        for wave in range(7):
            for pid in range(wave * 10000 + 1, wave * 10000 + 10001):
                capture.own("task", pid, 0, "a name that needs memory of its own")
                capture.values(wave, {size: wave}, task=pid)
            agent.send()
            exporter.when(counters_in)
            exporter.when(lambda page: not counters_in(page))
            sizes.append(resident_kib(exporter.process.pid))
    assert min(sizes[-2:]) < max(sizes[:3]) + 2048, sizes


def test_damaged_data_takes_the_agent_down_until_it_is_back(agent):
    agent.capture.values(0, {agent.capture.counter("level", class_="absolute"): 1})
    whole = list(agent.capture.frames)
    with exporting(agent) as exporter:
        exporter.with_value("gharial_level", 1)
        agent.capture.frame(99, b"")
        agent.send()
        assert exporter.with_value(UP, 0) == {UP: 0, "gharial_agent_connections_total": 1}
        wait_until(lambda: "there is no frame type 99" in exporter.said(), "the warning")
        agent.capture.frames = whole
        agent.send()
        assert exporter.with_value("gharial_level", 1)["gharial_agent_connections_total"] == 2


def test_gatord(tmp_path):
    def capture(peer):
        data = StandInAgent(tmp_path, own_stream=False).capture
        data.frames = data.frames[:-1]
        for time in range(4):
            data.values(time, {4: 10})
        peer.send_frames(frame[4:] for frame in data.frames)
        peer.await_command(wire.STOP)
        peer.send(wire.DATA)

    gatord = wire.StandInGatord(capture)
    gatord.captured = lambda: '<captured><counters><counter key="0x4" type="Linux_net_rx"/></counters></captured>'
    with scripted_server(gatord) as address, Exporter(tmp_path, "--remote", address, "-C", "Linux_net_rx") as exporter:
        exporter.with_value("gharial_linux_net_rx_bytes_total", 40)
    assert gatord.session["sample_rate"] == "none"
    assert gatord.configuration == gatord.EARLIER


@needs_system
def test_it_waits_for_a_server_and_finds_it_again(tmp_path):
    address = tmp_path / "serve.sock"
    with Exporter(tmp_path, "--remote", address, "-C", "Linux_meminfo_memfree") as exporter:
        for connections in (1, 2):
            assert exporter.with_value(UP, 0) == {UP: 0, "gharial_agent_connections_total": connections - 1}
            with serving(tmp_path, "--listen", address):
                assert exporter.when(lambda page: page[FREE] > 0)["gharial_agent_connections_total"] == connections


@needs_system
def test_a_local_agent_is_started_again_and_ends_with_it(tmp_path):
    with Exporter(tmp_path, "-C", "Linux_meminfo_memfree,Linux_proc_rss", "-p", os.getpid()) as exporter:
        exporter.when(lambda page: any(f'rss_bytes{{task="{os.getpid()}",task_name="' in name for name in page))
        os.kill(*children_of(exporter.process.pid), signal.SIGKILL)
        exporter.when(lambda page: page["gharial_agent_connections_total"] == 2 and page[FREE] > 0)
        (second,) = children_of(exporter.process.pid)
    assert not wire.is_running(second)


@pytest.mark.skipif("fs_poll" not in STOCK_PROVIDERS, reason="the fs_poll provider is not built")
def test_a_real_sensor_that_fails_and_recovers(tmp_path):
    sensor = tmp_path / "sensor"
    (tmp_path / "events.xml").write_text(f"""<events><category name="Board">
        <event counter="filesystem_heat" path="{sensor}" title="T" name="N" class="absolute"
            units="°C" multiplier="0.001"/>
        </category></events>""")
    with Exporter(tmp_path, "-E", tmp_path / "events.xml", "-C", "filesystem_heat") as exporter:
        for millidegrees in (41500, 0):
            sensor.write_text(f"{millidegrees}\n")
            exporter.with_value("gharial_filesystem_heat_celsius", millidegrees / 1000)
            sensor.unlink()
            assert exporter.when(lambda page: not counters_in(page))[UP] == 1


def test_a_plugin_that_crashes_is_failed_and_the_others_go_on(tmp_path):
    broken = {"restarts": 0, "options": {"fault": "crash", "fault_in": "third read"}}
    with Exporter(tmp_path, *only_plugins(tmp_path, good={}, bad=broken)) as exporter:
        page = exporter.with_value('gharial_provider_state{provider="bad",state="failed"}', 1)
        later = exporter.when(lambda now: now["gharial_good_value"] > page["gharial_good_value"] + 3)
    assert "gharial_bad_value" not in later


def connect(exporter, request=b""):
    client = socket.create_connection(("127.0.0.1", exporter.port), timeout=60)
    client.sendall(request)
    return client


def answer_to(exporter, request):
    answer = b""
    with contextlib.suppress(ConnectionError), connect(exporter, request) as client:
        while piece := client.recv(65536):
            answer += piece
    return answer


def test_other_requests_and_garbage(agent):
    with exporting(agent) as exporter:
        page = answer_to(exporter, b"GET /metrics?x=1 HTTP/1.1\r\nHost: a\r\n\r\n")
        assert b"Content-Type: text/plain; version=0.0.4" in page and UP.encode() in page
        assert answer_to(exporter, b"HEAD /metrics HTTP/1.0\r\n\r\n").endswith(b"\r\n\r\n")
        assert b" 404 " in answer_to(exporter, b"GET /other HTTP/1.0\r\n\r\n")
        assert b" 405 " in answer_to(exporter, b"POST /metrics HTTP/1.0\r\nContent-Length: 99999999999\r\n\r\n")
        for garbage in (
            bytes(range(256)) * 4096,
            b"GET /metrics HTTP/1.1\r\nX: " + b"a" * 1_000_000,
            b"\r\n\0\r\n\r\n",
        ):
            assert b" 200 " not in answer_to(exporter, garbage)
        exporter.with_value(UP, 1)


def test_a_crowd_of_silent_clients_keeps_nobody_out(agent):
    with exporting(agent) as exporter, contextlib.ExitStack() as crowd:
        for _ in range(400):
            crowd.enter_context(connect(exporter))
        exporter.with_value(UP, 1)
        assert len(os.listdir(f"/proc/{exporter.process.pid}/fd")) < 150


def test_a_client_that_drips_is_dropped(agent):
    with exporting(agent) as exporter, connect(exporter, b"GET /metrics HTTP/1.1\r\nX: ") as client:

        def is_closed():
            client.send(b"a")
            return select.select([client], [], [], 0.2)[0]

        wait_until(is_closed, "the end of the connection")
        exporter.with_value(UP, 1)


def test_clients_that_never_read_keep_nobody_out(agent):
    wide = agent.capture.counter("w" * 200, class_="absolute")
    for instance in range(30000):
        agent.capture.values(0, {wide: 1}, instance=instance)
    with exporting(agent) as exporter, contextlib.ExitStack() as crowd:
        exporter.when(lambda page: len(counters_in(page)) == 30000)
        for _ in range(30):
            client = crowd.enter_context(connect(exporter, b"GET /metrics HTTP/1.0\r\n\r\n"))
            assert client.recv(4) == b"HTTP"
        assert len(counters_in(parse_page(exporter.text()))) == 30000
        assert len(os.listdir(f"/proc/{exporter.process.pid}/fd")) < 30


@pytest.mark.parametrize(
    ("flags", "status", "text"),
    [
        ([], 2, "--listen is required"),
        (["--listen", "@name"], 2, "--listen takes HOST:PORT"),
        (["--listen", "127.0.0.1:0", "--max-tasks", "-1"], 2, "--max-tasks"),
        (["--listen", "127.0.0.1:0", "-C", "no_such_counter"], 1, "no_such_counter"),
        (["--listen", "127.0.0.1:0", "-C", "PERF_COUNT_SW_PAGE_FAULTS/10"], 1, "takes no samples"),
    ],
)
def test_mistakes_end_it(flags, status, text):
    assert text in run("metrics", *flags, status=status).stderr


def test_a_port_in_use_and_a_servers_refusal_end_it(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = run("metrics", "--listen", f"127.0.0.1:{taken.getsockname()[1]}", status=1).stderr
    assert "Address already in use" in said
    with serving(tmp_path) as (_, address):
        assert "nope" in run("metrics", "--listen", "127.0.0.1:0", "--remote", address, "-C", "nope", status=1).stderr


def check_with_promtool(text):
    result = subprocess.run([PROMTOOL, "check", "metrics"], input=text, capture_output=True, text=True)
    assert (result.returncode, result.stderr + result.stdout) == (0, "")


@pytest.mark.full
@needs_prometheus
@needs_system
def test_promtool_passes_this_machines_counters(tmp_path):
    with Exporter(tmp_path, "-C", "Linux_*,PERF_COUNT_SW_*,netstats_*") as exporter:
        exporter.when(lambda page: any(name.startswith("gharial_linux_proc_cpu_time_seconds_total") for name in page))
        check_with_promtool(exporter.text())


@contextlib.contextmanager
def prometheus(folder, port):
    """Scrapes that port. Gives a function from a query to its results."""
    job = {"job_name": "boards", "scrape_interval": "1s", "static_configs": [{"targets": [f"127.0.0.1:{port}"]}]}
    (folder / "prometheus.yml").write_text(json.dumps({"scrape_configs": [job]}))
    log = folder / "prometheus.log"
    flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=data", "--web.listen-address=127.0.0.1:0"]
    with log.open("w") as errors:
        server = subprocess.Popen([PROMETHEUS, *flags], cwd=folder, stderr=errors)

    def query(text):
        address = re.search(r'"Listening on" address=(\S+)', log.read_text())[1]
        return json.loads(fetch(f"http://{address}/api/v1/query?query={urllib.parse.quote(text)}"))["data"]["result"]

    try:
        wait_until(
            lambda: "Server is ready" in log.read_text() and "Listening on" in log.read_text(), "Prometheus", 120
        )
        yield query
    finally:
        server.terminate()
        server.wait(60)


@pytest.mark.full
@needs_prometheus
def test_a_real_prometheus(agent, tmp_path):
    plain, labelled = add_units(agent.capture), add_labels(agent.capture)
    with exporting(agent) as exporter, prometheus(tmp_path, exporter.port) as query:
        exporter.when(lambda page: counters_in(page) == plain | labelled)
        check_with_promtool(exporter.text())
        wait_until(lambda: query("gharial_load"), "a scrape", 120)
        assert {name: float(query(name)[0]["value"][1]) for name in plain} == plain
        jobs = [result["metric"] for result in query("gharial_jobs")]
        assert {labels["device"] for labels in jobs} == {HOSTILE_AS_TEXT + r"\xff", "twin", "twin #2"}
        assert all(labels.keys() == {"__name__", "device", "instance", "job"} for labels in jobs)

        agent.capture.own("gaps", 5, 4, -1, 0)
        agent.send()
        wait_until(lambda: not query("gharial_mem_free_bytes"), "the gap", 120)
        assert query("gharial_busy_ratio")
        agent.hang_up()
        wait_until(lambda: query(f"{UP} == 0 and up == 1"), "the outage", 120)
        assert not query("gharial_busy_ratio")
