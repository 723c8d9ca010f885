"""Each finding of the page, where the data supports it and where it nearly does."""

import pytest
from capture_builder import comm, lost, mmap2, sample
from html_support import MS, Profiled, driver_fixture, lane, two_threads, view_fixture  # noqa: F401
from trace_builder import Trace


def kinds(page):
    return page.run("return [...document.querySelectorAll('#findings [data-kind]')].map((item) => item.dataset.kind)")


def follow(page, selector):
    """Clicks the one finding's link, which must bring `selector` into sight. Returns the selected seconds."""
    page.click("#findings a")
    script = """const box = arguments[0].getBoundingClientRect();
        return arguments[0].contains(document.elementFromPoint(box.left + 30, box.top + 8))"""
    assert page.run(script, page.find(selector))
    return [round(float(page.find(end).get_property("value") or "nan"), 2) for end in ("#from", "#to")]


def test_a_sound_capture_has_none(view):
    capture = two_threads()
    capture.provider(0, "mali", state=2, reason="no GPU")
    page = view(capture)
    assert page.texts("#findings strong") == ["Nothing stands out"] and page.rows("#providers")[0][1] == "unavailable"
    assert page.text("#findings p").endswith("It has no record of temperatures or waits for a CPU.")


@pytest.mark.parametrize(
    "celsius, late_hertz, busy_until, sensor, is_found",
    [
        (88, 1200, 2000, "cpu", True),
        (55, 1200, 2000, "cpu", False),
        (88, 1900, 2000, "cpu", False),
        (88, 1200, 1000, "cpu", False),
        (88, 1200, 2000, "nvme", False),
    ],
    ids=["throttled", "cool", "still fast", "idle", "hot disk"],
)
def test_a_busy_cpu_that_slows_while_it_is_hot(view, celsius, late_hertz, busy_until, sensor, is_found):
    capture = Profiled(["work"])
    capture.provider(0, "board")
    capture.run(["work"], 0, busy_until, cpu=2)
    heat = capture.counter(f"hwmon_zone_{sensor}", units="°C", multiplier=0.001, class_="absolute")
    clock = capture.counter("big_freq", title="Clock", name="Frequency", units="Hz", class_="absolute")
    capture.poll(heat, lambda at: 1000 * (celsius if at >= 1000 else 50))
    capture.poll(clock, lambda at: 10**6 * (late_hertz if 1200 <= at < 1800 else 2000), instance=2)
    page = view(capture)
    assert kinds(page) == ["thermal"] * is_found
    if is_found:
        assert "CPU 2 fell from 2 GHz to 1.2 GHz while it was busy, at up to 88 °C." in page.text("#findings p")
        assert follow(page, lane("big_freq")) == [1.2, 1.8]


@pytest.mark.parametrize(
    "device, state, is_found", [("cpufreq_cpu0", 3, True), ("cpufreq_cpu0", 0, False), ("gpu_fan", 3, False)]
)
def test_a_cooling_device_that_holds_the_machine_back(view, device, state, is_found):
    capture = two_threads()
    capture.provider(0, "hwmon")
    for name in [*(f"a{index}" for index in range(20)), f"hwmon_cooling_{device}"]:
        capture.poll(capture.counter(name, class_="absolute"), lambda at: state * (500 <= at < 1000))
    page = view(capture)
    assert kinds(page) == ["thermal"] * is_found
    if is_found:
        assert "25% of the capture, up to state 3" in page.text("#findings p")
        assert follow(page, lane(f"hwmon_cooling_{device}")) == [0.5, 1]


