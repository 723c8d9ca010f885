"""Exports as plain APC."""

import os
import stat
import struct
import subprocess

import pytest
from capture_builder import EXTERNAL, PERF_ATTRS, Capture, figures_of, mmap2, pack, sample, tools
from cpu_support import needs_perf
from export_support import (
    LEAF,
    MAIN,
    REFERENCE_CAPTURES,
    add_code,
    check_apc,
    export,
    reference_capture,
    stack,
    varied_capture,
    written,
)
from harness import PROGRAMS, SHARED, apc_check, run
from trace_builder import Trace


def frames_in(capture):
    data, frames = (capture / "0000000000").read_bytes(), []
    while data:
        (size,) = struct.unpack_from("<I", data)
        frames.append(data[4 : 4 + size])
        data = data[4 + size :]
    return frames


def strictly_checked(capture):
    """The checker is not in a plain clone, and the rest of each test does not need it."""
    if (SHARED / "apc-check").exists():
        apc_check(capture)
    return capture


def test_a_compressed_capture_from_gatord_gets_one_list_of_kernel_symbols_again(tmp_path):
    capture = Capture(own_stream=False)
    capture.kallsyms("ffff0000 T first\n")
    capture.kallsyms("ffff0100 T second\n")
    path = capture.write(tmp_path / "a.apc")
    subprocess.run(["zstd", "-q", "--rm", path / "0000000000"], check=True)
    tools("export", path, "--format", "apc", "-o", tmp_path / "out.apc")
    (symbols,) = [frame for frame in frames_in(tmp_path / "out.apc") if b" T " in frame]
    assert symbols.endswith(b"ffff0000 T first\nffff0100 T second\n\0")


def test_it_is_uncompressed_with_only_gatords_streams_and_one_list_of_kernel_symbols(tmp_path):
    capture = varied_capture()
    capture.kallsyms("ffff0000 T first\n")
    capture.frame(EXTERNAL, pack(3) + b"ACME")
    capture.frame(EXTERNAL, pack(3) + b" 1\nsecret")
    capture.frame(EXTERNAL, pack(-1, 3))
    capture.frame(EXTERNAL, pack(3) + b"PERFETTO\n\x0a\x00")
    capture.kallsyms("ffff0100 T second\n")
    path = written(capture, tmp_path / "a.apc")
    subprocess.run(["zstd", "-q", "--rm", path / "0000000000"], check=True)
    result = tools("export", path, "--format", "apc", "-o", tmp_path / "out.apc")
    assert "left out: gaps, names of instances, spans, the stream ACME 1" in result.stderr
    plain = strictly_checked(check_apc(path, figures_of(path)))
    modes = {file.name: stat.S_IMODE(file.stat().st_mode) for file in [plain, *plain.iterdir()]}
    assert modes == {"plain.apc": 0o700} | dict.fromkeys(
        ["0000000000", "captured.xml", "counters.xml", "events.xml"], 0o600
    )
    frames = frames_in(plain)
    assert not any(b"GHARIAL" in frame or b"secret" in frame for frame in frames)
    assert [frame for frame in frames if frame[:2] == pack(EXTERNAL, 3)] == [pack(EXTERNAL, 3) + b"PERFETTO\n\x0a\x00"]
    assert [frame[3:] for frame in frames if frame[:3] == pack(PERF_ATTRS, 0, 9)] == [
        b"ffff0000 T first\nffff0100 T second\n\0"
    ]


def test_a_cut_anywhere_keeps_the_reports_totals(tmp_path):
    trace = Trace()
    trace.stream(*(trace.page((100 * n, trace["test/tick"](n=n)), (100 * n, trace["test/tick"](n=n))) for n in (1, 2)))
    capture = trace.capture()
    add_code(capture)
    capture.perf(*(stack(n, LEAF, MAIN) for n in range(1, 5)))
    perf_frame = capture.frames[-1]
    capture.values(5, {capture.counter(f"c{n}"): 2**60 + n for n in range(3)})
    path = written(capture, tmp_path / "a.apc")
    whole = (path / "0000000000").read_bytes()
    seen = set()
    stream, samples = whole.index(b"FTRACE 2"), whole.index(perf_frame)
    for size in [*(stream + n for n in (4, 40, 60, 4150, 4200)), *range(samples, len(whole), 23)]:
        (path / "0000000000").write_bytes(whole[:size])
        figures = figures_of(path)
        strictly_checked(check_apc(path, figures, f"{size}.apc"))
        seen.add((figures["events"].get("test/tick", 0), figures["samples"]))
    assert {(0, 0), (2, 0), (4, 0), (4, 1), (4, 2), (4, 3), (4, 4)} <= seen


