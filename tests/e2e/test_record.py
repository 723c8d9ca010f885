"""How a recording starts and ends, and what it leaves on disk."""

import os
import pty
import re
import resource
import signal
import stat
import subprocess
import time
from pathlib import Path

import pytest
from harness import GHARIAL, PROGRAMS, apc_check, needs_root, report, run, shared, wait_until, write_tree
from recorder import Recorder, ending, only_plugins, reads_and_emitted
from remote_support import children_of


@pytest.fixture
def capture(tmp_path):
    return tmp_path / "a.apc"


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_the_default_capture_is_private_complete_and_valid_apc(tmp_path, board):
    result = run("record", "--board", board, "--", PROGRAMS / "three_quarters", 200, cwd=tmp_path)
    capture = tmp_path / "gharial.apc"
    figures = report(capture)
    assert figures["complete"] and ending(figures) == ("target_ended", "the command exited with status 0", 0)
    assert {"cpu_pmu", "system"} <= {counter["provider"] for counter in figures["counters"].values()}
    assert result.stdout == ""
    assert f"{figures['samples']} samples" in result.stderr and " 0 lost" in result.stderr
    assert stat.S_IMODE(capture.stat().st_mode) == 0o700
    assert {file.name: stat.S_IMODE(file.stat().st_mode) for file in capture.iterdir()} == dict.fromkeys(
        ["0000000000", "captured.xml", "counters.xml", "events.xml"], 0o600
    )
    assert apc_check(capture)["samples_by_event"]["software:cpu-clock"] == figures["samples"] > 100


def test_a_killed_command_has_the_status_that_a_shell_gives(capture):
    run("record", "-o", capture, "--", "sh", "-c", "kill -KILL $$")
    end = report(capture)["end"]
    assert (end["kind"], end["exit_status"]) == ("target_ended", 128 + signal.SIGKILL)


def test_the_command_gets_its_words_streams_and_signals_untouched(capture):
    script = 'printf "%s|" "$@"; cat; ls /proc/self/fd; exit 3'
    command = ["sh", "-c", script, "sh", "", "a b", "[1,2]", "--", "-o", "$HOME"]
    plain = subprocess.run(command, input="in\n", capture_output=True, text=True)
    result = run("record", "-o", capture, "--", *command, input="in\n", stdin=None)
    assert result.stdout == plain.stdout
    figures = report(capture)
    assert figures["command"] == command and ending(figures) == ("target_ended", "the command exited with status 3", 3)
    signals = ["grep", "-E", "^Sig(Blk|Ign)", "/proc/self/status"]
    assert run("record", "-f", "-o", capture, "--", *signals).stdout == subprocess.check_output(signals, text=True)


def test_a_command_needs_no_separator(capture):
    assert run("record", "-o", capture, "echo", "-o", "-v").stdout == "-o -v\n"


@needs_root
def test_the_command_runs_as_a_user_in_a_directory(capture):
    result = run("record", "-o", capture, "--user", "nobody", "--working-directory", "/usr", "sh", "-c", "id -un; pwd")
    assert result.stdout == "nobody\n/usr\n"


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"])
def test_a_signal_finishes_the_capture_and_ends_the_command(capture, board, name):
    number = getattr(signal, name)
    # The tests may run under nohup, which the recorder obeys.
    unignored = {"preexec_fn": lambda: signal.signal(number, signal.SIG_DFL)}
    with Recorder(capture, "--board", board, "--", "sleep", "600", **unignored) as recorder:
        children = children_of(recorder.process.pid)
        recorder.end(number)
    figures = report(capture)
    assert figures["complete"] and ending(figures) == ("signal", name, None)
    assert children and not any(map(is_running, children))


def test_ctrl_c_reaches_the_command_but_not_an_isolated_provider(tmp_path, capture):
    flags = only_plugins(tmp_path, one={"options": {"report_calls": True}})
    with Recorder(capture, *flags, "--", "sleep", "600", process_group=0) as recorder:
        os.killpg(recorder.process.pid, signal.SIGINT)
        recorder.end()
    figures = report(capture)
    assert figures["complete"] and figures["providers"]["one"]["state"] == "ok"
    assert figures["counters"]["one_value"]["values"] == reads_and_emitted(figures, "one")[1]


