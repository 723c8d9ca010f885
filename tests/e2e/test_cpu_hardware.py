"""Hardware counters, on PMUs that the system-call seam makes up from page faults. tests/arm has real ones."""

import csv
import json
import os
import shutil
from xml.etree import ElementTree

import pytest
from cpu_support import (
    FAULTS_AND_NAPS,
    THREE_QUARTERS,
    frames_of,
    needs_perf,
    notes,
    only_thread,
    record,
    samples_in,
    with_faults,
)
from harness import FAULTY_GHARIAL, apc_check, needs_root, run, run_json, shared, write_tree

pytestmark = needs_perf
needs_two_cpus = pytest.mark.skipif(not {0, 1} <= os.sched_getaffinity(0), reason="needs CPUs 0 and 1")

LITTLE, BIG = "ARMv8_Cortex_A53", "ARMv8_Cortex_A72"
PMUS = "sys/bus/event_source/devices"
EVENTS = {"l1d_cache_refill": 3, "l1d_cache": 4, "inst_retired": 8, "br_mis_pred": 0x10, "cpu_cycles": 0x11}
FAULTS = 6000
ON_CPU_0 = ["--", "taskset", "-c", 0, FAULTS_AND_NAPS, FAULTS, 0]
AUX_FRAME = 14


def cpuinfo(*parts):
    return "".join(
        f"processor : {cpu}\nCPU implementer : 0x41\nCPU part : {part:#x}\n\n" for cpu, part in enumerate(parts)
    )


class Board:
    """A Cortex-A53 and a Cortex-A72, of 128 possible CPUs. `little` and `big` add to their PMUs' descriptions."""

    def __init__(self, folder, little="", big="", files=None, more_pmus="", faults=""):
        tree = {"proc/cpuinfo": cpuinfo(0xD03, 0xD08)} | (files or {})
        tree |= {f"sys/devices/system/cpu/{name}": "0-1\n" for name in ("online", "present")}
        tree["sys/devices/system/cpu/possible"] = "0-127\n"
        for cpu, name in enumerate(["armv8_cortex_a53", "armv8_cortex_a72"]):
            own = {"type": 40 + cpu, "cpus": cpu, "format/event": "config:0-15"}
            own |= {f"events/{event}": f"event={code:#x}" for event, code in EVENTS.items()}
            tree |= {f"{PMUS}/{name}/{file}": f"{text}\n" for file, text in own.items()}
        self.folder, self.root = folder, write_tree(folder / "root", tree)
        self.options = with_faults(faults)
        self.options["env"]["GHARIAL_PMUS"] = f"type=40 cpu=0 {little}; type=41 cpu=1 {big}{more_pmus}"
        self.options["env"]["GHARIAL_PMU_LOG"] = str(folder / "opened")

    def record(self, *arguments):
        return record(self.folder, "--root", self.root, "--kernel", "no", *arguments, **self.options)

    def opened(self):
        """The events of the command itself, without the trials."""
        return [each for each in map(json.loads, (self.folder / "opened").read_text().splitlines()) if each["inherit"]]

    def events_xml(self):
        return ElementTree.parse(self.folder / "cpu.apc/events.xml").getroot()

    def groups(self):
        groups = {}
        for event in self.opened():
            groups.setdefault(event["leader"], []).append(event["config"])
        return sorted(map(sorted, groups.values()))


def with_options(folder, **options):
    (folder / "options.yaml").write_text(json.dumps({"providers": {"cpu_pmu": {"options": options}}}))
    return "--board", folder / "options.yaml"


def on_little(*events):
    return ["-C", ",".join(f"{LITTLE}_{event}" for event in events)]


def assert_counts_the_faults(counter, times=1):
    assert FAULTS * times * 0.98 <= counter["sum"] < FAULTS * times * 1.15, counter


def core_names(root):
    faults = with_faults("perf_event_open fail=ENOSYS")
    return [cpu["core"] for cpu in run_json("doctor", "--root", root, status=None, **faults)["cpus"]]


def test_cores_are_named_without_perf(tmp_path):
    root = write_tree(tmp_path, {"proc/cpuinfo": cpuinfo(0xD05, 0xD05, 0xD0B)})
    assert core_names(root) == ["Cortex-A55", "Cortex-A55", "Cortex-A76"]


