"""gatord's command line: what it refuses, and what it prints."""

import json
import os
import re
from xml.etree import ElementTree

import pytest
from gatord_support import BANNER, MEMFREE, Gatord
from harness import STOCK_PROVIDERS, write_tree

LONG_FLAGS = """allow-command app config-xml counters debug disable-kernel-annotations events-xml append-events-xml
    use-efficient-ftrace spe-sample-rate gpu-timeline help pid inherit probe-report exclude-kernel android-pkg
    capture-log android-activity metric-group activity-args num-pmu-counters output disable-cpu-onlining port pmus-xml
    wait-process sample-rate print session-xml system-wide max-duration trace call-stack-unwinding version app-cwd
    workflow stop-on-exit spe off-cpu-time mmap-pages smmuv3-model metric-mode"""
PROVIDERS_FLAGS = """sample-rate=low call-stack-unwinding=yes exclude-kernel=no off-cpu-time=yes inherit=poll
    use-efficient-ftrace=no num-pmu-counters=4 pmus-xml=x mmap-pages=8 spe-sample-rate=9 smmuv3-model=mmu-600 spe=x
    workflow=spe"""
LETTERS = "aAcCdDeEfFghiIJklLmMnNoOpPQrRsStTuvwWxXYZ"
WITHOUT_VALUE = "aAdDhJLTv"


@pytest.fixture
def gatord(tmp_path):
    return Gatord(tmp_path)


def refusal(gatord, *arguments, **board):
    """Were it to start a daemon after all, that would listen only in the test's folder."""
    result = gatord(*gatord.board(listen=[f"{gatord.folder}/socket"], **board), *arguments, status=1, timeout=60)
    assert "Gator ready" not in result.stdout
    assert sorted(path.name for path in gatord.folder.rglob("*")) == ["bin", "board.yaml", "gatord"]
    return result.stderr


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("stray", "'stray' is not a flag"),
        ("-z", "there is no flag '-z'"),
        ("--outptu x", "the nearest is --output"),
        ("--sp x", "could be any of --spe, --spe-sample-rate"),
        ("-S", "--system-wide needs a value"),
        ("--debug=yes", "--debug takes no value"),
        ("-S on", "--system-wide must be one of yes, no, not 'on'"),
        ("-O maybe", "--disable-cpu-onlining must be one of"),
        ("-r 99", "none, low, normal, high"),
        ("-t -1", "--max-duration must be"),
        ("-p 0", "from 1 to 65535"),
        ("-p 65536", "from 1 to 65535"),
        ("-p 8082", "kept for annotations"),
        ("-p 8083", "kept for annotations"),
        ("-i 1,x", "--pid must be"),
        ("-i ,", "--pid is empty"),
        ("--output=", "--output is empty"),
        ("-N 0", "--num-pmu-counters must be"),
        ("-Z 3", "power of two"),
        ("-F x", "--spe-sample-rate must be"),
        ("-I sometimes", "yes, no, poll, experimental"),
        ("-R pmus.xml", "--print must be one of"),
        ("-W all", "topdown, spe"),
        ("-o x -C a,A", "names 'A' twice"),
        ("-o x -C a -C a:1", "names 'a' twice"),
        ("-o x -C a_cnt0:zz", "decimal or hexadecimal"),
        ("-o x -X :inv", "must start with an id"),
        ("-o x -X a:events=64", "from 0 to 63"),
        ("-o x -X a:min_latency=4096", "from 0 to 4095"),
        ("-o x -X a:ops=JMP", "ld, st, b"),
        ("-o x -X a:often", "events, ops, min_latency, inv"),
        ("-o x -X a -X a", "names 'a' twice"),
        # Conflicts
        ("-o x -a", "--output cannot go with --allow-command"),
        ("-o x -p 8081", "--output cannot go with --port"),
        ("-o x -p uds", "--output cannot go with --port"),
        ("-o x -S no", "needs a process"),
        ("-o x -I yes", "needs a process"),
        ("-S no", "or --allow-command"),
        ("-s x", "--session-xml needs --output"),
        ("-C x", "--counters needs --output"),
        ("-M x", "--metric-group needs --output"),
        ("-W spe", "--workflow needs --output"),
        ("-X x", "--spe needs --output"),
        ("-Q x -A true", "--app cannot go with --wait-process"),
        ("-a -A true", "--app cannot go with --allow-command"),
        ("-o x -A", "--app needs a command"),
        ("-o x --app=true", "as separate words"),
        ("-o x -Ad true", "as separate words"),
        ("-o x -A no-such-program", "command not found"),
        ("-l p -A true", "--android-pkg cannot go with --app"),
        ("-l p -i 1", "--android-pkg cannot go with --pid"),
        ("-l p -Q x", "--android-pkg cannot go with --wait-process"),
        ("-l p -a", "--android-pkg cannot go with --allow-command"),
        ("-m A", "--android-activity needs --android-pkg"),
        ("--from-run-as", "--from-run-as needs --android-pkg"),
        ("-l p -n x", "--activity-args needs --android-activity"),
        ("-S yes -I no -a", "--inherit cannot go with --system-wide yes"),
        # What is lacking
        ("-g yes", "--gpu-timeline must be no or auto: gharial has no GPU timeline"),
        ("-g TRUE", "no GPU timeline"),
        ("--metric-mode strobing", "no strobing"),
        ("-o x -X a:inv:events=1 -X b", "one set of SPE filters"),
        ("-o x -i 0 -M no_such_group", "no metric in the group 'no_such_group'"),
        # Files and providers
        ("-E absent.xml", "absent.xml"),
        ("-o x -i 0 -P absent.xml", "--pmus-xml cannot be obeyed: cpu_pmu failed: absent.xml"),
        ("--set nobody.option=1", "there is no provider 'nobody'"),
        ("--root absent", "--root absent"),
        ("--plugin-dir absent", "--plugin-dir absent"),
        ("-p 9000", "`listen` allows no TCP address"),
        ("agent-perf", "is not a flag"),
    ],
)
def test_a_bad_line_exits_1_with_its_cause_and_makes_nothing(gatord, line, reason):
    assert reason in refusal(gatord, *line.split())


