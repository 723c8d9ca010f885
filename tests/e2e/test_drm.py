"""Use and memory for each process from DRM fdinfo, on a made-up /proc and /sys."""

import contextlib
import json
import os
import signal

import pytest
from harness import FAULTY_GHARIAL, STOCK_PROVIDERS, report, run, run_json, write_tree
from mali_board import steady
from polling import await_reads
from recorder import Recorder, only_plugins

MS = 1_000_000
MIB = 1 << 20


class Machine:
    def __init__(self, folder, isolation="host"):
        self.folder, self.root = folder, folder / "root"
        providers = {name: {"enabled": False} for name in STOCK_PROVIDERS} | {"mali": {"isolation": isolation}}
        write_tree(folder, {"board.yaml": json.dumps({"providers": providers}), "root/proc/version": ""})
        self.flags = ["--root", self.root, "--board", folder / "board.yaml"]
        self.env = {**os.environ, "GHARIAL_RUNTIME_DIR": str(folder / "run")}

    def add_device(self, driver, *nodes, files=None, slot=None):
        device = self.root / "sys/devices" / (slot or f"{nodes[0]}.gpu")
        write_tree(device, {"uevent": "", **(files or {})})
        (device / "driver").symlink_to(f"../../bus/platform/drivers/{driver}")
        for node in nodes:
            directory, kind = ("accel", "accel") if node.startswith("accel") else ("dri", "drm")
            write_tree(self.root, {f"dev/{directory}/{node}": "", f"sys/class/{kind}/{node}/dev": ""})
            (self.root / f"sys/class/{kind}/{node}/device").symlink_to(device)
        return device

    def add_process(self, pid, name, parent=1):
        files = {"stat": f"{pid} ({name}) S {parent} 0 0\n", "comm": name + "\n", "fdinfo/0": "pos:\t0\n"}
        draft = write_tree(self.folder / "draft", files)
        (draft / "fd").mkdir()
        (draft / "fd/0").symlink_to("/dev/null")
        draft.rename(self.root / f"proc/{pid}")

    def show(self, pid, fd, text, node="dri/renderD128"):
        """Opens or updates a descriptor in one step, and returns its fdinfo."""
        path = self.root / f"proc/{pid}/fdinfo/{fd}"
        (self.folder / "next").write_text("pos:\t0\nflags:\t02400002\n" + text)
        (self.folder / "next").rename(path)
        with contextlib.suppress(FileExistsError):
            (self.root / f"proc/{pid}/fd/{fd}").symlink_to(f"/dev/{node}")
        return path

    def close(self, pid, fd):
        (self.root / f"proc/{pid}/fd/{fd}").unlink()

    def recorder(self, name, *flags):
        return Recorder(self.folder / name, *self.flags, "--poll-rate", 100, *flags, env=self.env)

    @contextlib.contextmanager
    def recording(self, *flags):
        with self.recorder("gpu.apc", "--force", *(flags or ["-a"]), "-C", "DRM_*") as recorder:
            yield
            recorder.end(signal.SIGINT)
        self.report = report(self.folder / "gpu.apc")
        self.counters = self.report["counters"]

    def sums(self, counter, part="tasks"):
        return {name: each["sum"] for name, each in self.counters[counter][part].items()}


def settle(path):
    """Two events may come from one read, which makes two calls."""
    await_reads(path, 5)


def panfrost(client, fragment_ms, vertex_ms=0, resident="36496 KiB"):
    return (
        f"drm-driver:\tpanfrost\ndrm-client-id:\t{client}\n"
        f"drm-engine-fragment:\t{fragment_ms * MS} ns\ndrm-cycles-fragment:\t{fragment_ms * 800}\n"
        "drm-maxfreq-fragment:\t799999987 Hz\ndrm-curfreq-fragment:\t799999987 Hz\n"
        f"drm-engine-vertex-tiler:\t{vertex_ms * MS} ns\ndrm-cycles-vertex-tiler:\t{vertex_ms * 800}\n"
        "drm-total-memory:\t290 MiB\ndrm-shared-memory:\t0\ndrm-active-memory:\t4096\n"
        f"drm-resident-memory:\t{resident}\ndrm-purgeable-memory:\t128 KiB\npanthor-resident-memory:\t9 MiB\n"
    )


@pytest.fixture
def machine(tmp_path):
    made = Machine(tmp_path)
    made.add_device("panfrost", "card0", "renderD128")
    return made


