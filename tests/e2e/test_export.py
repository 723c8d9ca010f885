"""The export command, and what its formats have in common."""

import os
import pty
import random
import stat
import subprocess

import pytest
from capture_builder import START, TOOLS, Capture, comm, figures_of, mmap2, sample, tools
from cpu_support import needs_perf
from export_readers import Perfetto, Pprof, csv_rows
from export_support import (
    LEAF,
    MAIN,
    REFERENCE_CAPTURES,
    add_code,
    check_apc,
    check_pprof,
    check_totals,
    export,
    reference_capture,
    stack,
    table,
    varied_capture,
    written,
)
from harness import PROGRAMS, run

FILE_FORMATS = ["perfetto", "pprof", "csv"]


@pytest.fixture
def varied(tmp_path):
    return written(varied_capture(), tmp_path / "varied.apc")


def test_every_format_holds_the_reports_totals(varied):
    figures = check_totals(varied)
    assert figures["samples"] == 8 and len(figures["spans"]) == 4 and figures["off_cpu"]["total_ns"] > 0
    assert figures["syscalls"] and figures["interrupts"] and figures["events"]["test/tick"] == 30
    check_apc(varied, figures)


@pytest.mark.parametrize(
    ("flags", "samples"),
    [
        (["--from", "2us", "--to", "15us"], 5),
        (["--thread", "worker"], 2),
        (["--cpu", "0"], 6),
        (["--during", "draw"], 3),
    ],
)
def test_filters_apply_as_in_the_report(varied, flags, samples):
    assert check_totals(varied, *flags)["samples"] >= samples
    assert len(table(varied, "samples", *flags)) < 8


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[] if n == "app" else pytest.mark.full) for n in REFERENCE_CAPTURES]
)
def test_gatords_captures(tmp_path, name):
    assert check_totals(reference_capture(tmp_path, name))["samples"] > 0


@needs_perf
@pytest.mark.parametrize("flags", [["--compress", "--off-cpu"], ["--flight", 5]], ids=["compressed", "dump"])
def test_a_real_recording(tmp_path, flags):
    capture = tmp_path / "real.apc"
    run("record", "-o", capture, *flags, "--", PROGRAMS / "three_quarters", 200)
    figures = check_totals(capture)
    assert "hot" in {function["name"] for function in figures["functions"]}
    check_apc(capture, figures)
    profile = check_pprof(capture, figures)
    path, build_id = profile.binaries[0]
    assert path.endswith("/three_quarters") and build_id in run("-n", path, program="readelf").stdout
    lines = profile.add_up("samples", lambda _, locations: [locations[0][0][1:]])
    assert figures["lines"] and all(lines[line["file"], line["line"]] >= line["self"] for line in figures["lines"])


def test_a_cut_capture_gives_what_precedes_the_cut_and_says_where(varied):
    data = varied / "0000000000"
    data.write_bytes(data.read_bytes()[:-60])
    figures = check_totals(varied)
    where = f"incomplete from byte {figures['damage']['offset']}"
    for kind in [*FILE_FORMATS, "apc"]:
        assert where in tools("export", varied, "--format", kind, "-o", varied.parent / f"cut.{kind}").stderr
    assert where in " ".join(Pprof(varied.parent / "cut.pprof").comments)
    last = Perfetto(varied.parent / "cut.perfetto").slices_in("capture")[-1]
    assert last.name == "cut" and where in last.arguments["warnings"]
    assert where in (varied.parent / "cut.apc/counters.xml").read_text()


def test_losses_are_told_by_source_in_every_format(tmp_path):
    capture = varied_capture()
    capture.own("loss", 1, 7000, 0, 12)
    capture.own("loss", 1, 8000, 1, 5)
    path = written(capture, tmp_path / "lossy.apc")
    check_totals(path)
    told = "17 records were lost while recording: 12 of npu (buffer_full), 5 of npu (kernel)"
    for kind in [*FILE_FORMATS, "apc"]:
        assert told in tools("export", path, "--format", kind, "-o", tmp_path / f"out.{kind}").stderr
    assert f"warning: {told}" in Pprof(tmp_path / "out.pprof").comments
    assert told in (tmp_path / "out.apc/counters.xml").read_text()
    trace = Perfetto(tmp_path / "out.perfetto", START)
    assert [(each.time, each.arguments["provider"]) for each in trace.slices_in("loss")] == [
        (7000, "npu"),
        (8000, "npu"),
    ]
    assert trace.lost_samples == 5


