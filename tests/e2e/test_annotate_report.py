"""What the reader makes of Arm's messages: in the report, the page and the exports."""

import random
import struct
import zlib

import annotate_client as arm
import pytest
from annotate_client import check_one_of_each, marker_counts, span_totals
from capture_builder import EXTERNAL, START, Capture, comm, figures_of, leave, pack, sample, series, tools
from export_readers import csv_rows
from export_support import check_perfetto, check_totals, export, reference_capture, table, written
from html_support import MS, driver_fixture, lane, view_fixture  # noqa: F401


def at(milliseconds):
    return START + milliseconds * MS


class Annotated(Capture):
    def __init__(self, **options):
        super().__init__(**options)
        self.last_stream = 0
        self.perf(comm("main"), comm("helper", tid=101), comm("other", pid=200))

    def say(self, *messages, piece=4096, **who):
        """One thread's connection."""
        self.last_stream += 1
        data = arm.hello(**who) + b"".join(messages)
        for start in range(0, len(data), piece):
            self.frame(EXTERNAL, pack(self.last_stream) + data[start : start + piece])
        self.frame(EXTERNAL, pack(-1, self.last_stream))
        return self


def png(red, green, blue):
    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    heading = chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 2, 0, 0, 0))
    return (
        b"\x89PNG\r\n\x1a\n"
        + heading
        + chunk(b"IDAT", zlib.compress(bytes([0, red, green, blue])))
        + chunk(b"IEND", b"")
    )


@pytest.mark.parametrize("own_stream, piece, version", [(True, 4096, 5), (False, 1, 5), (False, 7, 3)])
def test_every_message_is_read_however_its_stream_is_cut(tmp_path, own_stream, piece, version):
    capture = Annotated(own_stream=own_stream).say(arm.one_of_each(at(5)), piece=piece, version=version)
    figures = capture.figures(tmp_path)
    check_one_of_each(figures)
    assert figures["warnings"] == [] and figures["duration_ns"] == (2000 if own_stream else 6) * MS
    assert figures["images"] == [
        {"time_ns": 5_500_000, "pid": 100, "tid": 100, "text": "tile", "format": "pnm", "bytes": 13}
    ]
    assert {span["provider"] for span in figures["spans"]} == {figures["counters"]["Queue: Depth"]["provider"]}


def test_the_text_lists_markers_and_images_and_stays_text(tmp_path):
    messages = [arm.marker(at(1), "\x1b[2Jtick"), arm.marker(at(9), "\x1b[2Jtick"), arm.marker(at(3), "")]
    text = Annotated().say(*messages, arm.image(at(4), "shot", png(1, 2, 3))).text(tmp_path)
    rows = [line.split() for line in text[text.index("Markers") :].splitlines()]
    assert ["2", "1", "ms", "9", "ms", "\\x1b[2Jtick"] in rows and ["1", "3", "ms", "3", "ms", "(no", "text)"] in rows
    assert ["4", "ms", "69", "B", "png", "shot"] in rows


def test_a_text_lasts_until_the_next_or_its_threads_end(tmp_path):
    capture = Annotated()
    capture.say(
        arm.text(at(1), 0, "a"), arm.text(at(2), 5, "b"), arm.text(at(4), 0, "c"), arm.channel_name(at(9), 5, 3, "Late")
    )
    capture.say(arm.text(at(10), 5, "d"), tid=101)
    capture.perf(leave(tid=101, time=30 * MS))
    figures = capture.figures(tmp_path)
    assert span_totals(figures) == {
        ("channel 0", "a"): (1, 3 * MS),
        ("channel 0", "c"): (1, 1996 * MS),
        ("Late", "b"): (1, 1998 * MS),
        ("channel 5", "d"): (1, 20 * MS),
    }
    assert {span["name"] for span in figures["spans"] if span.get("unfinished")} == {"b", "c", "d"}


def test_a_counter_belongs_to_its_process_unless_its_ids_are_global(tmp_path):
    capture = Annotated()
    capture.say(arm.value(at(1), 1, 250), arm.value(at(2), 9, 4), tid=101)
    capture.say(arm.counter(1, "Link", "Load", arm.DELTA, "B", divisor=100))
    capture.say(arm.counter(1, "Link", "Load", units="B"), arm.value(at(3), 1, -7, core=2), pid=200)
    capture.say(arm.counter(1, "All", "Shared"), pid=300, global_ids=True)
    capture.say(arm.value(at(4), 1, 2**62), pid=400, global_ids=True)
    counters = capture.figures(tmp_path)["counters"]
    assert {
        name: (each["sum"], each["multiplier"], each["class"], list(each["tasks"])) for name, each in counters.items()
    } == {
        "Link: Load": (250, 0.01, "delta", ["100"]),
        "Link: Load #2": (-7, 1, "absolute", ["200"]),
        "All: Shared": (2**62, 1, "absolute", []),
        "Unnamed: counter 9": (4, 1, "absolute", ["100"]),
    }
    assert list(counters["Link: Load #2"]["instances"]) == ["2"]