@pytest.mark.parametrize("isolation", ["host", "process"])
def test_use_memory_and_clock(tmp_path, isolation):
    machine = Machine(tmp_path, isolation)
    machine.add_device("rockchip-drm", "card0")
    machine.add_device("panfrost", "card1", "renderD128", files={"devfreq/gpu/cur_freq": "600000000\n"})
    machine.add_process(100, "game")
    machine.add_process(200, "shell")
    machine.show(200, 3, panfrost(2, 70), node="dri/card1")
    first = machine.show(100, 5, panfrost(1, 1000, 500))
    with machine.recording():
        settle(first)
        settle(machine.show(100, 5, panfrost(1, 1003, 501, resident="40 MiB")))
    assert machine.sums("DRM_busy_time") == {"100": 4 * MS, "200": 0}
    assert machine.sums("DRM_busy_time", "instances") == {"card1/fragment": 3 * MS, "card1/vertex-tiler": MS}
    assert machine.sums("DRM_busy_cycles") == {"100": 3200, "200": 0}
    game = {name.split("_")[2]: each["tasks"]["100"] for name, each in machine.counters.items() if "memory" in name}
    assert {kind: (each["min"], each["max"]) for kind, each in game.items()} == {
        "total": (290 * MIB, 290 * MIB),
        "shared": (0, 0),
        "active": (4096, 4096),
        "resident": (36496 << 10, 40 * MIB),
        "purgeable": (128 << 10, 128 << 10),
    }
    assert game["total"]["name"] == "game"
    assert steady(machine.counters["DRM_frequency"]["instances"]["card1"]) == 600_000_000
    engines = machine.counters["DRM_utilisation"]["instances"]
    assert 0 < engines["card1/vertex-tiler"]["max"] <= 100
    assert engines["card1/fragment"]["max"] == pytest.approx(min(100, 3 * engines["card1/vertex-tiler"]["max"]))
    assert not any("card0" in note["text"] for note in machine.report["notes"])


def test_a_client_counts_once_however_it_is_shared(machine):
    holders = [(1, 40), (100, 5), (100, 6)]
    machine.add_process(1, "init", parent=0)
    machine.add_process(100, "compositor")

    def show_all(fragment_ms):
        for pid, fd in holders:
            path = machine.show(pid, fd, panfrost(7, fragment_ms, resident="1 MiB"))
        return path

    first = show_all(50)
    machine.show(100, 7, panfrost(8, 0, resident="2 MiB"))
    with machine.recording():
        settle(first)
        settle(show_all(52))
        machine.add_process(300, "child", parent=100)
        holders.append((300, 5))
        settle(show_all(55))
    assert machine.sums("DRM_busy_time") == {"100": 5 * MS}
    assert steady(machine.counters["DRM_memory_resident"]) == 3 * MIB


def test_a_total_that_steps_back_is_held(machine):
    machine.add_process(100, "game")
    first = machine.show(100, 5, panfrost(1, 10))
    with machine.recording():
        settle(first)
        for fragment_ms in (14, 11, 15):
            settle(machine.show(100, 5, panfrost(1, fragment_ms)))
    assert machine.sums("DRM_busy_time") == {"100": 5 * MS}
    assert machine.counters["DRM_busy_time"]["min"] == machine.counters["DRM_busy_time"]["gaps"] == 0


def test_only_the_target_and_its_children_are_followed_from_open_to_close(machine):
    me = os.getpid()
    machine.add_process(me, "launcher")
    machine.add_process(7, "stranger")
    machine.show(7, 5, panfrost(1, 10))
    first = machine.show(me, 5, panfrost(2, 10))
    with machine.recording("-p", me):
        settle(first)
        machine.show(7, 5, panfrost(1, 99))
        machine.add_process(9, "a) S 1 (b", parent=me)
        machine.add_process(8, "grandchild", parent=9)
        settle(machine.show(8, 5, panfrost(3, 6)))
        settle(machine.show(8, 5, panfrost(4, 1)))
        machine.close(8, 5)
        settle(first)
    assert machine.sums("DRM_busy_time") == {str(me): 0, "8": 7 * MS}
    memory = machine.counters["DRM_memory_total"]["tasks"]["8"]
    assert (memory["min"], memory["max"]) == (0, 290 * MIB)