def test_the_time_limit_ends_it(capture):
    run("record", "-o", capture, "-t", "300ms", "--", "sleep", "600")
    figures = report(capture)
    assert figures["complete"] and ending(figures) == ("time_limit", "the time limit", None)
    assert figures["duration_ns"] >= figures["end"]["time_ns"] >= 0.3e9


def test_the_commands_children_end_with_it(tmp_path, capture):
    with Recorder(capture, "sh", "-c", "sleep 600 & echo $! >new; mv new pid; wait", cwd=tmp_path) as recorder:
        wait_until((tmp_path / "pid").exists, "the child")
        recorder.end(signal.SIGTERM)
    wait_until(lambda: not is_running(int((tmp_path / "pid").read_text())), "the child to end")


def test_a_stalled_standard_error_does_not_stall_the_capture(tmp_path, capture):
    script = "timeout 0.2 cat /dev/zero >&2; kill -USR1 $PPID; exec sleep 600"
    command = [GHARIAL, "record", "-o", capture, "-t", "1", "sh", "-c", script]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            wait_until(lambda: '"complete": true' in run("report", capture, "--json", status=None).stdout, "its end")
        finally:
            said = process.communicate()[1]
    assert process.returncode == 0 and b"wrote" in said


def test_a_file_that_never_comes_can_be_interrupted(tmp_path, capture):
    os.mkfifo(tmp_path / "events.xml")
    recorder = Recorder(capture, "-E", tmp_path / "events.xml")
    with (tmp_path / "events.xml").open("w"):
        recorder.process.terminate()
        assert recorder.process.wait(60) == -signal.SIGTERM
    assert not capture.exists()


def test_it_ends_with_the_process_that_it_watches(capture):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as cat, Recorder(capture, "-p", cat.pid) as recorder:
        cat.stdin.close()
        recorder.end()
    assert ending(report(capture)) == ("target_ended", "the process ended", None)


def test_a_dump_signal_does_not_end_a_streaming_capture(capture):
    with Recorder(capture, "--", "sleep", "600") as recorder:
        recorder.process.send_signal(signal.SIGUSR1)
        recorder.await_line("SIGUSR1 is ignored")
        recorder.end(signal.SIGTERM)
    assert ending(report(capture)) == ("signal", "SIGTERM", None)


def test_closed_streams_cost_no_capture(capture):
    reader, writer = os.pipe()
    os.close(reader)
    assert subprocess.run([GHARIAL, "record", "-o", capture, "true"], stderr=writer).returncode == 0
    os.close(writer)
    assert report(capture)["complete"]
    run("-c", 'exec "$0" record -f -o "$1" true <&- >&- 2>&-', GHARIAL, capture, program="sh")
    assert report(capture)["complete"]


@pytest.mark.parametrize("extra", [[], ["--compress"]])
def test_a_killed_recorder_leaves_its_data_and_no_child(tmp_path, capture, extra):
    with Recorder(capture, *only_plugins(tmp_path, one={}), *extra) as recorder:
        children = children_of(recorder.process.pid)
        wait_until(lambda: report(capture)["counters"]["one_value"]["values"] >= 4, "values on disk")
    figures = report(capture)
    assert not figures["complete"] and figures["counters"]["one_value"]["max"] >= 4
    assert children
    wait_until(lambda: not any(map(is_running, children)), "the provider's process to end")


def test_a_compressed_capture_reads_like_a_plain_one(capture):
    said = run("record", "-o", capture, "--compress", "--", PROGRAMS / "three_quarters", 200).stderr
    assert not (capture / "0000000000").exists()
    figures = report(capture)
    assert figures["complete"] and figures["functions"][0]["name"] == "hot"
    assert f": {figures['samples']} samples" in said


