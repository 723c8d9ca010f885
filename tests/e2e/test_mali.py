"""Counters from Arm's kbase driver, which is simulated."""

import csv

import pytest
from harness import SOURCE, apc_check, report, run, shared
from mali_board import AGENT, CSF, FRONT_END, JM, LEGACY, MEMORY, SHADER, TILER, Board, steady, usual_count

CLOCK = {"sys/class/misc/mali0/device/devfreq/fb000000.gpu/cur_freq": "800000000\n"}
G1 = {**CSF, "values": 128, "id": 0x0E08_0001_F000_0000}
# These are in the same place on every product.
PLACES = {"TILER_ACTIVE": (TILER, 4), "L2_EXT_READ_BEATS": (MEMORY, 32), "FRAG_ACTIVE": (SHADER, 4)}


@pytest.mark.parametrize(
    ("gpu", "product", "active", "interface"),
    [
        pytest.param(LEGACY, "G71", 6, "vinstr", id="legacy"),
        pytest.param({**LEGACY, "fail_flags": 14}, "G71", 6, "vinstr", id="legacy that refuses flags"),
        pytest.param(JM, "G52", 6, "vinstr", id="jm"),
        pytest.param({**JM, "fail_flags": 1}, "G52", 6, "vinstr", id="jm that refuses flags"),
        pytest.param({**JM, "minor": 39, "prfcnt": 1}, "G52", 6, "vinstr", id="jm with both"),
        pytest.param({**JM, "minor": 40, "prfcnt": 1}, "G52", 6, "prfcnt", id="new jm"),
        pytest.param({**CSF, "minor": 9, "vinstr": 1, "prfcnt": 0}, "G710", 4, "vinstr", id="old csf"),
        pytest.param({**CSF, "minor": 10, "old_faults": 1}, "G710", 4, "prfcnt", id="csf with early faults"),
        pytest.param({**CSF, "minor": 99, "growth": 16}, "G710", 4, "prfcnt", id="csf with larger items"),
        pytest.param({**G1, "cores": 1 << 40 | 5}, "G1", 4, "prfcnt", id="64-bit id"),
    ],
)
def test_every_sample_arrives_exactly(tmp_path, gpu, product, active, interface):
    board = Board(tmp_path, gpu)
    places = {f"ARM_Mali-{product}_{name}": at for name, at in {**PLACES, "GPU_ACTIVE": (FRONT_END, active)}.items()}
    counters = board.record(",".join([*places, "ARM_Mali-CONST_*"]), wait_for=[0])
    reader = board.last_reader()
    assert (reader["interface"], reader["period_ns"]) == (interface, 5_000_000)
    assert reader["enabled"] <= 20
    for name, place in places.items():
        assert steady(counters[name]["instances"]["mali0"]) == usual_count(gpu, *place), name
        assert counters[name]["values"] == reader["samples"] - gpu.get("old_faults", 0) > 8
        assert counters[name]["gaps"] == gpu.get("old_faults", 0)
    constants = {"BUS_WIDTH_BITS": 128, "L2_SLICE_COUNT": 2, "SHADER_CORE_COUNT": gpu["cores"].bit_count()}
    assert {name: counters[f"ARM_Mali-CONST_{name}"]["sum"] for name in constants} == constants
    assert board.report["lost"] == 0


def test_the_option_chooses_the_interface(tmp_path):
    board = Board(tmp_path, {**JM, "minor": 39, "prfcnt": 1}, interface="prfcnt")
    board.record("ARM_Mali-G52_GPU_ACTIVE")
    assert board.last_reader()["interface"] == "prfcnt"


def gpu_for(code):
    architecture, product = code >> 12, code & 0xF
    raw_id = architecture << 56 | product << 32 | 0xF << 28 if architecture >= 14 else (code | 0x230) << 16 | 0x1004
    return {**(JM if architecture < 10 else CSF), "id": raw_id, "values": 128 if architecture >= 11 else 64}


def test_every_product_has_labelled_counters_and_the_defaults(tmp_path):
    rows = [line.split() for line in (SOURCE / "events/mali/products.mali").read_text().splitlines()]
    products = [(int(row[1], 16), row[2]) for row in rows if row[:1] == ["product"] and row[2][0] == "G"]
    assert len(products) == 25
    for first in (0, 16):
        present = products[first : first + 16]
        unblocked = {"fixed_0_38": 1, "fixed_0_54": 1}
        board = Board(tmp_path / str(first), *(gpu_for(code) | unblocked for code, _ in present))
        board.write(CLOCK)
        listed = board.listed()
        assert {name.split("_")[1][5:] for name in listed if name.startswith("ARM_Mali-G")} == {n for _, n in present}
        assert all(each["title"] != "Mali" for each in listed.values())
        counters = board.record("")
        for number, (_, name) in enumerate(present):
            for derived in ("FRAGMENT_UTILISATION", "SHADER_UTILISATION", "READ_BANDWIDTH", "WRITE_BANDWIDTH"):
                assert counters[f"ARM_Mali-{name}_{derived}"]["instances"][f"mali{number}"]["min"] > 0


