"""The fs_poll provider."""

import itertools
import os
import pty
import select
import subprocess
from xml.sax.saxutils import quoteattr

import pytest
from harness import needs_root, run, run_json, write_tree
from polling import FAULTS, Driver, Recording, await_reads, check_that_faults_stay_apart, never_read, watch_reads


def events_file(folder, **counters):
    """Each keyword is a counter's name after filesystem_, with its path, or its path and regex."""
    lines = ['<events><category name="Files">']
    for name, source in counters.items():
        path, regex = source if isinstance(source, tuple) else (source, None)
        attributes = "".join(
            f" {key}={quoteattr(str(text))}" for key, text in (("path", path), ("regex", regex)) if text
        )
        lines.append(f'<event counter="filesystem_{name}" title="Files" name="{name}" class="absolute"{attributes}/>')
    path = folder / "events.xml"
    path.write_text("\n".join([*lines, "</category></events>"]))
    return path


def polling(board, *arguments, rate=100, **counters):
    return Recording(board, "-E", events_file(board.parent, **counters), "-C", "filesystem_*", *arguments, rate=rate)


def span(recording, name):
    counter = recording.counters[f"filesystem_{name}"]
    return (counter["min"], counter["max"]) if counter["values"] else None


def test_numbers_and_regexes(board, tmp_path):
    table = "".join(f"row{number} {number}\n" for number in range(3000))
    cases = {
        "decimal": ("010\n", None, 10),
        "negative": (" -42", None, -42),
        "hex": ("0xFF\n", None, 255),
        "wide": ("9007199254740993\n", None, 9007199254740993),
        "float": ("-1.25e-3\n", None, -0.00125),
        "empty": ("", None, None),
        "words": ("12 apples\n", None, None),
        "nan": ("nan\n", None, None),
        "group": ("a: 1\nb:   22 kB\n", r"b:[[:space:]]+([0-9]+) (kB|MB)", 22),
        "group_hex": ("id=0x1f;", r"id=([^;]*)", 31),
        "group_octal": ("mode 0644", r"mode ([0-7]{3,4})$", 0o644),
        "group_float": ("0.52 0.58 0.59\n", r"^\S+ (\S+)", 0.58),
        "last_line": ("1\n2\n", r"([0-9]+)$", 2),
        "longest": ("x123", r"x(1|12|123)", 123),
        "leftmost": ("a1 b22", r"[ab]([0-9]+)", 1),
        "word": ("xin 1 in 2", r"\<in ([0-9])", 2),
        "far": (table, r"row2999 ([0-9]+)", 2999),
        "no_group": ("link up\n", r"up|running", 1),
        "no_match": ("link down\n", r"up|running", None),
        "unused_group": ("none", r"none|([0-9]+)", None),
        "nested_repeats": ("a" * 3000 + "!7", r"(a*)*(a|aa)+b", None),
    }
    root = write_tree(tmp_path / "root", {f"data/{name}": text for name, (text, _, _) in cases.items()})
    counters = {name: (f"/data/{name}", regex) for name, (_, regex, _) in cases.items()}
    with polling(board, "--root", root, **counters) as recording:
        await_reads(root / "data/nested_repeats")
    for name, (_, _, expected) in cases.items():
        assert span(recording, name) == (None if expected is None else (expected, expected)), name
        if expected is None:
            assert recording.counters[f"filesystem_{name}"]["gaps"] > 0, name
            assert len(recording.notes_on(f"filesystem_{name}:")) == 1, name


def test_the_real_kernels_files(board):
    with open("/proc/meminfo") as meminfo, open("/proc/sys/kernel/pid_max") as pid_max:
        memory, most_pids = int(meminfo.readline().split()[1]), int(pid_max.read())
    with polling(
        board,
        pids="/proc/sys/kernel/pid_max",
        memory=("/proc/meminfo", "MemTotal: +([0-9]+)"),
        null_minor=("/sys/class/mem/null/dev", ":([0-9]+)"),
        endless=("/dev/urandom", "([1-9])"),
        zeros="/dev/zero",
        null="/dev/null",
        directory="/proc",
    ) as recording:
        pass
    assert span(recording, "pids") == (most_pids, most_pids)
    assert span(recording, "memory") == (memory, memory)
    assert span(recording, "null_minor") == (3, 3)
    assert set(span(recording, "endless")) <= set(range(1, 10))
    assert [span(recording, name) for name in ("zeros", "null", "directory")] == [None] * 3


def test_files_that_appear_change_and_go(board, tmp_path):
    names = ("rewritten", "renamed", "late", "removed", "steady")
    paths = {name: tmp_path / name for name in names}
    write_tree(tmp_path, {name: "1000\n" for name in names if name != "late"} | {"next": "2\n", "arrival": "3\n"})
    with polling(board, **paths) as recording:
        for name in ("rewritten", "renamed", "removed", "steady"):
            await_reads(paths[name])
        paths["removed"].unlink()
        paths["rewritten"].write_text("1\n")
        (tmp_path / "next").rename(paths["renamed"])
        (tmp_path / "arrival").rename(paths["late"])
        for name in ("rewritten", "renamed", "late"):
            await_reads(paths[name], 6)
    spans = [span(recording, name) for name in names]
    assert spans == [(1, 1000), (2, 1000), (3, 3), (1000, 1000), (1000, 1000)]
    assert recording.counters["filesystem_late"]["gaps"] > 0
    assert recording.counters["filesystem_removed"]["gaps"] > 0


