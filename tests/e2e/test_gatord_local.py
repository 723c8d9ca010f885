"""gatord's local captures: -o, the files that it reads, its targets and its ends."""

import resource
import shutil
import signal
import subprocess
import sys

import pytest
from cpu_support import FAULTS_AND_NAPS, THREE_QUARTERS, in_background, needs_perf, samples_in, with_faults
from gatord_support import BANNER, CACHED, MEMFREE, Gatord, ended
from harness import FAULTY_GHARIAL, needs_root, report, wait_until
from test_cpu_hardware import LITTLE, SPE_FILES, Board, needs_two_cpus
from wire_client import configuration_xml, session_xml

pytestmark = needs_perf
RECORDING = "gatord: recording"
NO_PROCESS = 2**22 + 1


@pytest.fixture
def gatord(tmp_path):
    return Gatord(tmp_path)


def without_perf(gatord):
    """Quicker, where samples do not matter."""
    return gatord.board(providers={"cpu_pmu": {"enabled": False}})


def test_a_command_is_recorded_with_gatords_defaults(gatord):
    (gatord.folder / "there").mkdir()
    script = f'pwd; cat; echo "$0" >&2; {THREE_QUARTERS} 150; exit 3'
    result = gatord("-o", "out/", "-w", "there", "-A", "sh", "-c", script, "-v; $x", stdin=None, input="unseen")
    assert result.stdout.startswith(BANNER) and result.stdout.endswith(f"\n\n{gatord.folder}/there\n")
    assert "\n-v; $x\n" in result.stderr
    target = gatord.captured().find("target")
    assert [target.get(name) for name in ("sample_rate", "local_capture", "off_cpu_profiling")] == ["1009", "yes", None]
    figures = report(gatord.capture)
    assert samples_in(figures, "outer", "total") >= samples_in(figures, "hot") > 50
    assert not any(name.startswith("Linux_") for name in gatord.counters())
    assert b"GHARIAL" not in (gatord.capture / "0000000000").read_bytes()
    assert sorted(path.name for path in gatord.home.iterdir()) == ["gatord"]


@pytest.mark.parametrize(("rate", "hertz"), [("none", "0"), ("normal", "1009"), ("HIGH", "10007")])
def test_flags_beat_the_session(gatord, rate, hertz):
    session = gatord.write("s.xml", session_xml(sample_rate="low", duration=900, call_stack_unwinding="yes"))
    gatord.record("--se", session, "-r", rate, "-u", "no")
    assert gatord.captured().find("target").get("sample_rate") == hertz
    assert gatord.captured().get("backtrace_processing") == "none"


def test_a_session_gives_its_settings_and_its_images(gatord):
    image = f'<image path="{THREE_QUARTERS}" enabled="no"/>'
    gatord("-o", "out", "-i", 0, "-s", gatord.write("s.xml", session_xml(image, sample_rate="low", duration=0.01)))
    assert gatord.captured().find("target").get("sample_rate") == "101"
    assert gatord.captured().get("backtrace_processing") == "none"
    assert (gatord.capture / THREE_QUARTERS.name).read_bytes() == THREE_QUARTERS.read_bytes()


def test_a_sessions_command_is_not_run(gatord):
    session = gatord.write("s.xml", session_xml(capture_command="touch ran"))
    assert "give it with --app" in gatord("-o", "out", "-s", session, status=1).stderr
    assert not (gatord.folder / "ran").exists()


@pytest.mark.parametrize(
    ("flags", "warning"),
    [
        ("-s absent.xml", "--session-xml absent.xml is not used: No such file"),
        ("-c absent.xml", "--config-xml absent.xml is not used: No such file"),
        ("-e absent.xml", "--events-xml absent.xml is not used: No such file"),
        ("-C absent", "absent is not recorded"),
        ("-F 0", "so the default is used"),
        (f"-i 0,{NO_PROCESS} -t 0.01", f"there is no process {NO_PROCESS}"),
    ],
)
def test_what_gatord_goes_on_without_is_a_warning(gatord, flags, warning):
    assert warning in gatord.record(*without_perf(gatord), *flags.split()).stderr
    assert report(gatord.capture)["complete"]