def test_every_counter_is_where_the_reference_says(tmp_path):
    def rows(name):
        return list(csv.DictReader(shared(f"hardware/{name}.tsv").read_text().splitlines(), delimiter="\t"))

    blocks = {"GPU Front-end": FRONT_END, "Tiler": TILER, "Memory System": MEMORY, "Shader Core": SHADER}
    places = rows("mali-counters")
    for product in rows("mali-products"):
        for code in product["ids"].split(","):
            gpu = gpu_for(int(code, 16))
            board = Board(tmp_path / code, gpu)
            counters = board.record("ARM_Mali-G*")
            found = {
                name.split("_", 2)[2]: (steady(each), each["multiplier"])
                for name, each in counters.items()
                if name.startswith("ARM_Mali-G") and "formula" not in each
            }
            assert found == {
                row["counter"]: (usual_count(gpu, blocks[row["block"]], int(row["index"])), 1 << int(row["shift"]))
                for row in places
                if row["layout"] == product["layout"]
            }, product


def test_several_gpus_stay_apart(tmp_path):
    small = {**CSF, "cores": 0b100, "slices": 1, "log2_bus": 8}
    board = Board(tmp_path, CSF, JM)
    board.set_gpu(5, small)
    counters = board.record("ARM_Mali-*_FRAG_ACTIVE,ARM_Mali-CONST_BUS*", wait_for=[0, 1, 5])

    def by_gpu(name):
        return {gpu: steady(series) for gpu, series in counters[name]["instances"].items()}

    assert by_gpu("ARM_Mali-G710_FRAG_ACTIVE") == {"mali0": usual_count(CSF, SHADER, 4), "mali5": 400_402}
    assert by_gpu("ARM_Mali-G52_FRAG_ACTIVE") == {"mali1": usual_count(JM, SHADER, 4)}
    assert by_gpu("ARM_Mali-CONST_BUS_WIDTH_BITS") == {"mali0": 128, "mali1": 128, "mali5": 256}


@pytest.mark.parametrize("gpu", [JM, CSF, {**CSF, "old_faults": 1}])
def test_each_core_keeps_its_number_past_holes(tmp_path, gpu):
    board = Board(tmp_path, gpu, per_core=True)
    counters = board.record("ARM_Mali-*_FRAG_ACTIVE")
    cores = next(each for name, each in counters.items() if "ITER" not in name)["instances"]
    assert {name: steady(each) for name, each in cores.items()} == {f"mali0/core{n}": 400_400 + n for n in (0, 1, 4, 6)}
    assert not any(name.endswith("SHADER_UTILISATION") for name in board.listed())


# Each microsecond: 400 of 800 cycles are active, 300 of them on fragments and 100 in each core, and each of two
# slices reads 50 beats of 16 bytes and writes 25.
WORKING = {"rate_3_26": 100, "rate_2_32": 50, "rate_2_47": 25}
EXPECTED = {
    "GPU_UTILISATION": 50,
    "FRAGMENT_UTILISATION": 75,
    "SHADER_UTILISATION": 25,
    "READ_BANDWIDTH": 1.6e9,
    "WRITE_BANDWIDTH": 0.8e9,
}
PER_SECOND = {"GPU_UTILISATION", "READ_BANDWIDTH", "WRITE_BANDWIDTH"}


@pytest.mark.parametrize(
    ("gpu", "product"),
    [
        ({**JM, "rate_0_6": 400, "rate_0_10": 300}, "G52"),
        # The fragment queue waits for cores in 60 of its 360 cycles.
        ({**CSF, "rate_0_4": 400, "rate_0_6": 380, "rate_0_32": 360, "rate_0_38": 60}, "G710"),
        # Its GPU_ACTIVE counts idle cycles too.
        ({**gpu_for(0xB002), "rate_0_4": 790, "rate_0_6": 400, "rate_0_32": 360, "rate_0_38": 60}, "G715"),
        ({**gpu_for(0xD000), "rate_0_4": 400, "rate_0_6": 380, "rate_0_48": 360, "rate_0_54": 60}, "G725"),
    ],
)
def test_the_defaults_give_utilisation_and_bandwidth(tmp_path, gpu, product):
    board = Board(tmp_path, {**gpu, **WORKING})
    board.write(CLOCK)
    counters = board.record("", wait_for=[0])
    found = {name: counters[f"ARM_Mali-{product}_{name}"]["overall"] for name in EXPECTED}
    # vinstr does not say when its first sample began, so the provider's own note of that may be a little off.
    skew = board.last_reader()["covered_ns"] / counters["ARM_Mali-SAMPLE_TIME"]["sum"]
    assert skew == 1 or (product == "G52" and 0.3 < skew <= 1)
    expected = {name: value * (skew if name in PER_SECOND else 1) for name, value in EXPECTED.items()}
    assert found == pytest.approx(expected, rel=0.001)
    assert counters[f"ARM_Mali-{product}_READ_BANDWIDTH"]["values"] == board.last_reader()["samples"]
    assert steady(counters["ARM_Mali-clock-0"]) == 800_000_000


