"""What each release stored still opens, whole: its captures give the same figures, and its configuration records."""

import json
import os

import pytest
from harness import PROGRAMS, SOURCE, needs_root, report, run

V1 = SOURCE / "tests/released/v1"
CAPTURES = sorted(path.with_suffix("") for path in SOURCE.glob("tests/released/*/captures/*.json"))
FOR_PEOPLE = {"warnings"}


def differences(then, now, path="report"):
    """A later release may add fields, and nothing else."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key in then.keys() - FOR_PEOPLE:
            yield from differences(then[key], now[key], f"{path}.{key}") if key in now else [f"{path}.{key} is gone"]
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for index, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    elif now != (pytest.approx(then, rel=1e-12) if isinstance(then, float) else then):
        yield f"{path} was {then!r}, and is {now!r}"


def test_the_comparison_allows_only_new_fields():
    then = {"a": 1, "b": [{"c": 0.5}], "d": [1], "e": None}
    assert not list(differences(then, {**then, "b": [{"c": 0.5, "new": 1}], "new": 2}))
    assert sorted(differences(then, {"a": 2, "b": [{"c": 0.6}], "d": []})) == [
        "report.a was 1, and is 2",
        "report.b[0].c was 0.5, and is 0.6",
        "report.d was [1], and is []",
        "report.e is gone",
    ]
    assert len(CAPTURES) >= 6


@pytest.mark.parametrize("capture", CAPTURES, ids=lambda path: f"{path.parts[-3]}/{path.name}")
def test_a_stored_capture_gives_the_figures_that_it_gave(capture):
    then = json.loads(capture.with_name(capture.name + ".json").read_text())
    now = report(capture, "--sysroot", capture.parent / "sysroot")
    assert now["complete"] and list(differences(then, now)) == []


@pytest.fixture
def record(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{PROGRAMS}:{os.environ['PATH']}")
    monkeypatch.setenv("GHARIAL_RUNTIME_DIR", str(tmp_path / "run"))

    def record_and_report(capture, *sessions):
        flags = [word for session in sessions for word in ("--session", V1 / session)]
        run("record", "--board", V1 / "board.yaml", *flags, cwd=tmp_path)
        figures = report(tmp_path / capture)
        assert figures["complete"] and not figures["refused"]
        return figures

    return record_and_report


@needs_root
def test_a_v1_session_board_and_events_file(record):
    figures = record("plain.apc", "plain.yaml")
    providers, counters = figures["providers"], figures["counters"]
    assert {name for name in providers if providers[name]["state"] == "disabled"} == {"mali", "hwmon", "uncore"}
    assert (providers["system"]["poll_rate"], providers["fs_poll"]["poll_rate"]) == (20, 10)
    assert providers["fs_poll"]["isolated"] and not providers["system"]["isolated"]
    assert 0 < counters["pid_headroom"]["max"] < counters["filesystem_pid_max"]["min"]
    assert counters["filesystem_forks"]["sum"] >= 4
    assert (
        figures["samples"] > 0 and figures["events"]["raw_syscalls/sys_enter"] == 9 + 1 + 2
    )  # the shell's, and the library's


@needs_root
def test_a_v1_session_that_compresses(record, tmp_path):
    assert record("compressed.apc", "compressed.yaml")["off_cpu"]["by_reason"]["sleep"] > 0
    assert (tmp_path / "compressed.apc/0000000000.zst").exists()


def test_a_v1_flight_session(record):
    assert "slow" in record("flight-1.apc", "flight.yaml")["dump"]["cause"]


def test_a_v1_rotating_session(record):
    assert record("rotated-000001.apc", "rotated.yaml")["end"]["kind"] == "rotated"


@needs_root
def test_gatords_xml_as_v1_took_it(record):
    figures = record("gharial.apc", "session.xml", "configuration.xml")
    assert figures["samples"] > 0 and figures["command"][-1] == "three_quarters 100"
    assert figures["counters"].keys() == {"Linux_meminfo_memfree", "PERF_COUNT_SW_PAGE_FAULTS"}
