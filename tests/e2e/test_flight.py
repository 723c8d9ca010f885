"""The flight recorder."""

import os
import signal
import time
from pathlib import Path

import pytest
from harness import PROGRAMS, apc_check, needs_root, report, run, wait_until, write_tree
from polling import await_reads
from recorder import Recorder, ending, notes, only_plugins


def dump(recorder, path):
    recorder.process.send_signal(signal.SIGUSR1)
    recorder.await_line(f"to {path}")
    return report(path)


def test_each_dump_opens_alone_long_after_its_maps_were_made(tmp_path, board):
    flags = ["--board", board, "--flight", 0.5, "--flight-memory", "1M"]
    with Recorder(tmp_path / "f.apc", *flags, "--", PROGRAMS / "three_quarters", 600_000) as recorder:
        for name in ("f-1.apc", "f-2.apc"):
            time.sleep(1.5)
            figures = dump(recorder, tmp_path / name)
            assert figures["complete"] and figures["dump"] == {"time_ns": 500_000_000, "cause": "SIGUSR1"}
            assert figures["duration_ns"] == 500_000_000
            assert 0 < figures["samples"] <= 510
            assert figures["functions"][0]["name"] == "hot"
            assert {function["name"]: function["total"] for function in figures["functions"]}["main"] > 0
            assert [thread["name"] for thread in figures["threads"]] == ["three_quarters"]
            assert 0 < figures["counters"]["Linux_meminfo_memused2"]["values"] <= 6
        recorder.end(signal.SIGINT)
    last = report(tmp_path / "f.apc")
    assert last["complete"] and ending(last) == ("signal", "SIGINT", None) and last["functions"][0]["name"] == "hot"
    assert apc_check(tmp_path / "f-2.apc")["samples"] == figures["samples"]
    assert apc_check(tmp_path / "f.apc")["samples"] == last["samples"]


@needs_root
def test_a_dump_has_kernel_symbols(tmp_path):
    with Recorder(
        tmp_path / "f.apc", "--flight", 1, "-z", "dd", "if=/dev/urandom", "of=/dev/null", "bs=1M"
    ) as recorder:
        time.sleep(0.5)
        hottest = dump(recorder, tmp_path / "f-1.apc")["functions"][0]
        recorder.end(signal.SIGINT)
    assert hottest["binary"] == "[kernel]" and f" {hottest['name']}" in Path("/proc/kallsyms").read_text()


def test_thousands_of_dead_processes_do_not_crowd_out_the_living(tmp_path, board):
    script = f"for i in $(seq 1500); do /bin/true; done; touch quiet; exec {PROGRAMS / 'three_quarters'} 600000"
    flags = ["--board", board, "--flight", 0.3, "--flight-memory", "512K", "-C", ""]
    with Recorder(tmp_path / "f.apc", *flags, "sh", "-c", script, cwd=tmp_path) as recorder:
        wait_until((tmp_path / "quiet").exists, "the storm to pass", seconds=100)
        time.sleep(3)
        figures = dump(recorder, tmp_path / "f-1.apc")
        recorder.end(signal.SIGINT)
    assert figures["functions"][0]["name"] == "hot"
    assert not any("could not hold" in text for text in notes(figures, "cpu_pmu"))
    assert apc_check(tmp_path / "f-1.apc")["perf_records"].get("fork", 0) < 1000


@pytest.mark.parametrize("isolation", ["host", "process"])
def test_a_dump_keeps_a_plugins_names_and_streams(tmp_path, isolation):
    flags = only_plugins(tmp_path, isolation, npu={"file": "../../examples/npu"})
    with Recorder(tmp_path / "f.apc", *flags, "--flight", 0.4, "--flight-memory", "256K", "sleep", 600) as recorder:
        time.sleep(1.5)
        figures = dump(recorder, tmp_path / "f-1.apc")
        recorder.end(signal.SIGINT)
    assert "npu1/core3" in figures["counters"]["npu_cycles"]["instances"]
    assert figures["spans"][0]["queue"] == "npu0/inference" and figures["spans"][0]["count"] <= 20
    assert figures["lost"] == 0, "its one loss came before the window"
    assert (tmp_path / "f-1.apc/0000000000").read_bytes().count(b"NPU-TRACE 1\n") == 1
    apc_check(tmp_path / "f-1.apc")


