"""`record --rotate`: a series of captures under a disk cap."""

import fcntl
import os
import random
import shutil
import signal
import subprocess
from contextlib import ExitStack, suppress

import pytest
from cpu_support import in_background, needs_perf
from fault_support import providers
from harness import FAULTY_GHARIAL, PROGRAMS, apc_check, needs_root, report, run, write_tree
from recorder import Recorder, ending, only_plugins, reads_and_emitted
from test_cpu_hardware import PMUS, cpuinfo, spe

FLOOD = {"options": {"reads": "flood", "report_calls": True}}


def series(folder):
    return sorted(folder.glob("r-??????.apc"))


def numbers(folder):
    return [int(path.stem[2:]) for path in series(folder)]


def bytes_in(folder):
    return sum(file.stat().st_size for capture in series(folder) for file in capture.iterdir())


def record_until(tmp_path, number, *flags):
    with Recorder(tmp_path / "r.apc", *flags) as recorder:
        recorder.await_line(f"wrote {tmp_path}/r-{number:06}.apc")
        recorder.end(signal.SIGINT)
    return recorder.said()


def test_each_value_is_in_exactly_one_capture(tmp_path):
    flags = only_plugins(tmp_path, p={"rate": 200, "options": {"report_calls": True}})
    record_until(tmp_path, 3, *flags, "--rotate", 1)
    captures = [report(path) for path in series(tmp_path)]
    assert numbers(tmp_path) == list(range(1, len(captures) + 1)) and len(captures) >= 4
    assert all(figures["complete"] and figures["lost"] == 0 for figures in captures)
    assert [ending(figures) for figures in captures[-2:]] == [
        ("rotated", "the next capture began", None),
        ("signal", "SIGINT", None),
    ]
    # The counter gives the number of each read.
    counted = [figures["counters"]["p_value"] for figures in captures if figures["counters"]["p_value"]["values"]]
    assert [each["min"] for each in counted] == [1] + [each["max"] + 1 for each in counted[:-1]]
    assert sum(each["values"] for each in counted) == reads_and_emitted(captures[-1], "p")[1]


@needs_perf
@pytest.mark.parametrize("flags", [[], ["--compress"]], ids=str)
def test_each_capture_names_a_program_that_began_before_it_and_no_sample_is_lost_or_doubled(tmp_path, board, flags):
    said = record_until(tmp_path, 2, "--board", board, "--rotate", 1, *flags, PROGRAMS / "three_quarters", 600_000)
    captures = [report(path) for path in series(tmp_path)]
    assert f"{sum(figures['samples'] for figures in captures)} samples," in said
    assert captures[1]["functions"][0]["name"] == "hot"
    assert [thread["name"] for thread in captures[1]["threads"]] == ["three_quarters"]
    if not flags:
        assert apc_check(series(tmp_path)[1])["samples"] == captures[1]["samples"]


