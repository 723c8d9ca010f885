"""What the workstation's kernel may lack: kprobes, function_graph, synthetic events and Arm's system calls."""

from collections import Counter

import harness
import pytest
from rig import ARCHITECTURES, STATIC_GHARIAL, as_nobody, boot

FILES = {
    "state.sh": """cd /sys/kernel/tracing
        ls instances
        for file in tracing_on current_tracer trace_clock set_event kprobe_events synthetic_events set_ftrace_filter \
            set_ftrace_pid set_graph_function max_graph_depth trace_options events/kmem/rss_stat/trigger \
            set_graph_notrace set_ftrace_notrace set_ftrace_notrace_pid tracing_thresh options/sleep-time \
            options/funcgraph-irqs; do
            cat $file 2>/dev/null || true
        done""",
    "board.yaml": "providers: {cpu_pmu: {enabled: false}, system: {enabled: false}, hwmon: {enabled: false}}\n",
}
RECORD = "gharial record --board /payload/board.yaml"
STATE = "sh /payload/state.sh"
# It is called once for each getppid, and by nothing else here.
PROBED = {"arm64": "__arm64_sys_getppid", "armhf": "sys_getppid"}


def steps(function):
    def background(name, arguments):
        return f"""{RECORD} -o {name}.apc {arguments} 2>{name}.log & {name}=$!
            until grep -q 'gharial: recording' {name}.log; do kill -0 ${name}; sleep 0.1; done"""

    # It calls __task_pid_nr_ns, and so do others.
    graph = f"--set ftrace.graph_roots={function} --set ftrace.graph_filters={function},__task_pid_nr_ns"
    return {
        "before": f"echo 'p:theirs/mine {function}' > /sys/kernel/tracing/kprobe_events; {STATE}",
        "calls": f"{STATIC_GHARIAL} record --board /payload/board.yaml -e syscall/getppid,sched calls_and_marks 300",
        "probes": f"{RECORD} -e kspan/{function},kprobe/no_such_function calls_and_marks 300",
        "graph": f"{RECORD} -e function_graph,sched_process_fork {graph} calls_and_marks 30",
        "filtered": f"""{RECORD} {graph},nope,schedule:traceoff --set ftrace.graph_depth=1 calls_and_marks 30""",
        # One huge page would cross four steps at once.
        "rss": f"""echo never >/sys/kernel/mm/transparent_hugepage/enabled || true
            {RECORD} -e kmem/rss_stat dd if=/dev/zero of=/dev/null bs=8M count=1""",
        "overlap": f"""{background("first", f"-a -e kprobe/{function},print,rss_stat")}
            {RECORD} -a -e kprobe/{function},print,rss_stat calls_and_marks 30 /sys/kernel/tracing/trace_marker one
            calls_and_marks 60 /sys/kernel/tracing/trace_marker two
            kill -INT $first; wait $first""",
        "yield": f"""echo {function} > /sys/kernel/tracing/set_ftrace_filter
            echo function > /sys/kernel/tracing/current_tracer
            {RECORD} -e function_graph,syscall/getppid calls_and_marks 30
            cat /sys/kernel/tracing/current_tracer
            echo nop > /sys/kernel/tracing/current_tracer; echo > /sys/kernel/tracing/set_ftrace_filter""",
        "leftovers": f"""T=/sys/kernel/tracing
            echo {function} | tee $T/set_graph_notrace > $T/set_ftrace_notrace
            echo 1 > $T/set_ftrace_pid; echo $$ > $T/set_ftrace_notrace_pid; echo 1000000 > $T/tracing_thresh
            echo 0 | tee $T/options/sleep-time > $T/options/funcgraph-irqs
            {STATE} > before
            {RECORD} -a --set ftrace.graph_filters={function} sh -c \
                "calls_and_marks 30; cat $T/options/sleep-time $T/options/funcgraph-irqs"
            {STATE} > after
            for file in graph_notrace ftrace_notrace ftrace_pid ftrace_notrace_pid; do echo > $T/set_$file; done
            echo 0 > $T/tracing_thresh; echo 1 | tee $T/options/sleep-time > $T/options/funcgraph-irqs""",
        "their_instance": f"""T=/sys/kernel/tracing
            mkdir $T/instances/theirs; echo {function} > $T/instances/theirs/set_ftrace_filter
            echo function > $T/instances/theirs/current_tracer; echo 7 > $T/tracing_thresh
            {RECORD} {graph} cat $T/tracing_thresh
            echo 0 > $T/tracing_thresh; rmdir $T/instances/theirs""",
        "inherited": f"""T=/sys/kernel/tracing
            for option in block printk-msg-only; do echo 1 > $T/options/$option; done
            {RECORD} -e sched_process_fork --set ftrace.efficient_ftrace=no sh -c "cat $T/instances/*/trace_options"
            for option in block printk-msg-only; do echo 0 > $T/options/$option; done""",
        "switched_off": f"""echo 0 > /proc/sys/kernel/ftrace_enabled
            {RECORD} -e kprobe/{function} {graph} true
            echo 1 > /proc/sys/kernel/ftrace_enabled""",
        "after": STATE,
        "killed": f"""{background("dead", f"-a -e kspan/{function},rss_stat --set ftrace.graph_filters={function}")}
            kill -KILL $dead; wait $dead || true
            {STATE} > left; {RECORD} true; {STATE}""",
        "nobody": "chmod 777 .; " + as_nobody(f"{RECORD} -e sched true"),
    }


