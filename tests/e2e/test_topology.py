"""The CPUs that `gharial doctor` finds."""

import csv
import os
import shutil

from harness import run_json, shared, write_tree


def cpu_ids(*arguments):
    cpus = run_json("doctor", *arguments, status=None)["cpus"]
    assert [cpu["cpu"] for cpu in cpus] == list(range(len(cpus)))
    return [cpu["cpuid"] for cpu in cpus]


def test_this_machine():
    assert len(cpu_ids()) > max(os.sched_getaffinity(0))


def test_sysfs_corrects_an_old_cpuinfo(tmp_path):
    listed = "".join(f"processor : {cpu}\n" for cpu in range(3))
    files = {
        "proc/cpuinfo": f"Processor : AArch64\n{listed}CPU implementer : 0x41\nCPU part : 0xd03\n",
        "sys/devices/system/cpu/possible": "0-63\n",
        "sys/devices/system/cpu/present": "0-3\n",
        "sys/devices/system/cpu/online": "0-2\n",
        "sys/devices/system/cpu/cpu2/regs/identification/midr_el1": "0x00000000411fd071\n",
    }
    assert cpu_ids("--root", write_tree(tmp_path, files)) == ["0x41d03", "0x41d03", "0x41d07", None]


def test_many_cpus(tmp_path):
    cpuinfo = "".join(f"processor : {cpu}\nCPU implementer : 0xc0\nCPU part : 0xac3\n\n" for cpu in range(1100))
    assert cpu_ids("--root", write_tree(tmp_path, {"proc/cpuinfo": cpuinfo})) == ["0xc0ac3"] * 1100


def test_real_boards(tmp_path):
    folder = shared("boards/cpuinfo")
    expected = {}
    with open(folder / "expected.tsv") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            first, _, last = row["cpus"].partition("-")
            cpuid = None if row["cpuid"] == "unknown" else row["cpuid"]
            expected.setdefault(row["file"], []).extend([cpuid] * (int(last or first) - int(first) + 1))
    assert expected.keys() == {path.name for path in folder.glob("*.txt")}

    (tmp_path / "proc").mkdir()
    for name, ids in expected.items():
        shutil.copyfile(folder / name, tmp_path / "proc/cpuinfo")
        assert cpu_ids("--root", tmp_path) == ids, name