def test_a_capture_with_nothing_in_it(tmp_path):
    path = written(Capture(), tmp_path / "empty.apc")
    check_apc(path, check_totals(path))
    assert "no samples" in tools("export", path, "--format", "pprof", "-o", tmp_path / "out").stderr
    assert "table of counters is empty" in tools("export", path, "--format", "csv", "-o", "-").stderr


def test_names_stay_text(tmp_path):
    capture = Capture()
    capture.provider(0, "npu")
    capture.perf(mmap2("[a\x1b[2J\n</script>]", 0x1000, 0x1000), comm(b'bad\xff"name'), sample(MAIN))
    capture.own("span", 0, 0, 10, 10, 0, 0, b"job\xc3\x00\xc3\xa9")
    path = written(capture, tmp_path / "names.apc")
    function, thread, span = r"[a\x1b[2J\x0a</script>]", r'bad\xff"name', "job\\xc3\\x00é"
    ((_, labels, locations),) = Pprof(export(path, "pprof")).samples
    assert (locations[0][0][0], labels["thread"]) == (function, thread)
    trace = Perfetto(export(path, "perfetto"))
    assert (trace.samples[0]["stack"], trace.threads[100][1]) == ((function,), thread)
    assert trace.slices_in("span")[0].name == span == table(path, "spans")[0]["name"]
    assert [(row["function"], row["thread"]) for row in table(path, "samples")] == [(function, thread)]


def test_csv_holds_no_formula_and_keeps_negative_numbers(tmp_path):
    names = ["=cmd|' /C calc'!A0", "+1", "-2+3", "@SUM(A1)", "  =1", "a;=1", 'a;"=1', "\t=1", 'x,"y"', "a-b=c"]
    capture = Capture()
    capture.provider(0, "=p")
    for name in names:
        capture.own("span", 0, 0, -5, 10, 0, 0, name)
    capture.values(10, {capture.counter("=c", units="@u", multiplier=0.5): -3})
    capture.own("floats", 20, capture.counter("f"), 0, 0, -2.5e-7)
    path = written(capture, tmp_path / "formulas.apc")
    rows = table(path, "spans")
    guarded = ["'" + name for name in names[:4]] + ["  '=1", "a;'=1", "a;\"'=1", r"\x09=1", *names[-2:]]
    assert [row["name"] for row in rows] == guarded and {row["time_ns"] for row in rows} == {"-5"}
    assert tools("export", path, "--format", "csv", "-o", "-").stdout.splitlines() == [
        "time_ns,counter,instance,task,value,scaled,units,provider",
        "10,'=c,0,,-3,-1.5,'@u,'=p",
        "20,f,0,,-2.5e-07,-2.5e-07,,'=p",
    ]


def test_csv_rows(varied):
    assert list(table(varied, "samples")[0].values()) == [
        *("1000", "0", "100", "100", "app", "1000", "[leaf]", "[leaf]", "[main];[work];[leaf]")
    ]
    gaps = [row for row in csv_rows(export(varied, "csv").read_text()) if row["value"] == ""]
    assert [(row["time_ns"], row["counter"], row["instance"], row["scaled"]) for row in gaps] == [
        ("3000", "npu_heat", "die", "")
    ]
    assert list(table(varied, "events")[-1].values()) == ["30000", "1", "100", "101", "worker", "test/tick", "n=-30"]


def test_pprof_has_time_waits_and_labels(varied):
    profile = Pprof(export(varied, "pprof"))
    assert profile.types == [("samples", "count"), ("cpu", "nanoseconds"), ("off_cpu", "nanoseconds")]
    assert (profile.default, profile.period, profile.duration) == ("samples", 1000, 50_000)
    values, labels, locations = max(profile.samples, key=lambda each: each[0]["samples"])
    assert values == {"samples": 5, "cpu": 5000, "off_cpu": 0}
    assert labels == {"process": "app", "thread": "app", "pid": "100", "tid": "100"}
    assert [location[0][0] for location in locations] == ["[leaf]", "[work]", "[main]"]
    assert Pprof(export(varied, "pprof", "--from", "10us", "--to", "30us")).duration == 20_000
    assert profile.add_up("off_cpu", lambda _, places: [places[0][0][0]])["[work]"] == 20_000
    assert Pprof(export(varied, "pprof", "--off-cpu")).default == "off_cpu"


