"""Each call at the system-call seam fails in turn, alone. A run without faults shows which calls there are."""

import collections
import os
import random
import shutil
import signal
import subprocess

import mali_board
import pytest
import test_annotate_kernel
from annotate_client import marker_counts
from cpu_support import in_background
from fault_support import (
    FAULTS,
    assert_nothing_is_left,
    needs_kernel_providers,
    providers,
    run_next_capture,
    sampling_every_fault,
)
from ftrace_support import CALLS, controls
from harness import FAULTY_GHARIAL, PROGRAMS, STOCK_PROVIDERS, report, write_tree
from library_support import ANNOTATED, span_counts

pytest_plugins = ["ftrace_support"]
pytestmark = [needs_kernel_providers, pytest.mark.usefixtures("lab")]
gator_root = test_annotate_kernel.root  # a fixture

ERRORS = {
    "open": ["EIO", "EMFILE", "ENOMEM", "EACCES"],
    "read": ["EIO", "ENOMEM", "ENODEV"],
    "write": ["EIO", "ENOMEM", "EBUSY"],
    "ioctl": ["EIO", "ENOMEM", "EINVAL"],
    "map": ["ENOMEM", "EPERM", "EINVAL"],
    "perf_event_open": ["EMFILE", "ENOMEM", "EBUSY", "EINVAL"],
}


class Case:
    """One provider at work. `is_whole` says whether all that was produced is stored, and `check` what holds anyway."""

    provider = ""
    agent = FAULTY_GHARIAL
    root = ()
    command = ("true",)
    instance_home = None

    def __init__(self, folder, request):
        if self.provider not in STOCK_PROVIDERS:
            pytest.skip(f"{self.provider} is not built")
        self.folder = folder
        self.flags = self.prepare(folder, request)
        self.board = [*providers(folder, [self.provider]), *self.root]
        self.found = self.state()

    def use_root(self, files):
        self.root = ["--root", write_tree(self.folder / "root", files)]
        return self.root[1]

    def state(self):
        """What the provider may change in the kernel."""

    def check(self, figures):
        pass

    def run_next_capture(self):
        run_next_capture(self.folder, *self.board)

    def record(self, rules):
        """Returns the exit status, what it said, and each call as (name, whether the fault hit it, path)."""
        log = self.folder / "calls"
        command = [self.agent, "record", "--force", "-o", self.folder / "a.apc", *self.board, *self.flags]
        env = {**os.environ, "GHARIAL_FAULTS": rules, "GHARIAL_CALL_LOG": str(log)}
        with in_background(*command, "--", *self.command, env=env, stderr=subprocess.PIPE, text=True) as recorder:
            said = recorder.communicate(timeout=120)[1]
        self.pid = recorder.pid
        calls = (line.split(" ", 2) for line in log.read_text().splitlines())
        return recorder.returncode, said, [(name, outcome == "hit", path) for name, outcome, path in calls]

    def assert_kernel_is_as_found(self):
        assert self.state() == self.found
        if self.instance_home:
            assert_nothing_is_left(self.instance_home, self.pid)


class Samples(Case):
    provider = "cpu_pmu"
    command = (PROGRAMS / "faults_and_naps", 300, 0)

    def prepare(self, folder, request):
        request.getfixturevalue("tracefs")  # for root
        return sampling_every_fault(folder)

    def is_whole(self, figures):
        own = sum(function["self"] for function in figures["functions"] if function["name"] == "fault_in")
        return own >= 300 and figures["samples"] == figures["counters"][FAULTS]["sum"]


class PrivateBuffer(Case):
    provider = "ftrace"

    def prepare(self, folder, request):
        self.instance_home = request.getfixturevalue("tracefs")
        return self.trace_own_forks(folder)

    def trace_own_forks(self, folder):
        name = f"seam{os.getpid()}"
        (folder / name).symlink_to(CALLS)
        self.command = (folder / name, 3)
        return ["-e", f'task_newtask if comm == "{name}"']

    def is_whole(self, figures):
        return figures["events"] == {"task/task_newtask": 2}