def test_jobs_and_activities_may_pass_between_threads(tmp_path):
    capture = Annotated()
    states = arm.counter(3, "GPU", "State", arm.ACTIVITY, activities=[("on", arm.NO_COLOUR)], cores=2)
    capture.say(arm.job_stop(1, 0, at(8)), arm.activity(at(5), 3, 0, core=1), tid=101)
    capture.say(states, arm.track(1, 1, 2, "A"), arm.track(1, 2, -1, "B"), arm.job_start(1, 0, 1, at(2), "passed"))
    capture.say(arm.activity(at(1), 3, 1, core=1), arm.job(1, 4, 7, at(9), MS, "next", arm.rgb(0x102030), after=[0, 3]))
    folder = capture.write(tmp_path / "a.apc")
    fields = ("queue", "name", "duration_ns", "instance", "id", "after", "colour")
    assert sorted(tuple(row[field] for field in fields) for row in table(folder, "spans")) == [
        ("GPU: State", "on", "4000000", "1", "", "", ""),
        ("view 1: B / A", "passed", "6000000", "", "0", "", ""),
        ("view 1: track 7", "next", "1000000", "", "4", "0 3", "#102030"),
    ]


def frames():
    """Frame N, from 1 to 100, begins at N times 10 ms and takes N times 10 µs, with a sample inside and one after."""
    capture, messages = Annotated(), [arm.counter(1, "Scene", "Objects")]
    for number in range(1, 101):
        begin = at(10 * number)
        messages += [arm.text(begin, 0, "frame"), arm.text(begin + 10_000 * number, 0)]
        messages += [arm.marker(begin + 1, "inside"), arm.marker(begin + 5 * MS, "after"), arm.value(begin, 1, number)]
        capture.perf(*(sample(0x1000, time=begin - START + late) for late in (5000, 5 * MS)))
    return capture.say(*messages).say(arm.marker(at(10), "elsewhere"), arm.image(at(15), "shot", b"?"), pid=200)


def test_percentiles_and_filters_see_annotations(tmp_path):
    folder = frames().write(tmp_path / "a.apc")
    (span,) = figures_of(folder)["spans"]
    assert [span[field] for field in ("count", "p50_ns", "p99_ns", "pids")] == [100, 500_000, 990_000, [100]]
    during = figures_of(folder, "--during", "frame")
    assert (
        during["samples"] == 100 and marker_counts(during) == {"inside": 100, "elsewhere": 1} and not during["images"]
    )
    assert series(figures_of(folder, "--to", "105ms")["counters"]["Scene: Objects"]) == series(
        {"values": 10, "sum": 55, "min": 1, "max": 10}
    )
    other = figures_of(folder, "--process", "other")
    assert marker_counts(other) == {"elsewhere": 1} and len(other["images"]) == 1
    assert other["spans"] == other["warnings"] == [] and other["counters"]["Scene: Objects"]["values"] == 0
    assert "'frame'" in tools("report", folder, "--during", "frme", status=1).stderr


def test_the_exports_hold_them(tmp_path):
    capture = Annotated().say(arm.one_of_each(at(1)), arm.marker(at(3), "=cmd()"), arm.image(at(4), "../x", b"??"))
    folder = written(capture, tmp_path / "a.apc", end=10 * MS)
    trace = check_perfetto(folder, check_totals(folder), start=START)
    slices = {each.name: each for each in trace.slices}
    assert (slices["draw"].track, slices["draw"].arguments) == ("thread 100/Pipeline: Stage", {"colour": "#ff0000"})
    assert slices["second"].track == "annotate/Jobs: Root / Child" and slices["second"].arguments["after"] == "1"
    assert [(each.time, each.track) for each in trace.slices_in("marker")][0] == (MS + 1000, "thread 100/markers")
    assert slices["tile"].arguments == {"format": "pnm", "bytes": 13}
    assert [(row["text"], row["colour"], row["image_format"]) for row in table(folder, "markers")] == [
        ("begin", "", ""),
        ("end", "#00ff00", ""),
        ("tile", "", "pnm"),
        ("'=cmd()", "", ""),
        ("../x", "", "unknown"),
    ]
    assert span_totals(figures_of(export(folder, "apc"))) == span_totals(figures_of(folder))

    images = export(folder, "images")
    index = csv_rows((images / "images.csv").read_text())
    assert [(row["file"], row["text"], (images / row["file"]).read_bytes()) for row in index] == [
        ("000001.pnm", "tile", b"P5 2 1 255\n\0\xff"),
        ("000002.bin", "../x", b"??"),
    ]
    assert "never replaces" in tools("export", folder, "--format", "images", "-o", images, status=1).stderr
    tools("export", tmp_path / "absent.apc", "--format", "images", "-o", tmp_path / "new", status=1)
    assert not (tmp_path / "new").exists()


