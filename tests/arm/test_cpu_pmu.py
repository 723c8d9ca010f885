"""cpu_pmu on the PMU of a real Arm kernel. QEMU's cycle counter shows elapsed time at 1 GHz."""

import pytest
from cpu_support import frames_of, samples_in
from rig import ARCHITECTURES, as_nobody, boot

CLUSTERS = {"arm64": "ARMv8_Cortex_A53", "armhf": "ARMv7_Cortex_A15"}
INSTRUCTIONS = 0x08
RECORD = "gharial record --kernel no --poll-rate 50"
WORK = "-- three_quarters 100"
CYCLES = 100e6
SYNC_FRAME = 15
# The core's PMU poses as SPE. That gets as far as its clock, and no further.
SPE_CLOCK = """
    devices=/sys/bus/event_source/devices
    mkdir -p root/proc root$devices/arm_spe_0
    cat /proc/cpuinfo >root/proc/cpuinfo
    cat $devices/armv*/type >root$devices/arm_spe_0/type
    echo 0 >root$devices/arm_spe_0/cpumask
    for name in first second; do
        gharial record -o $name.apc --root root -F 0 --set cpu_pmu.spe=true -- sleep 0.1
    done
"""


def steps(cluster):
    # Eight events for the PMU's seven counters.
    slots = ",".join(f"{cluster}_cnt{slot}:{INSTRUCTIONS:#x}" for slot in range(6))
    crowd = f"-F 0 -C {slots},{cluster}_metric_ipc"
    pair = "three_quarters 30 & three_quarters 90; wait"
    result = {
        "sampled": f"{RECORD} -C {cluster}_ccnt/500000 {WORK}",
        "metric": f"{RECORD} -F 0 -C {cluster}_metric_ipc,{cluster}_BR_MIS_PRED {WORK}",
        "crowded": f"{RECORD} {crowd} {WORK}",
        "refused": f"{RECORD} --set cpu_pmu.multiplex=false {crowd} {WORK}",
        "threads": f"{RECORD} -F 0 --per-thread -C {cluster}_ccnt -- sh -c '{pair}'",
        "unwound": f"{RECORD} --call-graph dwarf {WORK}",
        "spe_clock": SPE_CLOCK,
        "user": "sysctl -w kernel.perf_event_paranoid=2\n" + as_nobody(f"{RECORD} {WORK}"),
    }
    # The CPUs take turns on one virtual clock, so work on the other would pass for cycles of the profiled program.
    return {name: f"taskset -p 1 $$ >/dev/null\n{script}" for name, script in result.items()}


@pytest.fixture(scope="module", params=ARCHITECTURES)
def arch(request):
    return request.param


@pytest.fixture(scope="module")
def cluster(arch):
    return CLUSTERS[arch]


@pytest.fixture(scope="module")
def guest(arch, cluster, tmp_path_factory):
    return boot(tmp_path_factory.mktemp(arch), steps(cluster), arch=arch, icount=True)


def test_cycles_are_counted_and_sampled_with_right_stacks(guest, cluster):
    result = guest["sampled"].report()
    cycles = result["counters"][f"{cluster}_ccnt"]["sum"]
    assert cycles == pytest.approx(CYCLES, rel=0.15)
    assert result["samples"] == pytest.approx(cycles / 500000, rel=0.05)
    hot = samples_in(result, "hot")
    assert hot / result["samples"] == pytest.approx(0.75, abs=0.06)
    for caller in "inner", "outer":
        assert samples_in(result, caller, "total") == pytest.approx(hot, abs=4)


def test_copied_stacks_unwind_on_this_machine(guest):
    result = guest["unwound"].report()
    assert samples_in(result, "outer", "total") >= samples_in(result, "hot") > 50


def test_spes_clock_can_be_converted(guest, arch):
    if arch == "armhf":
        pytest.skip("SPE is for 64-bit kernels")
    pairs = []
    for name in "first", "second":
        capture = guest["spe_clock"].succeeded().folder / f"{name}.apc"
        _, _, _, hertz, time, ticks, _ = next(iter(frames_of(capture, SYNC_FRAME, 6)))
        pairs.append([ticks, time])
    (ticks, time), (later_ticks, later_time) = pairs
    assert time + (later_ticks - ticks) * 1e9 / hertz == pytest.approx(later_time, abs=10_000)
    assert later_time - time > 100e6


def test_a_user_gets_cycles_by_default(guest, cluster):
    cycles = guest["user"].report()["counters"][f"{cluster}_ccnt"]
    assert cycles["sum"] == pytest.approx(CYCLES, rel=0.15)
    assert not cycles["estimated"]


def test_a_metric_brings_its_events(guest, cluster):
    counters = guest["metric"].report()["counters"]
    ratio = counters[f"{cluster}_INST_RETIRED"]["sum"] / counters[f"{cluster}_ccnt"]["sum"]
    ipc = counters[f"{cluster}_metric_ipc"]
    assert ipc["values"] > 2
    assert ipc["sum"] / ipc["values"] == pytest.approx(ratio, rel=0.1)
    assert ratio > 0.01