def test_the_cores_of_real_boards_are_named(tmp_path):
    folder = shared("boards/cpuinfo")
    (tmp_path / "proc").mkdir()
    names = {}
    with open(folder / "expected.tsv") as table:
        for row in csv.DictReader(table, delimiter="\t"):
            if row["file"] not in names:
                shutil.copyfile(folder / row["file"], tmp_path / "proc/cpuinfo")
                names[row["file"]] = core_names(tmp_path)
            first, _, last = row["cpus"].partition("-")
            if row["cpuid"] != "unknown" and row["core"] != "unknown":
                assert set(names[row["file"]][int(first) : int(last or first) + 1]) == {row["core"]}, row


def test_a_known_core_without_a_pmu_offers_no_hardware_counters(tmp_path):
    root = write_tree(tmp_path / "root", {"proc/cpuinfo": cpuinfo(0xD03), f"{PMUS}/software/type": "1\n"})
    faults = with_faults("perf_event_open type!1 fail=ENOENT")
    names = [each["name"] for each in run_json("list", "--root", root, **faults)]
    assert {name for name in names if name.startswith(LITTLE)} == {f"{LITTLE}_user", f"{LITTLE}_system"}
    result = record(tmp_path, "--root", root, "-C", f"{LITTLE}_ccnt,PERF_COUNT_SW_PAGE_FAULTS", *ON_CPU_0, **faults)
    assert "no PMU for these cores" in result["refused"][f"{LITTLE}_ccnt"]
    assert_counts_the_faults(result["counters"]["PERF_COUNT_SW_PAGE_FAULTS"])


@needs_two_cpus
def test_each_cluster_counts_on_its_own_pmu(
    tmp_path,
):
    board = Board(tmp_path)
    work = f"taskset -c 0 {FAULTS_AND_NAPS} {FAULTS} 0; taskset -c 1 {FAULTS_AND_NAPS} {FAULTS * 2} 0"
    counters = board.record("--", "sh", "-c", work)["counters"]
    assert [(each["type"], each["config"], each["cpu"]) for each in board.opened()] == [(40, 0x11, 0), (41, 0x11, 1)]
    for cpu, cluster in enumerate([LITTLE, BIG]):
        cycles = counters[f"{cluster}_ccnt"]
        assert_counts_the_faults(cycles, cpu + 1)
        # Time on the other cluster is not time off the PMU.
        assert (list(cycles["instances"]), cycles["estimated"], cycles["gaps"]) == ([str(cpu)], False, 0)


@needs_two_cpus
def test_a_third_of_the_time_is_scaled_and_flagged(tmp_path):
    counter = Board(tmp_path, "running=333").record(*on_little("ccnt"), *ON_CPU_0)["counters"][f"{LITTLE}_ccnt"]
    assert counter["estimated"]
    # Unscaled it would be a third. A reader that is held up between two reads blurs one interval.
    assert 0.7 < counter["sum"] / FAULTS < 1.4


@needs_two_cpus
@pytest.mark.parametrize("scope", [[], pytest.param(["-a"], marks=needs_root)], ids=str)
def test_an_event_that_never_ran_is_a_gap(tmp_path, scope):
    counter = Board(tmp_path, "running=0").record(*scope, *on_little("ccnt"), *ON_CPU_0)["counters"][f"{LITTLE}_ccnt"]
    assert counter["gaps"] > 0
    assert (counter["sum"], counter["estimated"]) == (0, False)
    # A command truly counts 0 while it is off the CPU, but for the whole system even a 0 is false.
    assert not scope or counter["values"] == 0


@needs_two_cpus
def test_a_metrics_inputs_take_their_turns_together(tmp_path):
    board = Board(tmp_path, "counters=2")
    counters = board.record(*on_little("metric_ipc", "L1D_CACHE", "BR_MIS_PRED"), *ON_CPU_0)["counters"]
    assert board.groups() == [[4], [8, 0x11], [0x10]]
    assert counters[f"{LITTLE}_L1D_CACHE"]["multiplexed"]
    assert counters[f"{LITTLE}_metric_ipc"]["values"] > 0
    assert_counts_the_faults(counters[f"{LITTLE}_INST_RETIRED"])


