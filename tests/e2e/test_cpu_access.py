"""cpu_pmu where the kernel says no: for a real user without root, and through the system-call seam."""

import os
import resource
import shutil
import tempfile
from pathlib import Path

import pytest
from cpu_support import (
    PARANOID,
    THREE_QUARTERS,
    assert_sampled_once,
    finish,
    in_background,
    let_work,
    needs_perf,
    notes,
    record,
    recording,
    samples_in,
    wait_for_start,
    waiting_program,
    with_faults,
)
from harness import BUILD, needs_root, report, run, run_json, write_tree

pytestmark = needs_perf

NOBODY = {"user": 65534, "group": 65534, "extra_groups": []}


@pytest.fixture(scope="module")
def public_build():
    """A copy of the build that any user can run."""
    if os.geteuid() != 0 or int(PARANOID.read_text()) != 2:
        pytest.skip("needs root, to become another user, and kernel.perf_event_paranoid=2")
    with tempfile.TemporaryDirectory(prefix="gharial-public-", dir="/tmp") as name:
        folder = Path(name)
        for part in "bin", "lib":
            shutil.copytree(BUILD / part, folder / part)
        for program in "three_quarters", "resident":
            shutil.copy(BUILD / "tests/programs" / program, folder)
        for path in [folder, *folder.rglob("*")]:
            path.chmod(0o755)
        yield folder


@pytest.fixture
def home(public_build):
    folder = Path(tempfile.mkdtemp(dir=public_build))
    os.chown(folder, NOBODY["user"], NOBODY["group"])
    return folder


@pytest.fixture
def as_nobody(public_build, home):
    return {"program": public_build / "bin/gharial", "cwd": home, **NOBODY}


def checks_of(*arguments, **options):
    return {check["name"]: check for check in run_json("doctor", *arguments, status=None, **options)["checks"]}


def test_a_user_gets_a_user_space_profile_and_is_told(public_build, home, as_nobody, board):
    public_board = shutil.copy(board, home)
    result = record(home, "--board", public_board, "--", public_build / "three_quarters", 800, **as_nobody)
    assert samples_in(result, "hot") / result["samples"] == pytest.approx(0.75, abs=0.03)
    assert result["lost"] == 0
    assert "only user space is sampled: kernel.perf_event_paranoid is 2" in notes(result)
    assert "kernel.perf_event_paranoid=1" in notes(result)
    assert result["counters"]["PERF_COUNT_SW_PAGE_FAULTS"]["sum"] > 0
    # It would read 0.
    assert "PERF_COUNT_SW_CONTEXT_SWITCHES" not in result["counters"]


def test_a_user_hears_of_the_kernel_only_if_it_was_wanted(home, as_nobody):
    assert "kernel samples were asked for" in notes(record(home, "--kernel", "yes", "--", "true", **as_nobody))
    assert notes(record(home, "--force", "--kernel", "no", "--", "true", **as_nobody)) == ""


def test_a_user_gets_off_cpu_time_without_stacks_and_is_told(home, as_nobody):
    result = record(home, "--off-cpu", "-F", 0, "--", "sleep", 0.2, **as_nobody)
    assert result["off_cpu"]["total_ns"] > 150e6
    assert "off-CPU time has no stacks or causes" in notes(result)
    assert "kernel.perf_event_paranoid=1" in notes(result)


def test_a_user_is_told_what_system_wide_takes(home, as_nobody):
    provider = record(home, "-a", "-t", 0.1, **as_nobody)["providers"]["cpu_pmu"]
    assert provider["state"] == "unavailable"
    assert "kernel.perf_event_paranoid is 2; run `sysctl -w kernel.perf_event_paranoid=0`" in provider["reason"]


def test_a_user_is_told_whose_pid_it_is(home, as_nobody):
    with waiting_program("resident") as target:
        provider = record(home, "-p", target.pid, "-t", 0.1, **as_nobody)["providers"]["cpu_pmu"]
    assert provider["state"] == "unavailable"
    assert f"process {target.pid}: it belongs to user 0" in provider["reason"]


def test_the_capability_that_is_named_for_another_users_process_is_enough(public_build, home, as_nobody):
    with waiting_program(public_build / "resident") as target:
        reason = record(home, "-p", target.pid, "-t", 0.1, **as_nobody)["providers"]["cpu_pmu"]["reason"]
        capability = "+" + reason.rsplit("CAP_", 1)[1].split()[0].lower()
        assert capability == "+sys_ptrace", "CAP_PERFMON opens no other user's process before Linux 5.9"
        user = ["--reuid", NOBODY["user"], "--regid", NOBODY["group"], "--clear-groups"]
        granted = ["setpriv", *user, "--inh-caps", capability, "--ambient-caps", capability, as_nobody["program"]]
        with in_background(*granted, "record", "-o", home / "granted.apc", "-p", target.pid, cwd=home) as recorder:
            wait_for_start(recorder, home / "granted.apc", target)
            let_work(target)
            finish(recorder)
    assert_sampled_once(report(home / "granted.apc"), "in_early_child", 200)


