"""The hwmon provider, on stand-in trees."""

import os
import shutil
import tarfile

import pytest
from harness import needs_root, run_json, shared, write_tree
from polling import FAULTS, Driver, Recording, await_reads, check_that_faults_stay_apart, never_read


def add_chip(root, number, device, name, **files):
    """Lays a chip out as the kernel does, and returns its folder."""
    relative = f"devices/{device}/hwmon/hwmon{number}"
    folder = write_tree(root / "sys" / relative, {key: f"{text}\n" for key, text in (files | {"name": name}).items()})
    link = root / f"sys/class/hwmon/hwmon{number}"
    link.parent.mkdir(parents=True, exist_ok=True)
    link.unlink(missing_ok=True)
    link.symlink_to(f"../../{relative}")
    return folder


def add_thermal(root, entry, **files):
    return write_tree(root / "sys/class/thermal" / entry, {key: f"{text}\n" for key, text in files.items()})


def sensors(board, root):
    listed = run_json("list", "--board", board, "--root", root)
    return {counter["name"]: counter for counter in listed if counter["provider"] == "hwmon"}


def readings(board, root):
    with Recording(board, "--root", root, "-C", "hwmon_*") as recording:
        pass
    shutil.rmtree(recording.capture)
    return {name: counter["max"] for name, counter in recording.counters.items()}


def test_every_class_has_its_units(board, tmp_path):
    expected = {
        "temp1_input": (-5500, -5.5, "°C"),
        "in0_input": (1200, 1.2, "V"),
        "in0_average": (1100, 1.1, "V"),
        "curr1_input": (250, 0.25, "A"),
        "power1_input": (3000000, 3, "W"),
        "power1_average": (2500000, 2.5, "W"),
        "fan12_input": (900, 900, "RPM"),
        "pwm1": (255, 100, "%"),
        "humidity1_input": (45500, 45.5, "%"),
        "freq1_input": (3000000000, 3e9, "Hz"),
    }
    not_sensors = ("temp1_max", "pwm1_enable", "intrusion0_alarm", "power1_average_interval", "in_input", "odd1_input")
    files = {name: raw for name, (raw, _, _) in expected.items()} | dict.fromkeys(not_sensors, 1)
    root = tmp_path / "root"
    chip = add_chip(root, 0, "i2c-1/1-0040", "multi", **files, energy1_input=5000000, temp1_label='<Inlet & "air">')
    add_thermal(root, "thermal_zone0", type="cpu-thermal", temp=48000)
    add_thermal(root, "cooling_device0", type="pwm-fan", cur_state=2)

    with Recording(board, "--root", root, "-C", "hwmon_*") as recording:
        await_reads(chip / "energy1_input")
        with open(chip / "energy1_input", "r+") as energy:
            energy.write("7000000")
        await_reads(chip / "energy1_input")

    counters = recording.counters
    assert '<Inlet & "air">' in counters["hwmon_multi_1_0040_temp1"]["label"]
    energy = counters.pop("hwmon_multi_1_0040_energy1")
    assert (energy["sum"] * energy["multiplier"], energy["units"], energy["class"]) == (pytest.approx(2), "J", "delta")
    wanted = {f"hwmon_multi_1_0040_{name.removesuffix('_input')}": figures for name, figures in expected.items()}
    wanted |= {"hwmon_zone_cpu_thermal": (48000, 48, "°C"), "hwmon_cooling_pwm_fan": (2, 2, "")}
    assert counters.keys() == wanted.keys()
    for name, (raw, scaled, units) in wanted.items():
        counter = counters[name]
        assert (counter["min"], counter["max"], counter["units"], counter["class"]) == (raw, raw, units, "absolute")
        assert raw * counter["multiplier"] == pytest.approx(scaled)