@needs_two_cpus
def test_groups_can_be_named(tmp_path):
    board = Board(tmp_path, "counters=2")
    groups = f"cpu_pmu.groups=br_mis_pred+{LITTLE}_L1D_CACHE,ccnt+L1D_CACHE,nothing"
    result = board.record("--set", groups, *on_little("ccnt", "L1D_CACHE", "BR_MIS_PRED"), *ON_CPU_0)
    assert board.groups() == [[4, 0x10], [0x11]]
    assert "the group that starts with ccnt is too large" in notes(result)
    assert "cpu_pmu.groups names nothing" in notes(result)


@needs_two_cpus
def test_each_bad_event_costs_only_itself(tmp_path):
    board = Board(
        tmp_path,
        "counters=2",
        faults="perf_event_open type=40 config=3 fail=ENOENT; perf_event_open type=41 fail=EBUSY",
    )
    chosen = on_little("ccnt", "LD_RETIRED", "L1D_CACHE_REFILL", "cnt0:0x123456", "cnt1:8", "BR_MIS_PRED")
    result = board.record("--set", "cpu_pmu.multiplex=false", *chosen, "-C", f"{BIG}_ccnt", *ON_CPU_0)
    expected = {
        f"{LITTLE}_LD_RETIRED": "does not implement LD_RETIRED",
        f"{LITTLE}_L1D_CACHE_REFILL": "this core lacks the event",
        f"{LITTLE}_cnt0": "too wide",
        f"{LITTLE}_BR_MIS_PRED": "too many events",
        f"{BIG}_ccnt": "the PMU is busy",
    }
    assert result["refused"].keys() == expected.keys()
    for name, reason in expected.items():
        assert reason in result["refused"][name]
    for name in "ccnt", "cnt1":
        assert_counts_the_faults(result["counters"][f"{LITTLE}_{name}"])
        assert not result["counters"][f"{LITTLE}_{name}"]["multiplexed"]


@needs_two_cpus
def test_any_event_can_be_sampled_and_keeps_its_counter(tmp_path):
    board = Board(tmp_path, "counters=1")
    result = board.record(*on_little("INST_RETIRED", "cnt0:4/100", "ccnt/100"), *ON_CPU_0)
    assert FAULTS // 100 - 1 <= samples_in(result, "fault_in") <= result["samples"] < FAULTS // 100 + 8
    assert [(each["config"], each["period"], each["pinned"]) for each in board.opened()] == [(4, 100, 1)]
    assert "samplers cannot take turns" in result["refused"][f"{LITTLE}_ccnt"]
    assert "the samplers hold them all" in result["refused"][f"{LITTLE}_INST_RETIRED"]
    assert apc_check(tmp_path / "cpu.apc")["samples"] == result["samples"]


@needs_root
@needs_two_cpus
def test_hardware_counts_for_each_thread(tmp_path):
    chosen = on_little("ccnt", "L1D_CACHE", "BR_MIS_PRED")
    result = Board(tmp_path, "counters=2").record("--per-thread", *chosen, *ON_CPU_0)
    thread = only_thread(result["counters"][f"{LITTLE}_L1D_CACHE"])
    assert_counts_the_faults(thread)
    assert "cannot be multiplexed" in result["refused"][f"{LITTLE}_BR_MIS_PRED"]


@needs_two_cpus
@pytest.mark.parametrize("held", [0, 1])
@pytest.mark.parametrize(
    "scope", [[], pytest.param(["-a"], marks=needs_root), pytest.param(["--per-thread"], marks=needs_root)], ids=str
)
def test_a_group_that_others_leave_no_room_for_is_named(tmp_path, scope, held):
    board = Board(tmp_path, f"counters=2 held={held}")
    said = notes(board.record(*scope, *on_little("metric_ipc"), "--", "taskset", "-c", 0, THREE_QUARTERS, 400))
    for words in f"{LITTLE}_ccnt", f"{LITTLE}_INST_RETIRED", "something else holds", "stop any other profiler":
        assert said.count(words) == held


@needs_two_cpus
def test_a_sampler_that_others_leave_no_room_for_is_named(tmp_path):
    result = Board(tmp_path, "counters=1 held=1").record(*on_little("ccnt/100"), *ON_CPU_0)
    assert f"no turn on the PMU came for {LITTLE}_ccnt" in notes(result)


