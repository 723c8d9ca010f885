"""`report --html`: the file, and what its page shows."""

import http.server
import json
import stat
import tarfile
import threading

import pytest
from capture_builder import Capture, comm, figures_of, tools
from cpu_support import needs_perf
from harness import PROGRAMS, run, shared
from html_support import (  # noqa: F401
    MS,
    Profiled,
    assert_same_totals,
    browser,
    driver_fixture,
    lane,
    number,
    two_threads,
    view_fixture,
)


def test_the_file_is_private_and_a_failure_keeps_the_old_one(tmp_path):
    capture, page = two_threads().write(tmp_path / "a.apc"), tmp_path / "a.html"
    assert tools("report", capture, "--html", page).stdout == ""
    assert stat.S_IMODE(page.stat().st_mode) == 0o600
    text = page.read_text()
    assert "Chart.js Contributors" in text and "Permission is hereby granted" in text
    assert "parse" in text[text.index("<noscript>") : text.index("</noscript>")]
    assert tools("report", capture, "--html", "-").stdout == text
    assert json.loads(tools("report", capture, "--html", page, "--json").stdout) == figures_of(capture)

    assert "absent.apc" in tools("report", tmp_path / "absent.apc", "--html", page, status=1).stderr
    assert page.read_text() == text
    assert "No such file" in tools("report", capture, "--html", tmp_path / "no/a.html", status=1).stderr
    assert "part of a capture" in tools("report", capture, "--html", capture / "0000000000", status=1).stderr
    for wrong in ([page, "--list-events"], [""], ["-", "--json"], ["/dev/stdout", "--json"]):
        tools("report", capture, "--html", *wrong, status=2)
    assert figures_of(capture)["samples"] == 1500


def test_the_summary_and_the_tables_hold_the_reports_figures(view):
    capture = two_threads()
    capture.own("command", "demo", "--fast")
    page = view(capture)
    assert_same_totals(page, page.figures())
    assert page.texts("#headline > *") == ["demo --fast", "Linux board 6.1.0 #1 SMP unknown GNU/Linux"]
    facts = dict(zip(page.texts("#facts dt"), page.texts("#facts dd"), strict=True))
    assert facts == {
        "Duration": "2 s",
        "Samples": "1,500",
        "Threads": "2",
        "CPUs used": "2",
        "Counters": "0",
        "Lost": "0",
    }
    assert [(row[0], row[2]) for row in page.rows("#hottest")] == [
        ("parse", "40.0%"),
        ("walk", "33.3%"),
        ("draw", "26.7%"),
    ]
    assert page.rows("#threads") == [["main (100)", "100", "1,000", "66.7%"], ["helper (101)", "100", "500", "33.3%"]]
    assert not page.find("#off-cpu").is_enabled() and not page.find("#simplified").is_displayed()


def test_the_command_lines_filters_apply(view):
    page = view(two_threads(), "--from", "0.9", "--to", "1.2", "--thread", "main")
    assert page.figures()["samples"] == 150
    assert_same_totals(page, page.figures())
    assert page.text("#headline .filter") == "Only from 0.9 s, up to 1.2 s, thread main"
    assert page.hover(lane("cores"), 0.5)[0].startswith("1.05")


def test_off_cpu_time_is_cut_to_the_selection(view):
    capture = two_threads(off_cpu=True)
    capture.wait(["start", "load", "io_schedule", "__schedule"], 100, 400, tid=101)
    capture.wait(["start", "walk", "futex_wait_queue", "__schedule"], 1600, 1700, tid=101)
    page = view(capture)
    page.click("#off-cpu")
    assert page.figures()["off_cpu"]["total_ns"] == 400 * MS
    assert page.texts("#totals > *") == ["400 ms", "io 75.0%", "lock 25.0%"]
    selves = {row[0]: row[2] for row in page.rows("#functions") if row[2] != "0 s"}
    assert selves == {
        row["name"]: f"{row['self_ns'] // MS} ms" for row in page.figures()["off_cpu"]["functions"] if row["self_ns"]
    }
    assert "off CPU (io) for 300 ms" in page.hover(lane("thread 1"), 0.1)
    page.select(0.3, 1.65)
    assert page.texts("#totals > *") == ["150 ms", "io 66.7%", "lock 33.3%"]


