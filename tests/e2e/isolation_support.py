"""Captures in which copies of tests/plugins/unruly.c misbehave beside a provider that does not."""

import signal
import time

from harness import report, run, wait_until
from recorder import Recorder, only_plugins, reads_and_emitted

ABORTED = "its process was killed by signal 6 (Aborted)"


def unruly_flags(tmp_path, names, isolation="process", **rules):
    entries = {name: {"file": "unruly", **rules} for name in names}
    return only_plugins(tmp_path, isolation, **entries, witness={"options": {"report_calls": True}})


def checked_report(capture):
    """The figures of a capture that is whole, and in which the witness lost nothing."""
    figures = report(capture)
    witness, counter = figures["providers"]["witness"], figures["counters"]["witness_value"]
    assert figures["complete"] and (witness["state"], witness["lost"], counter["gaps"]) == ("ok", 0, 0)
    assert counter["values"] == reads_and_emitted(figures, "witness")[1]
    return figures


def record_unruly(tmp_path, names, *arguments, **rules):
    flags = unruly_flags(tmp_path, names, **rules)
    said = run("record", "-o", tmp_path / "a.apc", *flags, "--poll-rate", 50, *arguments).stderr
    return checked_report(tmp_path / "a.apc"), said


def record_until(tmp_path, names, condition, *arguments, **rules):
    """Ends the capture once `condition` holds of the figures so far."""
    capture = tmp_path / "a.apc"

    def holds():
        time.sleep(0.2)
        return condition(report(capture))

    with Recorder(capture, *unruly_flags(tmp_path, names, **rules), "--poll-rate", 50, *arguments) as recorder:
        wait_until(holds, "the faults to play out", 60)
        recorder.end(signal.SIGINT)
    return checked_report(capture), recorder.said()


def values_of(figures, name):
    return figures["counters"][f"{name}_value"]["values"]


def reason_of(figures, name):
    return figures["providers"][name]["reason"]
