"""A provider's trouble costs only its own data, and is told."""

import re
import signal

import pytest
from harness import apc_check, report, run, wait_until
from recorder import Recorder, notes, only_plugins, reads_and_emitted

both_ways = pytest.mark.parametrize("isolation", ["host", "process"])
WITNESS = {"options": {"report_calls": True}}


def record_beside_a_witness(tmp_path, isolation, entry, *arguments):
    """The figures and messages of a capture in which the provider `witness` lost nothing."""
    flags = only_plugins(tmp_path, isolation, odd=entry, witness=WITNESS)
    said = run("record", "-o", tmp_path / "a.apc", *flags, *arguments).stderr
    figures = report(tmp_path / "a.apc")
    assert figures["complete"] and figures["providers"]["witness"]["state"] == "ok"
    assert figures["counters"]["witness_value"]["values"] == reads_and_emitted(figures, "witness")[1]
    return figures, said


@both_ways
def test_a_slow_provider_is_named_and_slows_no_other(tmp_path, isolation):
    entry = {"options": {"reads": "slow"}}
    figures, said = record_beside_a_witness(tmp_path, isolation, entry, "--poll-rate", 100, "-t", 1.5)
    assert figures["counters"]["witness_value"]["values"] > 10 * figures["counters"]["odd_value"]["values"]
    assert "odd: it is slow: a read took 1" in said
    assert "witness: it is slow" not in said


