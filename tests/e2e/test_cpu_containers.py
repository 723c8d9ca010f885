"""--cgroup, and the files that a capture keeps."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from cpu_support import (
    THREE_QUARTERS,
    assert_sampled_once,
    data_of,
    frames_of,
    let_work,
    needs_perf,
    notes,
    record,
    recording,
    samples_in,
    waiting_program,
)
from harness import GHARIAL, PROGRAMS, needs_root, report, run, wait_until
from test_cpu import stalled

pytestmark = [needs_perf, needs_root]

EXTERNAL_FRAME = 10
NEW_PIDS = ["unshare", "--pid", "--fork", "--mount-proc"]


def kept_files(capture):
    """{header's first two words: bytes}."""
    streams = {}
    for stream, data in frames_of(capture, EXTERNAL_FRAME, 1):
        streams[stream] = streams.get(stream, b"") + data
    files = {}
    for data in streams.values():
        if header := re.match(rb"GHARIAL-FILE 1\n(\w+ \w+) (\d+)\n", data):
            assert header[1].decode() not in files
            files[header[1].decode()] = data[header.end() :]
            assert len(data) - header.end() == int(header[2])
    return files


def require_namespaces():
    if subprocess.run([*NEW_PIDS, "true"], capture_output=True).returncode != 0:
        pytest.skip("cannot make namespaces here")


def container(setup, command):
    """A command line for new mount and pid namespaces with a /tmp of their own."""
    require_namespaces()
    # The build may be under /tmp, where only the working directory still reaches it.
    return [*NEW_PIDS, "sh", "-ec", f"cd {PROGRAMS}; mount -t tmpfs tmpfs /tmp; {setup}; {command}"]


def contained(setup, command):
    return waiting_program(shutil.which("env"), *container(setup, command))


@pytest.fixture
def cgroup():
    mounts = [line.split() for line in Path("/proc/mounts").read_text().splitlines()]
    tops = [each[1] for each in mounts if each[2] == "cgroup" and "perf_event" in each[3]]
    tops += [each[1] for each in mounts if each[2] == "cgroup2"]
    if not tops or not os.access(tops[0], os.W_OK):
        pytest.skip("cannot make a cgroup here")
    group = Path(tops[0], f"gharial-test-{os.getpid()}")
    (group / "inner").mkdir(parents=True)
    yield group
    wait_until(lambda: not (group / "inner/cgroup.procs").read_text(), "the group to empty")
    (group / "inner").rmdir()
    group.rmdir()


@pytest.mark.parametrize("spelling", [str, lambda path: path.name], ids=["whole", "relative"])
def test_a_cgroup_covers_its_processes_and_no_others(tmp_path, cgroup, spelling):
    def join(pid=0):
        (cgroup / "inner/cgroup.procs").write_text(str(pid))

    capture = tmp_path / "cpu.apc"
    newcomer_image = shutil.copy(PROGRAMS / "resident", tmp_path / "newcomer")
    with (
        waiting_program("resident", preexec_fn=join) as target,
        waiting_program(newcomer_image) as newcomer,
        recording(capture, target, "--kernel", "no", "--cgroup", spelling(cgroup)),
    ):
        run(100, program=THREE_QUARTERS)
        let_work(target)
        assert b"/newcomer" not in data_of(capture)
        join(newcomer.pid)
        wait_until(lambda: b"/newcomer" in data_of(capture), "the newcomer to be described")
    result = report(capture)
    for function in "in_early_child", "in_late_thread":
        assert_sampled_once(result, function, 200)
    assert samples_in(result, "hot") == 0


@pytest.mark.parametrize("path", ["no-such-group", "../../../proc"])
def test_a_bad_cgroup_is_named(tmp_path, path):
    said = run("record", "-o", tmp_path / "cpu.apc", "--cgroup", path, "-t", 0.1, status=None).stderr
    assert f"cannot record the cgroup {path}" in said


@pytest.mark.parametrize("recorder", [[], NEW_PIDS], ids=["outside", "in a pid namespace"])
def test_a_containers_binary_is_kept_once(tmp_path, recorder):
    # It runs until the recorder has met it, however busy the machine is. The capture also holds this command.
    setup = "cp three_quarters /tmp/app"
    command = container(setup, "until grep -aq 'GHARIAL-FIL[E]' /proc/self/fd/9; do /tmp/app 100; done; /tmp/app 100")
    command[-1] = f"exec 9<{tmp_path}/cpu.apc/0000000000; {command[-1]}"
    run(*recorder, GHARIAL, "record", "-o", tmp_path / "cpu.apc", "--kernel", "no", "--", *command, program="env")
    assert list(kept_files(tmp_path / "cpu.apc").values()) == [THREE_QUARTERS.read_bytes()]
    assert samples_in(report(tmp_path / "cpu.apc"), "hot") > 100


@pytest.mark.parametrize("budget", [1, 3])
def test_a_running_containers_binary_is_kept_if_the_budget_allows(tmp_path, board, budget):
    setup = "cp resident /tmp/app; head -c 2000000 /dev/zero >>/tmp/app"
    arguments = ["--board", board, "--kernel", "no", "--set", f"cpu_pmu.keep_mib={budget}", "-t", 0.1]
    with contained(setup, "/tmp/app") as target:
        result = record(tmp_path, *arguments, "-p", target.pid)
    whole = (PROGRAMS / "resident").read_bytes() + bytes(2000000)
    assert list(kept_files(tmp_path / "cpu.apc").values()) == ([whole] if budget == 3 else [])
    assert ("/tmp/app is not kept" in notes(result)) == (budget == 1)


@pytest.mark.parametrize(
    ("setup", "command", "is_kept"),
    [
        ("true", "./jit; true", True),
        ("touch /tmp/other", "./jit /tmp/other", False),
        ("touch /tmp/perf-1.map; chown 65534 /tmp/perf-1.map; chmod 755 /tmp", "exec ./jit", False),
        ("touch /tmp/other; ln /tmp/other /tmp/perf-1.map", "exec ./jit", False),
    ],
    ids=["its own", "a link", "another user's", "a hard link"],
)
def test_a_jit_map_outlives_its_container(tmp_path, setup, command, is_kept):
    capture = tmp_path / "cpu.apc"
    with (
        waiting_program("resident") as bystander,
        contained(setup, command) as target,
        recording(capture, bystander, "--kernel", "no", "-p", target.pid, "-p", bystander.pid),
    ):
        wait_until(lambda: b"/jit\n" in data_of(capture), "the container to be described")
        target.stdin.close()
        target.wait()
    maps = {name: text for name, text in kept_files(capture).items() if name.startswith("jit")}
    assert [text.split()[1:] for text in maps.values()] == ([[b"1000", b"made_at_run_time"]] if is_kept else [])
    # By the pid in the capture, not the one inside.
    assert all(int(name.split()[1]) > 100 for name in maps)


@pytest.mark.parametrize("parent_is_theirs", [True, False])
def test_the_jit_map_of_another_users_brief_process_is_kept_or_missed_aloud(tmp_path, parent_is_theirs):
    capture = tmp_path / "cpu.apc"
    as_nobody = "setpriv --reuid=65534 --regid=65534 --clear-groups"
    # By descriptor, because that user may be unable to reach the build.
    jit = f"{'' if parent_is_theirs else as_nobody} /proc/self/fd/9 </dev/null >/dev/null"
    script = f"echo ready; read go; {jit} & wait; echo $!; read end"
    shell = f"exec 9<{PROGRAMS}/jit; exec {as_nobody if parent_is_theirs else ''} sh -c '{script}'"
    with (
        waiting_program(shutil.which("sh"), "-c", shell) as target,
        recording(capture, target, "--kernel", "no", "-p", target.pid) as recorder,
        stalled(recorder),
    ):
        target.stdin.write(b"\n")
        pid = int(target.stdout.readline())
    Path(f"/tmp/perf-{pid}.map").unlink()
    assert (f"jit {pid}" in kept_files(capture)) == parent_is_theirs
    assert (f"/tmp/perf-{pid}.map is not kept" in notes(report(capture))) != parent_is_theirs


def test_a_proc_of_another_namespace_is_not_believed(tmp_path):
    require_namespaces()
    arguments = ["--pid", "--fork", GHARIAL, "record", "-o", tmp_path / "cpu.apc", "--kernel", "no"]
    run(*arguments, "--", THREE_QUARTERS, 100, program="unshare")
    result = report(tmp_path / "cpu.apc")
    assert "/proc belongs to another pid namespace" in notes(result)
    assert_sampled_once(result, "hot", 75)


def test_the_whole_system_from_a_pid_namespace_brings_a_warning(tmp_path):
    require_namespaces()

    def notes_inside(*arguments):
        run(*NEW_PIDS, GHARIAL, "record", "--force", "-o", tmp_path / "cpu.apc", *arguments, "true", program="env")
        return notes(report(tmp_path / "cpu.apc"))

    assert "their time shows as [idle]" in notes_inside("--kernel", "no", "-a")
    assert "[idle]" not in notes_inside("--kernel", "no")