def test_a_terminal_gets_a_status_line(tmp_path, capture):
    pid, terminal = pty.fork()
    if pid == 0:
        os.execve(GHARIAL, [GHARIAL, "record", "-o", capture, "sleep", "600"], {**os.environ, "TERM": "xterm"})
    shown = b""
    while not re.search(rb"\r\x1b\[K\d+\.\d s: \d+ samples, \d+ counter values, 0 lost; .*B\r", shown):
        shown += os.read(terminal, 4096)
    os.write(terminal, b"\x03")
    while b"wrote" not in shown:
        shown += os.read(terminal, 4096)
    assert os.waitpid(pid, 0)[1] == 0
    os.close(terminal)
    assert report(capture)["complete"]


def test_kernel_symbols_are_read_only_when_wanted(tmp_path, capture):
    symbols = "".join(f"ffffffff8{number:07x} T made_up_{number}\n" for number in range(20000))
    root = write_tree(tmp_path / "root", {"proc/kallsyms": symbols})
    run("record", "-o", capture, "--root", root, "--kernel", "no", "true")
    assert b"made_up" not in (capture / "0000000000").read_bytes()
    if os.geteuid() != 0:
        pytest.skip("sampling the kernel needs root")
    run("record", "-f", "-o", capture, "--root", root, "true")
    assert (capture / "0000000000").read_bytes().count(b" T made_up_") == 20000
    assert apc_check(capture)["messages"]["perf_attrs.kallsyms"] > 1


