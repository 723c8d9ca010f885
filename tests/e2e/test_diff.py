"""`gharial diff`: its figures and its picture. test_diff_thresholds.py has --fail-if."""

import json
import random
import shutil
import stat

import pytest
from capture_builder import KERNEL, TARGET_ENDED, TIME_LIMIT, Capture, comm, figures_of, lost, mmap2, sample, tools
from cpu_support import needs_perf
from flame_support import MS, REFERENCES, frames_in, profile, reference
from harness import PROGRAMS, run
from test_symbols import Program

SECOND = 1000 * MS
BEFORE = {"main;parse": 300, "main;draw": 500, "main;old": 200}
AFTER = {"main;parse": 900, "main;draw": 510, "main;fresh": 90}


def ended(capture, path, length=2 * SECOND, kind=TARGET_ENDED):
    capture.own("end", length, "some words", kind, -1)
    return capture.write(path, end=None)


def pair(folder, a, b, lengths=(2 * SECOND, 2 * SECOND), **options):
    return ended(a, folder / "a.apc", lengths[0], **options), ended(b, folder / "b.apc", lengths[1], **options)


def diff(*arguments, **options):
    return json.loads(tools("diff", *arguments, "--json", **options).stdout)


def by_name(rows):
    return {row["name"]: row for row in rows}


def values(change):
    return pytest.approx((change["a"], change["b"]))


def rows_of(text, heading):
    """The words of each row of a table."""
    return [line.split() for line in text.partition(heading)[2].split("\n\n")[0].splitlines()[2:]]


def with_spans(durations, capture=None):
    """From {name: [duration]}."""
    capture = capture or Capture()
    capture.provider(0, "npu")
    capture.own("queue", 0, 0, "compute")
    for name, lengths in durations.items():
        for start, length in enumerate(lengths):
            capture.own("span", 0, 0, start, length, 100, 100, name)
    return capture


def with_counters(**counters):
    """Each is NAME=(its attributes, its values)."""
    capture = Capture()
    for name, (attributes, numbers) in counters.items():
        key = capture.counter(name, **attributes)
        for time, number in enumerate(numbers, 1):
            capture.values(time * MS, {key: number})
    return capture


def test_functions_by_time_rate_and_share(tmp_path):
    result = diff(*pair(tmp_path, profile(BEFORE), profile(AFTER), (SECOND, 2 * SECOND)))
    assert [function["name"] for function in result["functions"]] == ["parse", "old", "fresh", "draw", "main"]
    functions = by_name(result["functions"])
    parse = functions["parse"]
    assert (parse["self"]["change"], parse["self"]["relative"], parse["self"]["units"]) == (600 * MS, 2, "ns")
    assert values(parse["self"]) == (300 * MS, 900 * MS)
    assert values(parse["self_rate"]) == (300 * MS, 450 * MS)
    assert values(parse["self_share"]) == (0.3, 0.6)
    assert values(functions["main"]["total"]) == (1000 * MS, 1500 * MS)
    assert values(result["capture"]["time"]) == (1000 * MS, 1500 * MS)
    assert (functions["old"]["self"]["relative"], functions["fresh"]["self"]["relative"]) == (-1, None)
    assert [name for name, function in functions.items() if function["self"]["within_noise"]] == ["draw", "main"]
    assert (result["by"], result["warnings"]) == ("time", [])


def test_text(tmp_path):
    captures = pair(tmp_path, profile(BEFORE | {"main;tiny": 1}), profile(AFTER))
    text = tools("diff", *captures).stdout
    assert [" ".join(row) for row in rows_of(text, "by their own CPU time (4 of 5)")] == [
        "300 ms 900 ms +600 ms +200.0% 30.0% → 60.0% parse",
        "200 ms 0 s -200 ms gone 20.0% → 0.0% old",
        "0 s 90 ms +90 ms new 0.0% → 6.0% fresh",
        "500 ms 510 ms +10 ms noise 50.0% → 34.0% draw",
    ]
    assert [row[-1] for row in rows_of(text, "with all that they call")][:2] == ["parse", "main"]
    assert [row[-1] for row in rows_of(tools("diff", *captures, "--top", "1").stdout, "their own")] == ["parse"]
    assert "tiny" in tools("diff", *captures, "--top", "0").stdout
    by_share = rows_of(tools("diff", *captures, "--by", "share").stdout, "their own share")
    assert " ".join(by_share[0]) == "30.0% 60.0% +30.0 pp +100.2% 300 ms → 900 ms parse"


