"""The annotation library, in real programs under a real recorder."""

import os
import signal
import time
from pathlib import Path

import library_support as link
import pytest
from annotate_client import marker_counts, span_totals
from gatord_support import private_network
from harness import BUILD, PROGRAMS, SANITIZERS, STOCK_PROVIDERS, apc_check, needs_root, run, run_json, wait_until
from installed import can_unshare
from library_support import ANNOTATED, HandMadeProgram, Program, Site, span_counts, stopped
from recorder import Recorder, notes

pytestmark = pytest.mark.skipif("annotate" not in STOCK_PROVIDERS, reason="the annotate provider is not built")
needs_namespaces = pytest.mark.skipif(not can_unshare(), reason="namespaces are not allowed here")


@pytest.fixture
def site(tmp_path, monkeypatch):
    return Site(tmp_path, monkeypatch)


def values_of(figures, name):
    counter = figures["counters"][name]
    return counter["values"], counter["sum"]


@pytest.mark.parametrize("isolation", ["host", "process"])
def test_spans_markers_and_counters_reach_the_report(site, isolation):
    steps = ["begin outer", "begin nap", "sleep 30", "end", "spans inner 5000", "end", "mark here 3", "count Up 100"]
    figures = site.record(ANNOTATED, *steps, "define-level Depth", "level - -7", isolation=isolation)
    assert span_counts(figures) == {"outer": 1, "nap": 1, "inner": 5000}
    total = {span["name"]: span["total_ns"] for span in figures["spans"]}
    assert total["nap"] >= 30e6 and total["nap"] + total["inner"] <= total["outer"] <= figures["duration_ns"]
    assert marker_counts(figures) == {"here": 3}
    assert values_of(figures, "Test: Up") == (100, 5050) and values_of(figures, "Test: Depth") == (1, -7)
    assert figures["lost"] == 0 and figures["notes"] == [] and not any(site.sockets.iterdir())


def test_guards_end_their_spans_when_an_exception_passes(site):
    figures = site.record(PROGRAMS / "annotated_scopes")
    assert span_counts(figures) == {"whole": 1, "throw_if_odd": 10, "inner": 10}
    assert not any("unfinished" in span for span in figures["spans"])
    assert values_of(figures, "Test: Thrown") == (5, 5)


def test_every_macro_of_arms_header_works(site):
    figures = site.record(PROGRAMS / "annotated_macros")
    totals = span_totals(figures)
    texts = {("Pipeline: Main", "plain"), ("Pipeline: Main", "red"), ("Pipeline: Stage", "parse")}
    jobs = {("Jobs: Root", "first"): (1, 100), ("Jobs: Root", "second"): (1, 200)}
    jobs |= {("Jobs: Root / Child", "third"): (1, 300), ("Jobs: Root / Child", "fourth"): (1, 400)}
    assert set(totals) == {*texts, ("Pipeline: Stage", "draw"), *jobs} and jobs.items() <= totals.items()
    assert marker_counts(figures) == {"": 2, "begin": 1, "end": 1}
    assert [image["text"] for image in figures["images"]] == ["tile"]
    sums = {name: counter["sum"] for name, counter in figures["counters"].items()}
    assert sums == {"Net: Sent": 5_000_000_000, "Queue: Depth": -3, "Net: Cost": 125, "Queue: Load": 5}
    assert figures["lost"] == 0


def test_times_of_every_width_are_packed_rightly(site):
    lengths = {2**bits - less for bits in range(1, 33) for less in (0, 1)}
    spans = site.record(ANNOTATED, "jobs")["spans"]
    assert {span["name"]: span["max_ns"] for span in spans} == {str(length): length for length in lengths}


def test_the_independent_checker_reads_the_messages(site):
    site.record(PROGRAMS / "annotated_macros")
    assert len(apc_check(site.folder / "a.apc")["annotations"]) == 15  # no macro makes an activity switch