def test_maps_that_may_not_be_read_bring_one_warning(tmp_path):
    with waiting_program("resident") as target:
        arguments = ["--force", "-p", target.pid, "-t", 0.1]
        assert "CAP_SYS_PTRACE" not in notes(record(tmp_path, *arguments))
        result = record(tmp_path, *arguments, **with_faults("open path~/maps fail=EACCES"))
    assert notes(result).count("functions have no names; run gharial as root, or give it CAP_SYS_PTRACE") == 1


def test_a_user_can_attach_to_their_own_process(public_build, home, as_nobody):
    with (
        waiting_program(public_build / "resident", **NOBODY) as target,
        recording(home / "cpu.apc", target, "-p", target.pid, **as_nobody),
    ):
        let_work(target)
    assert_sampled_once(report(home / "cpu.apc"), "in_early_child", 200)


def test_a_users_ring_shrinks_to_the_real_limit(public_build, home, as_nobody):
    def limit_locked_memory():
        resource.setrlimit(resource.RLIMIT_MEMLOCK, (64 << 10, 64 << 10))

    arguments = ["--set", "cpu_pmu.ring_kib=262144", "--", public_build / "three_quarters", 100]
    result = record(home, *arguments, preexec_fn=limit_locked_memory, **as_nobody)
    assert "not 262144 KiB" in notes(result)
    assert "`ulimit -l` is 64" in notes(result)
    assert samples_in(result, "hot") > 0


def test_doctor_tells_a_user_each_limit(as_nobody):
    checks = checks_of(**as_nobody)
    assert checks["perf on own processes"]["result"] == "passed"
    for name, level in ("perf in the kernel", 1), ("perf system-wide", 0), ("kernel symbols", 1):
        assert checks[name]["result"] == "limited"
        assert f"kernel.perf_event_paranoid={level}" in checks[name]["fix"]


@needs_root
def test_doctor_passes_root():
    checks = checks_of()
    for name in (
        "perf on own processes",
        "perf in the kernel",
        "perf system-wide",
        "locked memory",
        "maximum sample rate",
    ):
        assert checks[name]["result"] == "passed", checks[name]
    assert "software" in checks["hardware counters"]["finding"]


def machine(folder, files):
    """Arguments for a root that has this machine's CPUs, and the given files."""
    cpus = {
        name: Path("/", name).read_text() for name in (f"sys/devices/system/cpu/{n}" for n in ("online", "present"))
    }
    return ["--root", write_tree(folder / "root", cpus | files)]


def test_an_arm_core_without_its_pmu_keeps_the_timer_and_software_counters(tmp_path):
    core = "CPU implementer\t: 0x41\nCPU architecture: 8\nCPU variant\t: 0x0\nCPU part\t: 0xd03\nCPU revision\t: 4\n"
    files = {
        "proc/cpuinfo": "".join(f"processor\t: {cpu}\n{core}\n" for cpu in range(os.cpu_count())),
        "sys/bus/event_source/devices/software/type": "1\n",
        "sys/bus/event_source/devices/tracepoint/type": "2\n",
    }
    root, faults = machine(tmp_path, files), with_faults("perf_event_open type!1 type!2 fail=ENOENT")
    check = checks_of(*root, **faults)["hardware counters"]
    assert check["result"] == "limited"
    assert "(PMUs: software, tracepoint)" in check["finding"]
    result = record(tmp_path, *root, "--", THREE_QUARTERS, 200, **faults)
    assert result["samples"] > 140
    assert result["counters"]["PERF_COUNT_SW_PAGE_FAULTS"]["sum"] > 0


def test_a_ring_that_cannot_be_locked_shrinks(tmp_path):
    root = machine(tmp_path, {"proc/sys/kernel/perf_event_mlock_kb": "516\n"})
    arguments = [*root, "--set", "cpu_pmu.ring_kib=4096"]
    faults = with_faults(f"map size>{(512 << 10) + resource.getpagesize()} fail=EPERM")
    result = record(tmp_path, *arguments, "--", THREE_QUARTERS, 200, **faults)
    assert "ring is 512 KiB, not 4096 KiB" in notes(result)
    assert "kernel.perf_event_mlock_kb is 516" in notes(result)
    assert result["samples"] > 140
    assert checks_of(**with_faults("map size>200000 fail=EPERM"))["locked memory"]["result"] == "limited"