class SharedBuffer(PrivateBuffer):
    def prepare(self, folder, request):
        self.buffer, self.root = request.getfixturevalue("lone_buffer"), request.getfixturevalue("lab").flags
        (self.buffer / "tracing_on").write_text("0")
        return [*self.trace_own_forks(folder), "-a"]

    def state(self):
        return controls(self.buffer) | {"filter": (self.buffer / "events/task/task_newtask/filter").read_text()}


class Polled(Case):
    """Its files never change, so any other value is a wrong one."""

    levels = {}

    def is_whole(self, figures):
        found = [figures["counters"].get(name) for name in self.levels]
        return all(counter and counter["values"] > 0 and counter["gaps"] == 0 for counter in found)

    def check(self, figures):
        for name, level in self.levels.items():
            if (counter := figures["counters"].get(name)) and counter["values"]:
                assert counter["min"] == counter["max"] == level, name


class System(Polled):
    provider = "system"
    levels = {"Linux_meminfo_memused2": 700 << 10, "Linux_load_threads": 467, "Linux_proc_threads": 3}
    levels |= {"Linux_net_rx": 0, "Linux_block_rq_rd": 0, "Linux_cpu_time_user": 0, "Linux_pressure_io_some": 0}

    def prepare(self, folder, request):
        files = {
            "meminfo": "MemTotal: 1000 kB\nMemFree: 300 kB\n",
            "loadavg": "0.52 1.25 3.00 2/467 12345\n",
            "stat": "cpu 9 9 9 9 9 9 9 9 0 0\ncpu0 9 9 9 9 9 9 9 9 0 0\n",
            "net/dev": "Inter-|\n face |\n  eth0:500 5 0 0 0 0 0 0 500 5 0 0 0 0 0 0\n",
            "diskstats": " 8 0 sda 9 0 9 0 9 0 9 0 0 0 0\n",
            "pressure/io": "some avg10=0.00 avg60=0.00 avg300=0.00 total=900\n",
            "7/stat": "7 (game) S 1 1 1 0 -1 0 10 0 2 0 5 0 0 0 20 0 3 0 7 8192 1 0 0\n",
        }
        self.use_root({f"proc/{name}": text for name, text in files.items()})
        return ["-a", "--poll-rate", 0.01, "-C", ",".join(self.levels)]


class Sensors(Polled):
    provider = "hwmon"
    levels = {"hwmon_chip_temp1": 41000, "hwmon_zone_soc": 52000}

    def prepare(self, folder, request):
        files = {"hwmon/hwmon0/name": "chip", "hwmon/hwmon0/temp1_input": "41000", "hwmon/hwmon0/temp1_label": "Die"}
        files |= {"thermal/thermal_zone0/type": "soc", "thermal/thermal_zone0/temp": "52000"}
        self.use_root({f"sys/class/{name}": text + "\n" for name, text in files.items()})
        return ["--poll-rate", 0.01, "-C", ",".join(self.levels)]


class Files(Polled):
    provider = "fs_poll"
    levels = {"filesystem_level": 17}

    def prepare(self, folder, request):
        event = '<event counter="filesystem_level" path="/level" title="Files" name="Level" class="absolute"/>'
        root = self.use_root({"level": "17\n", "e.xml": f'<events><category name="Files">{event}</category></events>'})
        return ["--poll-rate", 0.01, "-E", root / "e.xml", "-C", "filesystem_level"]


class Uncore(Case):
    provider = "uncore"

    def prepare(self, folder, request):
        request.getfixturevalue("tracefs")  # for root
        software_clock = {"type": 1, "format/event": "config:0-7", "events/cycles": "event=0x0"}
        files = software_clock | {"cpumask": min(os.sched_getaffinity(0))}
        self.use_root({f"sys/bus/event_source/devices/l3c0/{name}": f"{text}\n" for name, text in files.items()})
        return ["--poll-rate", 0.01, "-C", "*cycles"]

    def is_whole(self, figures):
        return [counter["sum"] > 0 and counter["gaps"] == 0 for counter in figures["counters"].values()] == [True]


