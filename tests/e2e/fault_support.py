"""What the tests of faults share: a load of known size, and the checks that must hold after any fault."""

import json
import os
from pathlib import Path

import pytest
from ftrace_support import CALLS, instances_of
from harness import PROGRAMS, STOCK_PROVIDERS, run
from recorder import only_plugins, reads_and_emitted

ENTER, EXIT = "raw_syscalls/sys_enter", "raw_syscalls/sys_exit"
FAULTS = "PERF_COUNT_SW_PAGE_FAULTS"
STEADY = {"rate": 200, "options": {"report_calls": True}}

needs_kernel_providers = pytest.mark.skipif(
    not {"cpu_pmu", "ftrace"} <= set(STOCK_PROVIDERS), reason="cpu_pmu or ftrace is not built"
)


def providers(folder, stock, isolation="host", **plugins):
    """Flags that turn on only those stock providers and test plugins."""
    flags = only_plugins(folder, isolation, **plugins)
    board = json.loads(flags[1].read_text())
    board["providers"] |= {name: {"isolation": isolation} for name in stock}
    flags[1].write_text(json.dumps(board))
    return flags


def sampling_every_fault(folder, *counters):
    """Flags by which the kernel both counts the page faults and makes a sample of each."""
    others = "".join(f'<configuration counter="{name}"/>' for name in counters)
    path = folder / "configuration.xml"
    path.write_text(
        f'<configurations revision="3"><configuration counter="{FAULTS}" count="1"/>{others}</configurations>'
    )
    return ["--session", path, "--kernel", "no", "--set", "cpu_pmu.context_switches=no"]


def load(pages, calls):
    """A line for the shell that takes that many page faults, and calls getppid that many times."""
    return f"{PROGRAMS / 'faults_and_naps'} {pages} 0; {CALLS} {calls}"


def assert_no_value_is_skipped(*captures):
    """The provider `steady` gives the number of each read, so what is stored must be 1 to N."""
    counters = [figures["counters"]["steady_value"] for figures in captures]
    count = sum(counter["values"] for counter in counters)
    assert sum(counter["sum"] or 0 for counter in counters) == count * (count + 1) // 2
    assert max((counter["max"] or 0 for counter in counters), default=0) == count
    return count


def assert_values_add_up(figures, provider):
    stored, lost = figures["counters"][f"{provider}_value"]["values"], figures["providers"][provider]["lost"]
    assert stored + lost == reads_and_emitted(figures, provider)[1]


def assert_samples_add_up(figures, other_records):
    """The kernel's count of losses takes in those of `other_records`: forks, names, maps and exits."""
    lost = figures["providers"]["cpu_pmu"]["lost"]
    assert 0 <= figures["samples"] + lost - figures["counters"][FAULTS]["sum"] <= min(lost, other_records)


def assert_nothing_is_left(tracefs, pid):
    """An isolated provider's instance has another pid in its name, so the test's own ledger is read too."""
    assert not instances_of(tracefs, pid)
    runtime = Path(os.environ["GHARIAL_RUNTIME_DIR"])
    assert not [*runtime.rglob(f"{pid}[-_]*"), *runtime.rglob("*.alive")]
    assert not any(b"instances/" in ledger.read_bytes() for ledger in runtime.glob("ftrace/changes"))


def run_next_capture(folder, *flags):
    run("record", "--force", "-o", folder / "next.apc", *flags, "-F", 0, "-C", "", "--", "true")