@pytest.mark.parametrize("flag", PROVIDERS_FLAGS.split())
def test_a_flag_that_no_provider_takes_is_refused(gatord, flag):
    off = {name: {"enabled": False} for name in STOCK_PROVIDERS}
    said = refusal(gatord, "-o", "x", "-i", 0, "-t", 0.01, f"--{flag}", providers=off)
    assert f"--{flag.partition('=')[0]} cannot be obeyed: no running provider" in said


def test_asking_for_less_needs_no_provider(gatord):
    board = gatord.board(providers={name: {"enabled": False} for name in STOCK_PROVIDERS})
    less = "-r none -u n -k 1 -Y false -f Y -g no -g auto --metric-mode ebs -D -O yes -p 8080"
    assert "warning" not in gatord.record(*board, *less.split()).stderr


def test_the_version_exits_1_and_the_help_0(gatord):
    banner = gatord("-v", status=1)
    assert banner.stdout.startswith(BANNER) and banner.stdout.split("\n")[2:] == ["", ""] and banner.stderr == ""
    build = gatord("-V", status=1)
    assert build.stdout == banner.stdout and "SRC_MD5" in build.stderr and "BUILD_ID" in build.stderr
    usage = gatord("--help").stdout
    assert usage.startswith(banner.stdout)
    assert set(re.findall(r"^ +(?:-\w )?--([\w-]+)", usage, re.M)) == {
        *LONG_FLAGS.split(),
        "board",
        "from-run-as",
        "plugin-dir",
        "root",
        "set",
    }


