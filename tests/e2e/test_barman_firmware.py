"""The bare-metal agent, in firmware that runs under QEMU. STM, ITM and the DWT are simulated."""

import json
import re

import pytest
from barman_support import (
    AGENT,
    CIRCULAR,
    FIRMWARE,
    ITM,
    STM,
    TARGETS,
    USER_BLOCKS,
    USER_FRAMES,
    compile_for,
    imported,
    logged_writes,
    notes,
    run_firmware,
    shares,
    stm_frames,
    swo_bytes,
)
from harness import apc_check, run
from installed import as_outsider, install

ROUNDS, NAPS, TICK_NS = 20, 10, 100_000
COMMON = ["aarch64", "cortex-m3"]


def targets(*usual, others=TARGETS):
    return [name if name in usual else pytest.param(name, marks=pytest.mark.full) for name in others]


@pytest.fixture(scope="module", params=COMMON)
def firmware(request, tmp_path_factory):
    folder = run_firmware(tmp_path_factory.mktemp("firmware"), request.param)
    return request.param, folder, imported(folder)


def assert_three_quarters(figures):
    found = shares(figures)
    assert figures["samples"] > 400
    assert found["three_quarters"] == pytest.approx(0.75, abs=0.025), found
    assert found["one_quarter"] == pytest.approx(0.25, abs=0.025), found


def assert_whole(figures):
    assert (figures["complete"], figures["lost"], figures["warnings"]) == (True, 0, [])
    assert figures["counters"]["Work: Round"]["sum"] == sum(range(ROUNDS + 1))
    assert figures["counters"]["Battery: Used"]["sum"] == 250 * ROUNDS


def spans(figures):
    return {(span["queue"], span["name"]): span for span in figures["spans"]}


def test_three_quarters_of_the_time_is_reported_so(firmware):
    _, _, figures = firmware
    assert_three_quarters(figures)
    assert_whole(figures)
    assert notes(figures) == ""
    assert figures["duration_ns"] == pytest.approx(figures["samples"] * TICK_NS, abs=2 * TICK_NS)
    assert figures["lines"][0]["file"].endswith("three_quarters.c")
    assert "test-board" in figures["uname"]


