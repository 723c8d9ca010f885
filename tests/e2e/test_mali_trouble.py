"""GPUs and drivers that are absent, unknown, busy or faulty, and tables that users add."""

import errno
import shutil

import pytest
from harness import BUILD, report, run, write_tree
from mali_board import AGENT, CSF, FRONT_END, JM, LEGACY, MEMORY, PROVIDER, SHADER, TILER, Board, steady, usual_count

ACTIVE = "ARM_Mali-G710_GPU_ACTIVE"
JM_ACTIVE = "ARM_Mali-G52_GPU_ACTIVE"


def lines_on_mali(board):
    return [line for line in board.said.splitlines() if "mali:" in line]


def test_no_gpu_is_one_quiet_line(tmp_path):
    board = Board(tmp_path, tables=str(tmp_path / "never read"))
    assert board.listed() == {}
    assert board.record("") == {}
    assert board.provider["state"] == "unavailable"
    assert lines_on_mali(board) == [f"gharial: mali: unavailable: {board.provider['reason']}"]
    assert board.notes == []
    assert "ARM_Mali-G" not in (board.capture / "events.xml").read_text()
    board.record("ARM_Mali*")
    assert "there is no /dev/mali*" in board.notes[0]


@pytest.mark.parametrize("gpu", [CSF, {**CSF, "minor": 17}], ids=["version calls", "vinstr too"])
def test_refusals_on_the_way_to_the_right_call_are_not_mentioned(tmp_path, gpu):
    board = Board(tmp_path, gpu)
    assert steady(board.record(ACTIVE, rate=1)[ACTIVE]) == 100_400
    assert (board.provider["state"], board.notes, lines_on_mali(board)) == ("ok", [], [])


def test_a_file_that_is_not_kbase_is_named(tmp_path):
    board = Board(tmp_path, CSF)
    reason = run("doctor", "--json", *board.flags, status=None).stdout
    assert "/dev/mali0: it answers none of the version calls" in reason


def test_an_unknown_id_costs_only_that_gpu(tmp_path):
    board = Board(tmp_path, {**CSF, "id": 0x0F01_0007_F000_0010})
    board.record("")
    assert board.provider["state"] == "unavailable"
    assert "0xf010007f0000010" in board.provider["reason"] and "product 0xf007" in board.provider["reason"]
    board.set_gpu(1, JM)
    assert JM_ACTIVE in board.record(JM_ACTIVE)
    assert board.provider["state"] == "ok" and "0xf010007f0000010" in board.notes[0]


NEW_TABLE = """\
# A product from the future.
product 0xf007 G2 G2 Mali G2
layout G2 extends G1
without CEU_ACTIVE
block shader
  127 NEURAL_OPS shift 3
chart Mali neural unit
label NEURAL_OPS operations Done
derive NEURAL_SHARE % Of fragment cycles = 100 * NEURAL_OPS / FRAG_ACTIVE
"""


def test_a_new_product_is_only_data(tmp_path):
    gpu = {**CSF, "id": 0x0F01_0007_F000_0010, "values": 128, "fixed_3_127": 5, "fixed_3_4": 80}
    tables = write_tree(tmp_path / "tables", {"g2.mali": "\ufeff" + NEW_TABLE.replace("\n", "\r\n")})
    board = Board(tmp_path, gpu, tables=str(tables))
    counters = board.record("ARM_Mali-G2_*")
    added = counters["ARM_Mali-G2_NEURAL_OPS"]
    assert (steady(added), added["multiplier"], added["title"], added["label"]) == (20, 8, "Mali neural unit", "Done")
    assert steady(counters["ARM_Mali-G2_NEURAL_SHARE"]) == 50
    assert "ARM_Mali-G2_READ_BANDWIDTH" in counters and "ARM_Mali-G2_CEU_ACTIVE" not in counters


def test_tables_are_found_beside_the_installation(tmp_path):
    board = Board(tmp_path, {**CSF, "id": 0x0F01_0007_F000_0010, "values": 128})
    prefix = write_tree(tmp_path / "prefix", {"share/gharial/events/g2.mali": NEW_TABLE})
    for file, folder in [(AGENT, prefix / "bin"), (PROVIDER, prefix / "lib/gharial/providers")]:
        folder.mkdir(parents=True)
        shutil.copy(file, folder)
    for path in [prefix, *prefix.rglob("*")]:
        path.chmod(0o755)
    assert "ARM_Mali-G2_NEURAL_OPS" in run("list", *board.flags, program=prefix / "bin" / AGENT.name).stdout


def test_a_driver_built_for_another_set_of_counters_is_named(tmp_path):
    board = Board(tmp_path, {**CSF, "counter_set": 1})
    assert board.record(ACTIVE) == {}
    assert "the primary set" in board.provider["reason"]


