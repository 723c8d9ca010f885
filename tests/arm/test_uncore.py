"""The kernel's own CCI-400 and SMMUv3 drivers, on registers that are plain memory and move only when a test adds."""

import json

import pytest
from rig import STATIC_GHARIAL, as_nobody, boot

CCI, SMMU = "CCI_400_r1", "smmuv3_pmcg_7ff00"
CCI_CYCLES, CCI_FIRST, SMMU_FIRST = 0x7FE09004, 0x7FE0A004, 0x7FF00000
CCI_FIRST_EVENT = 0x7FE0A000

FILES = {
    "add.sh": 'while [ $# -gt 0 ]; do devmem "$1" 32 $((($(devmem "$1" 32) + $2) & 0xffffffff)); shift 2; done\n',
    "isolated.yaml": json.dumps({"providers": {"uncore": {"isolation": "process"}}}),
    "source.yaml": json.dumps({"providers": {"uncore": {"options": {"terms": "CCI_400*/source=3/"}}}}),
    "mine.xml": f"""<events><category name="Mine">
        <event counter="mine" title="CCI" name="Mine" pmu="{CCI}" terms="si_rrq_hs_any,source=2"/>
        <event counter="wrong" title="CCI" name="Wrong" pmu="{CCI}" terms="event=0x1f,source=0"/>
        </category></events>""",
}


def record(arguments, amounts, program="gharial", then="true"):
    pairs = " ".join(f"{address:#x} {amount}" for address, amount in amounts.items())
    return f"{program} record -F 0 {arguments} -- sh -c 'sh /payload/add.sh {pairs}; {then}'"


@pytest.fixture(scope="module")
def guest(tmp_path_factory):
    both = f"-C {CCI}_ccnt,{CCI}_cycles,{SMMU}_transaction"
    amounts = {CCI_CYCLES: 123456, SMMU_FIRST: 7890}
    show_event = f"devmem {CCI_FIRST_EVENT:#x} 32"
    steps = {
        "dynamic": record(both, amounts),
        "isolated": record(f"--board /payload/isolated.yaml {both}", amounts),
        "static": record(both, amounts, program=STATIC_GHARIAL),
        "slot": record(f"-C {CCI}_cnt0:0x21", {CCI_FIRST: 55}, then=show_event),
        "option": record(f"--board /payload/source.yaml -C {CCI}_si_rrq_hs_any", {CCI_FIRST: 66}, then=show_event),
        "users": record("-E /payload/mine.xml -C mine,wrong", {CCI_FIRST: 77}, then=show_event),
        "many": "gharial record -F 0 -C "
        + ",".join(f"{CCI}_cnt{n}:{n}" for n in range(4))
        + f",{CCI}_si_wrq_hs_any --board /payload/source.yaml -- sleep 1",
        "doctor": "gharial doctor --json || true",
        "nobody": "sysctl -w kernel.perf_event_paranoid=2\n" + as_nobody(f"gharial record -C {CCI}_ccnt -- true"),
        "nobody_allowed": "sysctl -w kernel.perf_event_paranoid=0\n"
        + as_nobody(f"gharial record -F 0 -C {CCI}_ccnt -- true"),
    }
    return boot(tmp_path_factory.mktemp("uncore") / "rig", steps, uncore=True, files=FILES)


@pytest.mark.parametrize("step", ["dynamic", "isolated", "static"])
def test_an_added_value_appears_exactly(guest, step):
    counters = guest[step].report()["counters"]
    expected = {f"{CCI}_ccnt": 123456, f"{CCI}_cycles": 123456, f"{SMMU}_transaction": 7890}
    assert {name: counters[name]["sum"] for name in expected} == expected
    assert not any(counters[name]["estimated"] or counters[name]["gaps"] for name in expected)


@pytest.mark.parametrize(
    ("step", "counter", "event", "amount"),
    [("slot", f"{CCI}_cnt0", 0x21, 55), ("option", f"{CCI}_si_rrq_hs_any", 3 << 5, 66), ("users", "mine", 2 << 5, 77)],
)
def test_terms_reach_the_event_register(guest, step, counter, event, amount):
    assert guest[step].report()["counters"][counter]["sum"] == amount
    assert int(guest[step].stdout, 16) == event


def test_the_drivers_refusal_is_named(guest):
    assert f"{CCI} refuses config=0x1f" in guest["users"].report()["refused"]["wrong"]


def test_five_events_take_turns_on_four_counters(guest):
    counters = [counter for name, counter in guest["many"].report()["counters"].items() if name.startswith(CCI)]
    assert len(counters) == 5 and all(counter["multiplexed"] for counter in counters)
    assert any(counter["estimated"] or counter["gaps"] for counter in counters)


def test_doctor_tries_both(guest):
    results = {check["name"]: check["result"] for check in guest["doctor"].json()["checks"]}
    assert (results[f"uncore PMU {CCI}"], results[f"uncore PMU {SMMU}"]) == ("limited", "passed")


def test_a_user_is_given_the_fix_and_it_works(guest):
    assert "sysctl -w kernel.perf_event_paranoid=0" in guest["nobody"].report()["refused"][f"{CCI}_ccnt"]
    assert guest["nobody_allowed"].report()["counters"][f"{CCI}_ccnt"]["values"] > 0
