"""What the report says of outages, and of the jobs on a device's queues."""

import math
import re

import pytest
from example_support import CORES, both_ways, record_npu
from harness import run
from isolation_support import ABORTED, reason_of, record_until, values_of


def test_each_outage_has_its_time_and_cause_and_is_all_gaps(tmp_path):
    name = "crash_in_read"
    figures, _ = record_until(tmp_path, [name], lambda now: "given up" in reason_of(now, name), restarts=2)
    outages = figures["providers"][name]["outages"]
    cause = f"{ABORTED} while recording"
    assert [(each["cause"], each["restarted"]) for each in outages] == [(cause, True), (cause, True), (cause, False)]
    times = [time for each in outages for time in (each["time_ns"], each["time_ns"] + each["duration_ns"])]
    assert times[0] > 0 and times == sorted(times)
    assert outages[0]["duration_ns"] >= 0.1e9 and outages[1]["duration_ns"] >= 0.2e9
    missed = sum(math.ceil(each["duration_ns"] / 20e6) for each in outages)
    assert figures["counters"][f"{name}_value"]["gaps"] == pytest.approx(missed, abs=1)
    assert "outages" not in figures["providers"]["witness"]

    [job] = figures["spans"]
    assert (job["name"], job["count"], job["unfinished"]) == ("endless", 3, 3), "one from each process"
    text = " ".join(run("report", tmp_path / "a.apc").stdout.split())
    assert len(re.findall(rf"{name}: down at [\d.]+ m?s for [\d.]+ m?s: {re.escape(cause)}", text)) == 2
    assert re.search(rf"{name}: down from [\d.]+ m?s on: {re.escape(cause)}", text)


@pytest.mark.full
def test_a_hang_in_the_host_is_dated_from_its_read(tmp_path):
    name = "hang_in_read"
    figures, _ = record_until(tmp_path, [name], lambda now: values_of(now, "witness") > 25, isolation="host")
    [outage] = figures["providers"][name]["outages"]
    counter = figures["counters"][f"{name}_value"]
    assert outage["cause"].startswith("a read hung") and outage["time_ns"] > counter["last_ns"]
    assert counter["gaps"] == math.ceil(outage["duration_ns"] / 20e6) > 0


@both_ways
def test_jobs_keep_their_wait_and_core_and_one_that_never_ends_is_kept(tmp_path, isolation):
    figures, _ = record_npu(tmp_path, isolation, wedge=True)
    spans = {span["name"]: span for span in figures["spans"]}
    for name, first in ("detect", 0), ("classify", 4):
        wait, cores = spans[name]["wait"], range(first, first + 4)
        expected = 8, (5 + first) * 1e6, (8 + first) * 1e6, 2 * sum(5 + core for core in cores) * 1e6
        assert (wait["count"], wait["min_ns"], wait["max_ns"], wait["total_ns"]) == pytest.approx(expected, rel=1e-3)
        totals = {core: each["total_ns"] for core, each in spans[name]["instances"].items()}
        assert totals == pytest.approx({CORES[core]: 2 * 5e6 * (core + 1) for core in cores}, rel=1e-3)
        assert "unfinished" not in spans[name]

    stuck = spans["runaway"]
    assert (stuck["count"], stuck["unfinished"], list(stuck["instances"])) == (1, 1, ["npu0/core0"])
    assert 30e6 < stuck["total_ns"] < figures["duration_ns"] - 200e6, "from 210 ms until the end"
    text = run("report", tmp_path / "a.apc").stdout
    assert re.search(r"npu0/inference +detect +8 .* 6\.50? ms", text) and re.search(r"runaway.* 1\n", text)
