"""Pages that no healthy kernel here would give, from a made-up tracefs whose pipe is a FIFO."""

import fcntl
import os
import struct
import time

import pytest
from ftrace_support import controls, listed, needs_provider
from harness import apc_check, report, write_tree

pytest_plugins = ["ftrace_support"]
pytestmark = needs_provider

PAGE = 16384
WANTED, OTHER = 70, 71


def format_of(name, number):
    fields = [("unsigned short common_type", 0, 2), ("int common_pid", 4, 4), ("int value", 8, 4)]
    lines = "".join(f"\tfield:{text};\toffset:{offset};\tsize:{size};\tsigned:0;\n" for text, offset, size in fields)
    return f'name: {name}\nID: {number}\nformat:\n{lines}\nprint fmt: "value=%d", REC->value\n'


def event(kind, value, delta=0, extra_words=0):
    fields = struct.pack("<HHii", kind, 0, 1, value) + bytes(4 * extra_words)
    if len(fields) > 112:
        return struct.pack("<II", delta << 5, len(fields) + 4) + fields
    return struct.pack("<I", delta << 5 | len(fields) // 4) + fields


def time_entry(kind, nanoseconds):
    return struct.pack("<Q", nanoseconds << 5 | kind)


@pytest.fixture(params=[4, 8], ids=["32-bit", "64-bit"])
def kernel(request, lab):
    """A tracefs with no instances and 16 KiB pages. `give` queues pages, and `page` makes one."""

    class Kernel:
        long = request.param
        folder = lab.folder / "root/sys/kernel/debug/tracing"

        def page(self, start, *entries, flags=0, length=None):
            data = b"".join(entries)
            commit = (len(data) if length is None else length) | flags
            return (struct.pack("<Q", start) + commit.to_bytes(self.long, "little") + data).ljust(PAGE, b"\0")

        def give(self, *pages):
            os.write(pipe, b"".join(pages))

    start = 8 + Kernel.long
    files = {
        "events/header_page": "\tfield: u64 timestamp;\toffset:0;\tsize:8;\tsigned:0;\n"
        f"\tfield: local_t commit;\toffset:8;\tsize:{Kernel.long};\tsigned:1;\n"
        f"\tfield: char data;\toffset:{start};\tsize:{PAGE - start};\tsigned:0;\n",
        "events/header_event": "# compressed entry header\n",
        "tracing_on": "0\n",
        "current_tracer": "nop\n",
        "trace_clock": "[mono_raw]\n",
        "buffer_size_kb": "64\n",
        "per_cpu/cpu0/trace": "",
    }
    for name, number in (("wanted", WANTED), ("other", OTHER)):
        files |= {f"events/acme/{name}/format": format_of(name, number), f"events/acme/{name}/enable": "0\n"}
    write_tree(Kernel.folder, files)
    os.mkfifo(Kernel.folder / "per_cpu/cpu0/trace_pipe_raw")
    pipe = os.open(Kernel.folder / "per_cpu/cpu0/trace_pipe_raw", os.O_RDWR)
    fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 8 * PAGE)
    lab.use_root(lab.folder / "root")
    yield Kernel()
    os.close(pipe)


def record(lab):
    return lab.record("acme/wanted", "-a", "true", keep_existing="true")


def test_bad_pages_are_skipped_and_counted_and_the_page_size_is_the_kernels(lab, kernel):
    kernel.give(
        kernel.page(1000, event(WANTED, 1)),
        bytes(PAGE),
        kernel.page(2000, event(WANTED, 2), length=PAGE),
        kernel.page(3000, event(WANTED, 3), event(WANTED, 4)[:8]),
        kernel.page(4000, *(event(WANTED, 5) for _ in range(1000))),
    )
    before = controls(kernel.folder)
    capture, said = record(lab)
    assert [one["fields"]["value"] for one in listed(capture)] == [1, 3] + [5] * 1000
    assert report(capture)["lost"] == 3 and "damaged page" in said
    assert controls(kernel.folder) == before and (kernel.folder / "events/acme/wanted/enable").read_text() == "0\n"
    assert apc_check(capture)["external_streams"]["FTRACE 2"]["bytes"] == 3 * PAGE