def test_fifos_and_terminals(board, tmp_path):
    for name in ("fifo", "silent", "flood"):
        os.mkfifo(tmp_path / name)
    controller, terminal = pty.openpty()
    sources = {name: tmp_path / name for name in ("fifo", "silent", "flood")}
    flood = subprocess.Popen(["sh", "-c", 'exec yes 1234 > "$0"', tmp_path / "flood"])
    try:
        with polling(board, terminal=(os.ttyname(terminal), "T=([0-9.]+)"), **sources) as recording:
            os.write(controller, b"T=20.5\nother\n")
            for number in (7, 9):
                with open(tmp_path / "fifo", "w") as fifo, watch_reads(tmp_path / "fifo") as watcher:
                    print(number, file=fifo, flush=True)
                    assert select.select([watcher], [], [], 30)[0]
                await_reads(tmp_path / "flood")
    finally:
        flood.kill()
        flood.wait()
        os.close(controller)
        os.close(terminal)
    assert span(recording, "fifo") == (7, 9)
    assert span(recording, "terminal") == (20.5, 20.5)
    assert span(recording, "flood") == (1234, 1234)
    assert span(recording, "silent") is None


@needs_root
@pytest.mark.parametrize("rate", [40, 1000])
def test_a_sources_trouble_is_its_own(board, tmp_path, rate):
    with Driver(tmp_path / "driver", **FAULTS) as driver:
        with polling(board, rate=rate, **{name: driver.folder / name for name in FAULTS}) as recording:
            driver.await_reads("slow", 4)
        assert driver.reads["blocked"] == 1
        # Two for the first and last reads.
        assert driver.reads["flaky"] <= 2 + rate * recording.report["duration_ns"] / 1e9 * 1.1
    check_that_faults_stay_apart(recording, lambda name: f"filesystem_{name}")


def test_only_chosen_files_are_read(board, tmp_path):
    write_tree(tmp_path, {"chosen": "1\n", "other": "2\n"})
    events = events_file(tmp_path, chosen=tmp_path / "chosen", other=tmp_path / "other")
    with never_read(tmp_path / "other"), Recording(board, "-E", events, "-C", "filesystem_chosen") as recording:
        await_reads(tmp_path / "chosen")
    assert list(recording.counters) == ["filesystem_chosen"]


def test_a_counter_cannot_trigger_samples(board, tmp_path):
    events = events_file(tmp_path, pids="/proc/sys/kernel/pid_max", other="/proc/sys/kernel/pid_max")
    session = tmp_path / "configuration.xml"
    session.write_text(
        '<configurations revision="3"><configuration counter="filesystem_pids" count="1000"/>'
        '<configuration counter="filesystem_other"/></configurations>'
    )
    with Recording(board, "-E", events, "--session", session) as recording:
        pass
    assert "cannot trigger samples" in recording.report["refused"]["filesystem_pids"]
    assert span(recording, "other")


BAD_REGEXES = {
    "([0-9]+": "closing )",
    "[0-9": "closing ]",
    "*a": "nothing to repeat",
    "a{3,2}": "count",
    "[[:number:]]": "no class",
    "[9-0]": "backwards",
    r"(a*)*\1": "back-references",
    "((a{255}){255}){255}": "repeats too much",
    "(" * 2000 + ")" * 2000: "nest",
}


def test_bad_definitions_are_refused_with_their_line(board, tmp_path):
    bad_paths = [(None, "no path"), ("relative/file", "must start with /")]
    bad_regexes = [(("/proc/uptime", regex), reason) for regex, reason in BAD_REGEXES.items()]
    for source, reason in itertools.chain(bad_paths, bad_regexes):
        events = events_file(tmp_path, bad=source)
        result = run("record", "-o", tmp_path / "x.apc", "--board", board, "-E", events, "--", "true", status=None)
        assert result.returncode != 0
        assert "events.xml:2" in result.stderr and reason in result.stderr, result.stderr
        assert not (tmp_path / "x.apc").exists()


def test_doctor_tries_each_file(board, tmp_path):
    events = events_file(tmp_path, good="/proc/sys/kernel/pid_max", absent=tmp_path / "absent", table="/proc/meminfo")
    found = run_json("doctor", "--board", board, "-E", events, status=None)
    checks = {check["name"]: check for check in found["checks"]}
    assert not checks["filesystem_good"]["fix"]
    assert "path" in checks["filesystem_absent"]["fix"]
    assert "regex" in checks["filesystem_table"]["fix"]
