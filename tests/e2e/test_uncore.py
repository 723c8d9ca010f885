"""The uncore provider on the real kernel, with stand-in sysfs trees whose `type` is the software PMU's."""

import json
import os
import shutil
import time

import pytest
from harness import BUILD, FAULTY_GHARIAL, apc_check, report, run, run_json, write_tree

CPUS = sorted(os.sched_getaffinity(0))
CLOCK, FAULTS, NOTHING = 0, 2, 9
SLEEP_NS = 200_000_000
DEVICES = "sys/bus/event_source/devices"

with open("/proc/sys/kernel/perf_event_paranoid") as setting:
    MAY_COUNT = os.geteuid() == 0 or int(setting.read()) <= 0
pytestmark = pytest.mark.skipif(not MAY_COUNT, reason="needs root, or kernel.perf_event_paranoid=0")


def add_pmu(root, name, events, cpus=CPUS[:1], **more):
    # `event` and `node` share the bits of one config, so a term's value shows in what the kernel counts.
    files = {"type": 1, "cpumask": ",".join(map(str, cpus)), "format/event": "config:0-2,8-11"}
    files |= {"format/node": "config:3"} | {f"events/{event}": text for event, text in events.items()} | more
    return write_tree(root, {f"{DEVICES}/{name}/{file}": f"{text}\n" for file, text in files.items()})


@pytest.fixture
def root(tmp_path):
    events = {"cycles": "event=0x0", "faults": "event=0x2", "bogus": "event=0x70", "by-node": "event=0x1,node=?"}
    events |= {"time": "event=0x0", "time.scale": "1e-6", "time.unit": "ms"}
    return add_pmu(tmp_path / "root", "vendor_l3c0", events)


def record(root, *arguments, **options):
    capture = root.parent / "x.apc"
    command = ["record", "--force", "-o", capture, "--root", root, "-F", 0, *arguments]
    started = time.clock_gettime_ns(time.CLOCK_MONOTONIC)
    run(*command, "--", "sleep", SLEEP_NS / 1e9, **options)
    return report(capture) | {"elapsed_ns": time.clock_gettime_ns(time.CLOCK_MONOTONIC) - started}


def assert_counts_time(result, figures):
    assert 0.99 * SLEEP_NS <= figures["sum"] <= 1.01 * result["elapsed_ns"]


def listed(root, *arguments, **options):
    counters = run_json("list", "--root", root, *arguments, **options)
    return {counter["name"]: counter for counter in counters if counter["provider"] == "uncore"}


def with_options(root, **options):
    path = root.parent / "options.yaml"
    path.write_text(json.dumps({"providers": {"uncore": {"options": options}}}))
    return "--board", path


def with_counters(root, *events):
    path = root.parent / "events.xml"
    lines = "".join(f'<event title="Mine" name="{number}" {event}/>\n' for number, event in enumerate(events))
    path.write_text(f'<events><category name="Mine">\n{lines}</category></events>')
    return "-E", path


def faulty(rules):
    return {"program": FAULTY_GHARIAL, "env": os.environ | {"GHARIAL_FAULTS": rules}}


def uncore_checks(root, **options):
    checks = run_json("doctor", "--root", root, status=None, **options)["checks"]
    return {check["name"]: check for check in checks if check["name"].startswith("uncore ")}


def test_a_pmu_that_no_table_knows_is_found(root, board):
    add_pmu(root, "arm_spe_0", {})
    counters = listed(root, "--board", board)
    names = ["ccnt", "cycles", "faults", "bogus", "time", *(f"cnt{slot}" for slot in range(8))]
    assert sorted(counters) == sorted(f"vendor_l3c0_{name}" for name in names)
    assert counters["vendor_l3c0_time"]["units"] == "ms"


def test_gatords_pmus_xml_describes_a_pmu(root):
    path = root.parent / "pmus.xml"
    entry = '<uncore_pmu id="vendor_l3c%d" core_name="Vendor L3" pmnc_counters="2" has_cycles_counter="no"/>'
    path.write_text(f'<pmus version="2">{entry}</pmus>')
    counters = listed(root, *with_options(root, pmus_xml=str(path)))
    assert sorted(name for name in counters if "cnt" in name) == ["vendor_l3c0_cnt0", "vendor_l3c0_cnt1"]
    assert "Vendor L3" in counters["vendor_l3c0_faults"]["title"]


