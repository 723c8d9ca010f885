"""Real recordings, cut short. test_report_bad_input.py does the same to captures that are made by hand."""

import random

import pytest
from capture_builder import figures_of, tools
from fault_support import (
    ENTER,
    STEADY,
    assert_no_value_is_skipped,
    load,
    needs_kernel_providers,
    providers,
    sampling_every_fault,
)
from harness import PROGRAMS, run

pytest_plugins = ["ftrace_support"]
pytestmark = [needs_kernel_providers, pytest.mark.usefixtures("lab", "tracefs")]
both_forms = pytest.mark.parametrize("form", [[], ["--compress"]], ids=["plain", "compressed"])


def totals(figures):
    spans = sum(span["count"] for span in figures["spans"])
    return figures["samples"], figures["events"].get(ENTER, 0), spans, assert_no_value_is_skipped(figures)


def cuts(capture, choose_sizes):
    """Yields each size, from the largest down, with the data file cut to it."""
    (file,) = capture.glob("0*")
    with file.open("r+b") as data:
        for size in sorted(set(choose_sizes(file.stat().st_size)), reverse=True):
            data.truncate(size)
            yield size


def check_cuts(capture, choose_sizes):
    """Returns the totals of the whole capture, and of each cut."""
    whole = figures_of(capture)
    assert whole["complete"]
    seen = [totals(whole)]
    for size in cuts(capture, choose_sizes):
        figures = figures_of(capture)
        assert not figures["complete"] and any("incomplete" in text for text in figures["warnings"]), size
        assert all(now <= before for now, before in zip(totals(figures), seen[-1], strict=True)), size
        seen.append(totals(figures))
    return seen


def record_everything(folder, form):
    flags = providers(folder, ["cpu_pmu", "ftrace", "annotate"], steady=STEADY)
    flags += [*sampling_every_fault(folder, "steady_value"), "-e", "syscall/getppid", *form]
    script = f"for round in 1 2 3; do {load(300, 300)}; {PROGRAMS / 'annotated'} 'spans s 10'; sleep 0.15; done"
    run("record", "-o", folder / "a.apc", *flags, "--", "sh", "-c", script)
    return folder / "a.apc"


@both_forms
def test_a_cut_keeps_what_came_before_from_every_kind_of_source(tmp_path, form):
    choose = random.Random(1).sample
    seen = check_cuts(record_everything(tmp_path, form), lambda size: [0, size - 1, *choose(range(size), 40)])
    shells_own, annotation_librarys_own = 1, 2
    assert seen[0][1:3] == (3 * (300 + annotation_librarys_own) + shells_own, 30) and seen[-1] == (0, 0, 0, 0)
    for column in zip(*seen, strict=True):
        assert any(0 < count < column[0] for count in column)


@both_forms
def test_every_output_is_made_from_a_cut_capture(tmp_path, form):
    capture = record_everything(tmp_path, form)
    for size in cuts(capture, lambda size: [size * 2 // 3, size // 3]):
        folder = tmp_path / str(size)
        folder.mkdir()
        for name in "perfetto", "pprof", "folded", "svg", "csv", "apc":
            tools("export", capture, "--format", name, "-o", folder / name)
        tools("report", capture, "--html", folder / "html")
        samples = figures_of(capture)["samples"]
        assert sum(int(line.split()[-1]) for line in (folder / "folded").read_text().splitlines()) == samples
        assert figures_of(folder / "apc")["samples"] == samples


@pytest.mark.full
@both_forms
def test_a_cut_at_every_byte(tmp_path, form):
    flags = providers(tmp_path, ["cpu_pmu"], steady={**STEADY, "rate": 20})
    flags += ["-C", "steady_value", "-F", 100, "--kernel", "no", "--set", "cpu_pmu.context_switches=no", *form]
    # Without the program, no report spends time on its symbols.
    program = tmp_path / "gone"
    program.write_bytes((PROGRAMS / "three_quarters").read_bytes())
    program.chmod(0o700)
    run("record", "-o", tmp_path / "a.apc", *flags, "--", program, 50)
    program.unlink()
    seen = check_cuts(tmp_path / "a.apc", range)
    assert seen[0][0] > 0 and seen[0][3] > 0 and seen[-1] == (0, 0, 0, 0)
