"""Whatever an isolated plugin does, and in whichever call, it loses only its own data."""

import re
import signal

import pytest
from harness import SANITIZERS, apc_check, report, run_json
from isolation_support import ABORTED, reason_of, record_unruly, record_until, unruly_flags, values_of
from recorder import Recorder, notes

# Each call that `record` makes, and what gharial says that it was doing. The last two come after the capture's end.
CALLS = {
    **dict.fromkeys(["load", "entry", "create", "options"], "loading"),
    **dict.fromkeys(["probe", "describe"], "probing"),
    "adopt": "adopting counters",
    "open": "opening",
    "start": "starting",
    "read": "recording",
    **dict.fromkeys(["stop", "close"], "stopping"),
    **dict.fromkeys(["destroy", "unload"], "unloading"),
}
not_sanitized = pytest.mark.skipif(bool(SANITIZERS), reason="a sanitizer's own memory is beyond any limit")


def record_in_every_call(tmp_path, fault, **rules):
    """{call: the reason that its plugin failed, or was warned of}, and all that was said."""
    (tmp_path / "e.xml").write_text("<events><category name='c'><event counter='orphan'/></category></events>")
    names = [f"{fault}_in_{call}" for call in CALLS]

    def has_read_thrice(figures):
        counter = figures["counters"][f"{fault}_in_read_value"]
        return counter["values"] > 1 or counter["gaps"] > 0

    arguments = ["-E", tmp_path / "e.xml", "-C", "*_value"]
    figures, said = record_until(tmp_path, names, has_read_thrice, *arguments, restarts=0, **rules)
    reasons = {}
    for name, call in zip(names, CALLS, strict=True):
        late = re.search(f"{name}: (.* while unloading)", said)
        reasons[call] = reason_of(figures, name) or (late[1] if late else "")
    return reasons, figures, said


@pytest.mark.parametrize("fault, how", [("crash", ABORTED), ("exit", "its process exited with status 7")])
def test_death_in_every_call(tmp_path, fault, how):
    reasons, figures, _ = record_in_every_call(tmp_path, fault)
    assert reasons == {call: f"{how} while {doing}" for call, doing in CALLS.items()}
    assert values_of(figures, f"{fault}_in_read") == 1, "two totals came before it"


@pytest.mark.full
def test_a_hang_in_every_call(tmp_path):
    reasons, _, _ = record_in_every_call(tmp_path, "hang")
    assert reasons.pop("read").startswith("a read hung, and was given up after ")
    for call, reason in reasons.items():
        assert re.fullmatch(rf"it (timed out after \d+ s|hung) while {CALLS[call]}", reason), call


@not_sanitized
def test_a_leak_in_every_call_stops_at_the_limit(tmp_path):
    reasons, _, said = record_in_every_call(tmp_path, "leak", process_memory="8M")
    for call, reason in reasons.items():
        assert "8.0 MiB" in reason or reason == f"{ABORTED} while unloading", call
    leaked = [int(amount) for amount in re.findall(r"leaked (\d+) MiB", said)]
    assert len(leaked) >= len(CALLS) - 1 and all(4 <= amount < 8 for amount in leaked)


def test_a_scribble_in_every_call(tmp_path):
    names = [f"scribble_in_{call}" for call in CALLS if call != "adopt"] + ["miscount_in_read", "wipe_in_read"]

    def all_in_read_failed(figures):
        return all(reason_of(figures, name) for name in names if name.endswith("read"))

    figures, _ = record_until(tmp_path, names, all_in_read_failed, restarts=0)
    harmless = ["scribble_in_destroy", "scribble_in_unload"]
    assert {name: reason_of(figures, name) for name in names} == {
        name: "" if name in harmless else "it corrupted its buffer" for name in names
    }
    assert figures["lost"] < 1000, "no scribbled count is believed"
    apc_check(tmp_path / "a.apc")


def test_a_flood_in_every_call(tmp_path):
    reasons, figures, _ = record_in_every_call(tmp_path, "flood", buffer="256K")
    assert set(reasons.values()) == {""}
    for call in "open", "start", "stop", "close":
        name = f"flood_in_{call}"
        assert figures["providers"][name]["lost"] + figures["counters"][f"{name}_value"]["gaps"] >= 20000


def test_a_channel_that_is_closed_or_written_to(tmp_path):
    names = [f"{fault}_in_{call}" for fault in ("hangup", "garble") for call in ("load", "read")]
    figures, _ = record_until(tmp_path, names, lambda now: all(reason_of(now, name) for name in names), restarts=0)
    for name in names:
        assert reason_of(figures, name) == f"it closed or corrupted its channel while {CALLS[name.split('_')[-1]]}"