def test_the_text_report_gives_each_name_whole(tmp_path):
    board = Board(tmp_path, {**CSF, **WORKING})
    board.write(CLOCK)
    counters = board.record("", wait_for=[0])
    text = run("report", board.capture).stdout
    assert "ARM_Mali-G710_FRAGMENT_UTILISATION" in counters.keys() <= set(text.split())
    assert max(map(len, text.splitlines())) <= 100


def test_the_independent_checker_accepts_the_capture(tmp_path):
    board = Board(tmp_path, CSF, JM)
    board.write(CLOCK)
    board.record("ARM_Mali*", wait_for=[0, 1])
    assert "ARM_Mali-G710_GPU_ACTIVE" in str(apc_check(board.capture))


@pytest.mark.parametrize(
    ("path", "text"), [("clock", "650\n"), ("device/clock", "650000\n"), ("device/clock", "650000000\n")]
)
def test_a_vendors_clock_file_in_any_unit(tmp_path, path, text):
    board = Board(tmp_path, JM)
    board.write({f"sys/class/misc/mali0/{path}": text, **CLOCK})
    assert steady(board.record("ARM_Mali-clock-0")["ARM_Mali-clock-0"]) == 650_000_000
    assert not (board.root / "dev/mali0.log").exists()


def test_without_a_clock_utilisation_is_not_offered(tmp_path):
    board = Board(tmp_path, JM)
    assert not {"ARM_Mali-clock-0", "ARM_Mali-G52_GPU_UTILISATION"} & board.listed().keys()
    (check,) = (each for each in board.doctor()["checks"] if each["name"] == "mali0")
    assert all(word in check["finding"] for word in ("Mali-G52", "4 shader cores", "jm 11.20", "vinstr", "clock"))


def test_stale_values_of_cores_that_are_off_or_away_are_not_counted(tmp_path):
    gpu = {**CSF, "cores": 0b101_0111, "off": 0b10, "protected": 0b100, "away": 0b1_0000}
    name = "ARM_Mali-G710_FRAG_ACTIVE"
    assert steady(Board(tmp_path / "sum", gpu).record(name)[name]) == 400_400 + 400_406
    apart = Board(tmp_path / "apart", gpu, per_core=True).record(name)[name]
    assert {core: steady(each) for core, each in apart["instances"].items()} == {
        "mali0/core0": 400_400,
        "mali0/core1": 0,
        "mali0/core6": 400_406,
    }
    assert apart["gaps"] > 0


def test_a_gpu_with_no_power_is_idle_and_says_so(tmp_path):
    board = Board(tmp_path, {**CSF, "all_off": 1})
    counters = board.record("ARM_Mali-G710_GPU_ACTIVE,ARM_Mali-SAMPLE_TIME", wait_for=[0])
    assert steady(counters["ARM_Mali-G710_GPU_ACTIVE"]) == 0
    covered = board.last_reader()["covered_ns"]
    assert board.provider["powered_off_ns"] == counters["ARM_Mali-SAMPLE_TIME"]["sum"] == covered


@pytest.mark.parametrize(("asked", "granted"), [(0.1, 1), (50_000, 10_000)])
def test_the_rate_is_kept_within_the_drivers_limits(tmp_path, asked, granted):
    board = Board(tmp_path, CSF)
    board.record("ARM_Mali-G710_GPU_ACTIVE", rate=asked)
    assert (board.provider["poll_rate"], board.last_reader()["period_ns"]) == (granted, 10**9 // granted)


def test_a_flight_recording_keeps_its_names_and_formulas(tmp_path):
    board = Board(tmp_path, {**CSF, **WORKING})
    name = "ARM_Mali-G710_READ_BANDWIDTH"
    flags = [*board.flags, "-C", name, "--poll-rate", 200, "--flight", 0.3, "--flight-memory", "256K", "-t", 1.2]
    run("record", "-o", board.capture, *flags, program=AGENT)
    figures = report(board.capture)["counters"]
    assert figures["ARM_Mali-SAMPLE_TIME"]["sum"] < board.last_reader()["covered_ns"]
    assert figures[name]["instances"]["mali0"]["max"] == pytest.approx(1.6e9, rel=0.02)