def test_counters_have_their_units_instances_and_gaps(view):
    capture = Profiled([])
    capture.provider(0, "board")
    level = capture.counter("heat", title="Heat", name="Die", units="°C", multiplier=0.001, class_="absolute")
    increase = capture.counter("traffic", title="Bus", name="Read", units="B")
    busy = capture.counter("busy", title="NPU", name="Busy", units="s", multiplier=1e-3)
    clock = capture.counter("big_freq", title="Clock", name="Frequency", units="Hz", class_="absolute")
    capture.poll(level, lambda at: None if 800 <= at < 1200 else 40_000 + at * 10)
    capture.poll(increase, lambda at: None if at == 1000 else 1024 * 1024)
    for instance in (0, 1):
        capture.own("instance", 0, busy, instance, f"core {instance}")
        capture.poll(busy, lambda _, share=25 + 50 * instance: share, instance)
    capture.values(0, {clock: 1_800_000_000})
    page = view(capture)

    assert page.texts("summary strong") == ["Frequency", "board"]
    assert page.hover(lane("big_freq"), 0.99)[1:] == ["Clock: Frequency: 1.8 GHz"]
    assert page.hover(lane("busy"), 0.3)[1:] == ["core 0: 25%", "core 1: 75%"]
    assert page.hover(lane("traffic"), 0.525)[1:] == ["Bus: Read: 10 MiB/s"]
    assert page.hover(lane("traffic"), 0.475)[1:] == ["Bus: Read: no value"]
    assert page.hover(lane("heat"), 0.375)[1:] == ["Heat: Die: 47 °C"]
    assert page.hover(lane("heat"), 0.5)[1:] == ["Heat: Die: no value"]
    assert ["traffic", "board", "19", "1", "1 MiB", "1 MiB", "1 MiB", "19 MiB"] in page.rows("#counters")

    def has_line(across):
        return any(blue - red > 100 for red, _, blue in page.paint(lane("heat"), across))

    def hatching(across):
        return sum(abs(red - 0x98) < 8 and abs(blue - 0xAE) < 8 for red, _, blue in page.paint(lane("heat"), across))

    assert has_line(0.3) and not has_line(0.5) and has_line(0.7)
    assert hatching(0.5) > 20 > hatching(0.3)


def test_a_level_does_not_hold_through_an_outage_a_power_cut_or_a_loss(view):
    capture = Profiled([])
    capture.provider(0, "npu")
    key = capture.counter("depth", title="Queue", name="Depth", class_="absolute")
    for at in range(0, 2000, 20):
        if not 1400 < at < 1700:
            capture.values(at * MS, {key: 7})
    capture.own("powered_off", 0, -1, 200 * MS, 400 * MS)
    capture.own("queue", 0, -1, "outages")
    capture.own("span", 0, -1, 800 * MS, 200 * MS, 0, 0, "crashed")
    capture.own("loss", 0, 1750 * MS, 0, 14)
    page = view(capture)
    seen = [page.hover(lane("depth"), at / 2000)[1].split(": ")[-1] for at in (100, 300, 600, 900, 1200, 1550, 1900)]
    assert seen == ["7", "no value", "7", "no value", "7", "no value", "7"]
    assert page.hover(lane("losses"), 0.875)[1:] == ["npu lost 14 records"]


def test_spans_nest_in_their_queue(view):
    capture = Profiled([])
    capture.provider(0, "npu")
    capture.own("queue", 0, 0, "compute")
    for start, length, name in ((600, 200, "conv"), (500, 1000, "frame"), (800, 100, "pool")):
        capture.own("span", 0, 0, start * MS, length * MS, 42, 43, name)
    page = view(capture)
    assert page.text(lane("track 0")) == "npu: compute"
    assert page.hover(lane("track 0"), 0.35)[1:] == ["frame: 1 s", "conv: 200 ms"]
    assert page.hover(lane("track 0"), 0.42)[1:] == ["frame: 1 s", "pool: 100 ms"]
    assert page.hover(lane("track 0"), 0.9)[1:] == [] and page.paint(lane("track 0"), 0.9) == []
    assert [row[:4] for row in page.rows("#spans")][0] == ["frame", "compute", "1", "1 s"]


def test_the_summary_leaves_out_the_idle_loop(view):
    capture = Profiled(["halt", "work"])
    capture.run(["halt"], 0, 2000, tid=0)
    capture.run(["work"], 0, 500, cpu=1)
    page = view(capture)
    assert [(row[0], row[2]) for row in page.rows("#hottest")] == [("work", "100.0%")] and page.text("#focus") == "work"
    assert "idle 80.0%" in page.text("#split")
    assert_same_totals(page, page.figures())


HOSTILE = [
    b"</script><script>document.title='broken'</script>",
    b"</noscript><img/src=x/onerror=alert(1)><!--",
    b"=cmd|'\"&amp;${1}`",
    b"__proto__",
    b"\x1b[31mred\xff\xfe\xe2\x80\xa8",
    "turned\u202eround".encode(),
]