@needs_two_cpus
@pytest.mark.parametrize("watchdog", [0, 1])
def test_the_nmi_watchdog_is_left_its_counter(tmp_path, watchdog):
    board = Board(tmp_path, "counters=3", files={"proc/sys/kernel/nmi_watchdog": f"{watchdog}\n"})
    chosen = on_little("ccnt", "L1D_CACHE", "BR_MIS_PRED")
    refused = board.record("--set", "cpu_pmu.multiplex=false", *chosen, *ON_CPU_0)["refused"]
    assert ["kernel.nmi_watchdog=0" in reason for reason in refused.values()] == [True] * watchdog
    assert len(board.opened()) == 3 - watchdog


@needs_two_cpus
@pytest.mark.parametrize("rule", ["=0 fail=EOPNOTSUPP", "=0 fail=EINVAL", "=1 fail=EINVAL"])
def test_guests_are_left_out_only_where_the_pmu_demands_it(tmp_path, rule):
    board = Board(tmp_path, faults=f"perf_event_open type=40 exclude_guest{rule}")
    counters = board.record(*on_little("metric_ipc"), *ON_CPU_0)["counters"]
    for name in "ccnt", "INST_RETIRED":
        assert_counts_the_faults(counters[f"{LITTLE}_{name}"])


@needs_two_cpus
@pytest.mark.parametrize(("metric", "other"), [("ipc", 0xFF), ("cpi", 0xFF), ("l1d_cache_mpki", 3)])
def test_a_cortex_a9_counts_instructions_as_they_are_renamed(tmp_path, metric, other):
    board = Board(tmp_path, files={"proc/cpuinfo": cpuinfo(0xC09, 0xD08)})
    (board.root / PMUS / "armv8_cortex_a53").rename(board.root / PMUS / "armv7_cortex_a9")
    board.record("-C", f"ARMv7_Cortex_A9_metric_{metric}", *ON_CPU_0)
    assert board.groups() == [sorted([0x68, other])]


def test_a_users_counter_names_a_type_and_a_config(tmp_path):
    counters = {
        "my_faults": 'type="1" config="2"',
        "my_absent": 'pmu="nowhere" config="1"',
        "my_unknown": 'type="1" config="999"',
    }
    events = "".join(f'<event counter="{name}" {what} title="Mine" name="{name}"/>' for name, what in counters.items())
    path = tmp_path / "mine.xml"
    path.write_text(f'<events><category name="Mine" per_cpu="yes">{events}</category></events>')
    assert [each["provider"] for each in run_json("list", "-E", path) if each["name"] == "my_faults"] == ["cpu_pmu"]
    result = record(tmp_path, "-F", 0, "-E", path, "--", FAULTS_AND_NAPS, FAULTS, 0)
    assert_counts_the_faults(result["counters"]["my_faults"])
    assert "no PMU" in result["refused"]["my_absent"]
    assert "the kernel refuses it" in result["refused"]["my_unknown"]


SPE_FILES = {f"{PMUS}/arm_spe_0/type": "50\n", f"{PMUS}/arm_spe_0/cpumask": "1\n"}


def spe(**settings):
    settings = {"spe": "true"} | {f"spe_{name}": value for name, value in settings.items()}
    return [word for name, value in settings.items() for word in ("--set", f"cpu_pmu.{name}={value}")]


@needs_two_cpus
def test_spe_is_configured_and_its_bytes_are_kept(tmp_path):
    board = Board(
        tmp_path, files=SPE_FILES, more_pmus="; type=50 cpu=1 aux=200000", faults="map offset>0 size>1048576 fail=EPERM"
    )
    result = board.record(
        *spe(period=4096, loads="true", stores="true", events=8, excluded_events=32, min_latency=40), *ON_CPU_0
    )
    (event,) = (each for each in board.opened() if each["type"] == 50)
    assert [event[name] for name in ("cpu", "period", "config", "config1", "config2", "config3")] == [
        1,
        4096,
        0x6_0001_0001,
        8,
        40,
        32,
    ]
    kept = b""
    for cpu, offset, size, data in frames_of(tmp_path / "cpu.apc", AUX_FRAME, 3):
        assert (cpu, offset, size) == (1, len(kept), len(data))
        kept += data
    assert kept == bytes(index % 251 for index in range(200000))
    assert "SPE's buffer is smaller than 4096 KiB" in notes(result)
    assert apc_check(tmp_path / "cpu.apc")["samples"] == result["samples"]