def test_an_existing_capture_is_replaced_only_by_force_and_a_good_start(tmp_path, capture):
    run("record", "-o", capture, "echo", "first")
    assert "--force" in run("record", "-o", capture, "true", status=1).stderr
    script = write_tree(tmp_path, {"broken": "#!/no/such/shell\n"}) / "broken"
    script.chmod(0o755)
    assert "interpreter" in run("record", "--force", "-o", capture, script, status=1).stderr
    run("record", "--force", "-o", capture, "-C", "nonsense", "true", status=1)
    assert report(capture)["command"] == ["echo", "first"]
    run("record", "--force", "-o", f"{capture}/", "echo", "second")
    assert report(capture)["command"] == ["echo", "second"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.apc", "broken"]


def test_a_signal_during_loading_runs_no_command_and_replaces_no_capture(tmp_path, capture):
    flags = only_plugins(tmp_path, slow={"file": "hangs_on_load"})
    for status in (0, 1):
        recorder = Recorder(capture, "--force", *flags, "touch", tmp_path / f"ran{status}")
        wait_until(lambda process=recorder.process: len(children_of(process.pid)) == 2, "the plugin to be loading")
        recorder.process.send_signal(signal.SIGINT)
        assert recorder.process.wait(60) == status
        figures = report(capture)
        assert (figures["complete"], figures["command"][1]) == (True, f"{tmp_path}/ran0")
        assert ending(figures) == ("signal", "SIGINT", None)
    assert not list(tmp_path.glob("ran*"))


def test_force_replaces_nothing_but_a_capture(tmp_path, capture):
    write_tree(tmp_path, {"folder/thesis.txt": "mine", "file": "mine", "settings/events.xml": "mine"})
    (tmp_path / "link").symlink_to(tmp_path / "folder")
    for name in ("folder", "file", "link", "settings"):
        assert "--force does not replace it" in run("record", "-f", "-o", tmp_path / name, "true", status=1).stderr
    assert (tmp_path / "folder/thesis.txt").read_text() == (tmp_path / "file").read_text() == "mine"
    with Recorder(capture, "sleep", "600") as recorder:
        assert "is being recorded now" in run("record", "-f", "-o", capture, "true", status=1).stderr
        recorder.end(signal.SIGTERM)


def assert_kept_after_a_failed_write(capture, said, cause):
    assert f"cannot write {capture}/0000000000: {cause}" in said
    figures = report(capture)
    assert not figures["complete"] and figures["counters"]["one_value"]["values"] > 10000


FLOOD = {"options": {"reads": "flood"}}


def test_a_file_size_limit_keeps_what_was_written(tmp_path, capture):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    flags = only_plugins(tmp_path, "host", one=FLOOD)
    said = run("record", "-o", capture, *flags, status=1, preexec_fn=limit).stderr
    assert_kept_after_a_failed_write(capture, said, "File too large")


def test_a_full_disk_keeps_what_was_written(tmp_path, capture):
    if subprocess.run(["unshare", "--mount", "true"], capture_output=True).returncode != 0:
        pytest.skip("needs a mount namespace")
    script = 'mount -t tmpfs -o size=300k small "$0" && cd "$0" && "$@"; status=$?; cp -r a.apc ..; exit $status'
    (tmp_path / "disk").mkdir()
    record = [GHARIAL, "record", "-o", "a.apc", *only_plugins(tmp_path, one=FLOOD)]
    said = run("--mount", "sh", "-c", script, tmp_path / "disk", *record, program="unshare", status=1).stderr
    assert_kept_after_a_failed_write(capture, said.replace("a.apc", str(capture)), "No space left on device")


def test_a_one_shot_capture_leaves_the_disk_alone_until_it_ends(tmp_path, capture):
    flags = only_plugins(tmp_path, one={"options": {"report_calls": True}})
    with Recorder(capture, *flags, "--buffer-mode", "normal") as recorder:
        size = (capture / "0000000000").stat().st_size
        time.sleep(0.6)
        assert (capture / "0000000000").stat().st_size == size
        recorder.end(signal.SIGINT)
    figures = report(capture)
    assert figures["complete"] and figures["counters"]["one_value"]["values"] == reads_and_emitted(figures, "one")[1]


def test_a_one_shot_capture_ends_when_the_boards_memory_is_full(tmp_path, capture):
    flags = only_plugins(tmp_path, one=FLOOD, board={"memory": "1M"})
    said = run("record", "-o", capture, *flags, "--buffer-mode", "small", "--poll-rate", 100).stderr
    assert "in place of 16.0 MiB" in said
    assert ending(report(capture)) == ("buffer_full", "the buffer is full", None)
    assert 600_000 < (capture / "0000000000").stat().st_size < 1_100_000


def test_a_one_shot_profile_has_its_symbols(capture, board):
    run("record", "-o", capture, "--board", board, "--buffer-mode", "small", PROGRAMS / "three_quarters", 200)
    assert report(capture)["functions"][0]["name"] == "hot"
    assert apc_check(capture)["samples"] > 100


def test_a_yaml_session_says_it_all_and_flags_beat_it(tmp_path):
    session = "output: s.apc\ncommand: echo $((6 * 7))\nsample_rate: low\ncounters: [linux_meminfo_mem*]\n"
    (tmp_path / "s.yaml").write_bytes(session.replace("\n", "\r\n").encode("utf-16"))
    assert run("record", "--session", "s.yaml", cwd=tmp_path).stdout == "42\n"
    assert "Linux_meminfo_memfree" in report(tmp_path / "s.apc")["counters"]
    assert 'sample_rate="101"' in (tmp_path / "s.apc/captured.xml").read_text()
    run("record", "--session", "s.yaml", "-o", "f.apc", "-F", 500, "-C", "Linux_net_rx", "true", cwd=tmp_path)
    figures = report(tmp_path / "f.apc")
    assert (figures["command"], list(figures["counters"])) == (["true"], ["Linux_net_rx"])
    assert 'sample_rate="500"' in (tmp_path / "f.apc/captured.xml").read_text()


def test_gatords_session_and_configuration_work_together(tmp_path, capture):
    files = {
        "session.xml": '<session version="1" buffer_mode="streaming" sample_rate="high" capture_command="echo hi"/>',
        "configuration.xml": '<configurations revision="3">\n<configuration counter="linux_net_rx"/>\n'
        '<configuration counter="ARMv8_Other_Board_cnt0" event="3"/></configurations>',
    }
    write_tree(tmp_path, files)
    result = run("record", "-o", capture, "--session", "session.xml", "--session", "configuration.xml", cwd=tmp_path)
    assert result.stdout == "hi\n"
    assert "configuration.xml:3: ARMv8_Other_Board_cnt0 is not recorded" in result.stderr
    assert list(report(capture)["counters"]) == ["Linux_net_rx"]
    assert 'sample_rate="10007"' in (capture / "captured.xml").read_text()


def test_the_session_that_real_gatord_was_given_works(capture):
    session = shared("reference-captures/inputs/session.xml")
    run("record", "-o", capture, "--session", session, "--working-directory", "/", "-t", 0.2, "sleep", 9)
    assert report(capture)["complete"]
