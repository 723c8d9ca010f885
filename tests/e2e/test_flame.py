"""`export --format folded` and `--format svg`."""

import re
from collections import Counter
from xml.etree import ElementTree

import pytest
from capture_builder import Capture, comm, figures_of, fork, sample, self_counts, switch, tools
from flame_support import MS, REFERENCES, SVG, exported, folded, frames_in, profile, reference
from test_off_cpu import recording, wait
from test_symbols_sources import nested

STACKS = {"main;parse;lex": 50, "main;parse": 10, "main;draw": 30, "main;draw;draw": 9, "main": 1}


def weight_of(frame):
    return int(frame.figures.split()[0])


def self_counts_of(stacks):
    counts = Counter()
    for stack, weight in stacks.items():
        counts[[name for name in stack.split(";") if not name.endswith("_[i]")][-1]] += weight
    return counts


def test_folded_stacks_start_with_the_thread_and_are_in_order(tmp_path):
    capture = profile(STACKS)
    capture.perf(fork(100, 100, 101), comm("worker", tid=101, time=1), sample(0x1008, tid=101))
    capture.perf(fork(100, 100, 102), comm("worker", tid=102, time=1), sample(0x1008, tid=102))
    path = capture.write(tmp_path / "a.apc")
    assert exported(path, "folded").stdout.splitlines() == [
        "app;main 1",
        "app;main;draw 30",
        "app;main;draw;draw 9",
        "app;main;parse 10",
        "app;main;parse;lex 50",
        "worker;main 2",
    ]
    assert self_counts_of(folded(path)) == self_counts(figures_of(path))
    assert folded(path, "--thread", "worker") == {"worker;main": 2}
    assert folded(path, "--thread", "app", "--from", "45ms", "--to", "52ms") == {
        "app;main;parse": 2,
        "app;main;parse;lex": 5,
    }


def test_frames_are_as_wide_as_their_samples(tmp_path):
    frames = frames_in(exported(profile(STACKS).write(tmp_path / "a.apc"), "svg").stdout)
    assert {";".join(path[1:]): frame.figures for path, frame in frames.items()} == {
        "": "100 samples, 100.00%",
        "main": "100 samples, 100.00%",
        "main;draw": "39 samples, 39.00%",
        "main;draw;draw": "9 samples, 9.00%",
        "main;parse": "60 samples, 60.00%",
        "main;parse;lex": "50 samples, 50.00%",
    }
    for path, frame in frames.items():
        assert frame.width == pytest.approx(frames[()].width * weight_of(frame) / 100, abs=1)
        assert frame.label == ("all", *path)[-1]
    draw, parse = frames["app", "main", "draw"], frames["app", "main", "parse"]
    assert draw.x + draw.width < parse.x


def test_inlined_functions_are_marked(tmp_path):
    path = nested(tmp_path / "program").capture("in_inner").write(tmp_path / "a.apc")
    assert folded(path) == {"[unknown];outer;middle_[i];inner_[i]": 1}
    assert folded(path, "--no-inline") == {"[unknown];outer": 1}
    frames = frames_in(exported(path, "svg").stdout)
    assert frames["[unknown]", "outer", "middle"].figures == "1 samples, 100.00%, inlined"


def test_off_cpu_time(tmp_path):
    capture = recording()
    capture.perf(*wait(100, 3 * MS, "pipe_read"), *wait(10 * MS, MS, "do_nanosleep"), *wait(20 * MS, 7, "pipe_read"))
    capture.perf(switch(True, time=30 * MS), switch(False, time=31 * MS), sample(0x1010))
    path = capture.write(tmp_path / "a.apc")
    stacks = folded(path, "--off-cpu")
    assert stacks == {
        "main;[caller];[waiter];pipe_read;__schedule": 3 * MS + 7,
        "main;[caller];[waiter];do_nanosleep;__schedule": MS,
        "main;[no stack]": MS,
    }
    frames = frames_in(exported(path, "svg", "--off-cpu").stdout)
    assert weight_of(frames[()]) == sum(stacks.values()) == figures_of(path)["off_cpu"]["total_ns"]
    assert frames["main", "[no stack]"].figures == "1000000 ns = 1 ms, 20.00%"
    assert folded(path) == {"main;[caller]": 1}