@needs_two_cpus
@pytest.mark.parametrize(("inverse", "config1", "config3"), [("false", 0x28, 0), ("true", 0, 0x28)])
def test_gatords_configuration_turns_spe_on(tmp_path, inverse, config1, config3):
    element = f'<spe id="a" event-filter="0x28" inverse-event-filter="{inverse}" load-filter="true" min-latency="40"/>'
    (tmp_path / "c.xml").write_text(f'<configurations revision="3">{element}</configurations>')
    board = Board(tmp_path, files=SPE_FILES, more_pmus="; type=50 cpu=1 aux=1000")
    board.record("--session", tmp_path / "c.xml", *ON_CPU_0)
    (event,) = (each for each in board.opened() if each["type"] == 50)
    assert [event[f"config{number}"] for number in ("", 1, 2, 3)] == [0x2_0001_0001, config1, 40, config3]


@needs_two_cpus
@pytest.mark.parametrize(
    ("files", "faults", "reason"),
    [
        ({}, "", "no arm_spe PMU"),
        (SPE_FILES, "perf_event_open type=50 fail=EOPNOTSUPP", "lacks one of the filters"),
        (SPE_FILES, "perf_event_open type=50 fail=EBUSY", "arm_spe_0 is busy"),
        (SPE_FILES, "map offset>0 fail=ENOMEM", "cannot map its buffer"),
    ],
)
def test_without_spe_the_rest_is_recorded(tmp_path, files, faults, reason):
    result = Board(tmp_path, files=files, more_pmus="; type=50 aux=1", faults=faults).record(*spe(), *ON_CPU_0)
    assert reason in notes(result)
    assert_counts_the_faults(result["counters"][f"{LITTLE}_ccnt"])


@needs_two_cpus
def test_spe_is_described_and_keeps_to_its_shortest_interval(tmp_path):
    files = SPE_FILES | {f"{PMUS}/arm_spe_0/caps/min_interval": "1024\n"}
    board = Board(tmp_path, files=files, more_pmus="; type=50 cpu=1 aux=1000")
    result = board.record(*spe(period=1), *ON_CPU_0)
    assert [each["period"] for each in board.opened() if each["type"] == 50] == [1024]
    assert f"SPE samples every 1024 operations on {BIG}, not every 1:" in notes(result)
    assert [each.get("id") for each in board.events_xml().findall("spe")] == ["armv8.2_spe"]


@needs_two_cpus
def test_metrics_name_gatords_groups(tmp_path):
    board = Board(tmp_path)
    board.record(*ON_CPU_0)
    events = {each.get("counter"): each.get("metric_groups") for each in board.events_xml().iter("event")}
    assert events[f"{BIG}_metric_ipc"] == "general,basic,workflow_topdown_basic,workflow_all"
    assert events[f"{BIG}_metric_l1d_cache_mpki"] == "mpki,l1d_cache_effectiveness,workflow_all"
    assert events[f"{BIG}_ccnt"] is None
    assert board.events_xml().find("spe") is None


@needs_two_cpus
def test_the_number_of_counters_can_be_given(tmp_path):
    board = Board(tmp_path)
    for count in 2, 20:
        listed = run_json("list", "--root", board.root, *with_options(tmp_path, pmu_counters=count), **board.options)
        assert sum(each["name"].startswith(f"{LITTLE}_cnt") for each in listed) == count
    chosen = on_little("L1D_CACHE", "BR_MIS_PRED", "INST_RETIRED", "ccnt")
    result = board.record(*with_options(tmp_path, pmu_counters=2, multiplex=False), *chosen, *ON_CPU_0)
    assert list(result["refused"]) == [f"{LITTLE}_INST_RETIRED"]