def test_ids_survive_renumbering_and_other_chips(board, tmp_path):
    def machine(name, order, drive):
        chips = [
            ("platform/coretemp.0", "coretemp"),
            ("platform/coretemp.1", "coretemp"),
            ("platform/wifi/ieee80211/phy0", "radio_a"),
            ("platform/wifi/ieee80211/phy0", "radio_b"),
            (f"pci0000:00/0000:03:00.0/nvme/nvme{drive}", "nvme"),
        ]
        for number, index in enumerate(order):
            add_chip(tmp_path / name, number + 8, *chips[index], temp1_input=index + 1)
        return readings(board, tmp_path / name)

    first = machine("first", [0, 1, 2, 3, 4], drive=0)
    assert sorted(first.values()) == [1, 2, 3, 4, 5]
    assert machine("reversed", [4, 3, 2, 1, 0], drive=1) == first
    assert machine("fewer", [3, 1], drive=0) == {name: value for name, value in first.items() if value in (2, 4)}


def test_twins_and_old_drivers_are_all_there(board, tmp_path):
    root = tmp_path / "root"
    add_thermal(root, "thermal_zone0", type="acpitz", temp=1)
    add_thermal(root, "thermal_zone1", type="acpitz", temp=2)
    add_chip(root, 0, "virtual", "Twin", temp1_input=3)
    add_chip(root, 1, "virtual", "twin", temp1_input=4)
    write_tree(root / "sys/class/hwmon", {"hwmon2/device/name": "old\n", "hwmon2/device/fan1_input": "5\n"})
    write_tree(root / "sys/class/hwmon", {"hwmon3/in1_input": "6\n"})
    assert readings(board, root) == {
        "hwmon_zone_acpitz": 1,
        "hwmon_zone_acpitz_2": 2,
        "hwmon_twin_temp1": 3,
        "hwmon_twin_2_temp1": 4,
        "hwmon_old_fan1": 5,
        "hwmon_unnamed_in1": 6,
    }


def test_a_chips_label_tells_it_from_its_twin_in_any_order(board, tmp_path):
    def machine(name, labels):
        for number, label in enumerate(labels):
            add_chip(tmp_path / name, number, "virtual", "rail", label=label, in0_input=len(label))
        return readings(board, tmp_path / name)

    expected = {"hwmon_rail_vdd_cpu_in0": 7, "hwmon_rail_gpu_in0": 3, "hwmon_rail_in0": 300}
    labels = ["VDD CPU", "GPU", "x" * 300]
    assert machine("first", labels) == machine("reversed", labels[::-1]) == expected


@pytest.mark.parametrize("channel", ["temp1", "fan1", "in0", "humidity1"])
def test_a_value_is_a_gap_while_its_chip_reports_a_fault(board, tmp_path, channel):
    root = tmp_path / "root"
    chip = add_chip(root, 0, "virtual", "probe", **{f"{channel}_input": 127, f"{channel}_fault": 1}, temp2_input=9)

    def change(item, text):
        with open(chip / f"{channel}_{item}", "r+") as file:
            file.write(text)
        await_reads(chip / f"{channel}_input", 3)

    with Recording(board, "--root", root, "-C", "hwmon_*") as recording:
        await_reads(chip / f"{channel}_input")
        change("input", "450")
        change("fault", "0")
    mended, sound = recording.counters[f"hwmon_probe_{channel}"], recording.counters["hwmon_probe_temp2"]
    assert (mended["min"], mended["max"], sound["gaps"]) == (450, 450, 0) and mended["gaps"] > 0
    assert any("its chip reports a fault" in note["text"] for note in recording.report["notes"])


def test_the_kernels_mark_for_no_temperature_is_a_gap(board, tmp_path):
    root = tmp_path / "root"
    add_thermal(root, "thermal_zone0", type="radio", temp=-274000)
    add_chip(root, 0, "virtual", "radio", temp1_input=-274000, temp2_input=-40000, curr1_input=-274000)
    with Recording(board, "--root", root, "-C", "hwmon_*") as recording:
        pass
    counters = recording.counters
    assert {name for name, each in counters.items() if each["values"]} == {"hwmon_radio_temp2", "hwmon_radio_curr1"}
    assert counters["hwmon_zone_radio"]["gaps"] > 0 and counters["hwmon_radio_temp1"]["gaps"] > 0