@pytest.fixture(
    scope="module",
    params=[*ARCHITECTURES, pytest.param("linux-image-6.12-arm64", marks=pytest.mark.full)],
)
def guest(request, tmp_path_factory):
    """Linux 6.1 has function_graph only in the top-level buffer, and 6.12 in instances too."""
    arch, kernel = ("arm64", request.param) if "linux" in request.param else (request.param, None)
    # The kernel takes seconds to match a function's name, so on the workstation's clock load would time it out.
    done = boot(
        tmp_path_factory.mktemp("guest"), steps(PROBED[arch]), arch=arch, kernel=kernel, icount=True, files=FILES
    )
    return done | {"function": PROBED[arch]}


def listed(step, pattern, capture="gharial.apc"):
    return harness.run_json("report", step.succeeded().folder / capture, "--list-events", "--event", pattern)


def test_the_static_agent_has_the_categories_and_this_architectures_system_calls(guest):
    figures = guest["calls"].report()
    assert [(call["name"], call["calls"]) for call in figures["syscalls"]] == [("getppid", 300)]
    assert figures["events"]["task/task_newtask"] == 2


def test_probes_pair_into_spans_and_a_refused_one_is_named(guest):
    figures, function = guest["probes"].report(), guest["function"]
    assert figures["events"] == {f"kprobes/{function}": 300, f"kretprobes/{function}": 300}
    assert [span["count"] for span in figures["spans"] if function in span["name"]] == [300]
    assert "kprobe/no_such_function is not recorded: the kernel refused the probe" in guest["probes"].stderr


def test_function_graph_keeps_to_its_root_and_filters(guest):
    entries = listed(guest["graph"], "funcgraph_entry")
    roots = [entry for entry in entries if entry["fields"]["depth"] == 0]
    assert len(roots) == 30 and all("getppid" in root["symbols"]["func"] for root in roots)
    # On 32-bit Arm the inner call is a tail call, which the kernel's own `trace` file does not show either.
    assert len(entries) == (30 if guest["function"] == PROBED["armhf"] else 60)
    assert guest["graph"].report()["events"]["sched/sched_process_fork"] == 2


def test_function_graph_keeps_to_its_depth_and_takes_no_commands(guest):
    step = guest["filtered"]
    assert step.report()["events"] == {"ftrace/funcgraph_entry": 30, "ftrace/funcgraph_exit": 30}
    assert "matches nope" in step.stderr and "'schedule:traceoff' is left out" in step.stderr


def test_function_graph_lifts_an_earlier_traces_limits_and_puts_them_back(guest):
    step = guest["leftovers"]
    entries = listed(step, "funcgraph_entry")
    assert sorted(Counter(entry["tid"] for entry in entries).values()) == [1, 10, 10, 10]  # the first is the shell
    assert step.stdout.split() == ["1", "1"]
    assert (step.folder / "after").read_text() == (step.folder / "before").read_text()


def test_an_instance_does_not_keep_the_options_that_it_inherits(guest):
    assert {"noblock", "noprintk-msg-only"} <= set(guest["inherited"].succeeded().stdout.split())


def test_the_switch_for_all_function_tracing_is_named(guest):
    said = guest["switched_off"].succeeded().stderr
    assert "function_graph is not recorded: kernel.ftrace_enabled is 0" in said and "silences probes" in said


def test_rss_stat_is_throttled(guest):
    if "hist" not in guest["before"].stdout:
        pytest.skip("this kernel has no histogram triggers")
    events = guest["rss"].report()["events"]
    assert list(events) == ["synthetic/rss_stat_throttled"] and 16 <= events["synthetic/rss_stat_throttled"] < 200


def test_overlapping_captures_each_get_their_probes_and_markers(guest):
    step, probe = guest["overlap"], f"kprobes/{guest['function']}"
    assert step.report()["events"][probe] == 30 and step.report(capture="first.apc")["events"][probe] == 90
    for capture, expected in (("gharial.apc", ["one"]), ("first.apc", ["one", "two"])):
        assert [event["fields"]["buf"].strip() for event in listed(step, "print", capture)] == expected


def test_someone_elses_tracer_keeps_running_and_events_are_still_recorded(guest):
    step = guest["yield"]
    assert "someone else" in step.stderr and step.stdout == "function\n"
    assert step.report()["events"] == {"raw_syscalls/sys_enter": 30, "raw_syscalls/sys_exit": 30}


def test_tracefs_is_as_before_even_after_a_kill(guest):
    before = guest["before"].succeeded().stdout
    assert "theirs/mine" in before and guest["after"].succeeded().stdout == before
    assert "p:gharial_" in (guest["killed"].folder / "left").read_text()
    assert guest["killed"].succeeded().stdout == before


def test_another_user_is_told_to_be_root(guest):
    assert "run as root" in guest["nobody"].succeeded().stderr


def test_the_threshold_of_a_tracer_in_someone_elses_instance_stays(guest):
    step = guest["their_instance"].succeeded()
    assert step.stdout == "7\n" and "someone else's instance runs a tracer" in step.stderr