def test_a_counter_past_the_end_of_its_block_is_refused(tmp_path):
    tables = write_tree(tmp_path / "tables", {"a.mali": "layout G52 extends G52\nblock tiler\n100 FAR\n"})
    board = Board(tmp_path, JM, tables=str(tables))
    assert board.record(f"ARM_Mali-G52_FAR,{JM_ACTIVE}").keys() == {JM_ACTIVE}
    assert "past the end" in board.report["refused"]["ARM_Mali-G52_FAR"]


def test_midgard_needs_a_table_and_has_its_own_block_order(tmp_path):
    gpu = {**LEGACY, "id": 0x0750_0010, "cores": 0b1101, "slices": 1, "cores_first": 1}
    (tables := tmp_path / "tables").mkdir()
    board = Board(tmp_path, gpu, tables=str(tables))
    board.record("")
    assert "Mali-T760" in board.provider["reason"] and "`layout T760`" in board.provider["reason"]
    blocks = {"front-end": FRONT_END, "tiler": TILER, "memory": MEMORY, "shader": SHADER}
    write_tree(tables, {"t.mali": "layout T760\n" + "".join(f"block {b}\n9 C{n}\n" for b, n in blocks.items())})
    found = {name: steady(each) for name, each in board.record("ARM_Mali-T760_*").items()}
    assert found == {f"ARM_Mali-T760_C{block}": usual_count(gpu, block, 9) for block in blocks.values()}


def test_bad_tables_are_left_out_whole_with_the_line(tmp_path):
    mistakes = {
        "prodct 1 A B C": "not 'prodct'",
        "product zero A B C": "a product code",
        "product 1 A,B L T": "letters, digits and _",
        "product 1 A": "its layout",
        "layout A extends B": "an earlier layout, not 'B'",
        "5 EARLY": "a `layout` line",
        "layout A\n5 EARLY": "a `block` line",
        "layout A\nblock core": "front-end, tiler, memory or shader",
        "layout A\nblock tiler\n128 FAR": "an index from 4 to 127",
        "layout A\nblock tiler\n5 B shift 2 more": "the end of the line",
        "layout A\nwithout NOTHING": "a counter of this layout",
        "derive A % No formula": "= and its formula",
        "substitute B GPU_ACTIVE OTHER": "an earlier layout, not 'B'",
        "drm lima maybe": "yes, no or profiling",
    }
    files = {f"{n}.mali": f"product 0xa002 SPOILT G710 Spoilt\n{text}\n" for n, text in enumerate(mistakes)}
    tables = write_tree(tmp_path / "tables", files)
    (tables / "folder.mali").mkdir()
    board = Board(tmp_path, CSF, tables=str(tables))
    assert ACTIVE in board.record(ACTIVE)
    for number, (text, cause) in enumerate(mistakes.items()):
        place = f"/{number}.mali:{2 + text.count(chr(10))}: "
        assert any(place in note and cause in note for note in board.notes), (text, board.notes)
    assert any("folder.mali: Is a directory" in note for note in board.notes)


@pytest.mark.parametrize(
    ("gpu", "interface", "found", "known", "following"),
    [
        ({**CSF, "major": 2, "minor": 3}, "csf", "2.3", "1", "2"),
        ({**JM, "major": 12, "minor": 0, "prfcnt": 1}, "jm", "12.0", "11", "12"),
        ({**JM, "vinstr_version": 2}, "vinstr", "2", "1", "2"),
        ({**CSF, "prfcnt_version": 1}, "prfcnt", "1", "0", "1"),
    ],
)
def test_a_newer_driver_needs_only_a_newer_provider(tmp_path, gpu, interface, found, known, following):
    board = Board(tmp_path, gpu)
    assert board.record("ARM_Mali-SAMPLE_TIME") == {}
    assert board.provider["state"] == "unavailable"
    assert f"version {found} of the {interface} interface" in board.provider["reason"]
    assert f"up to {known}" in board.provider["reason"]

    # The next release, which differs only in what it knows.
    line = f"interface {interface} "
    (plugins := tmp_path / "plugins").mkdir()
    (plugins / "mali.so").write_bytes(
        PROVIDER.read_bytes().replace(*(f"{line}{v}".encode() for v in (known, following)))
    )
    assert board.record("ARM_Mali-SAMPLE_TIME", "--plugin-dir", plugins)["ARM_Mali-SAMPLE_TIME"]["sum"] > 0


@pytest.mark.parametrize("gpu", [JM, CSF])
def test_a_shortage_is_reported_and_the_next_capture_tries_again(tmp_path, gpu):
    board = Board(tmp_path, {**gpu, "fail_setup": errno.ENOMEM})
    assert board.record("ARM_Mali-*_GPU_ACTIVE") == {}
    assert board.provider["state"] == "failed"
    assert all(part in board.provider["reason"] for part in ("/dev/mali0", "set up", "(errno 12)"))
    board.set_gpu(0, gpu)
    assert len(board.record("ARM_Mali-*_GPU_ACTIVE")) == 1