def test_the_sample_rate_makes_no_change(tmp_path):
    faster = profile({stack: 4 * count for stack, count in BEFORE.items()}, period=MS // 4)
    result = diff(*pair(tmp_path, profile(BEFORE), faster))
    assert by_name(result["functions"])["parse"]["self_samples"] == {"a": 300, "b": 1200}
    for function in result["functions"]:
        for measure in ("self", "total", "self_rate", "total_share"):
            assert function[measure]["change"] == pytest.approx(0, abs=1e-6) and function[measure]["within_noise"]


def test_timed_recordings_are_compared_by_rate(tmp_path):
    longer = profile({stack: 3 * count for stack, count in BEFORE.items()})
    captures = pair(tmp_path, profile(BEFORE), longer, (SECOND, 3 * SECOND), kind=TIME_LIMIT)
    assert (diff(*captures)["by"], diff(*captures, "--by", "time")["by"]) == ("rate", "time")
    rows = rows_of(tools("diff", *captures).stdout, "their own CPU time a second")
    assert len(rows) == 3 and all("noise" in row for row in rows)


def test_noise_hides_chance_and_not_a_real_change(tmp_path):
    """Both sides draw from the same 200 functions, at different rates. In B one more has doubled."""
    draw = random.Random(1)

    def drawn(samples, period, changed):
        names = draw.choices(range(200), [1 / (1 + rank) for rank in range(200)], k=samples)
        return profile({f"f{name}": names.count(name) for name in set(names)} | {"changed": changed}, period)

    captures = pair(tmp_path, drawn(2000, MS, 100), drawn(10000, MS // 5, 1000), (2100 * MS, 2200 * MS))
    functions = diff(*captures)["functions"]
    assert [function["name"] for function in functions if not function["self"]["within_noise"]] == ["changed"]
    assert any(abs(function["self"]["change"]) > function["self"]["noise"] / 2 for function in functions[1:])


def test_other_events_than_time(tmp_path):
    faults = [profile({"main": count}, period, config=2) for count, period in [(100, 50), (100, 100)]]
    a, b = pair(tmp_path, *faults)
    main = diff(a, b)["functions"][0]["self"]
    assert (main["a"], main["b"], main["units"]) == (5000, 10000, "events")

    mixed = diff(a, ended(profile(BEFORE), tmp_path / "timer.apc"))
    main = by_name(mixed["functions"])["main"]
    assert (mixed["by"], main["self"]["change"], main["self_share"]["change"]) == ("share", None, -1)
    assert "only functions' shares are compared" in mixed["warnings"][0]


def test_a_capture_with_no_sampling_is_not_one_with_no_time(tmp_path):
    result = diff(*pair(tmp_path, profile(BEFORE), Capture(timer=False)))
    assert {function["self"]["change"] for function in result["functions"]} == {None}
    assert result["warnings"] == ["B has no samples"]


def test_functions_match_across_builds(tmp_path):
    a = profile({"main;work.constprop.0;work.part.0": 50, "main;work.cold": 10, "main;app.colder": 5})
    b = profile({"main;work.isra.1": 60, "main;app.colder": 5})
    functions = by_name(diff(*pair(tmp_path, a, b))["functions"])
    assert functions.keys() == {"main", "work", "app.colder"}
    assert functions["work"]["self_samples"] == functions["work"]["total_samples"] == {"a": 60, "b": 60}


def test_a_name_is_told_apart_only_where_two_binaries_have_it(tmp_path):
    old, new = Program(tmp_path / "v1/app-old"), Program(tmp_path / "v2/app-new")
    a, b = pair(tmp_path, old.capture("first"), new.capture("first", "first"))
    assert [(row["binary"], row["self_samples"]) for row in diff(a, b)["functions"]] == [
        (str(new.path), {"a": 1, "b": 2})
    ]
    both = old.capture("first")
    both.perf(*(mmap2(new.path, **place, pid=200) for place in new.mappings), sample(new.at["first"], pid=200))
    text = tools("diff", a, ended(both, tmp_path / "both.apc")).stdout
    assert {" ".join(row[-3:]) for row in rows_of(text, "their own")} == {"first in app-old", "first in app-new"}


def rebuilt(folder, *flags):
    """Two captures of one path. The first one's build is left only under folder/old."""
    old = Program(folder / "app", *flags)
    a = ended(old.capture(*["first"] * 500, "main"), folder / "a.apc")
    kept = folder / "old" / old.path.relative_to("/")
    kept.parent.mkdir(parents=True)
    shutil.move(old.path, kept)
    new = Program(folder / "app", "-O1", "-fno-inline", "-falign-functions=256", *flags)
    return a, ended(new.capture(*["first"] * 1000, "main"), folder / "b.apc")


def self_samples(result):
    return {row["name"]: (row["self_samples"]["a"], row["self_samples"]["b"]) for row in result["functions"]}


def test_a_replaced_binary_counts_as_a_whole_until_its_build_is_given(tmp_path):
    a, b = rebuilt(tmp_path)
    result = diff(a, b, "--svg", tmp_path / "out.svg")
    assert self_samples(result) == {"[app]": (501, 1001)}
    assert "because A lacks its symbols" in result["warnings"][0] and "A: no symbols for" in result["warnings"][1]
    assert frames_in((tmp_path / "out.svg").read_text()).keys() == {(), ("[app]",)}
    assert self_samples(diff(b, a)) == {"[app]": (1001, 501)}
    for option in ("--debug-dir", "--sysroot-a"):
        result = diff(a, b, option, tmp_path / "old")
        assert (self_samples(result), result["warnings"]) == ({"first": (500, 1000), "main": (1, 1)}, [])
    assert self_samples(diff(b, a, "--sysroot-b", tmp_path / "old"))["first"] == (1000, 500)


def test_each_side_has_its_own_sysroot_where_there_are_no_build_ids(tmp_path):
    a, b = rebuilt(tmp_path, "-Wl,--build-id=none")
    assert self_samples(diff(a, b, "--sysroot-a", tmp_path / "old")) == {"first": (500, 1000), "main": (1, 1)}


def test_a_stripped_build_and_a_kernel_without_symbols_count_as_wholes(tmp_path):
    full, stripped = Program(tmp_path / "a/app"), Program(tmp_path / "b/app")
    stripped.split(tmp_path / "elsewhere")
    a, b = full.capture("first", "main"), stripped.capture("first")
    a.kallsyms("ffff0000 T vfs_read\nffff1000 T last\n")
    for capture in (a, b):
        capture.perf(sample(0xFFFF0010, mode=KERNEL))
    assert self_samples(diff(*pair(tmp_path, a, b))) == {"[app]": (2, 1), "[kernel]": (1, 1)}


def test_counters_are_compared_as_their_class_suits(tmp_path):
    increase, level = {"units": "B", "multiplier": 512}, {"class_": "absolute", "units": "°C", "multiplier": 0.001}
    incident = {"class_": "incident"}
    a = with_counters(
        disk=(increase, [10, 10]), heat=(level, [40_000, 60_000]), errors=(incident, []), same=(level, [1])
    )
    b = with_counters(disk=(increase, [5] * 8), heat=(level, [55_000] * 8), errors=(incident, [1]), same=(level, [1]))
    captures = pair(tmp_path, a, b, (SECOND, 2 * SECOND))
    counters = diff(*captures)["counters"]
    assert values(counters["disk"]["total"]) == (10240, 20480)
    assert (counters["disk"]["rate"]["change"], counters["disk"]["rate"]["units"]) == (0, "B/s")
    assert [values(counters["heat"][name]) for name in ("mean", "min", "max")] == [(50, 55), (40, 55), (60, 55)]
    assert "mean" not in counters["disk"] and "rate" not in counters["heat"]
    assert values(counters["errors"]["total"]) == (0, 1)
    rows = [" ".join(row) for row in rows_of(tools("diff", *captures).stdout, "Counters that changed (3 of 4)")]
    assert rows[:2] == ["disk total 10 KiB 20 KiB +10 KiB +100.0%", "rate 10 KiB/s 10 KiB/s 0 B/s +0.0%"]
    assert "heat mean 50 °C 55 °C +5 °C +10.0%" in rows


def test_a_counter_that_one_side_lacks_is_not_zero_there(tmp_path):
    a = with_counters(gone=({}, [1]), unread=({}, [1]), rescaled=({"units": "B"}, [1]))
    b = with_counters(added=({}, [1]), unread=({}, []), rescaled=({"units": "pages"}, [1]))
    result = diff(*pair(tmp_path, a, b))
    totals = {name: (row["total"]["a"], row["total"]["b"]) for name, row in result["counters"].items()}
    assert totals == {"gone": (1, None), "unread": (1, None), "rescaled": (1, None), "added": (None, 1)}
    assert result["warnings"] == ["rescaled is not compared: it has other units or another class in B"]


def test_spans(tmp_path):
    a = with_spans({"conv": [MS] * 100, "pool": [MS]})
    b = with_spans({"conv": [MS] * 190 + [9 * MS] * 10})
    captures = pair(tmp_path, a, b, (SECOND, 2 * SECOND))
    conv, pool = diff(*captures)["spans"]
    assert (conv["provider"], conv["queue"], conv["name"]) == ("npu", "compute", "conv")
    expected = {"count": (100, 200), "rate": (100, 100), "total": (100 * MS, 280 * MS), "mean": (MS, 1.4 * MS)}
    assert expected == {measure: values(conv[measure]) for measure in expected}
    relative = [conv[measure]["relative"] for measure in ("p50", "p90", "p99", "max")]
    assert relative == pytest.approx([0, 0, 8, 8], abs=0.1)
    assert (pool["count"]["b"], pool["p50"]["b"]) == (0, None)
    assert rows_of(tools("diff", *captures).stdout, "\nSpans")[0][:4] == ["compute/conv", "count", "100", "200"]


def test_filters_apply_to_both(tmp_path):
    captures = pair(tmp_path, profile(BEFORE), profile(AFTER))
    result = diff(*captures, "--from", "200ms", "--to", "400ms")
    assert self_samples(result) == {"parse": (100, 200), "draw": (100, 0), "main": (0, 0)}
    assert values(result["capture"]["duration"]) == (200 * MS, 200 * MS)
    assert values(result["capture"]["rate"]) == (SECOND, SECOND)


def test_the_graph_shows_what_grew_shrank_came_and_went(tmp_path):
    a = profile(BEFORE | {"main;less": 400})
    b = profile({stack: 2 * count for stack, count in (AFTER | {"main;less": 100}).items()}, MS // 2, thread="other")
    assert "Functions" in tools("diff", *pair(tmp_path, a, b), "--svg", tmp_path / "out.svg").stdout
    assert stat.S_IMODE((tmp_path / "out.svg").stat().st_mode) == 0o600
    frames = {path[-1]: frame for path, frame in frames_in((tmp_path / "out.svg").read_text()).items() if path}

    def look(frame):
        red, _, blue = bytes.fromhex(frame.colour[1:])
        return "red" if red > blue else "blue" if red < blue else "grey", frame.outlined

    assert {name: look(frame) for name, frame in frames.items()} == {
        "main": ("red", False),
        "parse": ("red", False),
        "less": ("blue", False),
        "draw": ("grey", False),
        "fresh": ("red", True),
        "old": ("blue", True),
    }
    for name, time in {"parse": 1200, "draw": 1010, "less": 500, "old": 200, "fresh": 90}.items():
        assert frames[name].width == pytest.approx(frames["main"].width * time / 3000, abs=1)
    assert frames["old"].figures == "200 ms → 0 s, gone; 200 → 0 samples"
    assert frames["draw"].figures == "500 ms → 510 ms, +2.0%, within noise; 500 → 1020 samples"


def test_names_stay_text(tmp_path):
    name = b"</svg>\x1b[2J\xff"
    a, b = (with_spans({name: [MS] * count}, profile({(name,): 50 * count})) for count in (1, 2))
    for capture in (a, b):
        capture.perf(comm(name))
        capture.own("command", name)
    captures = pair(tmp_path, a, b)
    result = tools("diff", *captures, "--fail-if", "span.count:*:+1", "--fail-if", "function.self:*:+1%", status=3)
    for text in (result.stdout, result.stderr):
        assert r"</svg>\x1b[2J\xff" in text and "\x1b" not in text and "\ufffd" not in text
    assert diff(*captures)["functions"][0]["name"] == "</svg>\x1b[2J\ufffd"
    assert (r"</svg>\x1b[2J\xff",) in frames_in(tools("diff", *captures, "--svg", "-").stdout)


def test_damage_and_losses_are_told(tmp_path):
    b = profile(AFTER)
    b.perf(lost(7))
    b.own("loss", 0, 5, 1, 7)
    a = profile(BEFORE).write(tmp_path / "a.apc", end=None)
    result = diff(a, ended(b, tmp_path / "b.apc"))
    assert (result["a"]["complete"], result["b"]["complete"], result["a"]["samples"]) == (False, True, 1000)
    assert result["warnings"] == ["B lost 7 records, so its figures may be low", "A: " + figures_of(a)["warnings"][0]]


def test_errors_name_the_side_and_keep_the_old_graph(tmp_path):
    a, b = pair(tmp_path, profile(BEFORE), profile(AFTER, thread="other"))
    (tmp_path / "out.svg").write_text("old")
    assert "B: " in tools("diff", a, tmp_path / "none.apc", "--svg", tmp_path / "out.svg", status=1).stderr
    assert "B: " in tools("diff", a, b, "--thread", "app", "--svg", tmp_path / "out.svg", status=1).stderr
    assert (tmp_path / "out.svg").read_text() == "old"
    assert "No such file" in tools("diff", a, b, "--svg", tmp_path / "none/out.svg", status=1).stderr
    assert "part of a capture" in tools("diff", a, b, "--svg", a / "0000000000", status=1).stderr
    for arguments in ([a], [a, b, "--by", "size"], [a, b, "--top", "-1"], [a, b, "--json", "--svg", "-"]):
        tools("diff", *arguments, status=2)


@needs_perf
def test_twice_the_work_at_another_sample_rate(tmp_path):
    a, b = tmp_path / "a.apc", tmp_path / "b.apc"
    run("record", "-o", a, "-F", 2003, "--", PROGRAMS / "three_quarters", 500)
    run("record", "-o", b, "-F", 499, "--", PROGRAMS / "three_quarters", 1000)
    result = json.loads(run("diff", a, b, "--json", "--fail-if", "function.total:hot:+25%", status=3).stdout)
    hot = by_name(result["functions"])["hot"]
    assert (result["by"], result["functions"][0]["name"]) == ("time", "hot")
    # Wide enough for time that a hypervisor steals. Counting samples would give a half.
    assert 1.4 < hot["total"]["b"] / hot["total"]["a"] < 2.8
    assert abs(hot["total_share"]["change"]) < 0.15
    run("diff", b, a, "--fail-if", "function.total:hot:+25%")


@pytest.mark.parametrize(("name", "other"), list(zip(REFERENCES, REFERENCES[1:] + REFERENCES[:1], strict=True)))
def test_reference_captures(tmp_path, name, other):
    a, b = reference(tmp_path, name), reference(tmp_path, other)
    same, figures = diff(a, a), figures_of(a)
    assert {row["total"]["change"] for row in same["functions"]} == {0}
    assert sum(row["self_samples"]["a"] for row in same["functions"]) == figures["samples"]
    for counter, row in same["counters"].items():
        expected = figures["counters"][counter]
        measure, count = ("total", 1) if "total" in row else ("mean", expected["values"])
        assert row[measure]["a"] == pytest.approx(expected["sum"] * expected["multiplier"] / count)

    result = diff(a, b, "--svg", tmp_path / "out.svg")
    assert result["by"] == ("share" if "event-sampling" in (name, other) else "time")
    samples = f"{figures['samples']} → {figures_of(b)['samples']} samples"
    assert frames_in((tmp_path / "out.svg").read_text())[()].figures.endswith(samples)
    assert "Functions" in tools("diff", a, b).stdout


def test_cpu_time_in_a_gatord_capture(tmp_path):
    path = reference(tmp_path, "app")
    assert diff(path, path)["capture"]["time"]["a"] == pytest.approx(figures_of(path)["samples"] * SECOND / 1009)