def test_tasks_idle_time_and_custom_counters(firmware):
    _, _, figures = firmware
    threads = {thread["name"]: thread for thread in figures["threads"]}
    assert threads["heavy"]["samples"] / figures["samples"] == pytest.approx(0.75, abs=0.025)
    assert (threads["light"]["tid"], threads["light"]["context_switches"]) == (7, ROUNDS - 1)
    assert threads["heavy"]["context_switches"] == ROUNDS
    idle = spans(figures)["Idle", "idle"]
    assert idle["count"] == NAPS and 0.8 * TICK_NS < idle["max_ns"] < TICK_NS
    used, ticks = figures["counters"]["Battery: Used"], figures["counters"]["Work: Ticks"]
    assert (used["units"], used["multiplier"], used["class"]) == ("C", 0.001, "delta")
    assert (ticks["values"], ticks["max"]) == (figures["samples"] // 2, figures["samples"] // 2 * 2)


def test_annotations_have_the_names_that_another_task_gave(firmware):
    _, folder, figures = firmware
    long, short = (spans(figures)["Loop: Stage", name] for name in ("long", "short"))
    assert (long["count"], short["count"]) == (ROUNDS, ROUNDS)
    assert long["total_ns"] / short["total_ns"] == pytest.approx(3, rel=0.02)
    data = (folder / "gharial.apc/0000000000").read_bytes()
    assert b"\xff\0\0\x1bdone" in data and b"too early" not in data and b"too late" not in data


def test_the_pmu_counts_or_says_that_it_does_not(firmware):
    target, _, figures = firmware
    if target == "cortex-m3":
        assert figures["refused"] == {"ARMv7M_Cortex_M3_ccnt": "the core gave no value for it"}
        return
    # QEMU's cycle is 1 ns, and here each instruction takes 8.
    counted = (figures["samples"] - 1) * TICK_NS
    assert figures["counters"]["ARMv8_Cortex_A53_ccnt"]["sum"] == pytest.approx(counted, rel=0.001)
    busy = counted - spans(figures)["Idle", "idle"]["total_ns"]
    assert figures["counters"]["ARMv8_Cortex_A53_INST_RETIRED"]["sum"] == pytest.approx(busy / 8, rel=0.005)


def test_the_page_and_the_exports_open_it_without_the_elf_file(firmware, tmp_path):
    _, folder, figures = firmware
    (tmp_path / "gone.elf").write_bytes((folder / "firmware.elf").read_bytes())
    run("import", folder / "dump.bin", "gone.elf", "--compress", "-o", "a.apc", cwd=tmp_path)
    (tmp_path / "gone.elf").write_bytes(b"rebuilt")
    for name in ("perfetto", "pprof", "svg", "csv", "apc", "folded"):
        said = run("export", "a.apc", "--format", name, "-o", name, cwd=tmp_path).stderr
        assert said.endswith("left out: spans\n") if name == "apc" else said == ""
    assert f";three_quarters {figures['functions'][0]['self']}\n" in (tmp_path / "folded").read_text()
    again = json.loads(run("report", "a.apc", "--json", "--html", "a.html", cwd=tmp_path).stdout)
    assert shares(again) == shares(figures) and (tmp_path / "a.html").stat().st_size > 100_000


def test_the_independent_checker_accepts_it(firmware):
    _, folder, _ = firmware
    assert apc_check(folder / "gharial.apc")


@pytest.mark.parametrize(
    "target", targets("armv7a", "aarch64_be", others=[n for n in TARGETS if TARGETS[n].board and n not in COMMON])
)
def test_other_cores_byte_orders_and_compilers(tmp_path, target):
    figures = imported(run_firmware(tmp_path, target))
    assert_three_quarters(figures)
    assert_whole(figures)
    if TARGETS[target].board == "virt":
        cycles = next(counter for name, counter in figures["counters"].items() if name.endswith("_ccnt"))
        assert cycles["sum"] == pytest.approx((figures["samples"] - 1) * TICK_NS, rel=0.001)


def test_a_core_without_a_pmu_still_gives_a_profile(tmp_path):
    figures = imported(run_firmware(tmp_path, "aarch64", machine=["-cpu", "cortex-a53,pmu=off"]))
    assert_three_quarters(figures)
    assert list(figures["refused"]) == ["ARMv8_Cortex_A53_ccnt"]


def test_a_full_linear_buffer_keeps_the_start_and_says_what_it_lost(tmp_path):
    figures = imported(run_firmware(tmp_path, "cortex-m3", flags=["-DBUFFER_SIZE=10000"]))
    rounds = figures["counters"]["Work: Round"]
    assert rounds["min"] == 1 and rounds["values"] == rounds["max"] < ROUNDS / 2
    assert "the buffer filled up" in notes(figures) and figures["lost_by_cause"]["buffer_full"] > figures["samples"]


def test_a_circular_buffer_keeps_the_end_with_no_tables_and_a_shortest_period(tmp_path):
    settings = {"MAX_TASK_INFOS": 0, "MAX_MMAP_LAYOUTS": 0, "MIN_SAMPLE_PERIOD": 250_000, "USE_DATASTORE": CIRCULAR}
    figures = imported(run_firmware(tmp_path, "cortex-m0", flags=["-DBUFFER_SIZE=6007"], **settings))
    rounds = figures["counters"]["Work: Round"]
    assert rounds["max"] == ROUNDS and 1 < rounds["min"] == ROUNDS + 1 - rounds["values"]
    assert "the buffer wrapped" in notes(figures) and figures["lost"] == 0
    assert figures["samples"] == pytest.approx(figures["duration_ns"] / (3 * TICK_NS), abs=1.5)
    assert [thread["name"] for thread in figures["threads"]] == ["test board"]


@pytest.mark.parametrize(("target", "cores"), [("aarch64", 4), ("cortex-m3", 1)])
def test_cores_and_interrupts_never_tear_or_lose_a_record(tmp_path, target, cores):
    figures = imported(
        run_firmware(
            tmp_path, target, "contention", shift=5, MAX_CORES=cores, MAX_TASK_INFOS=0, flags=["-DBUFFER_SIZE=0x200000"]
        )
    )
    assert (figures["lost"], notes(figures)) == (0, "")
    rounds = figures["counters"]["Work: Round"]["instances"].values()
    assert [(core["values"], core["sum"]) for core in rounds] == [(2000, 2001000)] * cores
    ticks = figures["counters"]["Work: Ticks"]["instances"].values()
    assert len(ticks) == cores and all(core["values"] == core["max"] > 100 for core in ticks)


def test_cores_share_a_circular_buffer(tmp_path):
    settings = {"MAX_CORES": 3, "MAX_TASK_INFOS": 0, "USE_DATASTORE": CIRCULAR}
    figures = imported(run_firmware(tmp_path, "armv7a", "contention", ["-DBUFFER_SIZE=30001"], shift=5, **settings))
    assert figures["lost"] == 0 and "the buffer wrapped" in notes(figures)
    rounds = figures["counters"]["Work: Round"]["instances"].values()
    assert rounds and all(core["max"] == 2000 == core["min"] + core["values"] - 1 for core in rounds)


@pytest.mark.parametrize("store", [USER_BLOCKS, USER_FRAMES])
def test_the_firmwares_own_store_and_pmu_driver(tmp_path, store):
    figures = imported(run_firmware(tmp_path, "cortex-m3", USE_DATASTORE=store, USER_SUPPLIED_PMU_DRIVER=1))
    assert_three_quarters(figures)
    assert_whole(figures)
    assert figures["counters"]["ARMv8_Cortex_A53_INST_RETIRED"]["sum"] == 5 * (figures["samples"] - 1)


@pytest.mark.parametrize("target", targets("aarch64_be", others=["aarch64_be", "armv7a"]))
def test_stm_on_simulated_registers(tmp_path, target):
    settings = {"USER_SUPPLIED_REGISTERS": 1, "STM_MIN_CHANNEL_NUMBER": 37, "RECORDS_PER_HEADER_SENT": 200}
    run_firmware(tmp_path, target, shift=2, USE_DATASTORE=STM, **settings)
    frames = stm_frames(logged_writes(tmp_path, ">" if "_be" in target else "<"), 37)
    is_header = "".join("H" if frame[:6] in (b"BARMAN", b"23NAMR") else "." for frame in frames)
    assert max(map(len, is_header.split("H"))) == 200
    (tmp_path / "stream.bin").write_bytes(b"".join(frames))
    figures = imported(tmp_path, "stream.bin")
    assert_whole(figures)
    assert shares(figures)["three_quarters"] == pytest.approx(0.75, abs=0.05)


@pytest.mark.parametrize(
    ("target", "period"),
    [
        ("cortex-m3", 0),
        ("cortex-m3", 3072),
        *(pytest.param(*p, marks=pytest.mark.full) for p in [("cortex-m3", 192), ("armv7a", 0)]),
    ],
)
def test_itm_on_simulated_registers(tmp_path, target, period):
    run_firmware(tmp_path, target, USE_DATASTORE=ITM, USER_SUPPLIED_REGISTERS=1, DWT_SAMPLE_PERIOD=period)
    packets, programmed = swo_bytes(logged_writes(tmp_path), needs_trace_enable=target == "cortex-m3")
    (tmp_path / "swo.bin").write_bytes(packets)
    figures = imported(tmp_path, "swo.bin")
    assert_whole(figures)
    assert shares(figures)["three_quarters"] == pytest.approx(0.75, abs=0.05)
    assert programmed == period and ("the DWT's samples" in notes(figures)) == (period != 0)
    if target == "cortex-m3":
        cycles = figures["counters"]["ARMv7M_Cortex_M3_ccnt"]
        assert cycles["values"] == figures["samples"] - 1
        assert 2**32 < cycles["sum"] == pytest.approx(cycles["values"] * TICK_NS / 40 * 10000, rel=0.01)


def test_sampling_that_is_enabled_before_initialising_starts_the_dwt(tmp_path):
    run_firmware(tmp_path, "cortex-m3", flags=["-DENABLE_FIRST"], USE_DATASTORE=ITM, USER_SUPPLIED_REGISTERS=1)
    assert swo_bytes(logged_writes(tmp_path), needs_trace_enable=True)[1] == 1024


TOO_MUCH = """#include "board.h"
bm_task_id_t barman_ext_get_current_task_id(void) { return 1; }
bm_bool barman_cc_work_ticks_sample_now(bm_uint64* value_out) { return (*value_out = 0); }
void on_tick(const void* pc) { (void)pc; }
void run_other_core(void) {}
const struct bm_protocol_task_info tasks[] = {{1, "kept task"}, {2, "surplus task"}};
const struct bm_protocol_mmap_layout maps[] = {{1, 0, 0, 0, "kept map"}, {1, 0, 0, 0, "surplus map"}};
uint8_t buffer[4096];
int run(void) {
    CHECK(barman_initialize(buffer, sizeof buffer, NULL, board_clock(), 2, TASK_LIST, 2, MAP_LIST, 0));
    barman_enable_sampling();
    barman_annotate_marker(0, TEXT);
    host_write_file("dump.bin", buffer, sizeof buffer);
    return 0;
}
"""


@pytest.mark.parametrize(
    ("target", "tasks", "maps", "kept", "longest"),
    [("aarch64", "tasks", "NULL", b"kept task", 198), ("cortex-m3", "NULL", "maps", b"kept map", 210)],
)
def test_surplus_entries_and_text_are_cut_and_null_is_no_entries(tmp_path, target, tasks, maps, kept, longest):
    (tmp_path / "too_much.c").write_text(TOO_MUCH)
    flags = [f"-I{FIRMWARE}", f"-DTASK_LIST={tasks}", f"-DMAP_LIST={maps}", f'-DTEXT="{"x" * 300}"']
    data = (run_firmware(tmp_path, target, tmp_path / "too_much", flags, MAX_TASK_INFOS=1) / "dump.bin").read_bytes()
    assert re.findall(rb"(?:kept|surplus) \w+|x{9,}", data) == [kept, b"x" * longest]


@pytest.mark.parametrize("value", [0, 1])
def test_the_value_of_barman_disabled_counts(tmp_path, value):
    (tmp_path / "barman_config.h").touch()
    compile_for("cortex-m3", tmp_path, f"-DBARMAN_DISABLED={value}", "-c", AGENT / "barman.c")
    assert (b"barman_enable_sampling" in (tmp_path / "barman.o").read_bytes()) == (value == 0)


@pytest.mark.full
def test_an_itm_that_never_drains_does_not_hang_the_firmware(tmp_path):
    settings = {"USE_DATASTORE": ITM, "USER_SUPPLIED_REGISTERS": 1, "DWT_SAMPLE_PERIOD": 0}
    run_firmware(tmp_path, "cortex-m3", flags=["-DPORT_IS_STUCK"], **settings)
    addresses = [address for address, _, _ in logged_writes(tmp_path)]
    ticks = addresses.count(0)
    assert 0xE0000040 not in addresses and 400 < ticks < 1200


@pytest.mark.parametrize(("target", "offsets"), [("aarch64", (2368, 2388, 2432)), ("armv7a", (2336, 2356, 2392))])
def test_the_default_header_has_the_layout_of_arms(tmp_path, target, offsets):
    (tmp_path / "barman_config.h").touch()
    sizes = "CORES_AT == 1120 && TASKS_AT == {} && MMAPS_AT == {} && CAPACITY_AT == {}".format(*offsets)
    (tmp_path / "layout.c").write_text(f'#include "barman.c"\n_Static_assert({sizes}, "");\n')
    compile_for(target, tmp_path, "-fsyntax-only", "layout.c")


@pytest.mark.parametrize("target", targets("armv7r"))
def test_the_agent_needs_no_library(tmp_path, target):
    run("barman-config", FIRMWARE / "barman.xml", cwd=tmp_path)
    cases = [("-O0", CIRCULAR), ("-Os", CIRCULAR), ("-O2", STM)] + [("-Os", ITM)] * ("m0" not in target)
    for level, store in cases:
        settings = {"USE_DATASTORE": store, "MAX_CORES": 3, "MIN_SAMPLE_PERIOD": 1000}
        compile_for(target, tmp_path, level, "-c", AGENT / "barman.c", **settings)
        needed = run("--undefined-only", "--just-symbols", "barman.o", program="nm", cwd=tmp_path).stdout.split()
        assert needed and [name for name in needed if not name.startswith(("barman_", "__aeabi_unwind"))] == []


def test_the_installed_agent_builds_and_can_be_disabled_anywhere(tmp_path):
    prefix = install(tmp_path / "prefix")
    (tmp_path / "barman.xml").write_bytes((FIRMWARE / "barman.xml").read_bytes())
    (tmp_path / "main.c").write_text(
        "#include <barman.h>\nint main(void) { barman_wfi(); barman_cc_work_round_update_value_now(1);\n"
        "return !barman_initialize(NULL, 0, NULL, NULL, 0, NULL, 0, NULL, 0); }\n"
    )
    script = f"""gharial barman-config barman.xml; agent={prefix}/share/gharial/sdk/barman
        clang --target=thumbv7em-none-eabi -ffreestanding -I. -I$agent -c $agent/barman.c main.c
        for compiler in 'cc -x c' 'c++ -x c++'; do
            $compiler -DBARMAN_DISABLED -Wall -Wextra -Werror -I. -I$agent $agent/barman.c main.c; ./a.out
        done"""
    as_outsider(script, tmp_path, prefix)
    assert (tmp_path / "barman.o").stat().st_size > 1000