def test_the_configuration_is_beside_gatord_and_flags_suppress_or_join_it(gatord):
    configuration = gatord.write("bin/configuration.xml", configuration_xml(MEMFREE))
    for flags, counters in [
        ([], {MEMFREE}),
        (["-C", CACHED], {CACHED}),
        (["-c", configuration, "-C", f"{CACHED},{MEMFREE.upper()}"], {CACHED, MEMFREE}),
        (["-c", gatord.write("other.xml", configuration_xml(CACHED))], {CACHED}),
    ]:
        gatord.record(*without_perf(gatord), *flags)
        assert gatord.counters() == counters
    assert configuration.read_text() == configuration_xml(MEMFREE)


def test_events_files_add_to_the_built_in_counters(gatord):
    gauge, files = gatord.write("gauge", "7"), []
    for name in "abc":
        event = f'<event counter="filesystem_{name}" path="{gauge}" title="T" name="{name}" class="absolute"/>'
        files.append(gatord.write(f"{name}.xml", f'<events><category name="{name}">{event}</category></events>'))
    wanted = {"filesystem_a", "filesystem_b", "filesystem_c", MEMFREE}
    result = gatord.record(
        *without_perf(gatord), "-E", files[0], "-e", files[1], "-E", files[2], "-C", ",".join(wanted)
    )
    assert gatord.counters() == wanted and "does not replace them" in result.stderr


def test_only_a_capture_is_replaced_and_a_failure_deletes_nothing(gatord):
    board = without_perf(gatord)
    gatord.capture.mkdir()
    precious = gatord.write("out.apc/precious", "mine")
    assert "is not a capture" in gatord.record(*board, status=1).stderr
    assert precious.read_text() == "mine"
    precious.unlink()

    gatord.record(*board, "-C", MEMFREE)
    viewers = gatord.write("out.apc/state.xml", "a viewer's")
    typed = gatord.write("out", "the path as it was typed")
    bad = gatord.write("bad.xml", "<configurations")
    for failure in ["-A", "no-such-program"], ["-i", 0, "-c", bad], ["-i", NO_PROCESS], ["-i", 0, "-M", "nothing"]:
        gatord("-o", "out", *board, *failure, status=1)
        assert gatord.counters() == {MEMFREE} and viewers.exists() and typed.exists() and bad.exists()

    gatord.record(*board, "-C", CACHED)
    assert gatord.counters() == {CACHED} and not viewers.exists()
    assert not list(gatord.folder.glob(".*"))


@pytest.mark.parametrize(
    ("refused", "flags", "reason"),
    [
        ("", "-A touch ran", "perf_event_"),
        ("pid=-1", "-S yes -A touch ran", "cannot record the whole system"),
        ("pid>0", "-i 0 -t 0.01", "cannot record process"),
    ],
)
def test_where_perf_is_forbidden_nothing_is_run_or_replaced(tmp_path, refused, flags, reason):
    gatord = Gatord(tmp_path, FAULTY_GHARIAL)
    forbidden = with_faults(f"perf_event_open {refused} fail=EACCES")["env"]
    gatord.record(*without_perf(gatord), "-C", MEMFREE, env=forbidden)
    said = gatord("-o", "out", "-C", CACHED, *flags.split(), env=forbidden, status=1).stderr
    assert reason in said and "turn cpu_pmu off" in said
    assert gatord.counters() == {MEMFREE} and not (tmp_path / "ran").exists()
    gatord("-J", "-R", "counters", env=forbidden)