def test_an_event_that_the_core_lacks_is_named(guest, cluster, arch):
    if arch == "armhf":
        pytest.skip("the Armv7 driver takes any code")
    assert "does not implement BR_MIS_PRED" in guest["metric"].report()["refused"][f"{cluster}_BR_MIS_PRED"]


def test_too_many_events_take_turns_and_are_scaled(guest, cluster):
    counters = guest["crowded"].report()["counters"]
    exact = guest["metric"].report()["counters"][f"{cluster}_INST_RETIRED"]["sum"]
    slots = [counters[f"{cluster}_cnt{slot}"] for slot in range(6)]
    assert all(slot["multiplexed"] and slot["estimated"] for slot in slots)
    assert [slot["sum"] for slot in slots] == pytest.approx([exact] * 6, rel=0.1)


def test_or_else_the_last_are_refused(guest):
    result = guest["refused"].report()
    assert [reason for reason in result["refused"].values() if "too many events" in reason]
    assert sum(counter["values"] > 0 and not counter["estimated"] for counter in result["counters"].values()) == 7


def test_cycles_are_counted_for_each_thread(guest, cluster):
    tasks = guest["threads"].report()["counters"][f"{cluster}_ccnt"]["tasks"].values()
    cycles = sorted(task["sum"] for task in tasks if task["name"] == "three_quarters")
    assert cycles == pytest.approx([30e6, 90e6], rel=0.3)


CPU_1 = "/sys/devices/system/cpu/cpu1/online"
# Waits for the capture to grow, so that the recorder has seen what went before, however slow the guest is.
SETTLE = """
for flush in 1 2 3 4; do
    size=$(wc -c <gharial.apc/0000000000)
    while [ $(wc -c <gharial.apc/0000000000) = $size ]; do sleep 0.1; done
done
"""
HOTPLUG = {
    "away": f"echo 0 >{CPU_1}; sh /payload/settle; echo 1 >{CPU_1}",
    "blink": f"kill -STOP $RECORDER; echo 0 >{CPU_1}; echo 1 >{CPU_1}; kill -CONT $RECORDER",
    "late": f"echo 1 >{CPU_1}",
}


@pytest.fixture(scope="module")
def mixed_guest(tmp_path_factory):
    both = "sh -c 'taskset 1 three_quarters 100; taskset 2 three_quarters 300'"
    script = {
        "clusters": f"{RECORD} -C '*_ccnt/1000000' -- {both}",
        "idle": f"""
            mount -t tracefs nodev /sys/kernel/tracing || true
            {RECORD} -F 0 -a -C 'ARM*_idle,ARM*_irq' -- faults_and_naps 0 100
        """,
    }
    files = {"settle": SETTLE}
    for change, commands in HOTPLUG.items():
        work = f"RECORDER=$PPID; sh /payload/settle; {commands}; sh /payload/settle; taskset 2 three_quarters 300"
        for scope, flag in {"system": "-a", "command": ""}.items():
            script[f"{change}_{scope}"] = f"""
                echo {0 if change == "late" else 1} >{CPU_1}
                taskset 1 gharial record --kernel no -F 211 -C '*_ccnt' {flag} -- sh -ec '{work}'
            """
    return boot(tmp_path_factory.mktemp("mixed"), script, big_little=True, files=files)


@pytest.mark.full
def test_both_clusters_count_and_sample(mixed_guest):
    result = mixed_guest["clusters"].report()
    for cpu, (cluster, least) in enumerate([("ARMv8_Cortex_A53", 50e6), ("ARMv8_Cortex_A72", 150e6)]):
        cycles = result["counters"][f"{cluster}_ccnt"]
        assert (list(cycles["instances"]), cycles["estimated"]) == ([str(cpu)], False)
        assert cycles["sum"] > least
        assert result["samples_by_event"][f"{cluster}_ccnt"] > 10


@pytest.mark.full
def test_idle_states_and_interrupts_come_from_tracepoints(mixed_guest):
    counters = mixed_guest["idle"].report()["counters"]
    idle = [counter for name, counter in counters.items() if name.endswith("_idle")]
    assert [(counter["min"], counter["max"]) for counter in idle] == [(0, 2), (0, 2)]
    assert sum(counter["values"] for counter in idle) > 20
    assert sum(counter["sum"] for name, counter in counters.items() if name.endswith("_irq")) > 20


@pytest.mark.full
@pytest.mark.parametrize("scope", ["system", "command"])
@pytest.mark.parametrize("change", HOTPLUG)
def test_samples_and_counts_resume_when_a_cpu_comes_back(mixed_guest, change, scope):
    result = mixed_guest[f"{change}_{scope}"].report()
    # All of this work is on CPU 1, after its return.
    assert samples_in(result, "outer", "total") > 10
    cycles = result["counters"]["ARMv8_Cortex_A72_ccnt"]
    assert cycles["sum"] > 150e6
    assert cycles["last_ns"] > 0.9 * result["duration_ns"]
    assert change == "blink" or result["providers"]["cpu_pmu"]["powered_off_ns"] > 0