def test_no_ring_at_all_names_the_limit(tmp_path):
    provider = record(tmp_path, "--", "true", **with_faults("map fail=EPERM"))["providers"]["cpu_pmu"]
    assert provider["state"] == "failed"
    assert "kernel.perf_event_mlock_kb" in provider["reason"]


@pytest.mark.parametrize(
    ("error", "paranoid", "seccomp", "finding", "fix"),
    [
        ("EACCES", 3, 0, "kernel.perf_event_paranoid is 3", "sysctl -w kernel.perf_event_paranoid=2"),
        ("EACCES", 4, 2, "kernel.perf_event_paranoid is 4", "sysctl -w kernel.perf_event_paranoid=2"),
        ("EACCES", 1, 0, "security policy", "SELinux"),
        ("EPERM", 2, 2, "seccomp", "--cap-add PERFMON"),
        ("ENOSYS", 2, 2, "seccomp", "--cap-add PERFMON"),
        ("ENOSYS", None, 0, "this kernel has no perf events", "CONFIG_PERF_EVENTS=y"),
    ],
)
def test_permission_is_not_absence(tmp_path, error, paranoid, seccomp, finding, fix):
    files = {"proc/self/status": f"Name:\tgharial\nSeccomp:\t{seccomp}\n"}
    if paranoid is not None:
        files["proc/sys/kernel/perf_event_paranoid"] = f"{paranoid}\n"
    root, faults = machine(tmp_path, files), with_faults(f"perf_event_open fail={error}")
    check = checks_of(*root, **faults)["perf on own processes"]
    assert check["result"] == "failed"
    assert finding in check["finding"]
    assert fix in check["fix"]
    said = run("record", "-o", tmp_path / "cpu.apc", *root, "--", "true", status=None, **faults).stderr
    assert finding in said
    assert fix in said
    assert ("sysctl -w kernel.perf_event_paranoid=0" in said) == ("sysctl" in fix)


@pytest.mark.parametrize(
    ("paranoid", "last_capability", "named"),
    [(2, 40, "CAP_PERFMON"), (2, 38, "CAP_PERFMON"), (2, 37, "CAP_SYS_ADMIN"), (3, 40, "CAP_SYS_ADMIN")],
)
def test_the_capability_that_is_named_is_one_that_this_kernel_heeds(tmp_path, paranoid, last_capability, named):
    settings = {"perf_event_paranoid": paranoid, "cap_last_cap": last_capability}
    root = machine(tmp_path, {f"proc/sys/kernel/{name}": f"{value}\n" for name, value in settings.items()})
    check = checks_of(*root, **with_faults("perf_event_open fail=EACCES"))["perf system-wide"]
    assert check["fix"].endswith(f"give gharial {named}")


def test_hidden_kernel_addresses_name_their_setting(tmp_path):
    files = {
        "proc/kallsyms": "0000000000000000 T _text\n",
        "proc/sys/kernel/kptr_restrict": "2\n",
        "proc/sys/kernel/perf_event_paranoid": "1\n",
    }
    check = checks_of(*machine(tmp_path, files))["kernel symbols"]
    assert check["result"] == "limited"
    assert "`sysctl -w kernel.kptr_restrict=0`" in check["fix"]


def test_a_low_maximum_rate_is_obeyed_and_said(tmp_path):
    root = machine(tmp_path, {"proc/sys/kernel/perf_event_max_sample_rate": "250\n"})
    assert "perf_event_max_sample_rate=1009" in checks_of(*root)["maximum sample rate"]["fix"]
    result = record(tmp_path, *root, "--", THREE_QUARTERS, 400)
    assert "sampling at 250 Hz, not 1009" in notes(result)
    assert 70 < result["samples"] < 160


def test_a_kernel_without_newer_fields_still_gives_a_profile(tmp_path):
    unknown = "build_id=1", "read_format&16", "context_switch=1"
    faults = with_faults(";".join(f"perf_event_open {field} fail=EINVAL" for field in unknown))
    result = record(tmp_path, "--", THREE_QUARTERS, 200, **faults)
    assert_sampled_once(result, "hot", 150)
    assert "context switches are not recorded" in notes(result)


def test_a_refused_counter_costs_only_itself(tmp_path):
    faults = with_faults("perf_event_open type=1 config=6 fail=ENOENT")
    result = record(tmp_path, "-C", "PERF_COUNT_SW_PAGE_FAULTS*", "--", THREE_QUARTERS, 50, **faults)
    assert "PERF_COUNT_SW_PAGE_FAULTS_MAJ" in str(result["refused"])
    assert result["counters"]["PERF_COUNT_SW_PAGE_FAULTS_MIN"]["sum"] > 0
    assert result["samples"] > 0


def test_a_misspelt_fault_is_an_error():
    assert "pdi" in run("list", status=1, **with_faults("perf_event_open pdi=1 fail=EIO")).stderr