@pytest.mark.parametrize("kind", ["folded", "svg"])
def test_a_failure_keeps_the_old_file(tmp_path, kind):
    (tmp_path / "out").write_text("old")
    path = profile(STACKS).write(tmp_path / "a.apc")
    failed = tools("export", path, "--format", kind, "--off-cpu", "-o", tmp_path / "out", status=1)
    assert "record it with --off-cpu" in failed.stderr and (tmp_path / "out").read_text() == "old"


def test_names_stay_text(tmp_path):
    shown = {
        b"a;b": r"a\x3bb",
        b"]]></script><script>alert(1)</script>": "]]></script><script>alert(1)</script>",
        b"&amp \"q' <!-- (x) (y)": "&amp \"q' <!-- (x) (y)",
        b"\x1b[31mred\x07": r"\x1b[31mred\x07",
        b"bad\xff\xc3 \xef\xbf\xbe": r"bad\xff\xc3 \xef\xbf\xbe",
        "größe→".encode() * 40: "größe→" * 40,
        b"worker 12": r"worker\x2012",
    }
    path = profile({(name,): 1 for name in shown}, thread="# a\nb;").write(tmp_path / "<a>&\x1b.apc")
    assert folded(path) == {rf"\x23 a\x0ab\x3b;{text}": 1 for text in shown.values()}

    svg = exported(path, "svg").stdout
    names = {path[1]: frame for path, frame in frames_in(svg).items() if len(path) == 2}
    assert names.keys() == {text.replace(r"\x3b", ";").replace(r"\x20", " ") for text in shown.values()}
    assert re.fullmatch("(größe→){3}g?r?ö?ß?e?→?…", names["größe→" * 40].label)
    assert len(ElementTree.fromstring(svg).findall(f".//{SVG}script")) == 1
    assert "\x1b" not in svg and "\ufffd" not in svg


def test_no_samples(tmp_path):
    path = Capture().write(tmp_path / "a.apc")
    result = exported(path, "folded")
    assert result.stdout == "" and "no samples" in result.stderr
    assert [weight_of(frame) for frame in frames_in(exported(path, "svg").stdout).values()] == [0]


def test_a_cut_capture_gives_what_precedes_the_cut(tmp_path):
    capture = profile(STACKS)
    capture.perf(sample(0x1008))
    path = capture.write(tmp_path / "a.apc", end=None)
    data = path / "0000000000"
    data.write_bytes(data.read_bytes()[:-3])
    offset = str(figures_of(path)["damage"]["offset"])
    assert sum(folded(path).values()) == 100
    result = exported(path, "svg")
    texts = [text.text or "" for text in ElementTree.fromstring(result.stdout).findall(f"{SVG}text")]
    assert offset in result.stderr and any(offset in text for text in texts)


def test_only_the_narrowest_frames_of_a_huge_graph_are_left_out(tmp_path):
    stacks = {(f"f{i}", *["deep"] * 99): 1 for i in range(210)} | {("wide",) * 100: 2}
    svg = exported(profile(stacks).write(tmp_path / "a.apc"), "svg").stdout
    frames = frames_in(svg)
    assert len(frames) == 20_000 and "The 1102 narrowest frames are left out" in svg
    assert weight_of(frames["app",]) == 212 and weight_of(frames[("app",) + ("wide",) * 100]) == 2


@pytest.mark.parametrize("name", REFERENCES)
def test_reference_capture(tmp_path, name):
    path = reference(tmp_path, name)
    figures = figures_of(path)
    expected = Counter()
    for function in figures["functions"]:
        expected[function["name"]] += function["self"]
    assert self_counts_of(folded(path)) == expected
    assert weight_of(frames_in(exported(path, "svg").stdout)[()]) == figures["samples"] > 0
    if figures["off_cpu"]:
        assert sum(folded(path, "--off-cpu").values()) == figures["off_cpu"]["total_ns"]