@pytest.mark.parametrize("name", HOSTILE, ids=range(len(HOSTILE)))
def test_names_stay_text(view, tmp_path, name):
    capture = Profiled([name])
    capture.perf(comm(name))
    capture.run([name], 0, 2000)
    capture.own("command", name)
    capture.provider(0, name, state=3, reason=name)
    capture.own("note", 0, name)
    capture.own("queue", 0, 0, name)
    capture.own("span", 0, 0, 0, 2000 * MS, 1, 1, name)
    in_xml = name.decode() if name.isascii() else "plain"
    key = capture.counter(in_xml, title=in_xml, units=in_xml, class_="absolute")
    capture.own("instance", 0, key, 0, name)
    capture.poll(key, lambda _: 5)
    page = view(capture)

    text = name.decode(errors="replace").replace("\x1b", r"\x1b").replace("\u202e", r"\xe2\x80\xae")
    assert page.rows("#functions")[0][0] == page.text("h1") == page.rows("#spans")[0][0] == text
    assert page.rows("#messages")[-1] == [text, text] and text in page.text("#findings")
    assert page.hover(lane("cores"))[1] == f"{text} (100) on CPU 0"
    assert page.hover(".lane.counter")[1] == f"{text}: 5 {in_xml}"
    assert page.hover("#flame", 0.5, 28)[0] == text
    assert page.driver.title == "test.apc · gharial"
    assert len(page.texts("script")) == 2 and page.texts("img") == []
    assert (tmp_path / "page.html").read_text().count("</noscript>") == 1


def test_the_policy_allows_no_request_and_no_other_script(view):
    asked = []

    class Recorder(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(204)
            self.end_headers()

    page = view(two_threads())
    assert page.run("return performance.getEntriesByType('resource').length") == 0
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        script = """window.refused = new Set();
            addEventListener('securitypolicyviolation', (event) => refused.add(event.effectiveDirective));
            fetch(arguments[0], {mode: 'no-cors'}).catch(() => {});
            new Image().src = arguments[0];
            try { document.body.insertAdjacentHTML('beforeend', '<b>'); } catch {}"""
        page.run(script, f"http://127.0.0.1:{server.server_port}/")
        page.wait_for("refused.size === 3")
        server.shutdown()
    assert page.run("return [...refused].sort()") == ["connect-src", "img-src", "require-trusted-types-for"]
    assert asked == [] and page.complaints()


@pytest.mark.parametrize("share", [0, 0.001, 0.4, 0.999])
def test_a_cut_capture_shows_what_precedes_the_cut(view, tmp_path, share):
    capture = two_threads().write(tmp_path / "cut.apc")
    data = (capture / "0000000000").read_bytes()
    (capture / "0000000000").write_bytes(data[: int(len(data) * share)])
    page = view(capture)
    figures = page.figures()
    assert_same_totals(page, figures)
    assert f"byte {figures['damage']['offset']:,}," in page.text('[data-kind="damage"]')


def test_absurd_times_and_values_still_give_a_page(view):
    capture = two_threads()
    capture.provider(0, "npu")
    key = capture.counter("wild", class_="absolute")
    for time, value in ((5, 1e300), (2**62, float("nan")), (3, -1e30)):
        capture.own("floats", time, key, 0, 0, value)
    capture.own("span", 0, 0, 2**62, 2**62 - 1, 1, 1, "late")
    capture.own("span", 0, 0, -(2**62), 5, 1, 1, "early")
    page = view(capture)
    assert_same_totals(page, page.figures())
    assert page.hover(lane("wild"))


def test_a_cut_page_says_so(view, driver, tmp_path):
    view(Capture())
    (tmp_path / "cut.html").write_bytes((tmp_path / "page.html").read_bytes()[:-200])
    page = browser.Page(driver, tmp_path / "cut.html")
    assert "cut short" in page.text("#status") and page.complaints()


@needs_perf
def test_a_real_recording_has_its_source_lines(view, tmp_path):
    run("record", "-o", tmp_path / "real.apc", "--", PROGRAMS / "three_quarters", 400)
    page = view(tmp_path / "real.apc")
    figures = page.figures()
    assert_same_totals(page, figures)
    counted = [
        (f"{row['file'].split('/')[-1]}:{row['line']}", row["function"], row["self"]) for row in figures["lines"]
    ]
    shown = [(place, function, number(own)) for place, function, own, _ in page.all_rows("#lines")]
    assert sorted(shown) == sorted(counted) and shown[0][1] == "hot"
    page.select(0, 0.000001)
    assert page.rows("#lines") == []


@pytest.mark.parametrize("name", ["annotations", "app", "event-sampling", "ftrace", "live", "system-wide"])
def test_gatords_captures(view, tmp_path, name):
    with tarfile.open(shared(f"reference-captures/{name}.apc.tar.xz")) as archive:
        archive.extractall(tmp_path)
    page = view(tmp_path / f"{name}.apc")
    figures = page.figures()
    assert_same_totals(page, figures)
    charted = page.run("return [...document.querySelectorAll('.lane.counter')].map((lane) => lane.dataset.lane)")
    assert set(charted) == {name for name, counter in figures["counters"].items() if counter["values"]}
    assert page.texts(lane("cores")) and "left out" not in page.text("#tracks")
