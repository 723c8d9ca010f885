"""Captures that are too long or too wide for a page to show whole."""

import random

import pytest
from capture_builder import BLOCK_COUNTER, comm, pack, switch
from html_support import (  # noqa: F401
    MS,
    Profiled,
    assert_same_totals,
    browser,
    driver_fixture,
    functions_counted,
    functions_shown,
    lane,
    view_fixture,
)


def simplifications(page):
    return " ".join(text for source, text in page.all_rows("#messages") if source == "this page")


def test_hundreds_of_threads_and_counters_are_listed_on_demand(view):
    capture = Profiled(["work"])
    capture.provider(0, "board")
    for tid in range(200, 700):
        capture.perf(comm(f"worker{tid}", tid=tid))
        capture.run(["work"], (tid - 200) * 4, (tid - 199) * 4, tid=tid)
    keys = [capture.counter(f"c{index:03}", class_="absolute") for index in range(300)]
    capture.values(0, {key: key for key in keys})
    memory = capture.counter("a_memory", class_="absolute")
    for task in range(1, 31):
        capture.values(0, {memory: task}, task=task)
    page = view(capture)
    assert len(page.texts(".lane")) < 30
    assert page.texts("#lanes .more") == ["Show more of 500", "Show more of 301"]
    assert "22 more left out" in page.text(lane("a_memory"))
    assert [line.split(": ")[-1] for line in page.hover(lane("a_memory"))[1:]] == [
        str(task) for task in range(30, 22, -1)
    ]
    page.click("#lanes .more")
    assert len(page.texts("button.label")) == 20

    page.find("#lane-filter").send_keys("c299")
    assert page.hover(".lane")[1:] == [f"c299: {keys[299]}"]
    page.find("#lane-filter").send_keys(browser.Keys.BACKSPACE * 4, "threads worker699")
    assert page.find("#lane-filter").get_property("value") == "threads worker699"
    page.click("button.label")
    assert_same_totals(page, page.figures("--thread", "699"))


@pytest.mark.full
def test_merged_counters_keep_their_sums_peaks_and_gaps(view):
    capture = Profiled([])
    capture.provider(0, "board")
    level, increase = capture.counter("level", class_="absolute"), capture.counter("increase")
    cooling = capture.counter("hwmon_cooling_cpufreq", class_="absolute")
    for step in range(1, 200_001):
        time = step * 10_000
        if 100_000 < step <= 120_000:
            capture.own("gaps", time, level, 0, 0, increase, 0, 0)
        elif step <= 160_000:
            values = (level, 10 * (step % 2) if step < 160_000 else 77, increase, 3, cooling, 9 * (step == 50_001))
            capture.frame(BLOCK_COUNTER, pack(0, 0, time, *values))
    page = view(capture)
    assert "means over time" in simplifications(page)
    assert round(float(page.hover(lane("level"), 0.3)[1].split()[-1])) == 5
    assert [page.hover(lane("level"), across)[1] for across in (0.55, 0.9)] == ["level: no value", "level: 77"]
    assert [page.hover(lane("increase"), across)[1] for across in (0.3, 0.55)] == [
        "increase: 300k/s",
        "increase: no value",
    ]
    assert "up to state 9" in page.text("#findings")


@pytest.mark.full
def test_merged_samples_and_waits_keep_their_totals(view):
    capture = Profiled(["start", "early", "late"], off_cpu=True)
    for at in range(2000):
        burst = b"".join(
            capture.stack(["start", "early" if at < 500 else "late"], at * MS + part * 100_000) for part in range(1, 9)
        )
        capture.perf(burst)
        capture.frames += capture.frames[-1:] * 159
    for at in range(0, 1500 * MS, 10_000):
        capture.perf(switch(True, tid=101, time=at + 1000, preempted=True), switch(False, tid=101, time=at + 3000))
    page = view(capture)
    assert page.figures()["samples"] == 2_560_000
    assert_same_totals(page, page.figures())
    assert "Samples are merged" in simplifications(page) and "Waits off the CPU are merged" in simplifications(page)
    assert "Long waits" not in page.text("#findings")
    page.select(0.25, 1)
    assert_same_totals(page, page.figures("--from", "0.25", "--to", "1"))
    page.click("#off-cpu")
    assert page.text("#totals strong") == "150 ms"


@pytest.mark.full
def test_rare_stacks_are_folded_and_self_figures_hold(view):
    names = [f"f{index}" for index in range(40)]
    capture, chance = Profiled([*names, "main", "steady", "leaf"]), random.Random(1)
    for at in range(12_000):
        capture.perf(capture.stack(["main", *chance.choices(names, k=100)], at * 1000))
    capture.run(["main", "steady", "steady", "steady", "leaf"], 1000, 2000)
    page = view(capture)
    assert "(rare callers)" in simplifications(page)
    shown, counted = functions_shown(page), functions_counted(page.figures())
    assert shown[0][0] == "(rare callers)"
    assert [row[:3] for row in shown[1:]] == [row[:3] for row in counted]
    assert shown[-3:] == counted[-3:] and [row[0] for row in shown[-3:]] == ["leaf", "main", "steady"]