@pytest.mark.parametrize("wait, is_found", [(80, True), (10, False)])
def test_a_long_wait_in_the_run_queue(view, wait, is_found):
    trace = Trace()
    switch, wakeup = trace["sched/sched_switch"], trace["sched/sched_wakeup"]
    trace.cpu(
        (100 * MS, switch(0, prev_pid=0, next_pid=8, next_comm="hog")),
        (500 * MS, wakeup(8, pid=7, comm="audio")),
        ((500 + wait) * MS, switch(8, prev_pid=8, prev_comm="hog", prev_state=1, next_pid=7, next_comm="audio")),
        (700 * MS, switch(7, prev_pid=7, prev_comm="audio", prev_state=1, next_pid=0)),
    )
    page = view(trace.capture())
    assert kinds(page) == ["run-queue"] * is_found
    if is_found:
        assert "audio (7) was ready to run at 0.500 s, and waited 80 ms" in page.text("#findings p")
        assert follow(page, lane("cores")) == [0.5, 0.58]
        assert page.hover(lane("cores"))[1] == "hog (8) on CPU 0 for 480 ms"


@pytest.mark.parametrize("preempted", [True, False])
def test_a_long_preemption_in_an_off_cpu_profile(view, preempted):
    capture = two_threads(off_cpu=True)
    capture.wait(["start", "__schedule"], 100, 400, tid=101, preempted=preempted)
    assert kinds(view(capture)) == ["run-queue"] * preempted


@pytest.mark.parametrize("stalled, is_found", [(40, True), (10, False)])
@pytest.mark.parametrize("resource", ["cpu", "memory", "io"])
def test_pressure(view, resource, stalled, is_found):
    capture = two_threads()
    capture.poll(capture.counter(f"Linux_pressure_{resource}_some", units="s", multiplier=1e-3), lambda _: stalled)
    page = view(capture)
    assert kinds(page) == [f"{resource}-pressure"] * is_found
    if is_found:
        assert "40.0%" in page.text("#findings p")
        follow(page, lane(f"Linux_pressure_{resource}_some"))


@pytest.mark.parametrize("own_stream", [True, False], ids=["gharial", "gatord"])
def test_lost_data(view, own_stream):
    capture = two_threads(own_stream=own_stream)
    if own_stream:
        capture.provider(0, "cpu_pmu")
        capture.own("loss", 0, 500 * MS, 1, 1234)
    else:
        capture.perf(lost(1234))
    page = view(capture)
    assert kinds(page) == ["lost"] and "1,234 in the kernel" in page.text("#findings p")
    follow(page, lane("losses"))


@pytest.mark.parametrize("deep, is_found", [(300, True), (20, False)])
def test_stacks_cut_short(view, deep, is_found):
    capture = two_threads()
    capture.run(["walk"] * 127, 0, deep, tid=102, cpu=3, step=1)
    page = view(capture)
    assert kinds(page) == ["short-stacks"] * is_found
    if is_found:
        assert page.text("#findings p").startswith("16.7% of samples lack their outer frames: 300 reached")
        follow(page, "#profile")


@pytest.mark.parametrize("unnamed, is_found", [(500, True), (100, False)])
def test_code_without_names(view, unnamed, is_found):
    capture = two_threads()
    capture.perf(mmap2("/absent/libclosed.so", 0x1000, 0x1000, pid=7), comm("closed", pid=7))
    capture.perf(*(sample(0x1010, pid=7, time=at * MS) for at in range(1, unnamed + 1)), cpu=3)
    page = view(capture)
    assert kinds(page) == ["unnamed"] * is_found
    if is_found:
        follow(page, "#profile")
        assert page.text("#focus") == "[libclosed.so]" and page.texts("#totals span") == ["25.0% match"]


@pytest.mark.parametrize("restarted", [False, True])
def test_a_provider_that_failed_or_went_down(view, restarted):
    capture = two_threads()
    capture.provider(0, "npu", state=0 if restarted else 3, reason="" if restarted else "it crashed")
    if restarted:
        capture.own("queue", 0, -1, "outages")
        capture.own("span", 0, -1, 800 * MS, 200 * MS, 0, 0, "it crashed")
    page = view(capture)
    assert kinds(page) == ["provider"] and "it crashed" in page.text("#findings p")
    follow(page, "#providers")


def test_damage(view, tmp_path):
    page = view(two_threads().write(tmp_path / "cut.apc", end=None))
    assert kinds(page) == ["damage"]
    follow(page, "#messages")