@pytest.mark.parametrize(
    ("model", "tcu", "tbu"),
    [
        ("", "SMMUv3", "SMMUv3"),
        ("mmu-600", "MMU-600 TCU", "MMU-600 TBU"),
        ("4872243B,488_43b", "MMU-700 TCU", "MMU-700 TBU"),
        ("mmu-700,acme", "MMU-700 TCU", "Acme TBU"),
        ("483_43b,7771243b", "MMU-600 TCU", "Acme TBU"),
    ],
)
def test_an_smmus_model_can_be_given(root, model, tcu, tbu):
    add_pmu(root, "smmuv3_pmcg_1", {"tlb_miss": "event=0x2", "config_struct_access": "event=0x5"})
    add_pmu(root, "smmuv3_pmcg_2", {"tlb_miss": "event=0x2"})
    path = root.parent / "pmus.xml"
    path.write_text('<pmus version="2"><smmuv3 id="SMMUv3_TBU_777_43b" core_name="Acme" pmnc_counters="4"/></pmus>')
    counters = listed(root, *with_options(root, smmuv3_model=model, pmus_xml=str(path)))
    assert tcu in counters["smmuv3_pmcg_1_tlb_miss"]["title"]
    assert tbu in counters["smmuv3_pmcg_2_tlb_miss"]["title"]


def test_an_unknown_smmu_is_named(root):
    add_pmu(root, "smmuv3_pmcg_2", {"tlb_miss": "event=0x2"})
    doctor = run_json("doctor", "--root", root, *with_options(root, smmuv3_model="mmu-6000"), status=None)
    assert "no TBU is called 'mmu-6000'" in doctor["providers"]["uncore"]["reason"]
    assert "MMU-600, MMU-700" in doctor["providers"]["uncore"]["reason"]


def test_named_events_slots_and_cycles_count(root, board):
    chosen = f"vendor_l3c0_ccnt,vendor_l3c0_time,vendor_l3c0_cnt3:{CLOCK},vendor_l3c0_cnt0:{NOTHING}"
    result = record(root, "--board", board, "-C", chosen)
    counters = result["counters"]
    for name in ["ccnt", "time", "cnt3"]:
        assert_counts_time(result, counters[f"vendor_l3c0_{name}"])
    assert (counters["vendor_l3c0_time"]["multiplier"], counters["vendor_l3c0_time"]["units"]) == (1e-6, "ms")
    idle = counters["vendor_l3c0_cnt0"]
    assert idle["values"] >= 2 and (idle["sum"], idle["gaps"], idle["estimated"]) == (0, 0, False)


def test_the_independent_checker_accepts_the_capture(root):
    record(root, "-C", f"vendor_l3c0_ccnt,vendor_l3c0_time,vendor_l3c0_cnt0:{FAULTS}")
    assert "vendor_l3c0_time" in json.dumps(apc_check(root.parent / "x.apc"))


def test_nothing_is_on_by_default(root):
    assert [name for name in record(root)["counters"] if name.startswith("vendor")] == []


@pytest.mark.skipif(len(CPUS) < 2, reason="needs two CPUs")
def test_each_cpu_of_the_mask_is_an_instance(root, board):
    add_pmu(root, "sockets", {"time": "event=0"}, cpus=CPUS[:2])
    result = record(root, "--board", board, "-C", "sockets_time")
    instances = result["counters"]["sockets_time"]["instances"]
    assert sorted(instances) == sorted(f"cpu{cpu}" for cpu in CPUS[:2])
    for figures in instances.values():
        assert_counts_time(result, figures)


def test_a_snapshot_event_is_a_level(root):
    add_pmu(root, "fill", {"level": "event=0", "level.snapshot": 1})
    level = record(root, "-C", "fill_level")["counters"]["fill_level"]
    assert level["class"] == "absolute" and level["max"] >= 0.99 * SLEEP_NS