def test_other_drivers_with_the_standard_keys(tmp_path):
    def xe(busy, clock):
        return (
            "drm-driver: xe\ndrm-client-id: 3\ndrm-pdev: 0000:03:00.0\ndrm-total-vram0:   16 MiB\n"
            f"drm-cycles-rcs: {busy}\ndrm-total-cycles-rcs: {clock}\n"
            f"drm-cycles-vcs: {busy}\ndrm-total-cycles-vcs: {clock}\ndrm-engine-capacity-vcs: 2\n"
        )

    def npu(busy):
        junk = (
            "drm-engine-bad: -5 ns\ndrm-engine-odd: 5 ms\ndrm-total-huge: 9999999999999999 MiB\ndrm-engine-: 1 ns\n:\n"
        )
        return f"drm-driver: npu\ndrm-client-id: 3\ndrm-engine-npu: {busy} ns\ndrm-memory-sram: 8 KiB\n{junk}"

    machine = Machine(tmp_path)
    machine.add_device("xe", "card0", "renderD128")
    machine.add_device("npu", "accel0")
    machine.add_process(100, "player")
    machine.show(100, 6, npu(5), node="accel/accel0")
    first = machine.show(100, 5, xe(100, 7_000_000))
    with machine.recording():
        settle(first)
        machine.show(100, 6, npu(30), node="accel/accel0")
        settle(machine.show(100, 5, xe(700, 7_001_000)))
    busiest = {name: each["max"] for name, each in machine.counters["DRM_process_utilisation"]["instances"].items()}
    assert busiest.keys() == {"card0/rcs", "card0/vcs", "accel0/npu"}
    assert (busiest["card0/rcs"], busiest["card0/vcs"]) == pytest.approx((60, 30), abs=0.01)
    assert machine.sums("DRM_busy_time", "instances")["accel0/npu"] == 25
    assert machine.counters["DRM_memory_total"]["instances"].keys() == {"card0/vram0"}
    assert steady(machine.counters["DRM_memory_resident"]["instances"]["accel0/sram"]) == 8192


def test_cycles_and_the_highest_frequency_give_a_share_without_a_time(tmp_path):
    def npu(cycles):
        clocks = {"plain": "2000000000", "hz": "2000000000 Hz", "khz": "1000000 KHz", "mhz": "4000 MHz", "odd": "1 THz"}
        text = "".join(f"drm-cycles-{name}: {cycles}\ndrm-maxfreq-{name}: {clock}\n" for name, clock in clocks.items())
        # It is busy for as long as `hz`, and is read in the same polls.
        return f"drm-driver: npu\ndrm-client-id: 3\ndrm-engine-timed: {cycles // 2} ns\n{text}"

    machine = Machine(tmp_path)
    machine.add_device("npu", "card0", "renderD128")
    machine.add_process(100, "model")
    first = machine.show(100, 5, npu(0))
    with machine.recording():
        settle(first)
        settle(machine.show(100, 5, npu(20_000)))
    busiest = {name[6:]: each["max"] for name, each in machine.counters["DRM_utilisation"]["instances"].items()}
    timed = busiest["timed"]
    assert timed > 0
    assert busiest == pytest.approx({"timed": timed, "plain": timed, "hz": timed, "khz": 2 * timed, "mhz": timed / 2})
    assert machine.sums("DRM_busy_time", "instances") == {"card0/timed": 10_000}


def test_a_client_belongs_to_the_device_in_its_pci_slot_whatever_its_node_is_called(tmp_path):
    def i915(slot, busy):
        return f"drm-driver: i915\ndrm-pdev: {slot}\ndrm-client-id: 7\ndrm-engine-render: {busy} ns\n"

    slots = "0000:00:02.0", "0000:03:00.0"
    machine = Machine(tmp_path)
    machine.add_device("i915", "card0", "renderD128", slot=slots[0])
    machine.add_device("i915", "card1", "renderD129", slot=slots[1])
    machine.add_process(100, "desktop")
    machine.add_process(200, "contained")
    machine.show(100, 5, i915(slots[0], 0))
    first = machine.show(200, 5, i915(slots[1], 0), node="dri/renderD128")
    with machine.recording():
        settle(first)
        machine.show(100, 5, i915(slots[0], 30))
        settle(machine.show(200, 5, i915(slots[1], 500)))
    assert machine.sums("DRM_busy_time", "instances") == {"card0/render": 30, "card1/render": 500}
    assert machine.sums("DRM_busy_time") == {"100": 30, "200": 500}


def test_a_driver_that_turns_out_to_have_no_keys_is_named(tmp_path):
    machine = Machine(tmp_path)
    machine.add_device("virtio_gpu", "card0", "renderD128")
    machine.add_process(100, "game")
    first = machine.show(100, 5, "")
    with machine.recording():
        settle(first)
    assert machine.counters["DRM_busy_time"]["values"] == 0
    assert sum("virtio_gpu, gives no usage statistics" in note["text"] for note in machine.report["notes"]) == 1


