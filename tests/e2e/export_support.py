"""Captures to export, and the checks that an export holds the report's totals."""

import tarfile
from collections import Counter

import pytest
from capture_builder import USER_CONTEXT, comm, figures_of, mmap2, sample, series, switch, tools
from export_readers import Perfetto, Pprof, csv_rows
from harness import shared
from trace_builder import Trace

REFERENCE_CAPTURES = ["annotations", "app", "event-sampling", "ftrace", "live", "system-wide"]
MAIN, WORK, LEAF = 0x1010, 0x2010, 0x3010
SWITCH_ID = 5


def reference_capture(folder, name):
    with tarfile.open(shared(f"reference-captures/{name}.apc.tar.xz")) as archive:
        archive.extractall(folder)
    return folder / f"{name}.apc"


def add_code(capture):
    """Unnamed code is named after its map, so these need no binary."""
    capture.perf(*(mmap2(f"[{name}]", 0x1000 * i, 0x1000) for i, name in enumerate(["main", "work", "leaf"], 1)))
    capture.perf(comm("app"), comm("worker", tid=101))


def stack(time, *addresses, **options):
    return sample(addresses[0], [USER_CONTEXT, *addresses], time=time, **options)


def varied_capture():
    """Some of every kind of record, with nothing lost."""
    trace = Trace(attributes={"perf.off_cpu": "1"})
    marker, tick = trace["ftrace/print"], trace["test/tick"]
    trace.cpu(
        (1000, marker(buf="B|100|frame")),
        (1000, marker(buf="B|100|draw")),
        (2000, trace["raw_syscalls/sys_enter"](id=0)),
        (2500, trace["irq/irq_handler_entry"](irq=9, name="eth0")),
        (2700, trace["irq/irq_handler_exit"](irq=9)),
        (3000, trace["raw_syscalls/sys_exit"](id=0, ret=-2)),
        (4000, marker(buf="E|100")),
        (9000, marker(buf="E|100")),
    )
    trace.cpu(*((1000 * n, tick(tid=101, n=-n)) for n in range(1, 31)))
    capture = trace.capture()
    capture.provider(1, "npu")
    capture.event(50, [SWITCH_ID], 0x10027, config=3, period=1, switch_records=True)
    add_code(capture)
    capture.perf(
        switch(False, time=500),
        *(stack(1000 * n, LEAF, WORK, MAIN) for n in range(1, 6)),
        stack(6000, WORK, WORK, MAIN),
        stack(9900, WORK, MAIN, event_id=SWITCH_ID),
        switch(True, time=10_000),
        switch(False, time=30_000),
        switch(True, time=31_000, preempted=True),
    )
    capture.perf(
        switch(False, tid=101, time=700),
        stack(1500, WORK, tid=101),
        stack(20_000, MAIN, tid=101),
        switch(True, tid=101, time=40_000),
        cpu=1,
    )
    heat = capture.counter("npu_heat", provider=1, class_="absolute", units="C", multiplier=0.001)
    jobs = capture.counter("npu_jobs", provider=1)
    capture.own("instance", 1, heat, 1, "die")
    for time, value in [(1000, -1500), (2000, 42_000), (25_000, 43_500)]:
        capture.values(time, {heat: value, jobs: time // 1000})
        capture.values(time, {heat: value + 1}, instance=1)
    capture.own("gaps", 3000, heat, 1, 0)
    capture.own("queue", 1, 0, "compute")
    for time, duration, name in [(5000, 4000, "infer"), (1000, 6000, "infer"), (2000, 1000, "copy"), (9000, 0, "copy")]:
        capture.own("span", 1, 0, time, duration, 100, 101, name)
    return capture


def written(capture, path, end=50_000):
    """With the parts of the XML that only a strict reader asks for."""
    capture.write(path, end)
    document = (path / "captured.xml").read_text()
    (path / "captured.xml").write_text(
        document.replace("</captured>", '<target cores="4" sample_rate="1"/></captured>')
    )
    return path


def export(capture, kind, *flags, name=None):
    output = capture.parent / (name or f"export.{kind}")
    tools("export", capture, "--format", kind, "-o", output, *flags)
    return output


def table(capture, name, *flags):
    return csv_rows(tools("export", capture, "--format", "csv", "--table", name, "-o", "-", *flags).stdout)


def added_up(pairs):
    totals = Counter()
    for name, amount in pairs:
        totals[name] += amount
    return {name: amount for name, amount in totals.items() if amount}


def column(rows, key, field):
    return added_up((row[key], row[field]) for row in rows)


def off_cpu_of(figures):
    return added_up((figures["off_cpu"] or {}).get("by_reason", {}).items())


def spans_of(figures):
    return column(figures["spans"], "name", "count"), column(figures["spans"], "name", "total_ns")


def check_pprof(capture, figures, *flags):
    profile = Pprof(export(capture, "pprof", *flags))
    assert sum(values["samples"] for values, _, _ in profile.samples) == figures["samples"]
    own = profile.add_up("samples", lambda _, locations: [locations[0][-1][0]])
    assert own == column(figures["functions"], "name", "self")
    totals = profile.add_up("samples", lambda _, locations: {location[-1][0] for location in locations})
    shared_names = {name for name, count in Counter(each["name"] for each in figures["functions"]).items() if count > 1}
    for function in figures["functions"]:
        assert totals[function["name"]] == function["total"] or function["name"] in shared_names
    assert profile.add_up("samples", lambda labels, _: [int(labels["tid"])]) == column(
        figures["threads"], "tid", "samples"
    )
    if figures["off_cpu"]:
        assert profile.add_up("off_cpu", lambda labels, _: [labels.get("wait")]) == off_cpu_of(figures)
    return profile


def check_perfetto(capture, figures, *flags, start=0):
    trace = Perfetto(export(capture, "perfetto", *flags), start)
    assert len(trace.samples) == figures["samples"]
    assert Counter(each["tid"] for each in trace.samples) == column(figures["threads"], "tid", "samples")
    if not figures["inlined"]:
        assert Counter(each["stack"][-1] for each in trace.samples) == column(figures["functions"], "name", "self")
    for name, counter in figures["counters"].items():
        values = [
            value for track, pairs in trace.counters.items() if track.split(" [")[0] == name for _, value in pairs
        ]
        assert len(values) == counter["values"], name
        assert sum(values) == pytest.approx(counter["sum"] * counter["multiplier"]), name
    assert len(trace.slices_in("gap")) == sum(counter["gaps"] for counter in figures["counters"].values())
    spans = trace.slices_in("span")
    assert (Counter(each.name for each in spans), added_up((each.name, each.duration) for each in spans)) == spans_of(
        figures
    )
    assert added_up((each.name, each.duration) for each in trace.slices_in("off_cpu")) == off_cpu_of(figures)
    for category, rows in [("run_queue", "run_queue"), ("syscall", "syscalls")]:
        assert sum(each.duration for each in trace.slices_in(category)) == sum(row["total_ns"] for row in figures[rows])
    interrupts = trace.slices_in("irq") + trace.slices_in("softirq")
    assert sum(each.duration for each in interrupts) == sum(row["total_ns"] for row in figures["interrupts"])
    hits = Counter(event[3] for event in trace.kernel_events)
    for path, count in figures["events"].items():
        assert (hits[path] or hits[path.split("/")[-1]]) == count, path
    assert sum(each.arguments["count"] for each in trace.slices_in("loss")) == figures["lost"]
    return trace


def check_csv(capture, figures, *flags):
    rows = table(capture, "counters", *flags)
    for name, counter in figures["counters"].items():
        values = [row["value"] for row in rows if row["counter"] == name]
        assert (len(values) - values.count(""), values.count("")) == (counter["values"], counter["gaps"])
        assert sum(float(value or 0) for value in values) == pytest.approx(counter["sum"])
    assert sum(int(row["value"]) for row in rows if row["counter"] == "[lost]") == figures["lost"]
    own = column(figures["functions"], "name", "self")
    assert added_up((row["function"], int(row["self"])) for row in table(capture, "functions", *flags)) == own
    assert Counter(row["function"] for row in table(capture, "samples", *flags)) == own
    assert sum(int(row["samples"]) for row in table(capture, "threads", *flags)) == figures["samples"]
    waits = added_up((row["reason"], int(row["duration_ns"])) for row in table(capture, "waits", *flags))
    assert waits == off_cpu_of(figures)
    spans = [(row["name"], int(row["duration_ns"])) for row in table(capture, "spans", *flags)]
    assert (Counter(name for name, _ in spans), added_up(spans)) == spans_of(figures)
    assert Counter(row["event"] for row in table(capture, "events", *flags)) == figures["events"]


def check_apc(capture, figures, name="plain.apc"):
    plain = export(capture, "apc", name=name)
    copied = figures_of(plain)
    assert copied["damage"] == figures["damage"] and not copied["providers"]
    for field in ("samples", "samples_by_event", "functions", "events"):
        assert copied[field] == figures[field], field
    for counter, expected in figures["counters"].items():
        if isinstance(expected["sum"], int):
            assert series(copied["counters"][counter]) == series(expected), counter
    return plain


def check_totals(capture, *flags):
    figures = figures_of(capture, *flags)
    for check in (check_pprof, check_perfetto, check_csv):
        check(capture, figures, *flags)
    return figures