def test_an_image_of_many_records_arrives_and_one_larger_than_the_buffer_is_counted(site):
    with site.recording() as recorder, Program() as program, stopped(recorder.process):
        program.do("image fits 300001", "image huge 2000000")
    figures = site.report()
    assert [(image["text"], image["bytes"]) for image in figures["images"]] == [("fits", 300001)]
    assert figures["lost"] == 1


def test_threads_that_come_and_go_keep_their_own_spans(site):
    figures = site.record(ANNOTATED, "threads first 64", "threads second 16", "spans main")
    assert span_counts(figures) == {"first": 6400, "second": 1600, "main": 1} and figures["lost"] == 0
    assert span_counts(site.report("--thread", "second")) == {"second": 1600}


def test_what_is_too_deep_is_counted_and_a_long_name_is_cut(site):
    figures = site.record(ANNOTATED, "end", "nest deep 70", "spans " + "n" * 2000, "end", "spans after")
    assert span_counts(figures) == {"deep": 64, "n" * 1024: 1, "after": 1} and figures["lost"] == 6


def test_every_event_is_stored_or_counted_while_the_ring_wraps(site):
    steps = [step for size in range(1, 40) for step in (f"spans {'s' * size} 2000", "mark m 500", "sleep 2")]
    figures = site.record("env", "GHARIAL_ANNOTATE_BUFFER=64K", ANNOTATED, *steps)
    stored = sum(span_counts(figures).values()) + marker_counts(figures)["m"]
    assert stored + figures["lost"] == 39 * 2500
    assert set(span_counts(figures)) <= {"s" * size for size in range(1, 40)}
    assert not any("damaged" in note for note in notes(figures, "annotate"))


def test_a_stalled_recorder_never_blocks_the_program_and_drops_are_counted(site):
    with site.recording() as recorder, Program() as program:
        with stopped(recorder.process):
            program.do("begin outer", "spans flood 1000000", "end")
        recorder.await_line("GHARIAL_ANNOTATE_BUFFER")
    figures = site.report()
    counts = span_counts(figures)
    assert 25_000 < counts["flood"] < 27_000 and counts["flood"] + figures["lost"] == 1_000_000
    assert counts["outer"] == 1 and not any("unfinished" in span for span in figures["spans"])


def test_a_burst_larger_than_the_agents_own_buffer_is_kept(site):
    # The least buffer, so that even a sanitized agent reads many times as much before its time to stop runs out.
    spans = 20_000 if "thread" in SANITIZERS else 60_000
    burst = ["env", "GHARIAL_ANNOTATE_BUFFER=16M", ANNOTATED, f"spans burst {spans}"]
    figures = site.record(*burst, rules={"buffer": "256K"})
    assert span_counts(figures) == {"burst": spans} and figures["lost"] == 0


@pytest.mark.parametrize("state", ["off", "recording", "full"])
def test_an_event_makes_no_system_call(site, state):
    """The library's one lock makes calls of its own, to block signals."""

    def write_without_calls(*first_steps):
        with Program() as program:
            program.do("define-level Depth", *first_steps, "forbid")
            assert program.do("spans s 2000", "mark m 2000", "level - 5") == (state != "off")
            print("call", file=program.process.stdin, flush=True)
            assert program.process.wait(60) == -signal.SIGSYS

    if state == "off":
        return write_without_calls()
    with site.recording() as recorder, stopped(recorder.process):
        write_without_calls("spans first 100000" if state == "full" else "spans first")
    assert span_counts(site.report()).get("s") == (2000 if state == "recording" else None)


def test_a_child_of_fork_has_its_own_ring_and_its_parents_counters(site):
    steps = ["define-level Depth", "level - 1", "spans before", "fork", "spans child 10", "level - 2", "fork"]
    figures = site.record(ANNOTATED, *steps, "spans grandchild")
    assert span_counts(figures) == {"before": 1, "child": 10, "grandchild": 1, "parent": 2}
    pids = {span["name"]: set(span["pids"]) for span in figures["spans"]}
    assert pids["parent"] == pids["before"] | pids["child"] and len(pids["parent"] | pids["grandchild"]) == 3
    assert values_of(figures, "Test: Depth") == (2, 3) and figures["lost"] == 0