@pytest.mark.parametrize(
    ("driver", "nodes", "why"),
    [
        ("lima", ["card0", "renderD128"], "no usage statistics"),
        ("simple-framebuffer", ["card0"], "only drives a display"),
    ],
)
def test_an_unsupported_driver_is_named_and_left_for_another_plugin(tmp_path, driver, nodes, why):
    machine = Machine(tmp_path)
    machine.add_device(driver, *nodes)
    flags = only_plugins(tmp_path, other_gpu={})
    board = json.loads(flags[1].read_text())
    del board["providers"]["mali"]
    flags[1].write_text(json.dumps(board))
    run("record", "-o", tmp_path / "a.apc", "--root", machine.root, *flags, "--", "true")
    figures = report(tmp_path / "a.apc")
    assert figures["providers"]["mali"]["state"] == "unavailable"
    assert f"/dev/dri/card0 has the driver {driver}" in figures["providers"]["mali"]["reason"]
    assert why in figures["providers"]["mali"]["reason"]
    assert figures["counters"]["other_gpu_value"]["values"] > 0


@pytest.fixture
def panthor(tmp_path):
    made = Machine(tmp_path)
    made.switch = made.add_device("panthor", "card0", "renderD128", files={"profiling": "1\n"}) / "profiling"
    return made


def test_what_the_driver_allocates_for_a_process_counts(panthor):
    panthor.add_process(100, "game")
    keys = "drm-driver:\tpanthor\npanthor-resident-memory:\t9 MiB\npanthor-active-memory:\t4 KiB\n"
    first = panthor.show(100, 5, keys + "drm-engine-panthor:\t1 ns\ndrm-resident-memory:\t2 MiB\n")
    with panthor.recording():
        settle(first)
    regions = panthor.counters["DRM_memory_resident"]["instances"]
    assert {name: steady(each) for name, each in regions.items()} == {
        "card0/memory": 2 * MIB,
        "card0/internal": 9 * MIB,
    }
    assert steady(panthor.counters["DRM_memory_active"]) == 4096
    assert not any("counts no time" in note["text"] for note in panthor.report["notes"])


def test_a_panfrost_with_its_switch_in_debugfs_says_why_it_has_no_times(machine):
    machine.add_process(100, "game")
    keys = "drm-driver:\tpanfrost\ndrm-curfreq-fragment:\t799999987 Hz\ndrm-resident-memory:\t2 MiB\n"
    keys += "drm-maxfreq-fragment:\t799999987 Hz\n"
    first = machine.show(100, 5, keys)
    with machine.recording():
        settle(first)
    assert steady(machine.counters["DRM_memory_resident"]) == 2 * MIB
    assert sum("/sys/kernel/debug/dri/*/profile" in note["text"] for note in machine.report["notes"]) == 1


def test_accounting_is_on_until_the_last_capture_ends(panthor):
    with panthor.recorder("1.apc", "-a") as first:
        assert panthor.switch.read_text() == "3\n"
        with panthor.recorder("2.apc", "-a") as second:
            first.end(signal.SIGINT)
            assert panthor.switch.read_text() == "3\n"
            second.end(signal.SIGINT)
    assert panthor.switch.read_text() == "1\n"
    with panthor.recorder("3.apc", "-a", "-C", "DRM_memory_*"):
        assert panthor.switch.read_text() == "1\n"


def test_the_next_capture_undoes_what_a_killed_one_left(panthor):
    with panthor.recorder("1.apc", "-a"):
        pass
    assert panthor.switch.read_text() == "3\n"
    run("record", "-o", panthor.folder / "2.apc", *panthor.flags, "--", "true", env=panthor.env)
    assert panthor.switch.read_text() == "1\n"
    panthor.switch.write_text("3\n")
    run("record", "-o", panthor.folder / "3.apc", *panthor.flags, "--", "true", env=panthor.env)
    assert panthor.switch.read_text() == "3\n"


def test_a_switch_that_cannot_be_written_refuses_times_and_keeps_memory(panthor):
    fault = "open path~profiling flags&1 fail=EACCES"
    options = {"program": FAULTY_GHARIAL, "env": {**panthor.env, "GHARIAL_FAULTS": fault}}
    run("record", "-o", panthor.folder / "a.apc", *panthor.flags, "--", "true", **options)
    figures = report(panthor.folder / "a.apc")
    assert figures["counters"].keys() == {"DRM_memory_resident"}
    assert "/sys/class/drm/card0/device/profiling holds 3" in figures["refused"]["DRM_busy_time"]
    checks = run_json("doctor", *panthor.flags, status=None, **options)["checks"]
    assert any(each["name"] == "card0" and "Permission denied" in each["finding"] for each in checks)