@both_ways
def test_nothing_yet_is_a_counted_gap(tmp_path, isolation):
    entry = {"options": {"reads": "every_second", "report_calls": True}}
    figures, said = record_beside_a_witness(tmp_path, isolation, entry, "--poll-rate", 50, "-t", 0.4)
    reads, emitted = reads_and_emitted(figures, "odd")
    counter = figures["counters"]["odd_value"]
    assert (counter["values"], counter["gaps"], counter["min"]) == (emitted, reads // 2, 1)
    assert reads <= 50 * figures["duration_ns"] / 1e9 + 10, "it must not be retried"
    assert figures["providers"]["odd"]["state"] == "ok"
    assert f"odd: {reads // 2} values could not be read" in said


@both_ways
def test_a_descriptor_that_is_always_ready_does_not_spin(tmp_path, isolation):
    entry = {"options": {"reads": "spinning", "report_calls": True}}
    figures, _ = record_beside_a_witness(tmp_path, isolation, entry, "--poll-rate", 0.01, "-t", 0.5)
    assert 3 < reads_and_emitted(figures, "odd")[0] < 20 + 20 * figures["duration_ns"] / 1e9
    assert figures["counters"]["odd_value"]["gaps"] == 0


@both_ways
def test_a_flood_is_counted_and_costs_the_quiet_provider_nothing(tmp_path, isolation):
    entry = {"buffer": "256K", "options": {"reads": "flood", "report_calls": True}}
    figures, said = record_beside_a_witness(tmp_path, isolation, entry, "--poll-rate", 100, "-t", 0.3)
    lost = figures["providers"]["odd"]["lost_by_cause"]["buffer_full"]
    assert lost > 0
    assert figures["counters"]["odd_value"]["values"] + lost == reads_and_emitted(figures, "odd")[1]
    assert (figures["lost"], figures["providers"]["witness"]["lost"]) == (lost, 0)
    assert f"odd: {lost} lost (its buffer was full" in said


def test_a_stalled_writer_loses_only_what_it_counts(tmp_path):
    entry = {"options": {"reads": "flood", "report_calls": True}}
    with Recorder(tmp_path / "a.apc", *only_plugins(tmp_path, odd=entry), "--poll-rate", 20) as recorder:
        recorder.process.send_signal(signal.SIGSTOP)
        run("0.5", program="sleep")
        recorder.process.send_signal(signal.SIGCONT)
        recorder.end(signal.SIGINT)
    figures = report(tmp_path / "a.apc")
    assert figures["lost"] > 0
    assert figures["counters"]["odd_value"]["values"] + figures["lost"] == reads_and_emitted(figures, "odd")[1]


@both_ways
def test_nonsense_is_counted_and_kept_out_of_the_capture(tmp_path, isolation):
    entry = {"options": {"reads": "malformed", "report_calls": True}}
    figures, _ = record_beside_a_witness(tmp_path, isolation, entry, "-t", 0.2)
    reads, emitted = reads_and_emitted(figures, "odd")
    assert figures["providers"]["odd"]["lost_by_cause"]["malformed"] == 11 * reads
    assert figures["counters"]["odd_value"]["values"] == emitted
    assert apc_check(tmp_path / "a.apc")["counters"]["odd_value"]["values"] == emitted


@both_ways
@pytest.mark.parametrize(
    "fault, call, state, reason",
    [
        ("fail", "probe", "failed", "failed on purpose"),
        ("fail", "open", "failed", "failed on purpose"),
        ("busy", "open", "unavailable", "busy: another capture has it"),
        ("throw", "start", "failed", "thrown on purpose"),
        ("fail", "read", "failed", "every read failed: failed on purpose"),
        ("throw", "third read", "ok", ""),
    ],
)
def test_a_call_that_fails_gives_its_reason(tmp_path, isolation, fault, call, state, reason):
    entry = {"options": {"fault": fault, "fault_in": call}}
    figures, said = record_beside_a_witness(tmp_path, isolation, entry, "--poll-rate", 100, "-t", 0.3)
    assert (figures["providers"]["odd"]["state"], figures["providers"]["odd"]["reason"]) == (state, reason)
    assert f"odd: {state}: {reason}" in said or notes(figures, "odd")[0] == "a read failed: thrown on purpose"


@both_ways
def test_a_provider_that_hangs_cannot_hold_the_capture(tmp_path, isolation):
    entry = {"restarts": 0, "options": {"fault": "hang", "fault_in": "third read"}}
    figures, _ = record_beside_a_witness(tmp_path, isolation, entry, "--poll-rate", 100, "-t", 0.5)
    assert figures["providers"]["odd"]["reason"].startswith("a read hung, and was given up after ")
    assert figures["counters"]["odd_value"]["values"] == 2
    assert figures["counters"]["odd_value"]["gaps"] >= 1, "the reads that it missed"


def test_a_crash_is_seen_although_a_forked_helper_holds_the_channel(tmp_path):
    entry = {"options": {"fault": "fork_and_crash", "fault_in": "third read"}}
    figures, _ = record_beside_a_witness(tmp_path, "process", entry, "--poll-rate", 100, "-t", 0.5)
    assert figures["providers"]["odd"]["reason"].startswith("its process was killed by signal 6 (Aborted)")


def test_ever_new_running_totals_are_counted_as_lost_instead_of_filling_memory(tmp_path):
    entry = {"buffer": "64M", "options": {"reads": "growing", "report_calls": True}}
    with Recorder(tmp_path / "a.apc", *only_plugins(tmp_path, odd=entry), "--poll-rate", 20) as recorder:
        wait_until(lambda: report(tmp_path / "a.apc")["lost"] > 0, "the table of totals to fill")
        recorder.end(signal.SIGINT)
    figures = report(tmp_path / "a.apc")
    first_values = reads_and_emitted(figures, "odd")[1] - figures["counters"]["odd_value"]["values"] - figures["lost"]
    assert first_values == 1024 + 2**18, "each series that is kept has a first value, which is no increase"


def test_a_provider_that_wrecks_its_ring_is_dropped(tmp_path):
    entry = {"restarts": 0, "options": {"reads": "scribbling"}}
    figures, _ = record_beside_a_witness(tmp_path, "process", entry, "--poll-rate", 100, "-t", 0.7)
    assert figures["providers"]["odd"]["reason"] == "it corrupted its buffer"


def test_a_flood_of_messages_is_cut_short_and_made_safe(tmp_path):
    _, said = record_beside_a_witness(tmp_path, "process", {"options": {"reads": "chatty"}}, "-t", 0.3)
    assert len(re.findall(r"odd: line \d+ \\x1b", said)) == 200
    assert "odd: further messages are left out" in said and "\x1b" not in said
