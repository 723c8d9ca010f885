"""`gharial import`, on dumps that are written by hand."""

import random

import pytest
from barman_dumps import NONE32, NONE64, Dump, elf_file, itm_packets
from barman_support import imported, notes, shares
from harness import report, run

HOT, COLD = 0x8010, 0x8110


def hundred_samples(**shape):
    """10 µs apart. Sample n has counted n² cycles, so what is left of them shows in the increases."""
    dump = Dump(**shape)
    for n in range(100):
        dump.sample(2000 + 1000 * n, COLD if n % 4 == 0 else HOT, (n * n, 2**40 + 3 * n))
    return dump


def figures_of(folder, data, dump=None, **images):
    encoding = (dump.word, dump.order) if dump else ()
    images = images or {"firmware": elf_file(["hot", "cold"], *encoding)}
    for name, content in images.items():
        (folder / f"{name}.elf").write_bytes(content)
    (folder / "dump.bin").write_bytes(data)
    return imported(folder, images=[f"{name}.elf" for name in images])


def cycles(figures):
    counter = figures["counters"]["ARMv8_Cortex_A53_ccnt"]
    return counter["values"], counter["min"], counter["max"]


@pytest.mark.parametrize("word", [4, 8])
@pytest.mark.parametrize("order", ["<", ">"])
@pytest.mark.parametrize("form", ["linear", "stream", "itm"])
def test_each_word_size_byte_order_and_form(tmp_path, word, order, form):
    dump = hundred_samples(word=word, order=order, series=["Volts"], maps=[(1, 0, 0, 0, "unused")])
    dump.add(4, NONE64, dump.pack("IQ", 0, 2**64 - 6), core=NONE32)
    dump.add(6, 101_000, b"\1").add(6, 101_500, b"\0")
    data = itm_packets([dump.header(5), *dump.records]) if form == "itm" else getattr(dump, form)()
    figures = figures_of(tmp_path, data, dump)
    assert shares(figures) == {"hot": 0.75, "cold": 0.25}
    assert (figures["complete"], figures["lost"], figures["duration_ns"], notes(figures)) == (True, 0, 995_000, "")
    assert cycles(figures) == (99, 1, 197)
    assert figures["counters"]["ARMv8_Cortex_A53_event_0x1234"]["sum"] == 297
    volts = figures["counters"]["Chart: Volts"]
    assert (volts["sum"], volts["multiplier"], volts["units"], volts["last_ns"]) == (-6, 0.5, "V", 990_000)
    assert [(span["name"], span["total_ns"]) for span in figures["spans"]] == [("idle", 5000)]


@pytest.mark.parametrize(("word", "order"), [(4, ">"), (8, "<")])
@pytest.mark.parametrize("spare", [0, 8, 24])
def test_a_wrapped_buffer_gives_its_last_records_in_order(tmp_path, word, order, spare):
    dump = hundred_samples(word=word, order=order)
    figures = figures_of(tmp_path, dump.circular(30 * len(dump.block(dump.records[0])) + spare), dump)
    assert (figures["samples"], figures["lost"], figures["complete"]) == (30, 0, True)
    assert cycles(figures) == (29, 2 * 70 + 1, 197)
    assert "the buffer wrapped" in notes(figures)


def test_a_dump_that_is_cut_short_keeps_its_whole_records(tmp_path):
    dump = hundred_samples()
    header, block = len(dump.header(1)), len(dump.block(dump.records[0]))
    for data, samples in [
        (dump.linear()[: header + 40 * block], 40),
        (dump.linear()[: header + 40 * block + 3], 40),
        (dump.linear()[: header + 41 * block - 1], 40),
        (dump.circular(30 * block)[: header + 15 * block + 9], 15),
        (dump.circular(30 * block)[: header + 7 * block], 7),
        (dump.stream()[:-1], 99),
        (dump.stream() + dump.header(4)[:500], 100),
        (itm_packets([dump.header(5), *dump.records])[:-7], 99),
    ]:
        figures = figures_of(tmp_path, data)
        assert (figures["samples"], figures["complete"], figures["lost"]) == (samples, False, 0)
        assert "cut short" in notes(figures)
    assert figures_of(tmp_path, dump.linear()[: header + 100 * block])["complete"]