def test_the_log_is_beside_gatord_and_in_the_capture(gatord):
    log = gatord.home / "gator-log.txt"
    said = gatord.record(*without_perf(gatord), "-L", "-C", "absent").stderr
    assert log.read_text() == (gatord.capture / log.name).read_text() == said.replace("gatord: ", "")
    assert "absent is not recorded" in said
    gatord.record("--capture-log", "-A", "no-such-program", status=1)
    assert "command not found" in log.read_text() and "absent" not in log.read_text()


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGABRT", "SIGUSR1"])
def test_a_signal_finishes_the_capture(gatord, name):
    def hears_hang_ups():
        signal.signal(signal.SIGHUP, signal.SIG_DFL)

    arguments = ["-o", "out", "-i", 0, *without_perf(gatord), "-C", MEMFREE]
    with gatord.started(*arguments, until=RECORDING, preexec_fn=hears_hang_ups) as process:
        assert ended(process, getattr(signal, name)) == 0
    assert f"({name})" in gatord.said() and report(gatord.capture)["complete"]


def test_the_end_of_its_parent_finishes_the_capture(gatord):
    command = ["sh", "-c", '"$@" 2>said & read line', "sh", gatord.program, "-o", "out", "-i", 0, "-t", 100]
    gatord.write("said", "")
    with in_background(*command, *without_perf(gatord), stdin=subprocess.PIPE, cwd=gatord.folder) as parent:
        wait_until(lambda: RECORDING in gatord.said(), "the recording")
        parent.stdin.close()
        wait_until(lambda: "gatord: wrote" in gatord.said(), "its end")
    assert "(SIGTERM)" in gatord.said()


@needs_root
@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "the process ended"),
        (["-x", "no", "-t", 1], "the time limit"),
        (["-x", "no", "-S", "no"], "the process ended"),
    ],
)
def test_stop_on_exit(gatord, flags, cause):
    with in_background("sleep", 100) as target:
        arguments = ["-o", "out", *without_perf(gatord), "-S", "yes", "-i", target.pid, *flags]
        with gatord.started(*arguments, until=RECORDING) as process:
            ended(target, signal.SIGKILL)
            assert ended(process) == 0
    assert f"({cause})" in gatord.said()


@pytest.mark.parametrize("name", ["own-name", "{folder}/own-name", "link"])
def test_a_process_is_awaited_by_name_path_or_file(gatord, name):
    own = f"{gatord.folder.name}-{id(gatord)}"
    program = shutil.copy(shutil.which("sleep"), gatord.folder / own)
    (gatord.folder / "link").symlink_to(program)
    awaited = name.format(folder=gatord.folder).replace("own-name", own)
    with (
        in_background(sys.executable, "-c", "input()", awaited, stdin=subprocess.PIPE),  # only its argument matches
        gatord.started("-o", "out", *without_perf(gatord), "-Q", awaited, until="waiting for") as process,
        in_background(program, 100) as target,
    ):
        wait_until(lambda: RECORDING in gatord.said(), "the recording")
        ended(target, signal.SIGKILL)
        assert ended(process) == 0
    assert "(the process ended)" in gatord.said()
    assert gatord.captured().find("process").get("process_name") == awaited


@needs_root
@pytest.mark.parametrize(
    ("flags", "excludes"), [("-i 0", 1), ("-i 0 -k no", 0), ("-S yes", 0), ("-S yes -k yes", 1)], ids=str
)
def test_the_kernel_is_left_out_unless_it_is_system_wide(tmp_path, flags, excludes):
    """The timer is refused unless it has the expected setting."""
    gatord = Gatord(tmp_path, FAULTY_GHARIAL)
    for refused in 0, 1:
        faults = with_faults(f"perf_event_open type=1 config=0 sample_period>0 exclude_kernel={refused} fail=ENOMEM")
        said = gatord.record(*flags.split(), "-t", 0.01, env=faults["env"], status=None).stderr
        assert ("Cannot allocate memory" in said) == (refused == excludes), said


@needs_root
def test_inherit_ring_pages_and_off_cpu_reach_the_kernel(gatord):
    script = f"grep perf_event /proc/$PPID/maps >maps; {THREE_QUARTERS} 50; exec {FAULTS_AND_NAPS} 1 20"
    gatord.record("-I", "no", "-Z", 64, "-Y", "yes", "-k", "no", "-A", "sh", "-c", script)
    ranges = [line.split()[0].split("-") for line in (gatord.folder / "maps").read_text().splitlines()]
    assert {int(end, 16) - int(start, 16) for start, end in ranges} == {65 * resource.getpagesize()}
    figures = report(gatord.capture)
    assert samples_in(figures, "hot") == 0
    assert any("nanosleep" in each["name"] for each in figures["off_cpu"]["functions"])
    assert gatord.captured().find("target").get("off_cpu_profiling") == "yes"


