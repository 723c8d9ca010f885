"""The exports in their real readers."""

import csv
import io
import os
import re
import shutil

import pytest
from capture_builder import figures_of
from cpu_support import needs_perf
from export_support import (
    REFERENCE_CAPTURES,
    column,
    export,
    off_cpu_of,
    reference_capture,
    spans_of,
    varied_capture,
    written,
)
from harness import PROGRAMS, needs_root, run

TRACE_PROCESSOR = os.environ.get("GHARIAL_TRACE_PROCESSOR") or shutil.which("trace_processor_shell")
RECORDINGS = {
    "process": ["--off-cpu", "--compress"],
    "process events": ["-e", "sched/sched_switch,sched/sched_waking,raw_syscalls/*"],
    "system events": ["-a", "-e", "sched/sched_switch,sched/sched_waking,irq/*,power/cpu_idle"],
}

pytestmark = pytest.mark.full


@pytest.fixture(
    params=[
        "varied",
        *REFERENCE_CAPTURES,
        *(pytest.param(name, marks=[needs_perf, needs_root]) for name in RECORDINGS),
    ]
)
def capture(request, tmp_path):
    if request.param in REFERENCE_CAPTURES:
        return reference_capture(tmp_path, request.param)
    if request.param == "varied":
        return written(varied_capture(), tmp_path / "a.apc")
    run("record", "-o", tmp_path / "a.apc", *RECORDINGS[request.param], "--", PROGRAMS / "three_quarters", 300)
    return tmp_path / "a.apc"


@pytest.mark.skipif(not shutil.which("go"), reason="needs go")
def test_go_tool_pprof(capture):
    figures = figures_of(capture)
    flags = ["-top", "-noinlines", "-nodefraction=0", "-nodecount=0"]
    result = run("tool", "pprof", *flags, export(capture, "pprof"), program="go")
    assert not result.stderr and f"of {figures['samples']} total" in result.stdout
    rows = re.findall(r"^ *(\d+) +\S+% +\S+% +\d+ +\S+% +(.*)", result.stdout, re.M)
    assert {name: int(flat) for flat, name in rows if flat != "0"} == column(figures["functions"], "name", "self")


def queried(trace, queries):
    """{label: {key: value}}, from {label: a query that gives keys and values}."""
    parts = (f"select '{label}' as label, * from ({query})" for label, query in queries.items())
    (trace.parent / "query.sql").write_text(" union all ".join(parts))
    output = run("-q", trace.parent / "query.sql", trace, program=TRACE_PROCESSOR, timeout=600).stdout
    answers = {label: {} for label in queries}
    for label, key, value in list(csv.reader(io.StringIO(output.strip())))[1:]:
        answers[label][key] = float(value)
    return answers


@pytest.mark.skipif(not TRACE_PROCESSOR, reason="needs trace_processor_shell on PATH or in GHARIAL_TRACE_PROCESSOR")
@pytest.mark.parametrize("flags", [[], ["--cpu", "0,1", "--from", "2us"]], ids=["whole", "filtered"])
def test_trace_processor(capture, flags):
    flags = [*flags, "--no-inline"]
    figures = figures_of(capture, *flags)
    severities = "'error'" if figures["lost"] else "'error', 'data_loss'"
    counters = "from counter join counter_track t on track_id = t.id where t.type != 'perf_counter_track' group by 1"
    found = queried(
        export(capture, "perfetto", *flags),
        {
            "errors": f"select name, value from stats where severity in ({severities}) and value > 0",
            "functions": "select f.name, count(*) from perf_sample join stack_profile_callsite c on callsite_id = c.id "
            "join stack_profile_frame f on frame_id = f.id group by 1",
            "values": f"select name, count(*) {counters}",
            "sums": f"select name, printf('%.17g', sum(value)) {counters}",
            "spans": "select name, count(*) from slice where category = 'span' group by 1",
            "span time": "select name, sum(dur) from slice where category = 'span' group by 1 having sum(dur) != 0",
            "waits": "select name, sum(dur) from slice where category = 'off_cpu' group by 1 having sum(dur) != 0",
            "events": "select name, count(*) from ftrace_event group by 1",
            "runs": "select tid, count(*) from sched join thread using (utid) where tid != 0 group by 1",
        },
    )
    assert found["errors"] == {}
    assert found["functions"] == column(figures["functions"], "name", "self")
    for name, counter in figures["counters"].items():
        tracks = [track for track in found["values"] if track.split(" [")[0] == name]
        assert sum(found["values"][track] for track in tracks) == counter["values"], name
        assert sum(found["sums"][track] for track in tracks) == pytest.approx(counter["sum"] * counter["multiplier"])
    assert (found["spans"], found["span time"]) == spans_of(figures)
    assert found["waits"] == off_cpu_of(figures)
    for path, count in figures["events"].items():
        assert found["events"].get(path, found["events"].get(path.split("/")[-1])) == count, path
    assert found["runs"] or not any(thread["context_switches"] for thread in figures["threads"])