def test_each_refusal_has_its_reason_and_the_rest_is_recorded(root, board):
    add_pmu(root, "asleep", {"time": "event=0"}, cpus=[])
    chosen = "vendor_l3c0_bogus,vendor_l3c0_by_node,vendor_l3c0_cnt0:0x10,asleep_time,vendor_l3c0_time"
    result = record(root, "--board", board, "-C", chosen)
    refused = result["refused"]
    assert f"vendor_l3c0 refuses config=0xe00 on CPU {CPUS[0]}" in refused["vendor_l3c0_bogus"]
    assert "it needs the terms node=N" in refused["vendor_l3c0_by_node"]
    assert "0x10 has bits outside 0xf0f" in refused["vendor_l3c0_cnt0"]
    assert "cpumask names no CPU" in refused["asleep_time"]
    assert_counts_time(result, result["counters"]["vendor_l3c0_time"])


def test_sampling_is_refused(root, tmp_path):
    session = tmp_path / "configuration.xml"
    session.write_text(
        '<configurations revision="3"><configuration counter="vendor_l3c0_time" count="100"/></configurations>'
    )
    assert "count but not sample" in record(root, "--session", session)["refused"]["vendor_l3c0_time"]


def test_the_option_fills_parameters(root):
    # With node=1 the config is 9, which counts nothing; with node=0 it is 1, a clock.
    for node, counts in [(1, False), (0, True)]:
        result = record(root, *with_options(root, terms=f"vendor_*/node={node}/"), "-C", "vendor_l3c0_by_node")
        counter = result["counters"]["vendor_l3c0_by_node"]
        assert counter["values"] >= 2 and (counter["sum"] > 0) == counts


def test_mistakes_in_the_option_are_named(root):
    result = record(root, *with_options(root, terms="node=1"))
    assert result["providers"]["uncore"]["state"] == "failed"
    assert "'node=1' is not PMU/TERMS/" in result["providers"]["uncore"]["reason"]
    result = record(root, *with_options(root, terms="ccn/node=1/ vendor_l3c0/nod=1/"), "-C", "vendor_l3c0_time")
    assert "no term 'nod'; its terms are event, node" in result["refused"]["vendor_l3c0_time"]
    assert any("names ccn, which is no uncore PMU" in note["text"] for note in result["notes"])


def test_users_counters_are_recorded_or_refused_by_name(root, board):
    events = with_counters(
        root,
        'counter="by_config" pmu="vendor_l3c0" config="0"',
        'counter="by_type" type="1" event="0x0"',
        'counter="by_terms" pmu="vendor_l3c0" terms="by-node,node=1"',
        'counter="unscaled" pmu="vendor_l3c0" terms="time"',
        'counter="too_wide" pmu="vendor_l3c0" terms="by-node,node=2"',
        'counter="elsewhere" pmu="arm_cmn_0" terms="nodeid=8"',
    )
    result = record(root, "--board", board, *events)
    assert_counts_time(result, result["counters"]["by_config"])
    assert_counts_time(result, result["counters"]["by_type"])
    assert result["counters"]["by_terms"]["values"] >= 2 and result["counters"]["by_terms"]["sum"] == 0
    assert "node=0x2 does not fit" in result["refused"]["too_wide"]
    assert "no PMU 'arm_cmn_0'; it has vendor_l3c0" in result["refused"]["elsewhere"]
    assert any('unscaled is in raw counts; add multiplier="1e-6"' in note["text"] for note in result["notes"])


def test_a_malformed_counter_gives_its_file_and_line(root):
    events = with_counters(root, 'counter="mine" pmu="vendor_l3c0" terms="node=one"')
    result = run("list", "--root", root, *events, status=None)
    assert result.returncode != 0 and "events.xml:2: mine: the term node needs a number" in result.stderr


TABLE = """<tables><uncore device="vendor_l3c*" name="Vendor L3" counters="1">
  <event name="faults" title="Misses"/><event name="extra" code="0x0"/>
</uncore></tables>"""


def test_a_dropped_in_table_adds_titles_and_names(root, tmp_path):
    tables = write_tree(tmp_path / "tables", {"vendor.xml": TABLE, "broken.xml": "<tables>\n<uncore/></tables>"})
    chosen = f"vendor_l3c0_faults,vendor_l3c0_extra,vendor_l3c0_cnt0:{NOTHING}"
    result = record(root, *with_options(root, tables=str(tables)), "-C", chosen)
    assert result["counters"]["vendor_l3c0_faults"]["title"] == "Vendor L3 (vendor_l3c0): Misses"
    assert result["counters"]["vendor_l3c0_faults"]["multiplexed"]
    assert_counts_time(result, result["counters"]["vendor_l3c0_extra"])
    assert any("broken.xml:2: <uncore> needs device=" in note["text"] for note in result["notes"])


