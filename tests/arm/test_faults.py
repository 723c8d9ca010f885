"""What only a kernel of our own allows: a machine with 256 MB, and a wall clock that is stepped."""

import re

import harness
import pytest
from cpu_support import samples_in
from recorder import reads_and_emitted
from rig import ARCHITECTURES, boot, build_of

CLOCK_REALTIME = 0
DAY = 86_400
SECONDS = 4
STATE = "cd /sys/kernel/tracing; ls instances; cat tracing_on current_tracer trace_clock set_event kprobe_events"
ON_THE_WALL_CLOCK = f"""
    providers:
      scripted: {{rate: 100, options: {{clock: {CLOCK_REALTIME}, report_calls: true}}}}
"""


def stepping(*days):
    steps = "".join(f"date -s @$(($(date +%s) + {day * DAY})); calls_and_marks 30; sleep 0.3\n" for day in days)
    flags = "--board /payload/wall.yaml --plugin-dir /payload/plugins --kernel no -e syscall/getppid"
    return f"""date -s @{1000 * DAY}
        cat >load <<'END'\n{steps}three_quarters 100; exec sleep 600\nEND
        gharial record {flags} -t {SECONDS} -C scripted_value,Linux_meminfo_memfree,hwmon_nvme* -- sh load
        date +%s >clock"""


STEPS = {
    "before": STATE,
    "small": """grep MemTotal /proc/meminfo
        gharial record -a -e sched -- sh -c 'three_quarters 300 & three_quarters 300; wait; cat /proc/$PPID/status'""",
    "forward": stepping(1, 365),
    "back": stepping(-1, -365),
    "after": STATE,
    "killer": "dmesg | grep -ci 'out of memory' || true",
}


@pytest.fixture(scope="module", params=ARCHITECTURES)
def guest(request, tmp_path_factory):
    files = {
        "wall.yaml": ON_THE_WALL_CLOCK,
        "plugins/scripted.so": build_of(request.param) / "tests/plugins/scripted.so",
    }
    folder = tmp_path_factory.mktemp("guest")
    return boot(folder, STEPS, arch=request.param, icount=True, memory_mib=256, files=files)


def test_a_system_wide_capture_fits_in_256_mb(guest):
    step = guest["small"]
    assert int(re.search(r"MemTotal:\s*(\d+)", step.succeeded().stdout)[1]) < 256 << 10
    figures = step.report()
    assert (figures["complete"], figures["lost"]) == (True, 0)
    assert samples_in(figures, "hot") > 0 and figures["events"]["sched/sched_switch"] > 0
    assert figures["counters"]["Linux_meminfo_memavailable"]["min"] > 0
    assert guest["killer"].succeeded().stdout == "0\n"


@pytest.mark.parametrize("step, days", [("forward", 1366), ("back", 634)])
def test_a_stepped_clock_moves_nothing_in_the_capture(guest, step, days):
    figures = guest[step].report()
    assert int((guest[step].folder / "clock").read_text()) // DAY == days
    assert figures["complete"] and figures["end"]["kind"] == "time_limit"
    assert SECONDS * 1e9 <= figures["duration_ns"] < 60e9
    assert figures["events"]["raw_syscalls/sys_enter"] == 61 and samples_in(figures, "hot") > 0
    for name, counter in figures["counters"].items():
        assert 0 <= counter["first_ns"] < 1e9 and abs(counter["last_ns"] - figures["duration_ns"]) < 1e9, name

    # A value that is stamped between a step and the next look at the clock is out of range, and is counted.
    stored, lost = figures["counters"]["scripted_value"]["values"], figures["lost"]
    assert lost <= 2 and stored + lost == reads_and_emitted(figures, "scripted")[1]
    late = harness.report(guest[step].folder / "gharial.apc", "--from", SECONDS / 2)
    assert 0.3 < late["counters"]["scripted_value"]["values"] / stored < 0.7


def test_the_kernel_is_left_as_found(guest):
    assert guest["after"].succeeded().stdout == guest["before"].succeeded().stdout
