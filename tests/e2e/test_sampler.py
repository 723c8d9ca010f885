"""The thread sampler in a program that links it, on the real kernel."""

import errno
import os
import resource
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from harness import BUILD, PROGRAMS, needs_root, report, run
from installed import as_outsider
from sampler_support import MS, PARANOID, needs_all_of_perf, play, sampler_notes, samples, spans, stripped, total

PERF = pytest.param("perf", marks=needs_all_of_perf)
both_sources = pytest.mark.parametrize("source", [PERF, "denied"])
both_modes = pytest.mark.parametrize("mode", ["wall", "cpu"])


def limited(which, most):
    return {"preexec_fn": lambda: resource.setrlimit(which, (most, most))}


@both_modes
@both_sources
def test_n_fresh_pages_show_n_faults(tmp_path, mode, source):
    path, (warm_up, result) = play(tmp_path, "pages", 5000, mode, source)
    assert (result["minor_faults"], result["major_faults"]) == (5000, 0)
    assert result["has_perf_timer"] == result["has_perf_counters"] == (source == "perf")
    figures = report(path)
    assert figures["complete"] and figures["lost"] == 0 and figures["warnings"] == []
    assert total(figures, "minor_faults") == 5000 + warm_up["minor_faults"]
    for name, field in (("cpu_time", "cpu_ns"), ("context_switches", "context_switches")):
        assert total(figures, name) == warm_up[field] + result[field]
    assert "sampler_allocations" not in figures["counters"]


@both_sources
def test_pages_from_a_disk_are_major_faults(tmp_path, source):
    if run("-f", "-c", "%T", tmp_path, program="stat").stdout.strip() in ("tmpfs", "ramfs"):
        pytest.skip("the temporary folder is in memory")
    path, (result,) = play(tmp_path, "file_pages", 50, "cpu", source)
    assert result["major_faults"] == total(report(path), "major_faults") > 0
    # The kernel gives up a fault for a signal, and then counts its second try, which is minor.
    assert 50 - result["ticks"] <= result["major_faults"] <= 50 <= result["major_faults"] + result["minor_faults"]


@both_sources
def test_each_nap_is_a_switch(tmp_path, source):
    path, (result,) = play(tmp_path, "naps", 20, source)
    assert 20 <= result["context_switches"] == report(path)["threads"][0]["context_switches"]


@both_sources
def test_wall_time_ticks_through_a_sleep(tmp_path, source):
    path, (result,) = play(tmp_path, "work_and_rest", 100, source)
    assert result["rate"] == pytest.approx(result["ticks"] / result["wall_ns"] * 1e9, abs=0.01)
    figures = report(path)
    assert figures["sampled_events"] == ["sampler:wall-time"]
    assert figures["samples"] == pytest.approx(result["wall_ns"] / MS, rel=0.1)
    assert samples(figures)["rest"] == pytest.approx(spans(figures, "total_ns")["rest"] / MS, rel=0.3)
    assert figures["providers"]["sampler"]["poll_rate"] == pytest.approx(result["rate"])
    timer = "a perf timer, counters from perf" if source == "perf" else "a POSIX timer, counters from getrusage"
    assert f"wall time by {timer}: {result['rate']:.1f} Hz achieved of 1000 Hz" in sampler_notes(figures)


@both_sources
def test_cpu_time_does_not(tmp_path, source):
    # Long enough for a hundred ticks of a POSIX timer on a busy machine: twenty cannot rank two functions.
    path, (result,) = play(tmp_path, "work_and_rest", 1200, "cpu", source)
    assert result["cpu_ns"] >= 1195 * MS and result["wall_ns"] >= 2400 * MS
    assert result["rate"] == pytest.approx(result["ticks"] / result["cpu_ns"] * 1e9, abs=0.01)
    # A POSIX timer has the kernel's tick, which may be 100 Hz.
    assert (500 if source == "perf" else 25) < result["rate"] < 1010
    figures = report(path)
    assert figures["sampled_events"] == ["sampler:cpu-time"] and figures["samples"] == result["ticks"]
    own = samples(figures, "self")
    assert own["work"] > own["other_work"] > 0 and samples(figures).get("rest", 0) <= 1


@needs_all_of_perf
def test_the_period_and_the_timer_can_be_chosen(tmp_path):
    path, (result,) = play(tmp_path, "work_and_rest", 100, "slow", "posix", "no-calls")
    assert (result["has_perf_timer"], result["has_perf_counters"]) == (0, 0) and 0 < result["rate"] <= 100
    assert spans(report(path)) == {} and "of 100 Hz" in sampler_notes(report(path))