def test_a_threshold_dumps_once_for_each_crossing_with_time_after_it(tmp_path):
    events = "<event counter='filesystem_heat' path='/heat' class='absolute' multiplier='0.001' default='no'/>"
    write_tree(tmp_path, {"e.xml": f"<events><category name='a'>{events}</category></events>", "heat": "40000"})

    def heat(value):
        (tmp_path / "next").write_text(str(value))
        os.replace(tmp_path / "next", tmp_path / "heat")

    flags = ["-F", 0, "-E", tmp_path / "e.xml", "--root", tmp_path, "--poll-rate", 50, "--flight", 0.5]
    with Recorder(tmp_path / "f.apc", *flags, "--trigger", "filesystem_heat > 85", "--flight-after", 0.3) as recorder:
        time.sleep(0.7)
        await_reads(tmp_path / "heat")
        heat(90500)
        recorder.await_line("f-1.apc")
        time.sleep(0.7)
        assert not (tmp_path / "f-2.apc").exists()
        heat(40000)
        await_reads(tmp_path / "heat")
        heat(86000)
        recorder.await_line("f-2.apc")
        recorder.end(signal.SIGINT)
    figures = report(tmp_path / "f-1.apc")
    assert figures["dump"] == {"time_ns": 500_000_000, "cause": "filesystem_heat is 90.5, above 85"}
    assert figures["duration_ns"] == 800_000_000
    counter = figures["counters"]["filesystem_heat"]
    assert (counter["min"], counter["max"]) == (40000, 90500) and counter["last_ns"] > 500_000_000
    assert report(tmp_path / "f-2.apc")["dump"]["cause"] == "filesystem_heat is 86, above 85"


def test_a_counter_that_hovers_at_its_limit_gives_dumps_that_never_overlap(tmp_path):
    flags = only_plugins(tmp_path, one={"options": {"reads": "alternating"}})
    run(
        "record",
        "-o",
        tmp_path / "f.apc",
        *flags,
        "--poll-rate",
        50,
        "--flight",
        0.5,
        "--trigger",
        "one_value>0",
        "-t",
        1.2,
    )
    dumps = [report(path) for path in sorted(tmp_path.glob("f-*.apc"))]
    peaks = [figures["counters"]["one_value"]["max"] for figures in dumps]
    assert len(dumps) >= 2
    assert peaks == sorted(set(peaks))
    assert all(figures["duration_ns"] >= 500_000_000 for figures in dumps[1:-1])


def test_a_dump_that_is_still_due_is_written_at_the_end(tmp_path):
    flags = only_plugins(tmp_path, one={})
    run("record", "-o", tmp_path / "f.apc", *flags, "--trigger", "one_value>1", "--flight-after", "1h", "-t", 0.3)
    assert report(tmp_path / "f-1.apc")["counters"]["one_value"]["min"] == 1


def test_dumps_are_limited_and_overwrite_nothing(tmp_path):
    write_tree(tmp_path, {"f-1.apc/mine": "kept"})
    with Recorder(tmp_path / "f.apc", *only_plugins(tmp_path, one={}), "--max-dumps", 1) as recorder:
        dump(recorder, tmp_path / "f-2.apc")
        recorder.process.send_signal(signal.SIGUSR2)
        recorder.await_line("no more dumps")
        recorder.end(signal.SIGINT)
    assert sorted(path.name for path in tmp_path.glob("*.apc")) == ["f-1.apc", "f-2.apc", "f.apc"]
    assert [path.name for path in (tmp_path / "f-1.apc").iterdir()] == ["mine"]


def test_a_flood_shortens_only_its_own_window_within_the_memory(tmp_path):
    flags = only_plugins(tmp_path, loud={"options": {"reads": "flood"}}, quiet={})
    capture = tmp_path / "f.apc"
    said = run("record", "-o", capture, *flags, "--flight", 600, "--flight-memory", "1M", "-t", 1).stderr
    figures = report(capture)
    quiet, loud = figures["counters"]["quiet_value"], figures["counters"]["loud_value"]
    assert quiet["min"] == 1 and quiet["values"] == quiet["max"]
    assert loud["min"] > 1 and 0.5 * 2**20 < loud["values"] * 32 <= 2**20
    assert "loud: the flight recorder's memory held only the last" in said
    assert not any("held only" in text for text in notes(figures, "quiet"))