def test_the_cap_holds_under_a_flood_and_the_newest_stay(tmp_path):
    flags = [*only_plugins(tmp_path, flood={"rate": 200, "buffer": "256K", **FLOOD}), "--disk-cap", "8M"]
    with Recorder(tmp_path / "r.apc", *flags, "--rotate", 3600, "-t", 100) as recorder:
        while "r-000010.apc" not in recorder.said() and recorder.process.poll() is None:
            recorder.process.send_signal(signal.SIGSTOP)
            os.waitid(os.P_PID, recorder.process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
            assert bytes_in(tmp_path) <= 8 << 20
            recorder.process.send_signal(signal.SIGCONT)
            with suppress(subprocess.TimeoutExpired):
                recorder.process.wait(0.02)
        recorder.end(signal.SIGINT)
    kept = numbers(tmp_path)
    assert kept == list(range(kept[0], kept[-1] + 1)) and 1 < kept[0] < kept[-1]
    assert 4 << 20 < bytes_in(tmp_path) <= 8 << 20
    assert ending(report(series(tmp_path)[0])) == ("rotated", "it reached a quarter of the disk cap", None)


def record_under_watch(folder, cap, *flags, env):
    """Adds one capture to the series, and stops the recorder again and again to weigh them all."""
    command = [FAULTY_GHARIAL, "record", "-f", "-o", folder / "r.apc", "--rotate", 3600, "--disk-cap", cap, *flags]
    with (folder / "r.log").open("w") as log, in_background(*command, env=env, stderr=log) as recorder:
        while recorder.poll() is None:
            os.kill(recorder.pid, signal.SIGSTOP)
            os.waitid(os.P_PID, recorder.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
            assert bytes_in(folder) <= cap
            os.kill(recorder.pid, signal.SIGCONT)
            with suppress(subprocess.TimeoutExpired):
                recorder.wait(0.002)
    assert bytes_in(folder) <= cap
    return recorder.returncode, (folder / "r.log").read_text()


@needs_perf
@needs_root
@pytest.mark.parametrize("cause", ["aux data", "an odd address"])
def test_the_cap_holds_when_compression_lets_go_of_all_kernel_symbols_at_once(tmp_path, cause):
    # Random names take about 1.2 MiB however they are compressed, so the cap has room for two sets and a half.
    cap, count, noise = 3 << 20, 32_000, random.Random(1)
    symbols = "".join(f"ffffffff8{16 * at:07x} T made_up_{noise.randbytes(32).hex()}\n" for at in range(count))
    files = {"proc/kallsyms": symbols, "proc/cpuinfo": cpuinfo(0xD03, 0xD03, 0xD08)}
    files |= {f"sys/devices/system/cpu/{name}": "0-2\n" for name in ("present", "possible")}
    pmus = {"armv8_cortex_a53/type": 40, "armv8_cortex_a53/cpus": "0-1", "armv8_cortex_a72/type": 41}
    pmus |= {"armv8_cortex_a72/cpus": 2, "arm_spe_0/type": 50, "arm_spe_0/cpumask": 2}
    root = write_tree(tmp_path / "root", files | {f"{PMUS}/{name}": f"{text}\n" for name, text in pmus.items()})
    online, opened, command = root / "sys/devices/system/cpu/online", tmp_path / "opened", "true"
    # The only real CPU stays offline, so that nothing else on this machine adds to the captures.
    env = os.environ | {"GHARIAL_REAL_CPUS": "0", "GHARIAL_PMU_LOG": str(opened)}
    env["GHARIAL_PMUS"] = "type=40; type=41; type=50 aux=1000"
    flags = [*providers(tmp_path, ["cpu_pmu"]), "--root", root, "--compress", "-a", "-C", ""]

    def record():
        online.write_text("1\n")
        status, said = record_under_watch(tmp_path, cap, *flags, "--", "sh", "-c", command, env=env)
        data = subprocess.run(["zstd", "-dc", series(tmp_path)[-1] / "0000000000.zst"], capture_output=True).stdout
        return status, data.count(b" T made_up_"), said

    status, stored, said = record()
    assert status == 0 and stored < count / 10, said

    if cause == "aux data":
        # SPE's CPU comes online late, so that there are symbols to let go of. Its event is the second, after a trial.
        flags += spe()
        has_opened = f"[ $(grep -c 'type.: 50,' {opened}) -ge 2 ]"
        command = f"sleep 0.3; echo 1-2 1<> {online}; for _ in $(seq 600); do {has_opened} && break; sleep 0.1; done"
    else:
        # Code outside the kernel's range. It comes last, so all the others are sure to be held by then.
        (root / "proc/kallsyms").write_text(symbols + "0000000000001000 T odd\n")
    for kept in ([1, 2], [1, 2, 3], [3, 4]):
        status, stored, said = record()
        assert (status, stored, numbers(tmp_path)) == (0, count, kept), said

    with ExitStack() as locks:
        for capture in series(tmp_path):
            lock = os.open(capture, os.O_RDONLY)
            locks.callback(os.close, lock)
            fcntl.flock(lock, fcntl.LOCK_EX)
        status, stored, said = record()
    assert status == 1 and "raise --disk-cap" in said and "add --compress" not in said
    assert 0 < stored < count and numbers(tmp_path) == [3, 4, 5]
    assert [report(path)["complete"] for path in series(tmp_path)] == [True, True, False]


def test_only_force_goes_on_with_a_series_and_it_removes_nothing_else(tmp_path):
    flags = [*only_plugins(tmp_path, flood={"rate": 200, "buffer": "256K", **FLOOD}), "--disk-cap", "8M"]
    for name in ("r-000001.apc", "r-000002.apc", "r-3.apc", "r-other.apc", "r.apc"):
        run("record", *flags[:-2], "-C", "", "-t", 0.01, "-o", tmp_path / name)
    (tmp_path / "r-000002.apc/notes.txt").write_text("mine")

    refusal = run("record", *flags, "--rotate", 1, "-o", tmp_path / "r.apc", status=1).stderr
    assert "r-000002.apc exists" in refusal and "--force" in refusal
    run("record", *flags, "--rotate", 1, "-f", "-o", tmp_path / "r.apc", "/absent/program", status=1)
    assert numbers(tmp_path) == [1, 2]

    with Recorder(tmp_path / "r.apc", *flags, "--rotate", 1, "--force") as recorder:
        recorder.await_line(f"wrote {tmp_path}/r-000010.apc")
        recorder.await_line("r-000002.apc holds other files")
        recorder.end(signal.SIGINT)
    assert "r-000002.apc holds other files" in recorder.said()
    assert numbers(tmp_path)[0] == 2 and (tmp_path / "r-000002.apc/notes.txt").read_text() == "mine"
    assert all(report(tmp_path / name)["complete"] for name in ("r-000002.apc", "r-3.apc", "r-other.apc", "r.apc"))


def test_an_uploader_may_take_finished_captures_and_a_second_recorder_is_refused(tmp_path):
    flags = [*only_plugins(tmp_path, p={}), "--rotate", 1, "--force"]
    with Recorder(tmp_path / "r.apc", *flags) as recorder:
        assert "is being recorded now" in run("record", *flags, "-o", tmp_path / "r.apc", status=1).stderr
        run(tmp_path / "r-000001.apc", "mv", tmp_path / "r-000001.apc", tmp_path / "taken", program="flock")
        recorder.await_line("r-000002.apc")
        recorder.end(signal.SIGINT)
    assert report(tmp_path / "taken")["complete"]
    assert "warning" not in recorder.said()


def test_a_locked_capture_still_counts_and_goes_later_and_added_binaries_stay(tmp_path):
    flags = [*only_plugins(tmp_path, flood={"rate": 200, "buffer": "256K", **FLOOD}), "--disk-cap", "8M"]
    added, locked = tmp_path / "r-000001.apc", tmp_path / "r-000002.apc"
    for capture in (added, locked):
        run("record", *flags[:-2], "-C", "", "-t", 0.01, "-o", capture)
    (added / "binaries").mkdir()
    (added / "binaries/app").write_text("mine")
    lock = os.open(locked, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    with Recorder(tmp_path / "r.apc", *flags, "--rotate", 3600, "--force") as recorder:
        recorder.await_line("r-000010.apc")
        assert numbers(tmp_path)[:2] == [1, 2] and 3 not in numbers(tmp_path)
        os.close(lock)
        recorder.await_line(f"r-{numbers(tmp_path)[-1] + 3:06}.apc")
        recorder.end(signal.SIGINT)
    assert not locked.exists() and "r-000002.apc holds" not in recorder.said()
    assert (added / "binaries/app").read_text() == "mine"


def test_when_the_next_capture_cannot_be_made_the_recording_ends_and_says_why(tmp_path):
    folder = tmp_path / "out"
    folder.mkdir()
    with Recorder(folder / "r.apc", *only_plugins(tmp_path, p={}), "--rotate", 2) as recorder:
        shutil.move(folder, tmp_path / "moved")
        assert recorder.process.wait(60) == 1
    assert "cannot create the capture" in (tmp_path / "moved/r.log").read_text()
    assert report(series(tmp_path / "moved")[-1])["complete"]


def test_a_cap_that_cannot_hold_one_capture_is_named_and_kept_to(tmp_path):
    flags = only_plugins(tmp_path, flood={"rate": 1000, "buffer": "8M", **FLOOD})
    result = run("record", *flags, "--rotate", 60, "--disk-cap", "1M", "-t", 60, "-o", tmp_path / "r.apc", status=1)
    assert "raise --disk-cap" in result.stderr
    assert 0 < bytes_in(tmp_path) <= 1 << 20
    assert not report(series(tmp_path)[-1])["complete"]


def test_a_session_file_says_the_same(tmp_path):
    session = tmp_path / "s.yaml"
    session.write_text("rotate: {every: 1s, disk_cap: 3M}\n")
    assert "of the 3.0 MiB allowed" in record_until(tmp_path, 1, *only_plugins(tmp_path, p={}), "--session", session)
    session.write_text("rotate: {disk_cap: 3M}\n")
    assert "s.yaml:1: rotate needs the key every" in run("record", "--session", session, status=1).stderr


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--rotate", "0"], "at least 1 s"),
        (["--rotate", "soon"], "--rotate"),
        (["--disk-cap", "1G"], "needs --rotate"),
        (["--rotate", "5", "--disk-cap", "10K"], "at least 1.0 MiB"),
        (["--rotate", "5", "--flight", "5"], "cannot go with"),
        (["--rotate", "5", "--buffer-mode", "small"], "cannot go with"),
        (["--rotate", "5", "--remote", "127.0.0.1:1"], "run it on the target"),
    ],
    ids=str,
)
def test_bad_flags_are_named(tmp_path, flags, words):
    assert words in run("record", *flags, status=2, cwd=tmp_path).stderr
    assert not list(tmp_path.iterdir())