@needs_root
@both_modes
def test_it_needs_no_root(mode):
    with tempfile.TemporaryDirectory() as name:
        os.chown(name, 65534, 65534)
        program = shutil.copy(PROGRAMS / "sampled", name)
        os.chmod(program, 0o755)
        path, (_, result) = play(Path(name), "pages", 500, mode, program=program, user=65534, group=65534)
        assert result["minor_faults"] == 500 and result["ticks"] > 0
        level = int(PARANOID.read_text()) if PARANOID.exists() else 3
        if level <= 2:
            assert result["has_perf_timer"] == (mode == "cpu" or level <= 0)
            assert result["has_perf_counters"] == (level <= 1)
            assert ("skips the kernel" in sampler_notes(report(path))) == (mode == "cpu" and level == 2)
        assert path.stat().st_mode & 0o777 == 0o600


def test_every_call_is_recorded(tmp_path):
    path, (result,) = play(tmp_path, "calls", 100_000)
    figures = report(path)
    assert spans(figures) == {"tree": 1, "branch": 100_000, "leaf": 200_000}
    times = spans(figures, "total_ns")
    assert result["wall_ns"] > times["tree"] > times["branch"] > times["leaf"] > 0
    assert result["lost"] == 0 and not any(spans(figures, "unfinished").values())
    # The sampler's own buffer has 32 pages.
    assert result["minor_faults"] < 10


def test_a_call_lasts_as_long_as_the_clock_says(tmp_path):
    path, (result,) = play(tmp_path, "work_and_rest", 120, "cpu")
    times = spans(report(path), "total_ns")
    assert times["rest"] >= 120 * MS and times["work"] >= 90 * MS and times["other_work"] >= 30 * MS
    assert times["rest"] + times["work"] + times["other_work"] <= result["wall_ns"]


def test_calls_left_by_longjmp_are_unfinished(tmp_path):
    figures = report(play(tmp_path, "jumps", 5)[0])
    assert spans(figures) == {"catch_jump": 1, "descend": 5, "branch": 1, "leaf": 2}
    assert spans(figures, "unfinished") == {"catch_jump": 0, "descend": 5, "branch": 0, "leaf": 0}


def test_calls_in_the_programs_own_handlers_are_kept_or_counted(tmp_path):
    path, (result,) = play(tmp_path, "alarms", 100_000)
    figures = report(path)
    counts = spans(figures)
    assert (counts["branch"], counts["leaf"]) == (100_000, 200_000)
    assert 0 < result["signals"] == counts.get("on_own_signal", 0) + result["lost"] / 2
    assert figures["lost"] == result["lost"]


def test_a_stripped_programs_functions_stay_apart(tmp_path):
    path, _ = play(tmp_path, "calls", 10, program=stripped(PROGRAMS / "sampled", tmp_path / "bare"))
    counts = spans(report(path))
    assert sorted(counts.values()) == [1, 10, 20] and all(name.startswith("bare+0x") for name in counts)


@both_sources
def test_errno_is_kept_and_closed_descriptors_cost_no_data(tmp_path, source):
    path, (result,) = play(tmp_path, "keeps_errno", 15, source)
    assert result["error"] == 0 and result["cpu_ns"] >= 15 * MS and (source == "perf" or result["ticks"] > 0)
    assert report(path)["complete"]


@both_modes
def test_many_threads_with_few_descriptors(tmp_path, mode):
    path, results = play(tmp_path, "threads", 48, mode, **limited(resource.RLIMIT_NOFILE, 128))
    figures = report(path)
    tasks = figures["counters"]["sampler_minor_faults"]["tasks"]
    assert figures["complete"] and spans(figures)["touch_fresh_pages"] == len(tasks) == 96
    assert all(task["name"] == "toucher" and 200 <= task["sum"] <= 215 for task in tasks.values())
    assert results and all(tasks[str(result["tid"])]["sum"] == result["minor_faults"] for result in results)
    assert not all(result["has_perf_counters"] for result in results)


@both_sources
def test_a_thread_is_started_and_stopped_by_another(tmp_path, source):
    path, results = play(tmp_path, "another", 700, source)
    assert len(results) == 2
    for result in results:
        assert result["tid"] != result["pid"] and 700 <= result["minor_faults"] <= 715 and result["cpu_ns"] >= 19 * MS
    figures = report(path)
    assert [thread["name"] for thread in figures["threads"]] == ["worker"]
    assert figures["complete"] and (spans(figures)["branch"], spans(figures)["touch_fresh_pages"]) == (20_000, 2)


