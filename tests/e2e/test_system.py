"""The system provider: on the real kernel where a test can cause a known effect, else on a stand-in /proc."""

import os
import resource
import socket
import subprocess
import sys
import time

import pytest
from harness import GHARIAL, report, run, run_json, wait_until, write_tree
from polling import Recording, await_reads, never_read

MIB = 1 << 20
TICK = 10**9 // os.sysconf("SC_CLK_TCK")


def overwrite(path, text):
    """In place and at one size, because /proc's files are kept open and are never seen half written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT)
    os.write(descriptor, text.ljust(2000, "\n").encode())
    os.close(descriptor)


def record_steps(board, file, counters, steps):
    """Records while /proc/FILE goes through the given texts."""
    path = board.parent / "root/proc" / file
    overwrite(path, steps[0])
    with Recording(board, "--root", board.parent / "root", "-C", counters) as recording:
        for text in steps:
            overwrite(path, text)
            await_reads(path)
    return recording.counters


def net_dev(**interfaces):
    heading = "Inter-| Receive | Transmit\n face |bytes packets errs drop fifo frame compressed multicast|bytes\n"
    line = "{:>6}:{} {} 0 0 0 0 0 0 {} {} 0 0 0 0 0 0\n"
    return heading + "".join(line.format(name, rx, rx // 100, tx, tx // 100) for name, (rx, tx) in interfaces.items())


def diskstats(sectors):
    return "".join(
        f" 8 0 {name} {read // 2} 0 {read} 0 {read} 0 {read * 2} 0 0 0 0\n" for name, read in sectors.items()
    )


def process_stat(pid, name, parent, ticks=0, pages=1):
    return f"{pid} ({name}) S {parent} 1 1 0 -1 0 10 0 2 0 {ticks} 0 0 0 20 0 3 0 {pid} 8192 {pages} 0 0\n"


def sums(counters):
    return {name: counter["sum"] for name, counter in counters.items()}


def test_memory_load_and_pressure(board, tmp_path):
    meminfo = dict(MemTotal=1000, MemFree=300, Buffers=5, SwapCached=1, Cached=70, Slab=9, SwapTotal=50, SwapFree=20)
    root = write_tree(
        tmp_path / "root",
        {
            "proc/meminfo": "".join(f"{key}: {size:>8} kB\n" for key, size in meminfo.items()),
            "proc/loadavg": "0.52 1.25 3.00 2/467 12345\n",
        },
    )
    stalls = "some avg10=0.00 avg60=0.00 avg300=0.00 total={}\nfull avg10=0.00 avg60=0.00 avg300=0.00 total={}\n"
    counters = record_steps(board, "pressure/io", "Linux_*", [stalls.format(9000, 8000), stalls.format(9700, 8020)])

    levels = {name: counter["max"] for name, counter in counters.items() if counter["class"] == "absolute"}
    memory = dict(memused2=700, memfree=300, bufferram=5, cached=70, slab=9, swapused=30)
    load = {"1m": 0.52, "5m": 1.25, "15m": 3, "runnable": 2, "threads": 467}
    assert levels == {f"Linux_meminfo_{name}": size * 1024 for name, size in memory.items()} | {
        f"Linux_load_{name}": value for name, value in load.items()
    }
    assert (counters["Linux_pressure_io_some"]["sum"], counters["Linux_pressure_io_full"]["sum"]) == (700, 20)
    assert "Linux_meminfo_memavailable" not in [c["name"] for c in run_json("list", "--board", board, "--root", root)]


def test_without_pressure_the_fix_is_named(board, tmp_path):
    root = write_tree(tmp_path / "root", {"proc/loadavg": "0 0 0 1/1 1\n"})
    options = ("--board", board, "--root", root)
    assert not [counter for counter in run_json("list", *options) if "pressure" in counter["name"]]
    assert any("psi=1" in (check["fix"] or "") for check in run_json("doctor", *options, status=None)["checks"])
    counters = "Linux_pressure_cpu_some,Linux_load_1m"
    assert (
        "psi=1" in run("record", "-o", tmp_path / "x.apc", *options, "-C", counters, "--", "true", status=None).stderr
    )


def test_interfaces_that_come_and_go_make_no_spike(board):
    big = 10**12
    counters = record_steps(
        board,
        "net/dev",
        "Linux_net_*,netstats_*",
        [
            net_dev(lo=(big, big), eth0=(big, big), ETH0=(0, 0)),
            net_dev(lo=(big + 100, big + 200), eth0=(big + 1000, big + 2000), ETH0=(0, 0), usb0=(big, big)),
            net_dev(lo=(big + 100, big + 200), usb0=(big + 10000, big)),
            "",
            net_dev(lo=(big + 200, big + 200), eth0=(2 * big, 2 * big), usb0=(500, 500)),
        ],
    )
    assert sums(counters) == {
        "Linux_net_rx": 11200,
        "Linux_net_tx": 2200,
        "Linux_net_rx_packets": 112,
        "Linux_net_tx_packets": 22,
        "netstats_lo_rx": 200,
        "netstats_lo_tx": 200,
        "netstats_eth0_rx": 1000,
        "netstats_eth0_tx": 2000,
        "netstats_ETH0_2_rx": 0,
        "netstats_ETH0_2_tx": 0,
    }
    assert counters["netstats_eth0_rx"]["gaps"] > counters["Linux_net_rx"]["gaps"] > 0


def test_disk_traffic_is_counted_once(board, tmp_path):
    disks = ["sda", "sdaa", "nvme0n1", "nvme0n10", "nvme1c0n1", "mmcblk0", "mmcblk0boot0"]
    repeats = ["sda1", "sdaa12", "nvme0n1p2", "nvme1n1", "nvme1n1p1", "mmcblk0p1", "dm-0", "md127", "loop0", "raid0"]
    write_tree(tmp_path / "root", {"sys/block/raid0/slaves/sda": ""})
    traffic = {name: 2 << index for index, name in enumerate(disks + repeats)}
    after = {name: 1000 + sectors for name, sectors in traffic.items()}
    steps = [diskstats(dict.fromkeys(traffic, 1000) | {"sdy": 10**9}), diskstats(after | {"sdz": 10**9})]
    found = sums(record_steps(board, "diskstats", "Linux_block_*,diskstats_*", steps))

    sectors = sum(traffic[name] for name in disks)
    assert (found["Linux_block_rq_rd"], found["Linux_block_rq_wr"]) == (sectors * 512, sectors * 1024)
    assert (found["Linux_block_rq_rd_ops"], found["Linux_block_rq_wr_ops"]) == (sectors // 2, sectors)
    for name, own in traffic.items():
        assert (found[f"diskstats_{name}_reads"], found[f"diskstats_{name}_writes"]) == (own * 512, own * 1024)


def test_each_cpus_use(board):
    def stat(**cpus):
        return (
            "cpu  1 1 1 1 1 1 1 1 0 0\n" + "".join(f"{cpu} {ticks} 9 9\n" for cpu, ticks in cpus.items()) + "intr 5\n"
        )

    steps = [
        stat(cpu0="100 100 100 100 100 100 100 100", cpu1="0 0 0 0 5 0 0 0", cpu300="0 0 0 0 0 0 0 0"),
        stat(cpu0="110 105 106 160 112 101 103 103", cpu1="0 0 0 50 4 0 0 0"),
        stat(cpu0="110 105 106 160 112 101 103 103", cpu1="0 0 0 50 4 0 0 0", cpu300="0 0 0 99999 0 0 0 0"),
    ]
    counters = record_steps(board, "stat", "Linux_cpu_usage,Linux_cpu_time_*", steps)
    usage = counters.pop("Linux_cpu_usage")
    assert sorted(cpu["max"] for cpu in usage["instances"].values()) == [0, 25]
    ticks = dict(user=15, system=6, idle=110, iowait=12, irq=4, steal=3)
    assert sums(counters) == {f"Linux_cpu_time_{state}": count * TICK for state, count in ticks.items()}


def test_only_needed_files_are_read(board, tmp_path):
    """Each is read once while the counters are described, which is before the command starts."""
    files = {"meminfo": "MemFree: 1 kB\n", "stat": "cpu0 0 0 0 0 0 0 0 0\n", "diskstats": diskstats({"sda": 0})}
    proc = write_tree(tmp_path / "root/proc", files)
    with (
        Recording(board, "--root", proc.parent, "-C", "Linux_meminfo_memfree"),
        never_read(proc / "stat", proc / "diskstats"),
    ):
        await_reads(proc / "meminfo")


def test_a_target_and_its_descendants_on_a_stand_in(board, tmp_path):
    proc, capture, target = tmp_path / "root/proc", tmp_path / "x.apc", os.getpid()
    # Each child's pid is below its parent's, as after a wrap.
    family = {target: ("target", 1), 4: ("a) S 1 (b", target), 3: ("grandchild", 4), 5: ("stranger", 1)}
    for pid, (name, parent) in family.items():
        overwrite(proc / f"{pid}/stat", process_stat(pid, name, parent, ticks=500, pages=pid))
    family[2] = ("newborn", 3)
    overwrite(tmp_path / "newborn/stat", process_stat(2, *family[2], ticks=7, pages=2))

    options = ["-F", "0", "--board", board, "--root", proc.parent, "--poll-rate", "100", "-p", str(target)]
    with subprocess.Popen(
        [GHARIAL, "record", "-o", capture, *options, "-C", "Linux_proc_cpu_time,Linux_proc_rss"]
    ) as agent:
        try:
            await_reads(proc / "3/stat", 4)
            (tmp_path / "newborn").rename(proc / "2")
            await_reads(proc / "2/stat", 4)
        finally:
            agent.terminate()

    counters = report(capture)["counters"]
    assert {int(pid): (task["name"], task["max"]) for pid, task in counters["Linux_proc_rss"]["tasks"].items()} == {
        pid: (name, pid * resource.getpagesize()) for pid, (name, _) in family.items() if name != "stranger"
    }
    assert counters["Linux_proc_cpu_time"]["sum"] == 7 * TICK, "only the newborn's time falls in the capture"


def test_the_default_set_on_this_machine(board, tmp_path):
    capture = tmp_path / "x.apc"
    run("record", "-o", capture, "-F", 0, "--board", board, "-t", 0.5)
    counters = {
        name: counter for name, counter in report(capture)["counters"].items() if counter["provider"] == "system"
    }
    assert {"Linux_meminfo_memused2", "Linux_net_rx", "Linux_block_rq_wr", "Linux_cpu_usage"} <= counters.keys()
    assert not [name for name in counters if name.startswith(("Linux_proc_", "netstats_", "diskstats_"))]
    assert all(counter["values"] > 0 and counter["gaps"] == 0 for counter in counters.values()), counters
    assert 0 < counters["Linux_meminfo_memused2"]["max"] < os.sysconf("SC_PHYS_PAGES") * resource.getpagesize()
    assert 0 <= counters["Linux_cpu_usage"]["min"] <= counters["Linux_cpu_usage"]["max"] <= 100


def await_polls(recording):
    """Waits until the running capture has values of Linux_load_1m from after this call."""

    def newest():
        found = run_json("report", recording.capture, status=None)["counters"].get("Linux_load_1m", {})
        return found.get("last_ns") or 0

    # The capture's clock began after the recording's, so this errs on the late side.
    now = time.monotonic_ns() - recording.began_ns
    wait_until(lambda: newest() > now + 50e6, "more polls")


def test_loopback_traffic(board):
    def kernels_count():
        with open("/proc/net/dev") as table:
            return next(int(line.split(":")[1].split()[0]) for line in table if line.split(":")[0].strip() == "lo")

    before = kernels_count()
    with (
        socket.socket(type=socket.SOCK_DGRAM) as own,
        Recording(board, "-C", "Linux_net_rx,netstats_lo_*,Linux_load_1m") as recording,
    ):
        await_polls(recording)
        own.bind(("127.0.0.1", 0))
        for _ in range(1024):
            own.sendto(bytes(8192), own.getsockname())
            own.recv(8192)
    found = sums(recording.counters)
    assert 8 * MIB <= found["netstats_lo_rx"] <= kernels_count() - before
    assert found["Linux_net_rx"] >= found["netstats_lo_rx"]


WORKLOAD = """
import os, sys, threading, time
work_done, report_work = os.pipe()
may_end, allow_end = os.pipe()
if (child := os.fork()) == 0:
    with open("/proc/self/comm", "w") as comm:
        comm.write("odd) R 1 (name")
    memory = b"x" * (64 << 20)
    for _ in range(3):
        threading.Thread(target=time.sleep, args=(1000,), daemon=True).start()
    with open("/dev/null", "wb", buffering=0) as sink:
        sink.write(memory)
    while time.process_time() < 0.3:
        pass
    os.write(report_work, b"%f" % time.process_time())
    os.read(may_end, 1)
    os._exit(0)
