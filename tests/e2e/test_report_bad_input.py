"""Cut and damaged captures, things that are not captures, and wrong command lines."""

import itertools
import os
import shutil
import struct
import subprocess

import pytest
from capture_builder import (
    BLOCK_COUNTER,
    EXTERNAL,
    KERNEL,
    KERNEL_CONTEXT,
    PERF_ATTRS,
    PERF_DATA,
    START,
    TIMER_ID,
    TOOLS,
    Capture,
    comm,
    figures_of,
    fork,
    mmap2,
    pack,
    record,
    sample,
    tools,
    words,
)


def small_capture(own_stream=True):
    capture = Capture(own_stream)
    key = capture.counter("level")
    capture.kallsyms("1000 T f\n")
    capture.perf(comm("a"), fork(100, 101), mmap2("/gone", 0x1000, 0x1000))
    for time in range(2):
        capture.values(time, {key: 1000})
        capture.perf(sample(0x1000, [KERNEL_CONTEXT, 0x1000], mode=KERNEL), sample(0x1000))
    return capture


def raw_zstd(blocks):
    """A zstd frame of stored blocks, so that the test knows where each one ends."""
    stored = (struct.pack("<I", len(b) << 3 | (i == len(blocks) - 1))[:3] + b for i, b in enumerate(blocks))
    return b"\x28\xb5\x2f\xfd\x00\x38" + b"".join(stored)


def compressed_file(path):
    (path / "0000000000").unlink()
    return path / "0000000000.zst"


@pytest.mark.parametrize("own_stream", [True, False])
def test_a_cut_at_any_byte_keeps_what_came_before(tmp_path, own_stream):
    capture = small_capture(own_stream)
    path = capture.write(tmp_path / "x.apc")
    data = b"".join(capture.frames)
    starts = [0, *itertools.accumulate(map(len, capture.frames))]
    counts = []
    for size in range(len(data) + 1):
        (path / "0000000000").write_bytes(data[:size])
        figures = figures_of(path)
        assert figures["complete"] == (size == len(data) if own_stream else size in starts[1:]), size
        if not figures["complete"]:
            offset = max(start for start in starts if start <= size)
            assert figures["damage"]["offset"] == offset
            assert f"incomplete from byte {offset}" in figures["warnings"][0]
        level = figures["counters"]["level"]
        assert level["sum"] == 1000 * level["values"]
        counts.append((figures["samples"], level["values"]))
    assert counts == sorted(counts)
    assert sorted(set(counts)) == [(0, 0), (0, 1), (1, 1), (2, 1), (2, 2), (3, 2), (4, 2)]


def test_damage_to_any_byte_still_gives_a_report(tmp_path):
    capture = small_capture()
    path = capture.write(tmp_path / "x.apc")
    data = b"".join(capture.frames)
    for offset in range(len(data)):
        (path / "0000000000").write_bytes(data[:offset] + bytes([data[offset] ^ 0xC1]) + data[offset + 1 :])
        figures = figures_of(path)
        assert figures["samples"] == sum(function["self"] for function in figures["functions"]) <= 4


def framed(kind, body):
    return struct.pack("<I", 1 + len(body)) + pack(kind) + body


def framed_perf(data):
    packed = pack(*struct.unpack(f"<{len(data) // 8}Q", data))
    return framed(PERF_DATA, pack(0) + struct.pack("<I", len(packed)) + packed)


DAMAGE = {
    "4294967295 bytes long": b"\xff\xff\xff\xff",
    "frame cannot be 0 bytes": bytes(4096),
    "no frame type 50": framed(50, b"x"),
    "no perf attributes message 60": framed(PERF_ATTRS, pack(0, 60)),
    "perf_event_attr cannot be 8": framed(PERF_ATTRS, pack(0, 1) + struct.pack("<II", 0, 8)),
    "length is negative": framed(EXTERNAL, pack(0, 14, -5)),
    "does not start with a time": framed(BLOCK_COUNTER, pack(0, 4, 1)),
    "perf record cannot be 0": framed_perf(words(9)),
    "runs past the end of its record": framed_perf(record(9, words(TIMER_ID, 0, 0, START, 2**61))),
    "runs past the end of its frame": framed(PERF_DATA, pack(0) + b"\xff\xff\xff\x7f"),
}


@pytest.mark.parametrize("reason", DAMAGE)
def test_decoding_stops_at_damage_and_says_where(tmp_path, reason):
    capture = small_capture()
    offset = sum(map(len, capture.frames))
    capture.frames.append(DAMAGE[reason])
    capture.perf(sample(0x1000))
    figures = capture.figures(tmp_path)
    assert (figures["complete"], figures["samples"], figures["end"]) == (False, 4, None)
    assert figures["damage"]["offset"] == offset and reason in figures["damage"]["reason"]
    assert f"incomplete from byte {offset}" in tools("report", tmp_path / "test.apc").stdout