def test_cut_stacks_are_marked(tmp_path):
    capture = Capture(attributes=("perf.max_stack", "2"))
    add_code(capture)
    capture.perf(stack(1, LEAF), stack(2, LEAF, MAIN))
    path = written(capture, tmp_path / "deep.apc")
    marks = Pprof(export(path, "pprof")).add_up("samples", lambda labels, places: [(len(places), labels.get("stack"))])
    assert marks == {(1, None): 1, (2, "cut"): 1}
    assert [each["error"] for each in Perfetto(export(path, "perfetto")).samples] == [0, 6]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--format", "xml"], "xml not in"),
        ([], "--format is required"),
        (["--format", "csv", "--table", "lines"], "lines not in"),
        (["--format", "pprof", "--table", "spans"], "--format pprof does not take --table"),
        (["--format", "csv", "--off-cpu"], "--format csv does not take --off-cpu"),
        (["--format", "apc", "--from", "1"], "--format apc does not take --from"),
        (["--format", "apc", "--thread", "a"], "--format apc does not take --thread"),
    ],
)
def test_a_wrong_command_line_names_its_fault(varied, tmp_path, flags, message):
    assert message in tools("export", varied, "-o", tmp_path / "out", *flags, status=2).stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("kind", FILE_FORMATS)
def test_only_a_whole_export_replaces_a_file(varied, tmp_path, kind):
    output = tmp_path / "out"
    output.write_text("mine")
    assert "not a capture" in tools("export", tmp_path, "--format", kind, "-o", output, status=1).stderr
    assert output.read_text() == "mine" and sorted(os.listdir(tmp_path)) == ["out", "varied.apc"]
    assert "No space left" in tools("export", varied, "--format", kind, "-o", "/dev/full", status=1).stderr
    tools("export", varied, "--format", kind, "-o", output)
    piped = subprocess.run([TOOLS, "export", varied, "--format", kind, "-o", "-"], capture_output=True, check=True)
    assert output.read_bytes() == piped.stdout and stat.S_IMODE(output.stat().st_mode) == 0o600


def test_off_cpu_needs_a_capture_that_has_it(tmp_path):
    path = written(Capture(), tmp_path / "a.apc")
    result = tools("export", path, "--format", "pprof", "--off-cpu", "-o", tmp_path / "out", status=1)
    assert "no off-CPU time" in result.stderr and not (tmp_path / "out").exists()


def test_no_file_of_a_capture_is_replaced(varied, tmp_path):
    before = figures_of(varied)
    (tmp_path / "link").symlink_to(varied / "events.xml")
    for output in (varied / "0000000000", tmp_path / "link"):
        assert "part of a capture" in tools("export", varied, "--format", "csv", "-o", output, status=1).stderr
    assert figures_of(varied) == before
    (tmp_path / "loose").symlink_to("absent")
    assert "leads nowhere" in tools("export", varied, "--format", "csv", "-o", tmp_path / "loose", status=1).stderr


def test_binary_formats_stay_off_a_terminal(varied):
    ours, theirs = pty.openpty()
    command = [TOOLS, "export", varied, "--format", "pprof", "-o", "-"]
    result = subprocess.run(command, stdout=theirs, stderr=subprocess.PIPE, text=True, timeout=60)
    os.close(ours)
    os.close(theirs)
    assert result.returncode == 2 and "terminal" in result.stderr


@pytest.mark.full
def test_random_damage_still_gives_exports_that_read(varied):
    data = varied / "0000000000"
    whole = data.read_bytes()
    places = [at for at in range(whole.index(b"FTRACE 2"), len(whole)) if whole[at] != 0]
    chance = random.Random(7)
    for attempt in range(100):
        damaged = bytearray(whole)
        for at in chance.sample(places, 3):
            damaged[at] = chance.choice([0, 0x7F, 0xFF, chance.randrange(256)])
        data.write_bytes(damaged)
        figures = figures_of(varied)
        assert len(Perfetto(export(varied, "perfetto")).samples) == figures["samples"], attempt
        assert sum(values["samples"] for values, _, _ in Pprof(export(varied, "pprof")).samples) == figures["samples"]
        copied = figures_of(export(varied, "apc", name=f"{attempt}.apc"))
        assert copied["complete"] == figures["complete"], attempt
        assert copied["samples_by_event"] == figures["samples_by_event"], attempt