def test_damage_inside_a_frame_keeps_the_records_before_it(tmp_path):
    capture = Capture()
    add_code(capture)
    too_deep = stack(3, LEAF)[:40] + struct.pack("<Q", 500) + stack(3, LEAF)[48:]
    capture.perf(stack(1, LEAF), stack(2, LEAF), too_deep, stack(4, LEAF))
    capture.perf(stack(5, LEAF))
    path = written(capture, tmp_path / "a.apc")
    assert figures_of(strictly_checked(check_apc(path, figures_of(path))))["samples"] == 2


def test_streams_of_text_and_annotations_end_after_a_whole_message(tmp_path):
    line = b"  app-100 [000] 5.000001: tick: n=1\n"
    hello, marker = b"ANNOTATE 5\n" + bytes(9), b"\x06\x02\0\0\0\x01\0"
    capture = Capture(own_stream=False)
    capture.frame(EXTERNAL, pack(1) + b"FTRACE 1\n" + line + line[:20])
    for piece in (hello[:15], hello[15:] + marker[:3], marker[3:] + marker[:-1]):
        capture.frame(EXTERNAL, pack(2) + piece)
    frames = frames_in(export(written(capture, tmp_path / "a.apc"), "apc"))
    streams = [b"".join(frame[2:] for frame in frames if frame[:2] == pack(EXTERNAL, number)) for number in (1, 2)]
    assert streams == [b"FTRACE 1\n" + line, hello + marker]


def test_binaries_come_along_and_links_do_not(tmp_path):
    program = PROGRAMS / "three_quarters"
    build_id = run("-n", program, program="readelf").stdout.split("Build ID: ")[1].split()[0]
    address = int(run(program, program="nm").stdout.split(" hot\n")[0].split()[-2], 16)
    capture = Capture()
    capture.keep(f"binary {build_id}", program.read_bytes())
    capture.perf(
        mmap2("/in/a/container", 0x100000, 0x100000, build_id=bytes.fromhex(build_id)), sample(0x100000 + address)
    )
    path = written(capture, tmp_path / "a.apc")
    (path / "binaries").mkdir()
    (path / "binaries/fetched").write_text("a library")
    (path / "session.xml").write_text("<session/>")
    (tmp_path / "private").write_text("not part of it")
    (path / "image").symlink_to(tmp_path / "private")
    figures = figures_of(path)
    assert figures["functions"][0]["name"] == "hot"
    plain = check_apc(path, figures)
    assert (plain / "binaries/fetched").read_text() == "a library" and (plain / "session.xml").exists()
    assert not os.path.lexists(plain / "image")


def test_it_replaces_nothing_and_leaves_nothing_after_a_failure(tmp_path):
    path = written(varied_capture(), tmp_path / "a.apc")
    other = written(Capture(), tmp_path / "b.apc")
    before = {file: file.read_bytes() for file in tmp_path.glob("*/*")}
    for taken in (path, other, f"{other}/"):
        assert "never replaces" in tools("export", path, "--format", "apc", "-o", taken, status=1).stderr
    assert "directory" in tools("export", path, "--format", "apc", "-o", "-", status=1, cwd=tmp_path).stderr
    assert {file: file.read_bytes() for file in tmp_path.glob("*/*")} == before
    (other / "0000000000").write_bytes(b"")
    assert "before the summary" in tools("export", other, "--format", "apc", "-o", tmp_path / "c.apc", status=1).stderr
    assert sorted(os.listdir(tmp_path)) == ["a.apc", "b.apc"]


@needs_perf
def test_the_checker_accepts_a_real_recording(tmp_path):
    path = tmp_path / "real.apc"
    run("record", "-o", path, "--compress", "--", PROGRAMS / "three_quarters", 200)
    figures = figures_of(path)
    assert apc_check(check_apc(path, figures))["samples_by_event"] == figures["samples_by_event"]


@pytest.mark.full
@pytest.mark.parametrize("name", REFERENCE_CAPTURES)
def test_gatords_captures_whole_and_cut(tmp_path, name):
    path = reference_capture(tmp_path, name)
    original, copied = apc_check(path), apc_check(check_apc(path, figures_of(path)))
    for field in ("samples_by_event", "counters", "ftrace_events", "annotations"):
        assert copied[field] == original[field]
    os.truncate(path / "0000000000", (path / "0000000000").stat().st_size - 9001)
    apc_check(check_apc(path, figures_of(path), "cut.apc"))
