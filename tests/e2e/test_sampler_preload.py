"""The thread sampler in programs that know nothing of it."""

import pytest
from harness import PROGRAMS, report, run
from sampler_support import MS, preloaded, preloading, sampler_notes, samples, spans, total


def test_n_more_pages_show_n_more_faults(tmp_path):
    faults = []
    for pages in (1, 5001):
        (tmp_path / str(pages)).mkdir()
        faults.append(total(report(preloaded(tmp_path / str(pages), "faults", pages)), "minor_faults"))
    # Which pages of the libraries come in together differs from run to run.
    assert faults[1] - faults[0] == pytest.approx(5000, abs=10)


def test_each_threads_allocations_are_counted(tmp_path):
    figures = report(preloaded(tmp_path, "allocate", 10_000))
    tasks = figures["counters"]["sampler_allocations"]["tasks"]
    (tid,) = (tid for tid, task in tasks.items() if task["name"] == "allocator")
    assert (total(figures, "allocations", tid), total(figures, "allocated_bytes", tid)) == (40_000, 10_000_000)
    assert figures["complete"] and len(tasks) == 3


def test_the_main_thread_alone(tmp_path):
    figures = report(preloaded(tmp_path, "allocate", 10, threads="main", perf=0, period_us=2000))
    assert [task["name"] for task in figures["counters"]["sampler_cpu_time"]["tasks"].values()] == ["unaware"]
    assert "CPU time by a POSIX timer" in sampler_notes(figures) and "of 500 Hz" in sampler_notes(figures)


def test_ticks_cut_no_wait_short_and_the_profile_has_each(tmp_path):
    own = samples(report(preloaded(tmp_path, "waits", 60, mode="wall")), "self")
    for wait in ("usleep", "poll", "select"):
        assert sum(count for name, count in own.items() if wait in name) >= 55, own


def test_ticks_cut_no_rarer_wait_short(tmp_path):
    own = samples(report(preloaded(tmp_path, "rarer-waits", 60, mode="wall")), "self")
    assert sum(count for name, count in own.items() if "semtimedop" in name) >= 55, own


def test_with_no_recorder_it_adds_no_thread(tmp_path):
    status = run("/proc/self/status", program="cat", cwd=tmp_path, env=preloading(tmp_path)).stdout
    assert "\nThreads:\t1\n" in status and len(list(tmp_path.glob("gharial-*.sampler"))) == 1


@pytest.mark.parametrize("calls", [1, 0])
def test_an_instrumented_program_needs_no_linking(tmp_path, calls):
    figures = report(preloaded(tmp_path, "work", 30, program=PROGRAMS / "unaware_instrumented", calls=calls))
    assert [spans(figures).get(name, 0) for name in ("main", "work")] == [calls, calls]
    assert ("main" in samples(figures)) == bool(calls)


def test_forks_and_execs_share_one_file(tmp_path):
    figures = report(preloaded(tmp_path, "family", 40, status=7))
    assert figures["complete"] and figures["warnings"] == [] and "3 runs" in sampler_notes(figures)
    assert samples(figures)["childs_work"] > 0 and samples(figures)["work"] > 0
    assert total(figures, "cpu_time") >= 78 * MS


@pytest.mark.parametrize("shell", ["bash", "sh"])
def test_a_scripts_programs_are_followed(tmp_path, shell):
    script = f"exec 3>out; cd /; {PROGRAMS}/unaware work 30 | cat; echo done >&3"
    figures = report(preloaded(tmp_path, "-c", script, program=shell))
    names = {task["name"] for task in figures["counters"]["sampler_cpu_time"]["tasks"].values()}
    assert figures["complete"] and names == {shell, "unaware", "cat"} and samples(figures)["work"] > 0
    assert (tmp_path / "out").read_text() == "done\n"


def test_a_library_that_was_unloaded_has_its_names(tmp_path):
    assert samples(report(preloaded(tmp_path, "library", 40, PROGRAMS / "loadable.so")))["in_library"] > 0


@pytest.mark.parametrize("perf", [1, 0])
def test_files_that_take_its_descriptors_are_left_alone(tmp_path, perf):
    (tmp_path / "own").write_text("x" * 1000)
    figures = report(preloaded(tmp_path, "daemon", 40, tmp_path / "own", perf=perf))
    assert figures["complete"] and total(figures, "cpu_time") >= 40 * MS
    assert (tmp_path / "own").read_text() == "x" * 1000


def test_with_no_settings_it_names_its_file(tmp_path):
    said = run("work", 5, program=PROGRAMS / "unaware", cwd=tmp_path, env=preloading(tmp_path)).stderr
    (path,) = tmp_path.glob("gharial-*.sampler")
    assert f"writing {path.name}" in said and report(path)["complete"]


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"mode": "fast"}, "GHARIAL_SAMPLER_MODE is 'fast', and must be cpu or wall"),
        ({"period_us": "1ms"}, "GHARIAL_SAMPLER_PERIOD_US is '1ms', and must be a whole number from 100"),
        ({"period_us": -5}, "must be a whole number"),
        ({"period": 5}, "GHARIAL_SAMPLER_PERIOD is no setting"),
        ({"output": "precious"}, "cannot write precious: it exists"),
        ({"output": "absent/file"}, "No such file or directory"),
        ({"output": "/dev/null"}, "not a regular file"),
        ({"output": "file", "signal": 9}, "that signal cannot be handled"),
    ],
)
def test_a_bad_setting_is_named_and_the_program_still_runs(tmp_path, settings, complaint):
    (tmp_path / "precious").write_text("kept")
    result = run("hello", program="/bin/echo", cwd=tmp_path, env=preloading(tmp_path, **settings))
    assert complaint in result.stderr and result.stdout == "hello\n"
    assert (tmp_path / "precious").read_text() == "kept"