def test_the_buffer_is_found_in_a_dump_of_all_memory(tmp_path):
    figures = figures_of(tmp_path, b"code 46NAMRAB more code" + hundred_samples().linear() + bytes(999))
    assert (figures["samples"], notes(figures)) == (100, "")


@pytest.mark.parametrize(
    ("place", "damage"), [(0, b"\xff\xff\xff\x7f"), (0, b"\x10"), (8, b"\x63"), (12, b"\x09"), (21, b"\x01")]
)
def test_a_damaged_length_type_core_or_time_costs_one_record(tmp_path, place, damage):
    dump = hundred_samples()
    data = bytearray(dump.linear())
    at = len(dump.header(1)) + 50 * len(dump.block(dump.records[0])) + place
    data[at : at + len(damage)] = damage
    figures = figures_of(tmp_path, data)
    assert (figures["samples"], figures["lost_by_cause"]["malformed"], figures["duration_ns"]) == (99, 1, 990_000)


def test_a_stream_that_was_joined_late_lost_bytes_and_began_again(tmp_path):
    dump = hundred_samples()
    late = figures_of(tmp_path, dump.records[0][5:] + dump.stream())
    assert late["samples"] == 100 and "the 39 bytes before the first header" in notes(late)
    lossy = figures_of(tmp_path, dump.stream()[:-1000] + dump.stream()[-993:])
    assert (lossy["samples"], lossy["lost"], lossy["duration_ns"]) == (99, 1, 990_000)
    again = figures_of(tmp_path, dump.stream() + Dump().sample(1500, COLD).stream())
    assert shares(again) == {"cold": 1} and "started 2 times" in notes(again)


def with_repeated_header(dump, header):
    """After the 91st record, as the last header of the stream."""
    return dump.header(4) + b"".join(dump.records[:91]) + bytes(header) + b"".join(dump.records[91:])


@pytest.mark.parametrize("order", ["<", ">"])
@pytest.mark.parametrize("place", [10, 26, 90, 500, 1130, 1200, 1400, 1432, 1440, -1])
def test_a_byte_lost_in_a_repeated_header_neither_loses_nor_invents_a_record(tmp_path, order, place):
    dump = hundred_samples(order=order)
    header = bytearray(dump.header(4))
    del header[place]
    figures = figures_of(tmp_path, with_repeated_header(dump, header), dump)
    assert (figures["samples"], figures["duration_ns"], cycles(figures)) == (100, 990_000, (99, 1, 197))
    assert notes(figures) == "damaged records are left out, in 1 place"


@pytest.mark.parametrize("bit", [16, 50])
@pytest.mark.parametrize("form", ["stream", "itm"])
def test_a_flipped_bit_in_a_headers_time_is_no_restart(tmp_path, bit, form):
    dump = hundred_samples()
    good = dump.header(4)
    dump.last_time ^= 1 << bit
    frames = [good, *dump.records[:50], dump.header(4), *dump.records[50:91], good, *dump.records[91:]]
    figures = figures_of(tmp_path, itm_packets(frames) if form == "itm" else b"".join(frames))
    assert (figures["samples"], notes(figures)) == (100, "")


def test_a_slow_stream_goes_on_after_damage(tmp_path):
    dump = Dump()
    for minute in range(100):
        dump.sample(1000 + minute * 6 * 10**9, HOT)
    figures = figures_of(tmp_path, dump.stream()[:-1000] + dump.stream()[-993:])
    assert (figures["samples"], figures["lost"], figures["duration_ns"]) == (99, 1, 99 * 60 * 10**9)


def fresh_header():
    """As it is sent before any core has taken a sample."""
    dump = Dump()
    dump.cores = [(0, []), (0, [])]
    return dump.header(4)