def test_a_chip_is_followed_when_another_takes_its_number(board, tmp_path):
    root = tmp_path / "root"
    chip = add_chip(root, 0, "usb1/1-1", "probe", temp1_input=10)
    with Recording(board, "--root", root, "-C", "hwmon_probe_*") as recording:
        await_reads(chip / "temp1_input")
        add_chip(root, 0, "usb1/1-2", "probe", temp1_input=999)
        returned = add_chip(root, 1, "usb1/1-1", "probe", temp1_input=20)
        await_reads(returned / "temp1_input")
    counter = recording.counters["hwmon_probe_1_1_temp1"]
    assert (counter["min"], counter["max"]) == (10, 20)


def test_only_zones_are_read_by_default(board, tmp_path):
    root = tmp_path / "root"
    disk = add_chip(root, 0, "ata1/0:0:0:0", "drivetemp", temp1_input=30000)
    fan = add_thermal(root, "cooling_device0", type="fan", cur_state=1)
    zone = add_thermal(root, "thermal_zone0", type="soc", temp=50000)
    with never_read(disk / "temp1_input", fan / "cur_state"):
        assert len(sensors(board, root)) == 3
        run_json("doctor", "--board", board, "--root", root, status=None)
        with Recording(board, "--root", root) as recording:
            await_reads(zone / "temp")
    assert [name for name in recording.counters if name.startswith("hwmon_")] == ["hwmon_zone_soc"]


@needs_root
def test_a_sensors_trouble_is_its_own(board, tmp_path):
    root = tmp_path / "root"
    with Driver(tmp_path / "driver", **FAULTS) as driver:
        for number, name in enumerate(FAULTS):
            os.symlink(driver.folder / name, add_chip(root, number, "virtual", name) / "temp1_input")
        with Recording(board, "--root", root, "-C", "hwmon_*") as recording:
            driver.await_reads("slow", 4)
    check_that_faults_stay_apart(recording, lambda name: f"hwmon_{name}_temp1")


def test_no_sensors_is_not_a_failure(board, tmp_path):
    root = write_tree(tmp_path / "root", {"proc/meminfo": "MemTotal: 2 kB\nMemFree: 1 kB\n"})
    with Recording(board, "--root", root) as recording:
        pass
    assert recording.report["providers"]["hwmon"]["state"] == "unavailable"
    assert "/sys/class/hwmon" in recording.report["providers"]["hwmon"]["reason"]
    checks = run_json("doctor", "--board", board, "--root", root, status=None)["checks"]
    assert any("CONFIG_HWMON" in (check["fix"] or "") for check in checks)


def test_doctor_names_the_fix_for_a_disabled_zone(board, tmp_path):
    add_thermal(tmp_path / "root", "thermal_zone3", type="gpu", temp="", mode="disabled")
    checks = run_json("doctor", "--board", board, "--root", tmp_path / "root", status=None)["checks"]
    assert "echo enabled > /sys/class/thermal/thermal_zone3/mode" in [check["fix"] for check in checks]


def test_the_reference_tree(board, tmp_path):
    root = tmp_path / "root"
    with tarfile.open(shared("boards/hwmon.tar.gz")) as archive:
        archive.extractall(root)
    inputs = [path for path in root.rglob("*_input") if not path.name.startswith("bogus")]
    found = readings(board, root)
    assert sorted(found.values()) == sorted(int(path.read_text()) for path in inputs)

    links = root / "sys/class/hwmon"
    for old, new in (("0", "20"), ("1", "0"), ("8", "1"), ("10", "8"), ("4", "10")):
        (links / f"hwmon{old}").rename(links / f"hwmon{new}")
    assert readings(board, root) == found