@pytest.mark.parametrize("gpu", [JM, LEGACY])
def test_fewer_buffers_are_taken_when_memory_is_short(tmp_path, gpu):
    board = Board(tmp_path, {**gpu, "most_buffers": 5})
    (counter,) = board.record("ARM_Mali-*_GPU_ACTIVE", wait_for=[0]).values()
    assert (board.last_reader()["buffers"], board.last_reader()["samples"]) == (4, counter["values"])


@pytest.mark.parametrize(("gpu", "counter"), [(JM, JM_ACTIVE), (CSF, ACTIVE)])
def test_a_thousand_rounds_leak_nothing(tmp_path, gpu, counter):
    board = Board(tmp_path, gpu)
    lines = run(PROVIDER, board.root, counter, 1002, program=BUILD / "tests/mali-rounds").stdout.splitlines()
    assert len(lines) == 1002
    steps = ["open it", "create a context", "read its properties", "set up a", "map its samples", None]
    for number, line in enumerate(lines):
        status, values, held, descriptors, reason = line.split(" ", 4)
        assert (held, descriptors) == ("0", lines[0].split()[3])
        if step := steps[number % 6]:
            assert status == "2" and f"cannot {step}" in reason and "errno 12" in reason
        else:
            assert status == "0" and int(values) > 0


def test_no_permission_is_not_absence(tmp_path):
    board = Board(tmp_path, {**CSF, "fail_open": errno.EACCES})
    board.record("")
    assert board.provider["state"] == "unavailable"
    assert "Permission denied" in board.provider["reason"] and "group" in board.provider["reason"]


@pytest.mark.parametrize("exclusive", [0, 1])
def test_a_second_capture_shares_the_gpu_or_hears_that_it_is_busy(tmp_path, exclusive):
    board = Board(tmp_path, {**CSF, "exclusive": exclusive})
    first, second = (["record", *board.flags, "-C", ACTIVE, "-o", tmp_path / f"{n}.apc", "--"] for n in (1, 2))
    run(*first, AGENT, *second, "true", program=AGENT)
    assert steady(report(tmp_path / "1.apc")["counters"][ACTIVE]) == 100_400
    inner = report(tmp_path / "2.apc")
    assert (ACTIVE in inner["counters"]) == (not exclusive)
    assert inner["providers"]["mali"]["reason"].startswith("busy: /dev/mali0") == bool(exclusive)


def test_a_busy_gpu_leaves_the_other(tmp_path):
    board = Board(tmp_path, {**CSF, "fail_setup": errno.EBUSY}, JM)
    assert board.record(f"{ACTIVE},{JM_ACTIVE}").keys() == {JM_ACTIVE}
    assert "busy" in board.report["refused"][ACTIVE]


@pytest.mark.parametrize("fault", [{"dies_after": 3}, {"fail_start": errno.EIO}])
def test_a_gpu_that_dies_leaves_gaps_and_the_other(tmp_path, fault):
    board = Board(tmp_path, {**CSF, **fault}, JM)
    counters = board.record(f"{ACTIVE},{JM_ACTIVE}", wait_for=[0, 1] if "dies_after" in fault else [1])
    assert counters[ACTIVE]["values"] == fault.get("dies_after", 0) and counters[ACTIVE]["gaps"] > 0
    assert (counters[JM_ACTIVE]["values"], counters[JM_ACTIVE]["gaps"]) == (board.last_reader(1)["samples"], 0)
    assert sum("/dev/mali0: cannot" in note for note in board.notes) == 1


def test_a_sample_in_error_is_a_gap_and_a_late_one_is_kept(tmp_path):
    board = Board(tmp_path, {**CSF, "error_every": 3, "late_every": 2})
    counter = board.record(ACTIVE, wait_for=[0])[ACTIVE]
    samples = board.last_reader()["samples"]
    assert (steady(counter), counter["gaps"], counter["values"]) == (100_400, samples // 3, samples - samples // 3)
    assert len(board.notes) == 1 and "several periods" in board.notes[0]


def test_a_count_that_has_stuck_at_the_top_is_a_gap(tmp_path):
    old, new = (Board(tmp_path / str(n), {**gpu, "fixed_1_4": 1 << 33}) for n, gpu in enumerate([JM, CSF]))
    counter = old.record("ARM_Mali-G52_TILER_ACTIVE")["ARM_Mali-G52_TILER_ACTIVE"]
    assert counter["values"] == 0 < counter["gaps"]
    assert steady(new.record("ARM_Mali-G710_TILER_ACTIVE")["ARM_Mali-G710_TILER_ACTIVE"]) == 1 << 33