print(os.getpid(), child, os.read(work_done, 99).decode(), flush=True)
sys.stdin.readline()
os.write(allow_end, b".")
os.wait()
print("reaped", flush=True)
sys.stdin.readline()
"""


def test_a_commands_child_on_this_machine(board):
    with Recording(board, "-C", "Linux_proc_*,Linux_load_1m", command=(sys.executable, "-c", WORKLOAD)) as recording:
        parent, child, cpu_seconds = recording.first_line.split()
        await_polls(recording)
        print(file=recording.process.stdin, flush=True)
        recording.process.stdout.readline()
        await_polls(recording)

    def of(pid, figure):
        return recording.counters[f"Linux_proc_{figure}"]["tasks"][pid]

    assert recording.counters["Linux_proc_rss"]["tasks"].keys() == {parent, child}
    assert of(child, "rss")["name"] == "odd) R 1 (name"
    assert 64 * MIB <= of(child, "rss")["max"] < 128 * MIB
    assert of(parent, "rss")["max"] < 64 * MIB
    assert of(child, "threads")["max"] == 4
    assert of(child, "minor_faults")["sum"] > 0
    assert of(child, "cpu_time")["sum"] / 1e9 == pytest.approx(float(cpu_seconds), abs=0.1)
    assert 64 * MIB <= of(child, "io_write")["sum"] < 65 * MIB
    assert of(parent, "io_write")["sum"] < MIB, "the kernel's sum of a reaped child's I/O was counted again"


def test_all_processes_with_few_descriptors(board, tmp_path):
    def limit_descriptors():
        resource.setrlimit(resource.RLIMIT_NOFILE, (128, 128))

    sleepers = [subprocess.Popen(["sleep", "1000"]) for _ in range(100)]
    try:
        options = ("-a", "-t", 0.3, "-F", 0, "--board", board, "-C", "Linux_proc_*")
        run("record", "-o", tmp_path / "x.apc", *options, preexec_fn=limit_descriptors)
    finally:
        for sleeper in sleepers:
            sleeper.kill()
            sleeper.wait()
    counters = report(tmp_path / "x.apc")["counters"]
    for sleeper in sleepers:
        assert counters["Linux_proc_rss"]["tasks"][str(sleeper.pid)]["name"] == "sleep"
        assert counters["Linux_proc_io_read"]["tasks"][str(sleeper.pid)]["values"] > 0
    # This process worked before the capture, and only waited during it.
    assert counters["Linux_proc_cpu_time"]["tasks"][str(os.getpid())]["sum"] / 1e9 < sum(os.times()[:2]) / 2