def test_what_was_written_before_a_crash_is_kept(site):
    with site.recording() as recorder, stopped(recorder.process):
        steps = ["count Up 3", "spans done 100", "begin fatal", "mark last", "crash"]
        run(*steps, program=ANNOTATED, status=-signal.SIGKILL)
    figures = site.report()
    assert span_counts(figures) == {"done": 100, "fatal": 1} and marker_counts(figures) == {"last": 1}
    assert [span["name"] for span in figures["spans"] if "unfinished" in span] == ["fatal"]
    assert values_of(figures, "Test: Up") == (3, 6)


def test_a_late_recorder_gets_the_definitions_and_nothing_half_done(site):
    with Program() as program:
        assert not program.do("define-level Depth", "channel Stage", "level - 1", "spans early", "begin across")
        with site.recording("-p", program.process.pid):
            program.wait_for(True)
            program.do("spans late 2", "end", "level - 5", "text parse", "text")
        program.wait_for(False)
    figures = site.report()
    assert span_counts(figures) == {"late": 2, "parse": 1} and ("Stage", "parse") in span_totals(figures)
    assert values_of(figures, "Test: Depth") == (1, 5) and figures["lost"] == 0


def test_a_program_outlives_a_killed_recorder_and_meets_the_next(site):
    with Program() as program:
        with Recorder(site.folder / "killed.apc", *site.flags()) as killed, stopped(killed.process):
            assert program.do("define-level Depth", "begin across", "spans first 100000")
            killed.process.kill()
        program.do("spans unheard 100000")
        program.wait_for(False)
        (dead,) = site.sockets.iterdir()
        with site.recording():
            program.wait_for(True)
            program.do("spans second 3", "end", "level - 4")
            assert not dead.exists()
    figures = site.report()
    assert span_counts(figures) == {"second": 3} and values_of(figures, "Test: Depth") == (1, 4)
    assert figures["lost"] == 0


def test_two_recorders_each_get_everything(site):
    with site.recording(name="a"), Program() as program:
        with site.recording(name="b"):
            program.do("spans both 1000")
        program.do("spans one 10")
    assert span_counts(site.report(name="a")) == {"both": 1000, "one": 10}
    assert span_counts(site.report(name="b")) == {"both": 1000}


def write_while_one_recorder_is_stopped(program):
    """Four times what a ring of 64K holds, at a pace that the other recorder can follow."""
    program.do("spans paced")

    def is_read():
        return program.shared_words(link.HEAD, 1)[0] in program.shared_words(link.TAIL, 2)

    def is_answer_heard():
        tasks = Path(f"/proc/{program.process.pid}/task").iterdir()
        return any("(gharial-link) S" in (task / "stat").read_text() for task in tasks)

    wait_until(lambda: is_read() and is_answer_heard(), "the running recorder to answer")
    for _ in range(8):
        program.do("spans paced 800")
        wait_until(is_read, "the ring to be read")


@pytest.mark.parametrize("is_wanted", [False, True])
def test_a_stopped_recorder_that_never_answered_costs_another_nothing(site, is_wanted):
    with Program() as other, Program(GHARIAL_ANNOTATE_BUFFER="64K") as program:
        target = program if is_wanted else other
        with site.recording(name="a"), site.recording("-p", target.process.pid, name="b") as slow:
            with stopped(slow.process):
                write_while_one_recorder_is_stopped(program)
            if is_wanted:
                slow.await_line("too slow to answer")
                wait_until(lambda: all(program.shared_words(link.TICKET, 2)), "a new seat")
            program.do("spans after")
    first, second = site.report(name="a"), site.report(name="b")
    assert span_counts(first) == {"paced": 6401, "after": 1} and first["lost"] == 0
    assert (span_counts(second), second["lost"]) == (({"after": 1}, 1) if is_wanted else ({}, 0))


def test_a_program_without_standard_streams_does_not_print_into_the_librarys_descriptors(site):
    figures = site.record("sh", "-c", 'exec "$@" <&- >&- 2>&-', "sh", ANNOTATED, "spans s 10", "print x", "spans s 10")
    assert span_counts(figures) == {"s": 20} and figures["lost"] == 0