@pytest.mark.skipif(not shutil.which("zstd"), reason="needs the zstd program")
def test_a_compressed_capture_reads_as_the_plain_one(tmp_path):
    capture = small_capture()
    capture.perf(*(sample(0x1000 + i, time=i) for i in range(1000)))
    capture.frames += capture.frames[-1:] * 99
    path = capture.write(tmp_path / "x.apc")
    expected = figures_of(path)
    data = b"".join(capture.frames)
    halves = [subprocess.check_output(["zstd", "-c"], input=half) for half in (data[:1001], data[1001:])]
    compressed_file(path).write_bytes(b"".join(halves))
    assert expected["samples"] == 100_004 and expected["complete"]
    assert figures_of(path) == expected


def test_a_compressed_capture_cut_at_any_byte_is_incomplete(tmp_path):
    capture = small_capture()
    path = capture.write(tmp_path / "x.apc")
    data, file = raw_zstd(capture.frames), compressed_file(path)
    samples = []
    for size in range(len(data) + 1):
        file.write_bytes(data[:size])
        figures = figures_of(path)
        assert figures["complete"] == (size == len(data))
        samples.append(figures["samples"])
    assert samples == sorted(samples) and {0, 2, 4} <= set(samples)


def test_a_damaged_zstd_block_keeps_the_blocks_before_it(tmp_path):
    capture = small_capture()
    path = capture.write(tmp_path / "x.apc")
    data = bytearray(raw_zstd(capture.frames))
    data[-len(capture.frames[-1]) - 3] |= 0b110  # the reserved block type
    compressed_file(path).write_bytes(data)
    figures = figures_of(path)
    assert figures["samples"] == 4 and "compressed data is damaged" in figures["damage"]["reason"]


def refusal(*arguments, status=1):
    result = tools(*arguments, status=status)
    assert result.stdout == "" and result.stderr.startswith("gharial: ") and result.stderr.count("\n") == 1
    return result.stderr


def test_what_is_not_a_capture_is_refused(tmp_path):
    assert "No such file or directory" in refusal("report", tmp_path / "absent\x1b.apc")
    assert "has no data file" in refusal("report", tmp_path)
    (tmp_path / "x.tar").write_text("x")
    assert "a capture is a directory" in refusal("report", tmp_path / "x.tar")


@pytest.mark.parametrize("name", ["captured.xml", "events.xml", "0000000000"])
def test_a_missing_file_or_a_fifo_is_named(tmp_path, name):
    path = Capture().write(tmp_path / "x.apc")
    (path / name).unlink()
    assert name in refusal("report", path)
    os.mkfifo(path / name)
    assert f"{name} is not a regular file" in refusal("report", path)


@pytest.mark.parametrize(
    "name, text, message",
    [
        ("captured.xml", "", "captured.xml"),
        ("captured.xml", "<captured>\n<counters>\n</captured>", "captured.xml:3"),
        ("events.xml", "\n<session/>", "events.xml:2: the root element is <session>"),
        ("captured.xml", '<captured><counters>\n<counter key="x" type="a"/></counters></captured>', ":2: a counter"),
        (
            "captured.xml",
            "<captured><counters>" + '<counter key="4" type="a"/>' * 2 + "</counters></captured>",
            "twice",
        ),
    ],
)
def test_bad_xml_is_refused_with_its_line(tmp_path, name, text, message):
    path = Capture().write(tmp_path / "x.apc")
    (path / name).write_text(text)
    assert message in refusal("report", path)


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["reprot", "x"], "unknown command 'reprot'"),
        ([], "see gharial --help"),
        (["report"], "CAPTURE is required"),
        (["report", "x", "--top", "-1"], "--top"),
        (["report", "x", "--sysroot", "/no/such"], "/no/such"),
        (["report", "x", "--jsno"], "--jsno"),
    ],
)
def test_a_wrong_command_line_is_explained(arguments, message):
    assert message in refusal(*arguments, status=2)


def test_help_speaks_as_gharial():
    assert "gharial report [OPTIONS] CAPTURE" in tools("report", "--help").stdout


def test_a_report_that_cannot_be_written_is_an_error(tmp_path):
    with open("/dev/full", "w") as full:
        command = [TOOLS, "report", Capture().write(tmp_path / "x.apc")]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1 and "cannot write to standard output" in result.stderr