def test_times_survive_the_removal_of_other_events(lab, kernel):
    most, discarded = (1 << 27) - 1, struct.pack("<III", 3 << 5 | 29, 8, 0)
    entries = [event(OTHER, 0, 5), event(WANTED, 1, 7), event(OTHER, 0, most), event(OTHER, 0, most)]
    entries += [event(WANTED, 2, 1, extra_words=40), discarded, time_entry(30, 1 << 30), event(WANTED, 3)]
    entries += [time_entry(31, 9_000_000_000), event(WANTED, 4, 2)]
    kernel.give(kernel.page(1000, *entries))
    events = listed(record(lab)[0])
    assert [one["fields"]["value"] for one in events] == [1, 2, 3, 4]
    times = [one["time_ns"] - events[0]["time_ns"] for one in events]
    assert times == [0, 2 * most + 1, 2 * most + 4 + (1 << 30), 9_000_000_002 - 1012]


def test_a_time_stamp_keeps_the_top_bits_of_a_clock_that_has_them(lab, kernel):
    (kernel.folder / "trace_clock").write_text("[tai]\n")
    start = time.clock_gettime_ns(time.CLOCK_TAI)
    assert start >> 59
    stamp = time_entry(31, (start + 5000) % (1 << 59))
    kernel.give(kernel.page(start, event(WANTED, 1), stamp, event(WANTED, 2, 7)))
    first, second = listed(record(lab)[0])
    assert second["time_ns"] - first["time_ns"] == 5007


@pytest.mark.parametrize(
    ("cpus", "mask"), [(1, "1"), (6, "3f"), (32, "ffffffff"), (35, "7,ffffffff"), (72, "ff,ffffffff,ffffffff")]
)
def test_a_mask_of_all_cpus_is_written_as_the_kernel_shows_it(lab, kernel, cpus, mask):
    write_tree(kernel.folder, {"tracing_cpumask": "0\n"} | {f"per_cpu/cpu{cpu}/trace": "" for cpu in range(cpus)})
    lab.record("acme/wanted", "-a", "cp", kernel.folder / "tracing_cpumask", lab.folder / "seen")
    assert (lab.folder / "seen").read_text() == mask + "\n" and controls(kernel.folder)["tracing_cpumask"] == "0\n"


@pytest.mark.parametrize(
    ("cpus", "found", "shown", "left"),
    [
        (6, "00000000,00000002", "00000000,0000003f", "2"),
        (6, "00000000,00000000", "00000000,0000003f", "0"),
        (35, "0000,00000004,00000000", "0000,00000007,ffffffff", "4,00000000"),
        (6, "00000000,00000002", "00000000,00000030", "00000000,00000030"),
    ],
    ids=["one CPU", "no CPU", "a zero word that counts", "someone else's since"],
)
def test_a_mask_that_the_kernel_pads_is_known_for_ours_and_put_back(lab, kernel, cpus, found, shown, left):
    files = {"tracing_cpumask": found + "\n"} | {f"per_cpu/cpu{cpu}/trace": "" for cpu in range(cpus)}
    mask = write_tree(kernel.folder, files) / "tracing_cpumask"
    # A plain file pads nothing, so the command does.
    lab.record("acme/wanted", "-a", "--", "sh", "-c", f'echo {shown} > "$0"', mask)
    assert mask.read_text() == left + "\n"


def test_trace_printk_is_turned_on_for_a_capture_that_wants_it(lab, kernel):
    write_tree(kernel.folder, {"options/trace_printk": "0\n", "events/ftrace/bprint/format": format_of("bprint", 6)})
    lab.record("bprint", "-a", "cp", kernel.folder / "options/trace_printk", lab.folder / "seen")
    assert (lab.folder / "seen").read_text() == "1\n" and (kernel.folder / "options/trace_printk").read_text() == "0\n"


def test_a_pages_own_count_of_lost_events_is_used_where_the_kernel_keeps_no_other(lab, kernel):
    data = event(WANTED, 1)
    kernel.give(kernel.page(1000, data, (12).to_bytes(kernel.long, "little"), length=len(data), flags=3 << 30))
    figures = report(record(lab)[0])
    assert figures["lost"] == 12 and figures["trace"]["overruns"] == {"0": 12}
    assert figures["events"] == {"acme/wanted": 1}


def test_we_yield_to_someone_elses_tracer(lab, kernel):
    (kernel.folder / "current_tracer").write_text("irqsoff\n")
    before = controls(kernel.folder)
    _, said = lab.record("acme/wanted", "true")
    assert "someone else is tracing irqsoff" in said and controls(kernel.folder) == before


def test_a_machine_without_tracefs_is_told_why_and_still_records(lab):
    lab.use_root(write_tree(lab.folder / "root", {"proc/filesystems": "nodev\tproc\n"}))
    capture, said = lab.record("sched/*", "true")
    assert "CONFIG_FTRACE=y" in said and report(capture)["providers"]["ftrace"]["state"] == "unavailable"
