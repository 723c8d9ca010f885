"""A program that breaks the rules of the shared memory loses only its own annotations."""

import contextlib
import fcntl
import os
import random
import struct
import subprocess
from pathlib import Path

import library_support as link
import pytest
from harness import STOCK_PROVIDERS, needs_root, wait_until
from library_support import ANNOTATED, HandMadeProgram, Program, Site, record, span, span_counts, timed
from recorder import notes

pytestmark = pytest.mark.skipif("annotate" not in STOCK_PROVIDERS, reason="the annotate provider is not built")
NOBODY = 65534


@pytest.fixture
def site(tmp_path, monkeypatch):
    return Site(tmp_path, monkeypatch)


@contextlib.contextmanager
def beside_a_good_program(site, **options):
    with site.recording(**options) as recorder, Program() as good:
        good.do("spans good 500")
        yield recorder
        good.do("spans good 500")
    figures = site.report()
    assert span_counts(figures)["good"] == 1000 and figures["complete"]
    assert figures["providers"]["annotate"]["state"] == "ok"


def said(site):
    return " ".join(notes(site.report(), "annotate"))


def peak_mib(process):
    return int(Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def test_bad_hellos_are_refused_and_leave_no_descriptor(site):
    memories = [{"seals": 0}, {"size": 4096}, {"seals": fcntl.F_SEAL_SHRINK | 0x10}]  # F_SEAL_FUTURE_WRITE
    with beside_a_good_program(site) as recorder, open(site.folder / "plain", "w+b") as plain:
        plain.truncate(8 << 20)
        hellos = [{"version": 2}, {"seat": 16}, {"cut": 9}, {"files": []}, {"files": [plain.fileno()] * 9}]
        for memory, hello in [*((memory, {}) for memory in memories), *(({}, hello) for hello in hellos)]:
            with HandMadeProgram(site, **memory) as program:
                assert not program.greet(**hello), (memory, hello)
        held = [os.path.realpath(path) for path in Path(f"/proc/{recorder.process.pid}/fd").iterdir()]
        assert not [path for path in held if path.endswith("/plain") or "memfd:ring" in path]
    assert site.report()["lost"] == 8 and "does not speak version 1" in said(site)


def test_rings_that_are_described_wrongly_are_not_read(site):
    faults = [
        {link.SIZE: 0},
        {link.SIZE: link.RING_BYTES + 8},
        {link.SIZE: 1 << 31},
        {link.OFFSET: 0},
        {link.OFFSET: 1 << 30},
        {link.OFFSET + 4: -1},
        {link.TAIL: 4},
        {link.HEAD: link.RING_BYTES + 8},
        {link.HEAD: 12},
    ]
    with beside_a_good_program(site):
        for fault in faults:
            with HandMadeProgram(site) as program:
                program.introduce()
                program.write(span(b"bad"))
                for place, value in fault.items():
                    program.set(place, value)
                assert program.greet()
    figures = site.report()
    assert span_counts(figures) == {"good": 1000} and figures["lost"] == len(faults) and "damaged" in said(site)


def test_a_damaged_record_is_counted_and_later_ones_are_read(site):
    faults = [
        bytes(8),
        struct.pack("<HHI", link.BEGIN, 4096, 0),
        struct.pack("<HHI", link.BEGIN, 20000, 0) + bytes(19992),
        record(link.WRAP),
        record(link.END),
        record(link.MESSAGE, 99, b"?"),
        record(link.MESSAGE, 0x106, b"\1 a marker, if the type were cut"),
        record(link.PART, 0, b"?"),
        record(link.PART, 0, struct.pack("<II", 5, 4) + b"too long"),
        record(link.PART, 0, struct.pack("<II", 5, 2**32 - 1)),
        timed(link.BEGIN, b"past", when=1) + timed(link.END),
        timed(link.BEGIN, b"future", when=2**63) + timed(link.END, when=2**63),
    ]
    with beside_a_good_program(site), HandMadeProgram(site) as program:
        assert program.greet()
        program.introduce()
        for fault in faults:
            program.write(fault)
            program.await_reading()
            program.write(record(0x999, 0, b"of a later version"), span(b"sound"))
            program.await_reading()
    figures = site.report()
    assert span_counts(figures) == {"good": 1000, "sound": len(faults)} and figures["lost"] == len(faults)


def test_a_record_cannot_reach_past_its_rings_end(site):
    with beside_a_good_program(site), HandMadeProgram(site) as program:
        start = link.RING_BYTES - 32
        data = record(link.THREAD, os.getpid(), b"edge") + span(b"outside")
        program.memory[link.FIRST_RING + start : link.FIRST_RING + start + len(data)] = data
        program.set(link.TAIL, start)
        program.set(link.HEAD, start + len(data))
        before = program.memory[:]
        assert program.greet()
        program.head = start + len(data)
        program.await_reading()
        program.set(link.TAIL, start)
        assert program.memory[:] == before, "the recorder wrote more than its tail"
    assert span_counts(site.report()) == {"good": 1000}


def test_positions_wrap_at_32_bits(site):
    with beside_a_good_program(site), HandMadeProgram(site) as program:
        end = link.FIRST_RING + link.RING_BYTES
        program.memory[end - 16 : end - 8] = record(link.WRAP)
        program.set(link.TAIL, -16)
        program.introduce()
        program.write(span(b"wrapped"))
        assert program.greet()
    figures = site.report()
    assert span_counts(figures) == {"good": 1000, "wrapped": 1} and figures["lost"] == 0


def test_a_program_cannot_speak_for_anothers_thread(site):
    # The victim outlives the recording, since a thread that has ended is nobody's.
    with contextlib.ExitStack() as last, site.recording(), HandMadeProgram(site) as program:
        victim = last.enter_context(Program())
        victim.do("spans own")
        assert program.greet()
        program.introduce(victim.process.pid, b"renamed")
        program.write(span(b"forged"))
    assert span_counts(site.report()) == {"own": 1, "forged": 1}
    assert span_counts(site.report("--thread", victim.process.pid)) == {"own": 1}


def test_memory_that_is_scribbled_on_while_it_is_read_harms_nothing(site):
    chance = random.Random(8)
    with beside_a_good_program(site):
        for _ in range(60):
            with HandMadeProgram(site) as program:
                kinds = [link.THREAD, link.THREAD_END, link.BEGIN, link.END, link.MESSAGE, link.PART, 0x777]
                noise = [record(chance.choice(kinds), chance.randrange(18), chance.randbytes(24)) for _ in range(200)]
                program.memory[link.DEFINITIONS : link.DEFINITIONS + 6400] = b"".join(noise)
                program.introduce()
                program.write(*chance.sample([*noise, *(span(b"own") for _ in range(200))], 400))
                assert program.greet()
                for _ in range(100):
                    place = chance.choice([chance.randrange(512), link.FIRST_RING + chance.randrange(program.head)])
                    program.set(place, chance.choice([chance.getrandbits(32), 8 * chance.randrange(2000)]))
                    program.set(link.HEAD, program.words[link.TAIL // 4] + 8 * chance.randrange(8192))
                    with contextlib.suppress(ConnectionError):
                        program.wake()
    assert site.report()["lost"] > 0


def test_huge_rings_and_open_spans_take_little_of_the_agents_memory(site):
    with beside_a_good_program(site) as recorder, HandMadeProgram(site, size=link.FIRST_RING + (256 << 20)) as program:
        program.write(record(link.THREAD, os.getpid()), *[timed(link.BEGIN, b"n" * 1000)] * 63)
        for ring in range(1024):
            for place, value in {link.OFFSET: link.FIRST_RING, link.SIZE: 256 << 20, link.HEAD: program.head}.items():
                program.set(place + 128 * ring, value)
        program.set(link.RING_COUNT, -1)
        before = peak_mib(recorder.process)
        assert program.greet()
        wait_until(lambda: program.words[link.TAIL // 4 + 32 * 1023] == program.head, "the last ring to be read")
        # The spans alone are 62 MiB. A sanitizer keeps freed memory for a while.
        assert peak_mib(recorder.process) - before < 24
    assert "too many spans open" in said(site)


def test_programs_are_limited_in_number_and_one_cannot_take_every_place(site):
    with site.recording(max_programs=4) as recorder, contextlib.ExitStack() as stack:
        assert [stack.enter_context(HandMadeProgram(site)).greet() for _ in range(3)] == [True, True, False]
        first, second, third = (stack.enter_context(Program()) for _ in range(3))
        first.do("spans first")
        second.do("spans second")
        third.do("spans third")
        third.wait_for(False)
        first.process.kill()
        first.process.wait()
        stack.enter_context(Program()).do("spans fourth")
        recorder.await_line("annotate.max_programs")
    figures = site.report()
    assert span_counts(figures) == {"first": 1, "second": 1, "fourth": 1} and figures["lost"] == 2


@pytest.mark.parametrize("rate_kib", [64, 1 << 20])
def test_a_flood_loses_only_its_own_and_cannot_delay_the_end(site, rate_kib):
    flooder = None
    try:
        with beside_a_good_program(site, program_rate_kib=rate_kib) as recorder:
            environment = {**os.environ, "GHARIAL_ANNOTATE_BUFFER": "64K"}
            flooder = subprocess.Popen([ANNOTATED, "spans flood 2000000000"], env=environment)
            recorder.await_line("program_rate_kib" if rate_kib == 64 else "loses annotations")
        assert flooder.poll() is None
    finally:
        if flooder:
            flooder.kill()
            flooder.wait()
    figures = site.report()
    assert figures["lost"] > 0
    assert all(f"process {flooder.pid} " in note for note in notes(figures, "annotate"))
    # Two seconds' worth at once, one buffer over, and what its ring holds at the end. A span takes 40 bytes.
    assert span_counts(figures)["flood"] * 40 <= (rate_kib * (2 + figures["duration_ns"] / 1e9) + 128) * 1024


def test_a_connection_that_says_nothing_gives_up_its_place(site):
    with site.recording(max_programs=2), HandMadeProgram(site) as mute:
        assert mute.socket.recv(1) == b""
        with HandMadeProgram(site) as program:
            assert program.greet()


@needs_root
@pytest.mark.parametrize(
    ("user", "targets_user", "is_taken"), [(0, NOBODY, True), (NOBODY, NOBODY, True), (NOBODY, 0, False)]
)
def test_a_claim_to_descend_from_a_target_is_believed_only_of_root_and_the_targets_user(
    site, user, targets_user, is_taken
):
    with Program("setpriv", f"--reuid={targets_user}", "sh", "-c", "while read step; do echo off; done") as target:
        target.do("ask")
        with site.recording("-p", target.process.pid), HandMadeProgram(site, user=user) as program:
            program.introduce()
            program.write(span(b"claimed"))
            assert program.greet(ancestor=target.process.pid) == is_taken
    assert span_counts(site.report()) == ({"claimed": 1} if is_taken else {})
    assert ("turned away" in said(site)) != is_taken


@needs_root
@pytest.mark.parametrize(
    ("user", "is_target", "is_limited"), [(0, False, False), (NOBODY, True, False), (NOBODY, False, True)]
)
def test_a_strangers_sampler_records_keep_to_the_rate(site, user, is_target, is_limited):
    """1.5 MiB, in rings that share their bytes, at 64 KiB a second."""
    flags, rings = ["-p", os.getpid()] if is_target else [], 32
    with site.recording(*flags, program_rate_kib=64) as recorder, HandMadeProgram(site, user=user) as program:
        program.introduce()
        program.write(*[record(0x1FF, 0, bytes(16000))] * 3)
        for ring in range(rings):
            for place, value in {
                link.OFFSET: link.FIRST_RING,
                link.SIZE: link.RING_BYTES,
                link.HEAD: program.head,
            }.items():
                program.set(place + 128 * ring, value)
        program.set(link.RING_COUNT, rings)
        assert program.greet()
        # The warning names the rate only if the program has been held back.
        wait_until(
            lambda: program.words[link.TAIL // 4 + 32 * (3 if is_limited else rings - 1)], "the rings to be read"
        )
        program.set(link.LOST, 1)
        recorder.await_line("loses annotations")
    assert ("program_rate_kib" in said(site)) == is_limited
