"""The thread sampler's data in a recorder's capture."""

import os
import signal

import pytest
from cpu_support import in_background
from export_support import check_totals, export
from harness import GHARIAL, PROGRAMS, report, run, wait_until
from library_support import Program, Site
from sampler_support import MS, PRELOAD, needs_all_of_perf, results_in, samples, spans, total

SAMPLED, UNAWARE = PROGRAMS / "sampled", PROGRAMS / "unaware"


@pytest.fixture(autouse=True)
def own_runtime_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GHARIAL_RUNTIME_DIR", str(tmp_path / "runtime"))


def recorded(folder, *arguments):
    printed = run("record", "-o", folder / "run.apc", *arguments, cwd=folder).stdout
    return folder / "run.apc", results_in(printed)


def test_n_fresh_pages_show_n_faults(tmp_path, board):
    capture, (warm_up, result) = recorded(tmp_path, "--board", board, "-F", 0, "--", SAMPLED, "pages", 5000, "-")
    figures = report(capture)
    assert figures["complete"] and result["minor_faults"] == 5000
    assert total(figures, "minor_faults", result["tid"]) == 5000 + warm_up["minor_faults"]
    assert figures["sampled_events"] == ["sampler:wall-time"] and samples(figures)["work"] > 0


def test_more_calls_than_its_ring_holds_all_arrive(tmp_path):
    capture, (result,) = recorded(tmp_path, "-F", 0, "--compress", "--", SAMPLED, "calls", 200_000, "-")
    figures = report(capture)
    assert spans(figures) == {"tree": 1, "branch": 200_000, "leaf": 400_000}
    assert result["lost"] == figures["lost"] == 0 and result["minor_faults"] < 10


@needs_all_of_perf
def test_the_recorders_own_samples_stay_the_profile(tmp_path):
    capture, _ = recorded(tmp_path, "--", SAMPLED, "work_and_rest", 100, "-")
    figures = check_totals(capture)
    assert figures["sampled_events"] == ["software:cpu-clock"] and list(figures["samples_by_event"]) == [
        "software:cpu-clock"
    ]
    assert spans(figures)["rest"] == 1
    # The two clocks agree, so the recorder's samples of a function lie within its call.
    during = samples(report(capture, "--during", "other_work"), "self")
    assert during["other_work"] == samples(figures, "self")["other_work"] and "work" not in during
    assert "sampler_cpu_time" not in report(export(capture, "apc"))["counters"]


def test_a_preloaded_family_finds_the_recorder(tmp_path):
    capture, _ = recorded(tmp_path, "-F", 0, "--", "env", f"LD_PRELOAD={PRELOAD}", UNAWARE, "family", 40)
    figures = report(capture)
    assert samples(figures)["childs_work"] > 0 and samples(figures)["work"] > 0
    assert len(figures["counters"]["sampler_cpu_time"]["tasks"]) == 2 and not list(tmp_path.glob("*.sampler"))


def test_a_recorder_that_comes_late_gets_what_follows(tmp_path):
    with in_background(SAMPLED, "work_and_rest", 60_000, "-", "cpu") as program:
        wait_until(lambda: len(os.listdir(f"/proc/{program.pid}/task")) > 1, "the program to start")
        capture, _ = recorded(tmp_path, "-F", 0, "-p", program.pid, "-t", 1.5)
    figures = report(capture)
    assert 0 < total(figures, "cpu_time") <= figures["duration_ns"] + MS and samples(figures)["work"] > 0


def test_a_tick_does_not_wait_for_a_fork_that_waits_for_its_thread(tmp_path, monkeypatch):
    site = Site(tmp_path, monkeypatch)
    with Program(SAMPLED, "slow_fork", "200", "-") as program:
        assert program.process.stdout.readline() == "ready\n"
        with site.recording():
            print(file=program.process.stdin, flush=True)
            assert program.process.wait(30) == 0
        (result,) = results_in(program.process.stdout.read())
    figures = site.report()
    assert figures["lost"] == result["lost"] > 0 and spans(figures)["work"] == 1


def test_ticks_use_the_threads_signal_stack():
    (result,) = results_in(run("signal_stack", 30, "-", program=SAMPLED).stdout)
    assert result["signals"] == result["ticks"] > 0


@pytest.mark.full
def test_a_recorder_that_hangs_costs_counted_calls_and_the_program_goes_on(tmp_path):
    script = f"while [ ! -e go ]; do touch ready; sleep 0.01; done; {SAMPLED} calls 200000 - > part; mv part result"
    with in_background(GHARIAL, "record", "-o", "run.apc", "-F", 0, "--", "sh", "-c", script, cwd=tmp_path) as recorder:
        wait_until((tmp_path / "ready").exists, "the command")
        recorder.send_signal(signal.SIGSTOP)
        (tmp_path / "go").touch()
        wait_until((tmp_path / "result").exists, "the program to end")
        recorder.send_signal(signal.SIGCONT)
        assert recorder.wait(60) == 0
    (result,) = results_in((tmp_path / "result").read_text())
    figures = report(tmp_path / "run.apc")
    assert figures["lost"] == result["lost"] > 0 and 0 < spans(figures)["leaf"] < 400_000


def test_with_no_recorder_the_result_is_still_given():
    printed = run("pages", 300, "-", program=SAMPLED).stdout
    assert [results_in(printed)[1][field] for field in ("minor_faults", "lost", "error")] == [300, 0, 0]
