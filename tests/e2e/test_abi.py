"""What a provider can say through the ABI reaches the report, from the host and from a child process."""

import subprocess

import pytest
from harness import BUILD, GHARIAL, SOURCE, report, run
from recorder import notes, only_plugins, reads_and_emitted

pytestmark = pytest.mark.parametrize("isolation", ["host", "process"])
CLOCK_REALTIME, CLOCK_BOOTTIME = 0, 7


def test_calls_come_in_order_with_a_last_read_after_stop(tmp_path, isolation):
    flags = only_plugins(tmp_path, isolation, one={"options": {"report_calls": True}})
    run("record", "-o", tmp_path / "a.apc", *flags, "--", "true")
    figures = report(tmp_path / "a.apc")
    assert notes(figures, "one")[0] == "calls: probe describe open start read stop read close"
    assert figures["counters"]["one_value"]["values"] == reads_and_emitted(figures, "one")[1]


def test_a_table_from_before_the_later_fields_works(tmp_path, isolation):
    run("record", "-o", tmp_path / "a.apc", *only_plugins(tmp_path, isolation, old={"file": "minimal"}), "--", "true")
    figures = report(tmp_path / "a.apc")
    assert figures["providers"]["old"]["state"] == "ok"
    assert figures["counters"]["minimal_answer"]["max"] == 42


def assert_on_the_captures_clock(figures):
    counter = figures["counters"]["one_value"]
    assert 0 < counter["first_ns"] < 0.3e9 + figures["duration_ns"] < counter["last_ns"] + 0.31e9
    assert counter["last_ns"] < 30e9
    assert figures["providers"]["one"]["clock_snapshots"] >= 1


def test_wall_clock_times_are_converted(tmp_path, isolation):
    flags = only_plugins(tmp_path, isolation, one={"options": {"clock": CLOCK_REALTIME}})
    run("record", "-o", tmp_path / "a.apc", *flags, "-t", 0.3)
    assert_on_the_captures_clock(report(tmp_path / "a.apc"))


def test_boot_time_100_seconds_ahead_is_converted(tmp_path, isolation):
    ahead = ["--time", "--boottime", "100", "--fork"]
    if subprocess.run(["unshare", *ahead, "true"], capture_output=True).returncode != 0:
        pytest.skip("needs a time namespace")
    flags = only_plugins(tmp_path, isolation, one={"options": {"clock": CLOCK_BOOTTIME}})
    run(*ahead, GHARIAL, "record", "-o", tmp_path / "a.apc", *flags, "-t", 0.3, program="unshare")
    assert_on_the_captures_clock(report(tmp_path / "a.apc"))


def test_the_example_in_the_manual_reads_the_kernel(tmp_path, isolation):
    example = (SOURCE / "sdk/examples/entropy/entropy.cpp").read_text()
    assert example in (SOURCE / "docs/providers.md").read_text()
    (tmp_path / "board.yaml").write_text(f"providers: {{entropy: {{isolation: {isolation}}}}}")
    flags = ["--board", tmp_path / "board.yaml", "--plugin-dir", BUILD / "examples", "-C", "entropy_*"]
    run("record", "-o", tmp_path / "a.apc", *flags, "--", "true")
    counter = report(tmp_path / "a.apc")["counters"]["entropy_available"]
    assert (counter["units"], counter["class"], counter["gaps"]) == ("bits", "absolute", 0)
    assert 0 < counter["max"] <= 4096