def test_the_only_header_that_describes_a_core_counts_though_damage_follows_it(tmp_path):
    dump = hundred_samples()
    figures = figures_of(tmp_path, fresh_header() + dump.header(4) + b"".join(dump.records)[1:])
    assert (figures["samples"], figures["lost"]) == (99, 1)


@pytest.mark.parametrize("form", ["stream", "itm"])
def test_a_reset_after_the_last_record_leaves_the_run_before_it(tmp_path, form):
    dump = hundred_samples()
    frames = [dump.header(4), *dump.records, fresh_header()]
    figures = figures_of(tmp_path, itm_packets(frames) if form == "itm" else b"".join(frames))
    assert (figures["samples"], figures["lost"], cycles(figures)) == (100, 0, (99, 1, 197))
    assert notes(figures) == "the firmware started 2 times, and this is its last run that has records"


def test_an_empty_buffer_does_not_hide_a_full_one(tmp_path):
    figures = figures_of(tmp_path, Dump().linear() + hundred_samples().linear() + Dump().linear())
    assert (figures["samples"], notes(figures)) == (100, "")


def test_itm_frames_of_several_ports_interleave_and_overflows_count(tmp_path):
    dump = hundred_samples()
    packets = itm_packets([dump.header(5)])
    for pair in zip(dump.records[::2], dump.records[1::2], strict=True):
        first, second = itm_packets(pair[:1], 3), itm_packets(pair[1:], 4)
        packets += first[:13] + second[:18] + first[13:] + second[18:]
    figures = figures_of(tmp_path, packets + b"\x70")
    assert cycles(figures) == (99, 1, 197) and figures["lost_by_cause"]["source"] == figures["lost"] == 1


def test_an_invalid_total_is_a_gap_and_loses_no_counts(tmp_path):
    dump = Dump().sample(1000, HOT, (5, 0)).sample(2000, HOT, (NONE64, 0)).sample(3000, HOT, (12, 0))
    counter = figures_of(tmp_path, dump.linear())["counters"]["ARMv8_Cortex_A53_ccnt"]
    assert (counter["values"], counter["sum"], counter["gaps"]) == (1, 7, 1)


def test_any_task_id_is_a_thread_and_texts_stay_text(tmp_path):
    dump = Dump(tasks=[(0, "zero"), (0xC0001000, "<b>\x1b[2J\udcff"), (1, "one")], series=["a\n", "A\n"], name="x\ny")
    for n, task in enumerate([0, 0xC0001000, 0xC0001000, 1, 1, 1, 9, 9, 9, 9]):
        dump.sample(1000 + n, HOT, task=task)
    figures = figures_of(tmp_path, dump.linear())
    threads = {thread["name"]: thread["samples"] for thread in figures["threads"]}
    assert threads == {"zero": 1, "<b>\\x1b[2J\\xff": 2, "one": 3, "task 9": 4}
    assert [figures["counters"][name]["units"] for name in ("Chart: a\\x0a", "Chart: A\\x0a #2")] == ["V", "V"]


def test_moved_code_and_tasks_with_different_code_at_one_address(tmp_path):
    maps = [
        (1, 0x70000, 0x100, 0x200, "C:\\out\\a.elf"),
        (2, 0x70000, 0x100, 0x100, "b"),
        (2, 0x90000, 8, 0, "/bin/sh"),
    ]
    dump = Dump(tasks=[(1, "first"), (2, "second")], maps=maps)
    dump.sample(1000, 0x70004, task=1).sample(1001, 0x70004, task=2).sample(1002, HOT, task=2)
    dump.sample(1003, 0x90004, task=2)
    figures = figures_of(tmp_path, dump.linear(), a=elf_file(["a0", "a1"]), b=elf_file(["b0"], base=0x20000))
    assert shares(figures) == {"a1": 0.25, "b0": 0.25, "a0": 0.25, "[sh]": 0.25}
    assert "1 of 4 samples lie outside" in notes(figures)


def test_a_clock_that_wraps_and_a_missing_elf_file_are_pointed_out(tmp_path):
    (tmp_path / "dump.bin").write_bytes(Dump().sample(5000, HOT).sample(2000, HOT).linear())
    said = run("import", "dump.bin", cwd=tmp_path).stderr
    assert "time goes backwards in 1 of" in said and "no ELF file was given" in said
    assert report(tmp_path / "gharial.apc")["samples"] == 2