@pytest.fixture
def on_arm(tmp_path):
    """With the PMUs that the system-call seam makes up."""
    gatord = Gatord(tmp_path, FAULTY_GHARIAL)
    board = Board(tmp_path, files=SPE_FILES, more_pmus="; type=50 cpu=1 aux=1000")
    gatord.options["env"] = board.options["env"]
    return gatord, board


@needs_two_cpus
def test_events_are_decimal_first_and_flags_beat_the_configuration(on_arm):
    gatord, board = on_arm
    slot = f"{LITTLE}_cnt"
    text = f'<configurations revision="3"><configuration counter="{slot}0" event="8"/></configurations>'
    chosen = f"{slot}0:16,{slot}1:0x11,{slot}2:1b,{slot}3:3"
    gatord.record("--root", board.root, "-N", 3, "-c", gatord.write("c.xml", text), "-C", chosen)
    events = {each.get("type"): each.get("event") for each in gatord.captured().iter("counter")}
    assert events == {f"{slot}0": "0x10", f"{slot}1": "0x11", f"{slot}2": "0x1b"}


@needs_two_cpus
@pytest.mark.parametrize(
    ("flags", "metric", "other"),
    [("-M mpki", "l1d_cache_mpki", "ipc"), ("-C General", "ipc", "l1d_cache_mpki"), ("-W topdown", "ipc", "cpi")],
)
def test_metrics_are_chosen_by_group(on_arm, flags, metric, other):
    gatord, board = on_arm
    gatord.record("--root", board.root, *flags.split())
    assert gatord.counters() & {f"{LITTLE}_metric_{name}" for name in (metric, other)} == {f"{LITTLE}_metric_{metric}"}


@needs_two_cpus
@pytest.mark.parametrize(
    ("flags", "attributes"),
    [
        ("-W spe", [100000, 0x1_0001, 0, 0, 0]),
        ("-F 4096 -X a:events=3,5:ops=LD,B:min_latency=40", [4096, 0x3_0001_0001, 0x28, 40, 0]),
        ("-X a:inv:events=1:ops=ST -X b:ops=ST:events=1:inv", [100000, 0x4_0001_0001, 0, 0, 2]),
    ],
)
def test_spe_gets_its_filters(on_arm, flags, attributes):
    gatord, board = on_arm
    gatord.record("--root", board.root, *flags.split())
    opened = [each for each in board.opened() if each["type"] == 50]
    assert [opened[0][name] for name in ("period", "config", "config1", "config2", "config3")] == attributes


@needs_two_cpus
def test_only_a_flag_insists_on_spe(tmp_path):
    gatord, board = Gatord(tmp_path, FAULTY_GHARIAL), Board(tmp_path)
    gatord.options["env"] = board.options["env"]
    said = gatord.record("--root", board.root, "-W", "spe", status=1).stderr
    assert "--workflow cannot be obeyed: this machine has no SPE" in said and not gatord.capture.exists()
    chosen = gatord.write("c.xml", '<configurations revision="3"><spe id="workflow_spe"/></configurations>')
    assert "SPE is not recorded" in gatord.record("--root", board.root, "-c", chosen).stderr


@needs_two_cpus
def test_what_is_printed_for_an_arm_board_can_be_used(on_arm):
    gatord, board = on_arm
    text = gatord("--root", board.root, "-R", "counters,workflows").stdout
    assert f"{LITTLE}_cnt0:0x3 " in text and " mpki " in text and "not on this machine" not in text
    gatord.record("--root", board.root)
    defaults = gatord.counters()
    gatord.write("bin/configuration.xml", gatord("--root", board.root, "-R", "defaults.xml").stdout)
    gatord.record("--root", board.root)
    assert f"{LITTLE}_ccnt" in defaults == gatord.counters()