@needs_two_cpus
@pytest.mark.parametrize("counters", [1, 2])
def test_a_default_gives_way_to_a_named_event(tmp_path, counters):
    # A trigger names a counter without replacing the defaults.
    trigger = ["--flight", 60, "--trigger", f"{LITTLE}_L1D_CACHE>1000000000"]
    result = Board(tmp_path, f"counters={counters}").record(*trigger, *ON_CPU_0)
    assert not result["counters"][f"{LITTLE}_L1D_CACHE"]["multiplexed"]
    assert ("a default gives way" in result["refused"].get(f"{LITTLE}_ccnt", "")) == (counters == 1)


def pmus_xml(folder, text, encoding="utf-8"):
    (folder / "pmus.xml").write_text(text, encoding=encoding)
    return with_options(folder, pmus_xml=str(folder / "pmus.xml"))


@needs_two_cpus
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_gatords_pmus_xml_adds_a_core(tmp_path, encoding):
    text = f"""<pmus version="2">
        <pmu id="Acme" core_name="Acme One" counter_set="{LITTLE}" pmnc_counters="3" dt_name="acme,one">
          <cpuid id="0x41ffe"/></pmu>
        <pmu id="Mine" core_name="Mine" cpuid="0x41d08" pmnc_counters="6" profile="8a"/></pmus>"""
    board = Board(tmp_path, files={"proc/cpuinfo": cpuinfo(0xFFE, 0xD08)})
    (board.root / PMUS / "armv8_cortex_a53").rename(board.root / PMUS / "armv8_pmuv3")
    chosen = ["-C", f"Acme_ccnt,Acme_cnt2:4,Acme_metric_ipc,{BIG}_ccnt"]
    result = board.record(*pmus_xml(tmp_path, text, encoding), *chosen, *ON_CPU_0)
    assert board.groups() == [[4], [8, 0x11], [0x11]]
    assert_counts_the_faults(result["counters"]["Acme_cnt2"])
    assert f"pmus.xml:4: the cpuid 0x41d08 stays {BIG}" in notes(result)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "1: this is not well-formed XML"),
        ("<events/>", "1: the root must be <pmus>"),
        ('<pmus version="1"/>', "1: version must be 2"),
        ('<pmus version="2">\n<pmu id="a" core_name="A" pmnc_counters="6"/></pmus>', "2: <pmu> needs cpuid="),
        ('<pmus version="2">\n\n<uncore_pmu id="a" core_name="A" pmnc_counters="x"/></pmus>', "3: pmnc_counters must"),
        (
            '<pmus version="2">\n<smmuv3 id="a" core_name="A" pmnc_counters="4"/></pmus>',
            "2: id must be a name with TBU",
        ),
    ],
)
def test_a_mistake_in_pmus_xml_has_a_file_and_a_line(tmp_path, text, reason):
    provider = run_json("doctor", *pmus_xml(tmp_path, text), status=None)["providers"]["cpu_pmu"]
    assert provider["state"] == "failed"
    assert f"{tmp_path}/pmus.xml:{reason}" in provider["reason"]


def test_a_misspelt_pmu_is_an_error():
    assert "GHARIAL_PMUS" in run("list", status=1, program=FAULTY_GHARIAL, env={"GHARIAL_PMUS": "tpye=1"}).stderr


@needs_root
@needs_two_cpus
def test_a_cpu_that_comes_online_is_recorded_once_it_takes_events(tmp_path):
    board = Board(tmp_path, faults="perf_event_open cpu=1 pid=-1 type=1 times=3 fail=ENODEV")
    online = board.root / "sys/devices/system/cpu/online"
    online.write_text("0\n")
    data = tmp_path / "cpu.apc/0000000000"
    # Only CPU 1 has values, so the capture keeps growing only once that is counted.
    script = f"""echo 0-1 1<>{online}
        for flush in 1 2 3 4 5; do
            size=$(wc -c <{data}); while [ $(wc -c <{data}) = $size ]; do sleep 0.05; done
        done
        taskset -c 1 {FAULTS_AND_NAPS} {FAULTS} 0"""
    result = board.record("-a", "-F", 0, "-C", f"{BIG}_ccnt", "--", "sh", "-c", script)
    assert result["counters"][f"{BIG}_ccnt"]["sum"] >= FAULTS
    assert result["providers"]["cpu_pmu"]["powered_off_ns"] > 0
