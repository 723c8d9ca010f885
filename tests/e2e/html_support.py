"""Captures whose pages the tests know, and the fixture that opens them."""

import re

import pytest
from capture_builder import (
    CALLCHAIN,
    IDENTIFIER,
    IP,
    KERNEL,
    KERNEL_CONTEXT,
    TID,
    TIME,
    Capture,
    comm,
    figures_of,
    raw,
    sample,
    switch,
    tools,
)

browser = pytest.importorskip("browser", reason="needs python3-selenium")

MS = 1_000_000
SWITCH_ID = 5


@pytest.fixture(scope="module", name="driver")
def driver_fixture():
    if not browser.is_installed():
        pytest.skip("needs chromium and chromedriver")
    with browser.chromium() as driver:
        yield driver


@pytest.fixture(name="view")
def view_fixture(driver, tmp_path):
    """Opens the page of a capture or of its folder. Any error or warning in the browser fails the test."""

    def view(capture, *arguments, theme="light"):
        folder = capture.write(tmp_path / "test.apc") if isinstance(capture, Capture) else capture
        tools("report", folder, "--html", tmp_path / "page.html", *arguments)
        page = browser.Page(driver, tmp_path / "page.html", theme)
        page.figures = lambda *more: figures_of(folder, *arguments, *more)
        return page

    driver.get_log("browser")
    yield view
    complaints = [entry["message"] for entry in driver.get_log("browser")]
    assert not complaints, complaints


class Profiled(Capture):
    """Two seconds long. Its functions are the kernel's, which need no file."""

    def __init__(self, functions, off_cpu=False, **options):
        super().__init__(attributes=("perf.off_cpu", "1") if off_cpu else (), **options)
        self.addresses = {name: 0xFFFF0000 + 256 * index for index, name in enumerate([*functions, "end"])}
        self.kallsyms(b"".join(b"%x T %b\n" % (address, raw(name)) for name, address in self.addresses.items()))
        if off_cpu:
            fields = IDENTIFIER | IP | TID | TIME | CALLCHAIN
            self.event(50, [SWITCH_ID], fields, config=3, period=1, switch_records=True)

    def stack(self, path, time, tid=100, **options):
        """`path` has the outermost function first."""
        chain = [self.addresses[name] + 16 for name in reversed(path)]
        return sample(chain[0], [KERNEL_CONTEXT, *chain], tid=tid, time=time, mode=KERNEL, **options)

    def run(self, path, start, end, tid=100, cpu=0, step=2):
        """A sample in the middle of every `step` ms."""
        self.perf(*(self.stack(path, at * MS + step * MS // 2, tid) for at in range(start, end, step)), cpu=cpu)

    def wait(self, path, start, end, tid=100, preempted=False):
        self.perf(self.stack(path, start * MS - 1, tid, event_id=SWITCH_ID))
        self.perf(switch(True, tid=tid, time=start * MS, preempted=preempted), switch(False, tid=tid, time=end * MS))

    def poll(self, key, value_at, instance=0, task=0):
        """Every 100 ms. None is a gap."""
        for at in range(100, 2001, 100):
            if (value := value_at(at)) is None:
                self.own("gaps", at * MS, key, instance, task)
            else:
                self.values(at * MS, {key: value}, instance, task)


def two_threads(**options):
    """`main` parses for a second and then draws. `helper` walks, recursing, for the middle second, on CPU 1."""
    names = ["start", "load", "parse", "draw", "walk", "visit", "__schedule", "io_schedule", "futex_wait_queue"]
    capture = Profiled(names, **options)
    capture.perf(comm("main"), comm("helper", tid=101))
    capture.run(["start", "load", "parse"], 0, 1000)
    capture.run(["start", "draw"], 1000, 1800)
    capture.run(["start", "draw", "parse"], 1800, 2000)
    capture.run(["start", "walk", "visit", "walk", "visit", "walk"], 500, 1500, tid=101, cpu=1)
    return capture


def lane(name):
    return f'.lane[data-lane="{name}"]'


def number(text):
    return int(text.replace(",", ""))


def functions_shown(page):
    return sorted(
        (name, binary, number(own), number(total)) for name, binary, own, _, total, _ in page.all_rows("#functions")
    )


def functions_counted(figures):
    rows = figures["functions"] + figures["inlined"]
    return sorted((row["name"], re.sub(r"^/.*/", "", row["binary"]), row["self"], row["total"]) for row in rows)


def assert_same_totals(page, figures):
    assert page.text("#totals strong") == f"{figures['samples']:,} sample" + "s" * (figures["samples"] != 1)
    assert functions_shown(page) == functions_counted(figures)