def test_a_busy_thread_is_restarted_and_left_to_the_exit(tmp_path):
    path, results = play(tmp_path, "restarts", 30)
    figures = report(path)
    assert len(results) == 30 and figures["complete"] and figures["lost"] == 0
    assert set(spans(figures)) <= {"call_for_ever", "tree", "branch", "leaf"} and "31 runs" in sampler_notes(figures)


@both_sources
def test_a_child_of_fork_starts_afresh_in_the_same_file(tmp_path, source):
    path, (child, parent) = play(tmp_path, "forks", 100, source)
    figures = report(path)
    counts = spans(figures)
    assert figures["complete"] and (counts["branch"], counts["work"]) == (100, 2) and "other_work" not in counts
    for result in (child, parent):
        assert result["ticks"] > 0 and total(figures, "cpu_time", result["tid"]) == result["cpu_ns"]
    assert {thread["pid"] for thread in figures["threads"]} == {child["pid"], parent["pid"]}


@both_sources
def test_the_programs_own_handler_gets_its_signals_and_no_ticks(tmp_path, source):
    _, (result,) = play(tmp_path, "shares_signal", 10, source)
    assert result["signals"] == 10 and result["ticks"] > 0


def test_a_runtime_supplies_allocations_that_wrap(tmp_path):
    path, (result,) = play(tmp_path, "runtime", 10)
    figures = report(path)
    assert (result["allocations"], result["allocated_bytes"]) == (10, 480)
    assert (total(figures, "allocations"), total(figures, "allocated_bytes")) == (10, 480)


def test_a_killed_program_leaves_all_but_its_last_moments(tmp_path):
    figures = report(play(tmp_path, "killed", 300, status=-signal.SIGKILL)[0])
    assert not figures["complete"] and "was never stopped" in figures["damage"]["reason"]
    assert total(figures, "cpu_time") >= 150 * MS and spans(figures, "unfinished")["work"] == 1


def test_a_full_file_is_an_error_and_the_program_goes_on(tmp_path):
    path, (result,) = play(tmp_path, "calls", 50_000, **limited(resource.RLIMIT_FSIZE, 500_000))
    assert result["error"] == errno.EFBIG and result["lost"] > 200_000
    figures = report(path)
    assert not figures["complete"] and 0 < spans(figures)["leaf"] < 100_000


def test_mistakes_are_refused(tmp_path):
    path, _ = play(tmp_path, "mistakes", 3)
    assert report(path)["complete"] and spans(report(tmp_path / "second"))["branch"] == 3
    before = path.read_bytes()
    assert "File exists" in run("calls", 1, path, program=PROGRAMS / "sampled", status=1).stderr
    assert path.read_bytes() == before


PROGRAM = """#include <gharial/sampler.h>
void hello(void) {}
int main(void) {
    if (gharial_sampler_open("run.sampler") != 0 || gharial_sampler_start(0, NULL) != 0) return 1;
    for (int i = 0; i < 20000; ++i) hello();
}
"""
PROJECT = """cmake_minimum_required(VERSION 3.20)
project(app CXX)
find_package(gharial REQUIRED)
add_executable(app app.cpp)
target_compile_options(app PRIVATE -finstrument-functions)
target_link_libraries(app PRIVATE gharial::sampler)
"""
WITH_PKG_CONFIG = """cc -finstrument-functions -o app app.c $(pkg-config --variable=source gharial-sampler) \\
    $(pkg-config --variable=source gharial-annotate) $(pkg-config --cflags --libs gharial-sampler)"""


@pytest.mark.parametrize(
    "script",
    [WITH_PKG_CONFIG, pytest.param("cmake -S . -B out && cmake --build out && cp out/app .", marks=pytest.mark.full)],
    ids=["pkg-config", "cmake"],
)
def test_an_outsider_builds_it_from_the_installed_sdk(tmp_path, script):
    prefix = tmp_path / "prefix"
    run("--install", BUILD, "--prefix", prefix, "--component", "sdk", program="cmake")
    for name, text in {"app.c": PROGRAM, "app.cpp": PROGRAM, "CMakeLists.txt": PROJECT}.items():
        (tmp_path / name).write_text(text)
    as_outsider(script + " && ./app", tmp_path, prefix)
    figures = report(tmp_path / "run.sampler")
    assert figures["complete"] and {name.split("(")[0]: n for name, n in spans(figures).items()}["hello"] == 20000