@pytest.mark.parametrize("program", ["gharial", "gharial-static"])
def test_tables_are_found_beside_the_installation(root, tmp_path, program):
    if not (BUILD / "bin" / program).exists():
        pytest.skip(f"this build has no {program}")
    prefix = write_tree(tmp_path / "prefix", {"share/gharial/events/vendor.xml": TABLE})
    for file in [f"bin/{program}"] + ["lib/gharial/providers/uncore.so"] * (program == "gharial"):
        (prefix / file).parent.mkdir(parents=True, mode=0o755)
        shutil.copy(BUILD / file, prefix / file)
    for path in [prefix, *prefix.rglob("*")]:
        path.chmod(0o755)
    assert "vendor_l3c0_extra" in listed(root, program=prefix / "bin" / program)


def test_awkward_names_stay_apart(root):
    add_pmu(root, "a b", {"x-y": "event=0", "x_y": "event=0", "ccnt": "event=0", "cnt0": "event=0", "<&*": "event=0"})
    add_pmu(root, "a_b", {"x_y": "event=0"})
    add_pmu(root, "untyped", {"x": "event=0"}, type="none")
    names = [name for name in listed(root) if not name.startswith("vendor")]
    assert len(names) == 6 + 2 * 8 and all(name.startswith("a_b_") for name in names)


def test_it_is_unavailable_without_such_a_pmu(tmp_path):
    root = write_tree(tmp_path, {f"{DEVICES}/software/type": "1\n"})
    state = run_json("doctor", "--root", root, status=None)["providers"]["uncore"]
    assert state["state"] == "unavailable" and "has a cpumask" in state["reason"]


def test_a_pmus_alias_serves_as_its_name(root):
    add_pmu(root, "uncore_cha_2", {"time": "event=?"}, alias="uncore_type_0_2")
    events = with_counters(root, 'counter="mine" pmu="uncore_type_0_2" config="0"')
    options = with_options(root, terms="uncore_type_0_*/event=0/")
    result = record(root, *events, *options, "-C", "mine,uncore_cha_2_time")
    assert result["refused"] == {}
    assert_counts_time(result, result["counters"]["mine"])
    assert_counts_time(result, result["counters"]["uncore_cha_2_time"])


@pytest.mark.parametrize(("paranoid", "capability"), [(2, "CAP_PERFMON"), (3, "CAP_SYS_ADMIN")])
def test_a_denial_names_the_capability_that_would_do(root, paranoid, capability):
    write_tree(root, {"proc/sys/kernel/perf_event_paranoid": f"{paranoid}\n"})
    check = uncore_checks(root, **faulty("perf_event_open pid=-1 fail=EACCES"))["uncore access"]
    assert check["fix"].endswith(f"give gharial {capability}")


def test_a_denial_gives_the_setting_and_the_fix(root):
    write_tree(root, {"proc/sys/kernel/perf_event_paranoid": "2\n"})
    denied = faulty("perf_event_open pid=-1 fail=EACCES")
    events = with_counters(root, 'counter="mine" pmu="vendor_l3c0" config="0"')
    result = record(root, *events, "-C", "vendor_l3c0_time,mine,PERF_COUNT_SW_PAGE_FAULTS", **denied)
    for name in ["vendor_l3c0_time", "mine"]:
        assert "perf_event_paranoid is 2; run `sysctl -w kernel.perf_event_paranoid=0`" in result["refused"][name]
    assert "perf_event_paranoid=0" in uncore_checks(root, **denied)["uncore access"]["fix"]


def test_doctor_tries_each_pmu(root):
    add_pmu(root, "good", {"time": "event=0"})
    add_pmu(root, "refusing", {"bogus": "event=0x70"})
    add_pmu(root, "silent", {})
    checks = {name.removeprefix("uncore PMU "): check for name, check in uncore_checks(root).items()}
    results = {name: check["result"] for name, check in checks.items()}
    assert results == {"good": "passed", "refusing": "failed", "silent": "limited", "vendor_l3c0": "limited"}
    assert "for by-node, it needs the terms node=N" in checks["vendor_l3c0"]["fix"]
