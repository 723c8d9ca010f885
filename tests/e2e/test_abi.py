"""What a provider can say through the ABI reaches the report, from the host and from a child process."""

import subprocess

import pytest
from harness import BUILD, GHARIAL, SOURCE, apc_check, report, run, run_json
from recorder import notes, only_plugins, reads_and_emitted

pytestmark = pytest.mark.parametrize("isolation", ["host", "process"])
CLOCK_REALTIME, CLOCK_BOOTTIME = 0, 7


def record_accelerator(tmp_path, isolation, *arguments):
    flags = only_plugins(tmp_path, isolation, acc={"file": "accelerator"})
    said = run("record", "-o", tmp_path / "a.apc", *flags, *arguments, "--", "sleep", "0.5").stderr
    return report(tmp_path / "a.apc"), said


def test_values_keep_their_instance_task_and_kind(tmp_path, isolation):
    figures, _ = record_accelerator(tmp_path, isolation)
    counters = figures["counters"]
    cycles = counters["acc_cycles"]
    assert set(cycles["instances"]) == {f"npu{device}/core{core}" for device in range(2) for core in range(4)}
    assert (cycles["min"], cycles["max"]) == (40000, 40000), "a 16-bit total wraps on most reads"
    assert (counters["acc_power"]["min"], counters["acc_power"]["max"]) == (1.2345678, 1.2345678)
    assert counters["acc_power"]["gaps"] == 1
    assert counters["acc_memory"]["max"] == 2**63 - 2
    assert [task["name"] for task in counters["acc_memory"]["tasks"].values()] == ["client"]
    assert figures["providers"]["acc"]["isolated"] == (isolation == "process")
    assert figures["providers"]["acc"]["version"] == "3.1"


def test_open_answers_for_each_counter_and_for_the_rate(tmp_path, isolation):
    figures, said = record_accelerator(tmp_path, isolation, "--poll-rate", 500, "-C", "acc_s*,acc_absent,acc:0x2a")
    assert figures["refused"] == {"acc_slotless": "every slot is taken", "acc_absent": "this model has no such unit"}
    assert "acc_slotless is not recorded: every slot is taken" in said
    assert figures["counters"]["acc_shared"]["multiplexed"] and figures["counters"]["acc_shared"]["estimated"]
    assert figures["counters"]["acc_cnt1"]["max"] == 0x2A
    assert figures["counters"]["acc_cnt1"]["name"] == "Stalls"
    assert figures["providers"]["acc"]["rate"] == 50


def test_a_drifting_device_clock_is_converted(tmp_path, isolation):
    figures, _ = record_accelerator(tmp_path, isolation)
    [span] = figures["spans"]
    assert (span["queue"], span["name"]) == ("inference", "resnet")
    assert span["pids"] == [int(pid) for pid in figures["counters"]["acc_memory"]["tasks"]]
    assert span["min_ns"] == pytest.approx(10e6, rel=1e-3), "at its nominal rate a job would take 10.5 ms"
    assert span["max_ns"] == pytest.approx(10e6, rel=1e-3)
    assert figures["providers"]["acc"]["powered_off_ns"] == pytest.approx(20e6, rel=1e-3)
    assert figures["clock_snapshots"]["acc"] >= 2


def test_its_own_losses_are_in_the_summary_and_the_capture(tmp_path, isolation):
    figures, said = record_accelerator(tmp_path, isolation)
    assert figures["lost"] == figures["providers"]["acc"]["lost_by_cause"]["source"] == 7
    assert "acc: 7 lost (its source dropped them)" in said


def test_a_derived_counter_brings_its_inputs(tmp_path, isolation):
    figures, _ = record_accelerator(tmp_path, isolation, "-C", "acc_use")
    assert set(figures["counters"]) == {"acc_use", "acc_busy", "acc_cycles"}
    use = figures["counters"]["acc_use"]["instances"]["npu1/core2"]
    assert (use["min"], use["max"]) == (75, 75)


def test_apc_alone_gives_scaled_floats_and_raw_streams(tmp_path, isolation):
    figures, _ = record_accelerator(tmp_path, isolation, "--set", "acc.watts=2.718")
    data = (tmp_path / "a.apc/0000000000").read_bytes()
    assert data.count(b"ACCELERATOR 1\n") == 1
    assert data.count(b"job done\n") == figures["spans"][0]["count"]
    assert apc_check(tmp_path / "a.apc")["counters"]["acc_power"]["max"] == 272


def test_its_checks_and_options_are_in_doctor(tmp_path, isolation):
    found = run_json("doctor", *only_plugins(tmp_path, isolation, acc={"file": "accelerator", "options": {"watts": 3}}))
    assert found["providers"]["acc"]["options"] == {"watts": {"value": "3", "description": "What it draws"}}
    [check] = [check for check in found["checks"] if check["name"] == "firmware"]
    assert (check["provider"], check["result"], check["fix"]) == ("acc", "limited", "install version 2")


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
    assert figures["clock_snapshots"]["one"] >= 1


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