def test_what_gatord_stored_unchecked_costs_only_itself(tmp_path):
    capture = Annotated(own_stream=False)
    capture.say(arm.message(99, "unknown"), arm.message(9, 1), arm.marker(at(2), "sound"), pid=200)
    capture.say(arm.marker(at(10**9), "late"), arm.job(1, 1, 1, at(1), -5, "backwards"), pid=200)
    capture.say(struct.pack("<BI", 5, 2**32 - 1), arm.marker(at(2), "swallowed"), pid=200)
    capture.say(arm.marker(at(2), "cut")[:-1], pid=200)
    capture.say(arm.track(1, 1, 2, "a"), arm.track(1, 2, 1, "b"), arm.job_stop(1, 5, at(1)), pid=200)
    capture.say(*(arm.value(at(1), number, 1) for number in range(1030)), pid=200)
    figures = capture.say(arm.one_of_each(at(1))).figures(tmp_path)
    assert marker_counts(figures) == {"sound": 1, "begin": 1, "end": 1} and len(figures["spans"]) == 5
    assert len(figures["counters"]) == 1025 and figures["duration_ns"] == 2 * MS and figures["complete"]
    assert [warning.split(" annotations are left out as ")[0] for warning in figures["warnings"]] == ["4", "2", "6"]


def test_randomly_damaged_streams_are_survived(tmp_path):
    chance, capture = random.Random(8), Annotated()
    for pid in range(1000, 1600):
        data = bytearray(arm.one_of_each(at(1)))
        for _ in range(chance.randint(1, 6)):
            data[chance.randrange(len(data))] = chance.choice([0, 0x7F, 0x80, 0xFF, chance.randrange(256)])
        capture.say(data, pid=pid, piece=chance.randint(20, 400))
    folder = written(capture.say(arm.marker(at(1), "untouched")), tmp_path / "a.apc", end=10 * MS)
    figures = figures_of(folder, "--html", tmp_path / "a.html")
    assert figures["complete"] and marker_counts(figures)["untouched"] == 1 and figures["warnings"]
    for kind in ("perfetto", "images"):
        export(folder, kind)


def lane_named(page, name):
    script = "return [...document.querySelectorAll('.lane')].find((e) => e.textContent === arguments[0]).dataset.lane"
    return lane(page.run(script, name))


def pixels_shown(page):
    """For each of the gallery's images, its pixels, or why it has none."""
    page.wait_for("[...document.querySelectorAll('#images img')].every((image) => image.naturalWidth > 0)")
    return page.run("""return [...document.querySelectorAll('#images .picture')].map((frame) => {
        const image = frame.querySelector('img');
        if (!image) return frame.textContent;
        const copy = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext('2d');
        copy.drawImage(image, 0, 0);
        return [...copy.getImageData(0, 0, image.naturalWidth, image.naturalHeight).data].filter((_, at) => at % 4 < 3);
    })""")


