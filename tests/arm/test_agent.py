"""The cross-built agent on a real Arm kernel."""

import json

import pytest
from cpu_support import samples_in
from rig import ARCHITECTURES, STATIC_GHARIAL, as_nobody, boot, stock_providers

WORK_MS = 200
RATE = 1009
PROFILE = f"--poll-rate 50 -- three_quarters {WORK_MS}"
CPU_IDS = {"arm64": "0x41d03", "armhf": "0x41c0f"}
PARANOID_LEVELS = [3, 2, 1, 0]


def steps():
    result = {
        "dynamic": f"gharial record {PROFILE}",
        "isolated": f"gharial record --kernel no --board /payload/isolated.yaml {PROFILE}",
        "static": f"{STATIC_GHARIAL} record --kernel no --compress --user nobody {PROFILE}",
        "static_isolated": f"{STATIC_GHARIAL} record --kernel no --board /payload/isolated.yaml {PROFILE}",
        "doctor": "gharial doctor --json",
        "annotated": "gharial record -F 0 --kernel no -- annotated 'threads t 8' 'count Up 100' fork 'spans s 9' crash",
        "counters": """
            gharial record -F 0 --poll-rate 20 -C 'Linux_meminfo_*,Linux_net_rx_packets,hwmon_nvme*' -- \
                sh -c 'sleep 0.3; ping -q -c 5 -i 0.01 127.0.0.1; dd if=/dev/zero of=/tmp/big bs=1M count=16; sleep 0.3'
            rm /tmp/big
        """,
    }
    for level in PARANOID_LEVELS:
        # Time in the kernel as well as in the program, to show whether the first is seen.
        work = "sh -c 'dd if=/dev/zero of=/dev/null bs=1M count=50; three_quarters 50'"
        result[f"own_at_{level}"] = f"sysctl -w kernel.perf_event_paranoid={level}\n"
        result[f"own_at_{level}"] += as_nobody(f"gharial record -- {work}")
        result[f"all_at_{level}"] = as_nobody("gharial record -a -- sh -c 'three_quarters 50; sleep 0.1'")
    # The CPUs take turns on one virtual clock, so work on the other would pass for time in the profiled program.
    return {name: f"taskset -p 1 $$ >/dev/null\n{script}" for name, script in result.items()}


@pytest.fixture(scope="module", params=ARCHITECTURES)
def arch(request):
    return request.param


@pytest.fixture(scope="module")
def guest(arch, tmp_path_factory):
    board = json.dumps({"providers": {name: {"isolation": "process"} for name in stock_providers(arch)}})
    # In virtual time, neither the samples nor the agent's time limits depend on this machine's load.
    return boot(tmp_path_factory.mktemp(arch), steps(), arch=arch, icount=True, files={"isolated.yaml": board})


def in_kernel(result):
    return sum(each["self"] for each in result["functions"] if each["binary"] == "[kernel]")


@pytest.mark.parametrize("step", ["dynamic", "isolated", "static", "static_isolated"])
def test_timer_samples_have_the_right_stacks(guest, step):
    result = guest[step].report()
    assert (result["complete"], result["lost"]) == (True, 0)
    hot, cold = samples_in(result, "hot"), samples_in(result, "cold")
    assert hot + cold == pytest.approx(WORK_MS * RATE / 1000, rel=0.1)
    assert hot / (hot + cold) == pytest.approx(0.75, abs=0.05)
    # A sample can land in a prologue, where the caller's frame is not linked yet.
    for caller in "inner", "outer":
        assert hot - 3 <= samples_in(result, caller, "total") <= result["samples"] - cold
    assert samples_in(result, "main", "total") >= hot + cold - 3


@pytest.mark.parametrize("step", ["dynamic", "isolated", "static", "static_isolated"])
def test_every_stock_provider_runs_where_the_board_says(guest, arch, step):
    result = guest[step].report()
    providers = result["providers"]
    assert sorted(providers) == stock_providers(arch)
    assert {name: each["reason"] for name, each in providers.items() if each["state"] == "failed"} == {}
    for name in "cpu_pmu", "system":
        assert (providers[name]["state"], providers[name]["isolated"]) == ("ok", step.endswith("isolated"))
    assert result["counters"]["Linux_meminfo_memavailable"]["min"] > 0
    assert result["counters"]["PERF_COUNT_SW_PAGE_FAULTS"]["sum"] > 0


def test_kernel_functions_have_the_guests_names(guest):
    assert samples_in(guest["own_at_1"].report(), "vfs_read", "total") > 5


def test_doctor_gives_each_cpus_id(guest, arch):
    cpus = guest["doctor"].json()["cpus"]
    count = 2 if arch == "arm64" else 1
    assert [(cpu["cpu"], cpu["cpuid"]) for cpu in cpus] == [(number, CPU_IDS[arch]) for number in range(count)]


def test_system_counters_see_what_the_command_did(guest):
    counters = guest["counters"].report()["counters"]
    # Five requests and five replies.
    assert counters["Linux_net_rx_packets"]["sum"] == 10
    shared_memory = counters["Linux_meminfo_shmem"]
    assert (shared_memory["max"] - shared_memory["min"]) * shared_memory["multiplier"] == pytest.approx(
        16 << 20, rel=0.05
    )


def test_the_nvme_sensor_reads_its_temperature(guest):
    (sensor,) = (each for each in guest["counters"].report()["counters"].values() if each["provider"] == "hwmon")
    assert sensor["units"] == "°C"
    assert sensor["values"] > 0
    assert [sensor[end] * sensor["multiplier"] for end in ("min", "max")] == pytest.approx([49.85, 49.85])


def assert_refused_with_fix(step, level, needed):
    provider = step.report()["providers"]["cpu_pmu"]
    assert provider["state"] == "unavailable"
    for text in provider["reason"], step.stderr:
        assert f"kernel.perf_event_paranoid is {level}" in text
        assert f"sysctl -w kernel.perf_event_paranoid={needed}" in text


def test_a_user_is_given_the_fix_where_perf_is_for_root(guest):
    assert_refused_with_fix(guest["own_at_3"], 3, needed=2)


@pytest.mark.parametrize("level", [2, 1, 0])
def test_a_user_gets_as_much_of_a_profile_as_is_allowed(guest, level):
    step = guest[f"own_at_{level}"]
    result = step.report()
    assert samples_in(result, "outer", "total") > 25
    assert (in_kernel(result) > 0) == (level < 2)
    assert ("kernel.perf_event_paranoid=1" in step.stderr) == (level == 2)


@pytest.mark.parametrize("level", [3, 2, 1])
def test_a_user_is_given_the_fix_for_system_wide(guest, level):
    assert_refused_with_fix(guest[f"all_at_{level}"], level, needed=0)


def test_a_user_records_system_wide_where_that_is_allowed(guest):
    result = guest["all_at_0"].report()
    assert samples_in(result, "outer", "total") > 25
    # The idle task, which only a system-wide capture sees.
    assert any(thread["pid"] == 0 for thread in result["threads"])


def test_the_annotation_library_is_heard_across_threads_a_fork_and_a_crash(guest):
    result = guest["annotated"].report()
    assert {span["name"]: span["count"] for span in result["spans"]} == {"t": 800, "s": 9, "parent": 1}
    assert (result["counters"]["Test: Up"]["sum"], result["lost"]) == (5050, 0)