def test_a_program_that_is_no_target_is_turned_away(site):
    with Program() as target, Program() as other, site.recording("-p", target.process.pid):
        other.do("spans other")
        other.wait_for(False)
        assert target.do("fork", "spans child")
    figures = site.report()
    assert span_counts(figures) == {"child": 1} and figures["lost"] == 0


def test_descendants_that_have_ended_or_become_daemons_are_targets(site):
    script = f"""sh -c '"$0" "spans brief"; true' {ANNOTATED}; {ANNOTATED} orphan "spans daemon" | cat"""
    shell = f"read go; {script}; echo off; read go"
    with (
        Program("sh", "-c", shell) as program,
        site.recording("-p", program.process.pid) as recorder,
        stopped(recorder.process),
    ):
        program.do("go")
    assert span_counts(site.report()) == {"brief": 1, "daemon": 1}


@needs_root
def test_a_cgroup_chooses_the_programs(site):
    tops = [top for top in (Path("/sys/fs/cgroup"), Path("/sys/fs/cgroup/unified")) if os.access(top, os.W_OK)]
    tops = [top for top in tops if (top / "cgroup.controllers").exists()]
    if not tops:
        pytest.skip("no cgroup v2 hierarchy can be written")
    group = tops[0] / f"gharial-library-{os.getpid()}"
    group.mkdir()
    try:
        with Program() as member, Program() as other, site.recording("--cgroup", group):
            (group / "cgroup.procs").write_text(str(member.process.pid))
            other.do("spans other")
            other.wait_for(False)
            member.do("spans member")
    finally:
        group.rmdir()
    assert span_counts(site.report()) == {"member": 1}


@needs_namespaces
def test_a_container_needs_only_the_folder_mounted_and_its_ids_are_translated(site):
    site.sockets.mkdir(parents=True)
    script = """mount -t tmpfs none /run && mkdir -p /run/gharial/annotate &&
        mount --bind -o ro "$1" /run/gharial/annotate && cp "$2" /run && mount -t tmpfs none /tmp &&
        exec env -i setpriv --reuid 65534 --regid 65534 --clear-groups /run/annotated"""
    unshare = ["unshare", "--mount", "--net", "--ipc", "--pid", "--kill-child", "--mount-proc"]
    with Program(*unshare, "sh", "-c", script, "sh", site.sockets, ANNOTATED) as program:
        assert not program.do("spans early")
        pid = int(Path(f"/proc/{program.process.pid}/task/{program.process.pid}/children").read_text())
        with site.recording():
            program.wait_for(True)
            program.do("spans main", "thread helper")
            tasks = Path(f"/proc/{pid}/task")
            (tid,) = [task.name for task in tasks.iterdir() if (task / "comm").read_text() == "helper\n"]
    assert {span["name"]: span["pids"] for span in site.report()["spans"]} == {"main": [pid], "helper": [pid]}
    assert span_counts(site.report("--thread", tid)) == {"helper": 100}


def test_a_program_that_replaces_our_descriptors_is_unharmed_and_heard_again(site):
    with site.recording(), Program() as program:
        program.do("define-level Depth", "sleep 50", "close")
        links = Path(f"/proc/{program.process.pid}/fd")
        wait_until(lambda: len(list(links.iterdir())) >= 66 and program.do("ask"), "a new link")
        program.do("spans after", "level - 3")
        assert len({os.readlink(links / str(fd)) for fd in (1, *range(3, 64))}) == 1
    figures = site.report()
    assert span_counts(figures) == {"after": 1} and values_of(figures, "Test: Depth") == (1, 3)


def test_the_librarys_thread_does_not_keep_a_program_alive(site):
    run("spans s", "leave", program=ANNOTATED, timeout=30)


def test_either_side_can_turn_it_off(site):
    assert span_counts(site.record("env", "GHARIAL_ANNOTATE=0", ANNOTATED, "spans s")) == {}
    assert span_counts(site.record(ANNOTATED, "spans s", library=False, socket=f"gharial-test-{os.getpid()}")) == {}