def changed(dump, **fields):
    vars(dump).update(fields)
    return dump.linear()


GOOD = hundred_samples().linear()


@pytest.mark.parametrize(
    ("dump", "image", "message"),
    [
        (b"", None, "dump.bin: it is empty"),
        (bytes(5000), None, "holds no header"),
        (b":020000040800F2\r\n", None, "objcopy -I ihex"),
        (GOOD[:700], None, "ends within its header, after 700 bytes"),
        (GOOD[:1500], None, "ends before its first record"),
        (GOOD[:36] + b"\3" + GOOD[37:], None, "its header is damaged"),
        (Dump().header(2, 64, 128, 0) + bytes(64), None, "the data runs from 0 to 128"),
        (Dump().linear(), None, "call barman_enable_sampling"),
        (changed(hundred_samples(), version=4), None, "protocol version is 4"),
        (changed(hundred_samples(), clock=(0, 1, 0, 0)), None, "ratio is 1/0"),
        (elf_file(["f"]), GOOD, "give the dump first"),
        (GOOD, GOOD, "not a linked ELF file"),
        (GOOD, elf_file(["f"], machine=62), "not for Arm"),
        (GOOD, elf_file(["f"], 4, ">"), "it is 32-bit big-endian, and the dump is from 64-bit little-endian"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_cause_and_leaves_nothing(tmp_path, dump, image, message):
    (tmp_path / "dump.bin").write_bytes(dump)
    (tmp_path / "firmware.elf").write_bytes(image or elf_file(["f"]))
    assert message in run("import", "dump.bin", "firmware.elf", cwd=tmp_path, status=1).stderr
    assert not (tmp_path / "gharial.apc").exists()


def test_a_capture_is_replaced_only_with_force_and_by_a_good_one(tmp_path):
    figures = figures_of(tmp_path, GOOD)
    assert "--force" in run("import", "dump.bin", cwd=tmp_path, status=1).stderr
    assert "absent.elf" in run("import", "dump.bin", "absent.elf", "-f", cwd=tmp_path, status=1).stderr
    assert report(tmp_path / "gharial.apc") == figures


@pytest.mark.parametrize("rounds", [30, pytest.param(600, marks=pytest.mark.full)])
def test_random_damage_gives_an_error_or_a_capture_that_opens(tmp_path, rounds):
    dump = Dump(word=4, series=["s"], maps=[(1, 0x8000, 0x100, 0, "firmware.elf")])
    for n in range(10):
        dump.sample(1000 + n, HOT).add(3, 1000 + n, b"\0", task=n).add(4, 1000, dump.pack("IQ", 0, n))
        dump.add(5, 1000 + n, dump.pack("WIIIB", 2, 1, 1, 0, n % 4) + b"a\0").add(6, 1000 + n, bytes([n % 2]))
    (tmp_path / "firmware.elf").write_bytes(elf_file(["f"], 4))
    forms = [dump.linear()[:-4096], dump.circular(1000), dump.stream(), itm_packets([dump.header(5), *dump.records])]
    chance, opened = random.Random(rounds), 0
    for number in range(rounds):
        data = bytearray(forms[number % 4])
        for _ in range(6):
            place = chance.randrange(96) if chance.random() < 0.1 else chance.randrange(1120, len(data))
            data[place] = chance.choice([0, 0x7F, 0x80, 0xFF, chance.randrange(256)])
        (tmp_path / "dump.bin").write_bytes(data)
        result = run("import", "dump.bin", "firmware.elf", "-f", cwd=tmp_path, status=None)
        if result.returncode == 0:
            opened += 1
            assert report(tmp_path / "gharial.apc")["providers"]["barman"]["state"] == "ok"
        else:
            assert result.returncode == 1 and result.stderr.startswith("gharial: dump.bin: "), result.stderr
    assert opened > rounds / 3
