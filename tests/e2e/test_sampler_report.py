"""The thread sampler's data in filters, exports and the page, whole or damaged."""

import random
import shutil
import struct

import pytest
from export_support import check_perfetto, check_totals, export, table
from harness import PROGRAMS, report, run
from html_support import assert_same_totals, driver_fixture, lane, view_fixture  # noqa: F401
from sampler_support import CALLS, END, GREETING, READINGS, play, preloaded, records_of, sampler_notes, spans, total


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    return play(tmp_path_factory.mktemp("calls"), "calls", 1000)[0]


def changed(path, folder, data):
    copy = folder / path.name
    copy.write_bytes(data)
    return copy


def test_exports_hold_the_reports_totals(tmp_path):
    path = preloaded(tmp_path, "work", 40, program=PROGRAMS / "unaware_instrumented")
    figures = check_totals(path)
    assert figures["samples"] > 0 and total(figures, "cpu_time") > 0
    assert "main;work " in export(path, "folded").read_text()
    assert "work" in export(path, "svg").read_text()


def test_calls_nest_exactly(calls):
    trace = check_perfetto(calls, report(calls), start=struct.unpack_from("<Q", calls.read_bytes(), 26)[0])
    assert {(each.name, each.depth) for each in trace.slices_in("span")} == {("tree", 0), ("branch", 1), ("leaf", 2)}
    assert [row["name"] for row in table(calls, "spans")] == ["leaf", "leaf", "branch"] * 1000 + ["tree"]


def test_a_functions_name_chooses_its_time(tmp_path):
    path, _ = play(tmp_path, "pages", 20_000)
    during = total(report(path, "--during", "touch_fresh_pages"), "minor_faults")
    assert 10_000 < during <= total(report(path), "minor_faults")
    assert "matches no span" in run("report", path, "--during", "absent", status=1).stderr


def test_the_page_has_the_calls_with_the_counters_beside_them(view, tmp_path):
    path = preloaded(tmp_path, "work", 100, program=PROGRAMS / "unaware_instrumented", mode="wall")
    page = view(path)
    assert_same_totals(page, page.figures())
    assert "sampler: calls" in page.text(lane("track 0"))
    assert [line.split(":")[0] for line in page.hover(lane("track 0"), 0.5)[1:3]] == ["main", "work"]
    for counter in ("cpu_time", "minor_faults", "context_switches", "allocations"):
        assert "no value" not in page.hover(lane(f"sampler_{counter}"), 0.5)[1]
    # A tick of wall time does not say that its thread was on a core.
    assert page.texts(lane("cores")) == []


def test_the_page_shows_deep_calls(view, tmp_path):
    page = view(play(tmp_path, "jumps", 20)[0])
    assert page.find(lane("track 0")).size["height"] >= 21 * 17


def test_no_output_replaces_the_file(calls, tmp_path):
    path = shutil.copy(calls, tmp_path)
    run("report", path, "--html", path, status=1)
    run("export", path, "--format", "csv", "-o", path, status=1)
    refusal = run("export", path, "--format", "apc", "-o", tmp_path / "x", status=1).stderr
    assert "no place for the thread sampler" in refusal
    assert (tmp_path / calls.name).read_bytes() == calls.read_bytes()


def test_a_file_cut_anywhere_opens_and_says_so(calls, tmp_path):
    data = calls.read_bytes()
    running = [offset for offset, kind, _ in records_of(data) if kind in (READINGS, CALLS, END)][1:]
    before = 0
    for size in sorted({1, 10, len(GREETING), 30, 301, *running, *(offset + 9 for offset in running), len(data) - 1}):
        figures = report(changed(calls, tmp_path, data[:size]))
        assert not figures["complete"] and figures["damage"]["offset"] <= size
        assert spans(figures).get("leaf", 0) >= before
        before = spans(figures).get("leaf", 0)
    assert before == 2000


def test_a_missing_record_of_calls_is_noted(calls, tmp_path):
    data = calls.read_bytes()
    offset, _, size = [record for record in records_of(data) if record[1] == CALLS][2]
    figures = report(changed(calls, tmp_path, data[:offset] + data[offset + size :]))
    assert 1600 < spans(figures)["leaf"] < 2000 and spans(figures, "unfinished")["tree"] == 1
    assert "calls are missing in 1 places" in sampler_notes(figures)


def test_a_bad_record_costs_only_itself_and_a_bad_header_the_rest(calls, tmp_path):
    data = bytearray(calls.read_bytes())
    offset, _, _ = [record for record in records_of(data) if record[1] == CALLS][2]
    data[offset + 16 : offset + 24] = b"\x7f" * 8
    figures = report(changed(calls, tmp_path, data))
    assert figures["lost_by_cause"]["malformed"] == 1 and 1600 < spans(figures)["leaf"] < 2000
    data[offset : offset + 4] = bytes(4)
    figures = report(changed(calls, tmp_path, data))
    assert figures["damage"]["offset"] == offset and 0 < spans(figures)["leaf"] < 1000


@pytest.mark.full
def test_random_damage_never_stops_the_report(tmp_path):
    path, _ = play(tmp_path, "forks", 20)
    data, chance = path.read_bytes(), random.Random(8)
    records = list(records_of(data))
    for _ in range(40):
        damaged = bytearray(data)
        for offset, _, size in chance.sample(records, 4):
            damaged[offset + chance.randrange(min(size, 130))] = chance.randrange(256)
        path.write_bytes(damaged)
        assert report(path)["duration_ns"] >= 0