def test_every_letter_and_every_shortest_abbreviation_is_gatords(gatord):
    """Each is known by the name in its error."""
    for name, letter in zip(LONG_FLAGS.split(), [*LETTERS, None, None], strict=True):
        others = set(LONG_FLAGS.split()) - {name}
        starts = (name[:size] for size in range(1, len(name)))
        shortest = next((start for start in starts if not any(other.startswith(start) for other in others)), name)
        if letter and letter in WITHOUT_VALUE:
            assert f"--{name} " in gatord(f"--{shortest}=x", status=1).stderr
            continue
        for spelling in [f"--{shortest}"] + ([f"-{letter}"] if letter else []):
            assert f"--{name} needs a value" in gatord(spelling, status=1).stderr


def test_xml_is_printed_in_order_with_no_banner(gatord):
    mine = f'<event counter="filesystem_mine" path="{gatord.write("gauge", "1")}" title="Mine" name="Gauge"/>'
    events = gatord.write("mine.xml", f'<events><category name="Mine">{mine}</category></events>')
    printed = gatord("-E", events, "-R", "defaults.xml,COUNTERS.xml", "--print", "events.xml").stdout
    before, *texts = printed.split("<?xml")
    documents = [ElementTree.fromstring("<?xml" + text) for text in texts]
    assert before == "" and [each.tag for each in documents] == ["events", "counters", "configurations"]
    offered = {each.get("name") for each in documents[1].iter("counter")}
    assert {MEMFREE, "filesystem_mine"} <= offered & {each.get("counter") for each in documents[0].iter("event")}
    assert documents[2].get("revision") == "3"
    assert not any(each.get("counter").startswith(("Linux_", "filesystem_")) for each in documents[2])


def test_counters_and_workflows_are_printed_as_text(gatord):
    short, detailed = (gatord("-R", f"workflows,{what}").stdout for what in ("counters", "detailed-counters"))
    assert short.startswith(BANNER) and short.index(MEMFREE) < short.index("Workflows for --workflow")
    lines = [re.search(rf"{MEMFREE} +(.*)", text)[1] for text in (short, detailed)]
    assert lines[1].startswith(lines[0] + ". ")


def test_the_probe_report_is_written_beside_gatord(gatord):
    cpus = "sys/devices/system/cpu"
    parts = [0xD03, 0xD03, 0xD08]
    cpuinfo = "".join(f"processor : {n}\nCPU implementer : 0x41\nCPU part : {p:#x}\n\n" for n, p in enumerate(parts))
    files = {"proc/cpuinfo": cpuinfo, "system/build.prop": "", f"{cpus}/present": "0-2\n", f"{cpus}/online": "0-2\n"}
    files[f"{cpus}/cpu0/regs/identification/midr_el1"] = "0x00000000410fd034\n"
    result = gatord("-J", "--root", write_tree(gatord.folder / "root", files), "-o", "x")
    assert "Gator ready" not in result.stdout and not (gatord.folder / "x.apc").exists()
    probed = json.loads((gatord.home / "probe_report.json").read_text())
    assert (probed["os_type"], probed["supports_strobing"]) == ("android", "no")
    assert os.uname().release.startswith(probed["kernel_version"]) and probed["kernel_version"].count(".") == 2
    assert [cluster["cores"] for cluster in probed["cpu_topology"]["clusters"]] == [
        [
            {"id": 0, "name": "Cortex-A53", "cpu_id": "0x41d03", "midr": "0x410fd034"},
            {"id": 1, "name": "Cortex-A53", "cpu_id": "0x41d03", "midr": "0x410fd030"},
        ],
        [{"id": 2, "name": "Cortex-A72", "cpu_id": "0x41d08", "midr": "0x410fd080"}],
    ]


def test_the_probe_report_has_an_error_if_nothing_can_be_sampled(gatord):
    gatord("-J", *gatord.board(providers={"cpu_pmu": {"enabled": False}}))
    probed = json.loads((gatord.home / "probe_report.json").read_text())
    assert {"severity": "error", "message": "no running provider takes samples"} in probed["advice"]
    assert probed["supports_event_inherit"] == "no"