def test_a_runtime_directory_may_be_too_long_for_an_address(site, monkeypatch):
    monkeypatch.setenv("GHARIAL_RUNTIME_DIR", str(site.folder / ("long" * 30)))
    assert span_counts(site.record(ANNOTATED, "spans s")) == {"s": 1}


def test_doctor_says_where_programs_look_or_why_they_cannot(site, monkeypatch):
    def finding():
        (check,) = [one for one in run_json("doctor", *site.flags())["checks"] if one["name"] == "annotation library"]
        return check["finding"]

    assert str(site.sockets) in finding() and not any(site.sockets.iterdir())
    monkeypatch.setenv("GHARIAL_RUNTIME_DIR", str(site.folder / "missing/run"))
    assert "no runtime directory" in finding()


def test_under_gatords_name_spans_become_channels(site):
    command = ["-o", site.folder / "a.apc", *site.flags(), "--app", ANNOTATED, "begin outer", "spans inner 3", "end"]
    with private_network():
        run(*command, program=BUILD / "bin/gatord")
    counts = {key: count for key, (count, _) in span_totals(site.report()).items()}
    assert counts == {("Spans: Depth 1", "outer"): 1, ("Spans: Depth 2", "inner"): 3}


@pytest.mark.parametrize("begin, end", [("begin", "end"), ("text", "text")], ids=["span", "ANNOTATE"])
def test_a_long_span_triggers_a_dump_that_holds_it(site, begin, end):
    flight = ["--flight", "30", "--trigger", "span:fr* > 500ms", "--trigger", "span:absent > 1ms"]
    with site.recording(*flight) as recorder, Program() as program:
        program.do(f"{begin} other", "sleep 550", end, "spans frame 10", f"{begin} frame", "sleep 550", end)
        recorder.await_line("span frame took")
    assert sorted(path.name for path in site.folder.glob("*.apc")) == ["a-1.apc", "a.apc"]
    spans = site.report(name="a-1")["spans"]
    assert max(span["max_ns"] for span in spans if span["name"] == "frame") >= 550e6
    assert sum(span["count"] for span in spans) == 12
    assert "span other" not in recorder.said() and "no span was named absent" in recorder.said()


@pytest.mark.parametrize("trigger", ["span:frame", "span: > 1ms", "span:frame > soon"])
def test_a_bad_span_trigger_is_refused(site, trigger):
    result = run("record", "-o", site.folder / "a.apc", *site.flags(), "--trigger", trigger, "--", "true", status=None)
    assert result.returncode != 0 and "--trigger" in result.stderr and "such as" in result.stderr


def test_a_dump_has_the_definitions_from_before_its_window(site):
    with site.recording("--flight", "1"), Program() as program:
        program.do("define-level Depth", "spans old", "sleep 1800", "level - 9", "spans new")
    figures = site.report()
    assert [(span["queue"], span["name"]) for span in figures["spans"]] == [("Spans", "new")]
    assert values_of(figures, "Test: Depth") == (1, 9)


def test_dumps_keep_the_samplers_definitions_for_as_long_as_their_program_lives(site):
    def define(program, definitions):
        program.memory[link.DEFINITIONS : link.DEFINITIONS + len(definitions)] = definitions
        program.set(link.DEFINITION_BYTES, len(definitions))
        assert program.greet()

    with site.recording("--flight", "1") as recorder, HandMadeProgram(site) as living:
        define(living, link.record(0x1FF, 0, b"of the living"))
        with HandMadeProgram(site) as ended:
            define(ended, link.record(0x1FF, 0, b"of the ended" * 1000) * 200)
        for number in range(1, 40):
            time.sleep(0.7)
            recorder.process.send_signal(signal.SIGUSR1)
            recorder.await_line(f"a-{number}.apc")
            dump = (site.folder / f"a-{number}.apc/0000000000").read_bytes()
            assert b"GHARIAL-SAMPLER 1\n" in dump and b"of the living" in dump
            if b"of the ended" not in dump:
                break
    assert b"of the ended" not in dump