class Gpu(Polled):
    provider = "mali"
    levels = {"DRM_memory_resident": 2 << 20, "DRM_busy_time": 0}

    def prepare(self, folder, request):
        usage = "drm-driver:\tpanthor\ndrm-client-id:\t1\ndrm-engine-panthor:\t9 ns\ndrm-resident-memory:\t2 MiB\n"
        files = {"proc/7/stat": "7 (game) S 1 0 0\n", "proc/7/comm": "game\n", "proc/7/fdinfo/5": usage}
        files |= {"sys/devices/gpu/profiling": "1\n", "sys/devices/gpu/uevent": "", "proc/7/fd/.keep": ""}
        root = self.use_root(files | {"dev/dri/renderD128": "", "sys/class/drm/renderD128/dev": ""})
        (root / "sys/devices/gpu/driver").symlink_to("../../bus/platform/drivers/panthor")
        (root / "sys/class/drm/renderD128/device").symlink_to(root / "sys/devices/gpu")
        (root / "proc/7/fd/5").symlink_to("/dev/dri/renderD128")
        self.switch = root / "sys/devices/gpu/profiling"
        return ["-a", "--poll-rate", 0.01, "-C", ",".join(self.levels)]

    def state(self):
        return self.switch.read_text()

    def run_next_capture(self):
        assert self.record("")[0] == 0


class Vinstr(Polled):
    """The driver gives one sample as it stops, so nothing waits for a timer that a fault may keep from starting."""

    provider = "mali"
    agent = mali_board.AGENT
    gpu, product = mali_board.JM, "G52"

    def prepare(self, folder, request):
        self.root = ["--root", mali_board.Board(folder, self.gpu).root]
        self.levels = {
            f"ARM_Mali-{self.product}_FRAG_ACTIVE": mali_board.usual_count(self.gpu, mali_board.SHADER, 4),
            "ARM_Mali-CONST_L2_SLICE_COUNT": self.gpu["slices"],
        }
        return ["--poll-rate", 1, "-C", ",".join(self.levels)]

    def record(self, rules):
        status, said, calls = super().record(rules)
        assert "were leaked" not in said, rules
        return status, said, calls


class LegacyVinstr(Vinstr):
    gpu, product = mali_board.LEGACY, "G71"


class Prfcnt(Vinstr):
    gpu, product = mali_board.CSF, "G710"


class LibraryAnnotations(Case):
    """Sockets and shared memory bypass the seam. What tells whether a program descends from the command does not."""

    provider = "annotate"
    command = ("sh", "-c", '"$0" "spans work 5" "mark here 3"; true', ANNOTATED)

    def prepare(self, folder, request):
        return ["--set", "annotate.socket=", "--set", "annotate.kernel_annotations=false"]

    def is_whole(self, figures):
        return span_counts(figures) == {"work": 5} and marker_counts(figures) == {"here": 3}


class KernelAnnotations(Case):
    provider = "annotate"

    def prepare(self, folder, request):
        # A uprobe fires in every process of its file, so this one has a copy that no other test runs.
        self.command = [shutil.copy(test_annotate_kernel.DRIVER, folder)]
        request.getfixturevalue("monkeypatch").setattr(test_annotate_kernel, "DRIVER", self.command[0])
        self.root = ["--root", request.getfixturevalue("gator_root")]
        return ["--set", "annotate.socket=", "--set", "annotate.library=false"]

    def is_whole(self, figures):
        found = marker_counts(figures), span_counts(figures), figures["counters"].get("Bus: Bytes", {}).get("sum")
        return found == ({"reset": 1}, {"copy": 3}, 600)