def test_the_page_shows_colours_markers_and_dependencies(view):
    evil = "<img src=x onerror=alert(1)>"
    capture = Annotated().say(
        arm.text(at(0), 0, "draw", arm.rgb(0x0000FF)),
        arm.text(at(800), 0),
        arm.job(1, 7, 1, at(1000), 500 * MS, "blit", after=[5, 6]),
        arm.marker(at(1000), evil, arm.rgb(0xFF00FF)),
        arm.image(at(500), evil, png(1, 2, 3)),
    )
    capture.provider(3, "annotate")
    capture.own("queue", 3, 0, "spans")
    capture.own("span", 3, 0, 0, 100 * MS, 100, 101, "nested", 8, 0, 0, 0)
    page = view(capture)
    assert set(page.paint(lane_named(page, "channel 0 in main (100)"), 0.3)) == {(0, 0, 255)}
    assert page.hover(lane_named(page, "spans in helper (101)"), 0.02)[1] == "nested: 100 ms"
    assert page.hover(lane_named(page, "view 1: track 1"), 0.6)[1] == "blit: 500 ms; job 7, after 5, 6"
    assert page.rows("#jobs") == [["blit", "view 1: track 1", "1.000 s", "500 ms", "7", "5, 6"]]
    assert (255, 0, 255) in page.paint(lane("markers"), 0.498)
    assert page.hover(lane("markers"), 0.5)[1:] == [f"{evil}, from main (100)"]
    assert page.hover(lane("markers"), 0.2)[1:] == []
    assert page.hover(lane("images"), 0.25)[1:] == [f"{evil}, from main (100)"] and page.find("#tooltip img")
    assert page.rows("#markers") == [[evil, "1", "1.000 s", "1.000 s"]]
    assert page.texts("#images figcaption") == [f"0.500 s {evil}"]


def test_the_page_decodes_images_or_says_why_not(view):
    files = {
        png(1, 2, 3): [1, 2, 3],
        b"P1 2 1 10": [0, 0, 0, 255, 255, 255],
        b"P2\n# a comment\n1 1\n10\n2": [51, 51, 51],
        b"P3 1 1 255 4 5 6": [4, 5, 6],
        b"P4 1 2\n\x7f\x80": [255, 255, 255, 0, 0, 0],
        b"P5 1 1 65535\n\x33\x33": [51, 51, 51],
        b"P6 1 1 255\n\n\x20\x09": [10, 32, 9],
        b"P6 99999 99999 255\n": "pnm, 19 B: cannot be shown",
        png(1, 2, 3)[:20]: "png, 20 B: cannot be shown",
        b"<svg onload='alert(1)'/>": "unknown, 24 B: cannot be shown",
        b"BM" + bytes(17 * 2**20 - 2): "bmp, 17 MiB: left out of this page",
    }
    page = view(Annotated().say(*(arm.image(at(1 + place), "", file) for place, file in enumerate(files))))
    assert pixels_shown(page) == list(files.values())
    assert "holds 10 of 11 images" in page.text("#messages")


@pytest.mark.full
def test_a_flood_of_markers_keeps_the_page_small(view, tmp_path):
    page = view(Annotated().say(*(arm.marker(at(0) + 5000 * number, "tick") for number in range(300_000))))
    assert page.rows("#markers") == [["tick", "300,000", "0.000 s", "1.500 s"]]
    assert "Markers are merged" in page.text("#messages") and (tmp_path / "page.html").stat().st_size < 500_000


def test_the_page_shows_all_that_gatords_capture_holds(view, tmp_path):
    page = view(reference_capture(tmp_path, "annotations"))
    assert all(warning.startswith("no symbols") for warning in page.figures()["warnings"])
    assert {
        "Markers",
        "Images",
        "Background: Loader in second (38)",
        "Pipeline: Stage in annotated (33)",
        "channel 0 in annotated (33)",
        "Engine: State",
        "Jobs: Root",
        "Jobs: Root / Child",
        "Queue: Depth",
        "Queue: Items",
    } <= set(page.texts(".lane .label:not(:has(span)), .lane .label > span"))
    assert {row[0]: row[2] for row in page.all_rows("#spans")} == {
        **{"step": "10", "load": "5", "héllo": "1", "red": "1"},
        **{"Busy": "5", "Blocked": "5", "job": "10", "open job": "10"},
    }
    assert [row[:2] for row in page.rows("#markers")] == [["begin", "1"], ["(no text)", "1"], ["end", "1"]]
    assert pixels_shown(page) == [[0] * 3 + [0x55] * 3 + [0xAA] * 3 + [0xFF] * 3]
    after = {int(row[4]): row[5] for row in page.all_rows("#jobs")}
    assert after == {1: ""} | {job: str(job - 1) for job in range(2, 11)} | {
        1000 + job: str(job) for job in range(1, 11)
    }
    counters = {row[0]: row[2:] for row in page.rows("#counters")}
    assert counters["Queue: Depth"] == ["10", "0", "1", "5.5", "10", ""] and counters["Queue: Items"][-1] == "1000"


def test_an_images_unknown_process_is_null(tmp_path):
    capture = Annotated().say(arm.image(at(5), "tile", b"P5 1 1 255\n\0"), pid=0xFFFFFFFF, tid=7)
    (image,) = capture.figures(tmp_path)["images"]
    assert (image["pid"], image["tid"]) == (None, 7)