def test_a_crash_in_its_doctor_checks(tmp_path):
    providers = run_json("doctor", *unruly_flags(tmp_path, ["crash_in_checks"]), status=None)["providers"]
    assert providers["crash_in_checks"]["reason"].startswith(ABORTED) and providers["witness"]["state"] == "ok"


def test_a_crash_in_a_restatement_leaves_the_flight_recorder_working(tmp_path):
    flags = unruly_flags(tmp_path, ["crash_in_restate_once"])
    with Recorder(tmp_path / "f.apc", *flags, "--poll-rate", 50, "--flight", 0.3, "--flight-memory", "1M") as recorder:
        recorder.await_line(f"{ABORTED} while recording; restarting it")
        recorder.end(signal.SIGINT)
    figures = report(tmp_path / "f.apc")
    assert figures["complete"] and values_of(figures, "witness") > 0


def test_a_crashed_plugin_is_restarted_and_its_totals_start_afresh(tmp_path):
    name = "crash_in_read_once"
    figures, said = record_until(tmp_path, [name], lambda now: values_of(now, name) > 5, "--", "sleep", 600)
    assert (figures["providers"][name]["state"], reason_of(figures, name)) == (
        "failed",
        f"{ABORTED} while recording; restarted once",
    )
    [note] = [text for text in notes(figures, name) if "missed" not in text]
    assert re.fullmatch(rf"at \d+\.\d\d s, {re.escape(ABORTED)} while recording; restarting it \(1 of 3\)", note)
    assert f"{name}: failed: {reason_of(figures, name)}" in said
    counter = figures["counters"][f"{name}_value"]
    assert (counter["min"], counter["max"]) == (1, 1) and counter["gaps"] >= 5
    assert apc_check(tmp_path / "a.apc")["counters"][f"{name}_value"]["values"] == counter["values"]


def test_restarts_are_bounded_whatever_goes_wrong(tmp_path):
    names = ["crash_in_read", "exit_in_start", "scribble_in_read", "crash_in_read_then_busy"]
    figures, _ = record_until(
        tmp_path, names, lambda now: all("given up" in reason_of(now, n) for n in names), restarts=2
    )
    assert [reason_of(figures, name) for name in names] == [
        f"{ABORTED} while recording; restarted 2 times, then given up",
        "its process exited with status 7 while starting; restarted 2 times, then given up",
        "it corrupted its buffer; restarted 2 times, then given up",
        f"{ABORTED} while recording; restarted 2 times, then given up; last, busy: the device is still held",
    ]
    assert values_of(figures, "crash_in_read") == 3


def test_hung_reads_are_gaps(tmp_path):
    hung, stalled = "hang_in_read_once", "stall_in_read"
    figures, _ = record_until(tmp_path, [hung, stalled], lambda now: values_of(now, hung) > 3)
    assert re.fullmatch(r"a read hung, and was given up after \d+ s; restarted once", reason_of(figures, hung))
    assert figures["counters"][f"{hung}_value"]["gaps"] >= 5 * 50
    assert reason_of(figures, stalled) == ""
    assert figures["counters"][f"{stalled}_value"]["gaps"] >= 2.1 * 50


def test_a_restart_that_hangs_holds_up_no_other(tmp_path):
    name = "crash_in_read_then_stuck"
    seen = []

    def witness_has_gone_on(figures):
        if notes(figures, name):
            seen.append(values_of(figures, "witness"))
        return len(set(seen)) >= 4

    figures, _ = record_until(tmp_path, [name], witness_has_gone_on, restarts=1)
    assert "timed out" not in reason_of(figures, name), "the witness's values reached the disk before that"


@not_sanitized
def test_a_slow_leak_is_cut_short_by_a_restart(tmp_path):
    name = "drip_in_read"
    figures, _ = record_until(
        tmp_path, [name], lambda now: "given up" in reason_of(now, name), process_memory="16M", restarts=1
    )
    expected = "it used up the 16.0 MiB of memory that the board file allows it; restarted once, then given up"
    assert reason_of(figures, name) == expected
    assert values_of(figures, name) >= 2 * 10


def test_a_capture_may_end_at_any_step_of_a_restart(tmp_path):
    for seconds in 0.1, 0.2, 0.21, 0.3, 0.31:
        (tmp_path / str(seconds)).mkdir()
        figures, _ = record_unruly(tmp_path / str(seconds), ["exit_in_start"], "-t", seconds)
        assert reason_of(figures, "exit_in_start").startswith("its process exited with status 7 while starting")