def cases(*kinds):
    return pytest.mark.parametrize("kind", kinds, ids=lambda kind: kind.__name__)


KBASE, ANNOTATIONS = (LegacyVinstr, Vinstr, Prfcnt), (LibraryAnnotations, KernelAnnotations)
every_case = cases(Samples, PrivateBuffer, SharedBuffer, System, Sensors, Files, Uncore, Gpu, *KBASE, *ANNOTATIONS)
some_or_all = pytest.mark.parametrize("most", [8, pytest.param(None, marks=pytest.mark.full)], ids=["some", "all"])


def sound_run(case, rules=""):
    """Returns the calls and the notes of a run that must lose nothing."""
    status, said, calls = case.record(rules)
    assert status == 0, said
    figures = report(case.folder / "a.apc")
    assert figures["complete"] and figures["lost"] == 0 and case.is_whole(figures), said
    case.check(figures)
    case.assert_kernel_is_as_found()
    return calls, {note["text"] for note in figures["notes"]}


def choose_calls(calls, names, most):
    """Each as the start of a rule that picks it alone."""
    counts = collections.Counter(name for name, _, _ in calls if name in names)
    every = [(name, number) for name, count in counts.items() for number in range(count)]
    assert every
    chosen = random.Random(1).sample(every, min(most, len(every))) if most else every
    return [(name, f"{name} after={number} times=1") for name, number in chosen]


def is_told(figures, provider, usual_notes):
    return (
        figures["providers"][provider]["state"] != "ok"
        or figures["lost"] > 0
        or figures["refused"]
        or any(counter["gaps"] for counter in figures["counters"].values())
        or {note["text"] for note in figures["notes"]} - usual_notes
    )


def check_failure(case, status, said, usual_notes):
    capture = case.folder / "a.apc"
    if status == 1:
        assert "gharial: recording" not in said and "unknown counter" in said or "no counter matches" in said
        return case.assert_kernel_is_as_found()
    assert status == 0
    figures = report(capture)
    assert figures["complete"]
    case.check(figures)
    assert case.is_whole(figures) or is_told(figures, case.provider, usual_notes), "data is missing without a word"
    if "put" in said and "back" in said:
        case.run_next_capture()
    case.assert_kernel_is_as_found()


@every_case
@some_or_all
def test_a_failed_call_costs_nothing_or_is_told(tmp_path, request, kind, most):
    case = kind(tmp_path, request)
    usual_calls, usual_notes = sound_run(case)
    choose = random.Random(2).choice
    rules = [f"{start} fail={choose(ERRORS[name])}" for name, start in choose_calls(usual_calls, ERRORS, most)]
    hits, failures = 0, []
    for rule in rules:
        status, said, calls = case.record(rule)
        hit = [path for _, is_hit, path in calls if is_hit]
        hits += len(hit)
        try:
            check_failure(case, status, said, usual_notes)
        except AssertionError as error:
            failures.append(f"{rule} on {hit}: {error}\n{said}")
            case.found = case.state()
    assert not failures, "\n".join(failures)
    assert hits > len(rules) / 2, "a run's last reads may not come again, but most calls must"


@every_case
def test_failures_to_close_and_unmap_cost_nothing(tmp_path, request, kind):
    calls, _ = sound_run(kind(tmp_path, request), "close fail=EIO; unmap fail=EINVAL")
    assert any(is_hit for _, is_hit, _ in calls)


@cases(PrivateBuffer, SharedBuffer, Gpu)
@some_or_all
def test_sigkill_before_any_write_is_undone_by_the_next_run(tmp_path, request, kind, most):
    case = kind(tmp_path, request)
    for _, start in choose_calls(sound_run(case)[0], ["write"], most):
        status, said, _ = case.record(f"{start} signal={signal.SIGKILL:d}")
        assert status == -signal.SIGKILL, said
        case.run_next_capture()
        case.assert_kernel_is_as_found()
