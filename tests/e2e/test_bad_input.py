"""A mistake gets one message and a failure, before the command runs or anything is written."""

import pytest
from harness import run, run_json, write_tree

NAMED_SLOT_EVENT = """<events>
<counter_set name="L3_cnt" count="2"/>
<category name="L3" counter_set="L3_cnt">
<event counter="L3_reads" event="0x1" title="L3" name="Reads"/>
</category></events>"""

LAUGHS = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30)
)

FILES = {
    "empty": "",
    "typo.yaml": "duration: 1\ncountres: [x]\n",
    "unknown.yaml": "counters:\n  - Linux_net_rx\n  - Linux_net_rz\n",
    "laughs.yaml": LAUGHS,
    "deep.yaml": "counters: " + "[" * 100_000,
    "both.yaml": "rotate: {every: 5}\nbuffer_mode: small\n",
    "rotated.yaml": "rotate: {every: 5}\n",
    "board.yaml": "providers:\n  hwmon: {enabeld: false}\n",
    "tight.yaml": "memory: 256K\n",
    "cut.xml": "<events>\n<category name='a'>\n",
    "slots.xml": NAMED_SLOT_EVENT,
    "regex.xml": "<events><category name='a'>\n<event counter='filesystem_x' path='/x' regex='('/></category></events>",
    "derived.xml": "<events><category name='a'><event counter='twice' formula='2 * Linux_net_rx'/></category></events>",
}


def assert_refused(tmp_path, arguments, expected, status=1):
    write_tree(tmp_path, FILES)
    result = run("record", *arguments, cwd=tmp_path, status=status)
    [message] = result.stderr.splitlines()
    assert message.startswith("gharial: ") and expected in message
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted(FILES)


@pytest.mark.parametrize(
    "arguments, expected",
    [
        ("--session missing", "missing: "),
        ("--session empty", "empty"),
        ("--session .", "directory"),
        ("--session /dev/zero", "/dev/zero"),
        ("--session typo.yaml", "typo.yaml:2: unknown key 'countres'; the nearest known key is 'counters'"),
        ("--session unknown.yaml", "unknown.yaml:3: unknown counter 'Linux_net_rz'; the nearest is 'Linux_net_r"),
        ("--session laughs.yaml", "laughs.yaml"),
        ("--session deep.yaml", "deep.yaml"),
        ("--session both.yaml", "cannot go with"),
        ("--session rotated.yaml --remote @nobody", "run it on the target"),
        ("--board missing", "missing: "),
        ("--board board.yaml", "board.yaml:2: unknown key 'enabeld'"),
        ("--board tight.yaml", "tight.yaml:1: memory is 256.0 KiB, but this capture's 4 buffers need"),
        ("-E cut.xml", "cut.xml:"),
        ("-E slots.xml", "slots.xml:4: "),
        ("-E regex.xml", "regex.xml:2: filesystem_x: "),
        ("-C nonsense", "unknown counter 'nonsense'"),
        ("-C nonsense*", "no counter matches 'nonsense*'"),
        ("-C Linux_net_rx:5", "takes no event code"),
        ("-p 2147483647", "there is no process 2147483647"),
        ("-o /proc/a.apc", "cannot create the capture /proc/a.apc"),
        ("-o missing/a.apc", "cannot create the capture missing/a.apc: No such file or directory"),
        ("--root missing", "--root missing: No such file or directory"),
        ("--plugin-dir empty", "--plugin-dir empty: Not a directory"),
        ("--set nobody.rate=1", "there is no provider 'nobody'"),
        ("--call-graph psychic", "cpu_pmu.call_graph must be one of"),
        ("--user no-such-user", "there is no such user"),
        ("--working-directory missing", "cannot run the command in missing"),
        ("--trigger nonsense>1", "unknown counter 'nonsense'"),
        ("-E derived.xml --trigger twice>1", "it is derived"),
    ],
)
def test_a_bad_flag_or_file(tmp_path, arguments, expected):
    assert_refused(tmp_path, [*arguments.split(), "--", "touch", "ran"], expected)


@pytest.mark.parametrize(
    "arguments, expected",
    [
        ("-F fast", "-F must be"),
        ("-F -1", "-F must be"),
        ("-t nan", "-t must be"),
        ("--poll-rate 0", "--poll-rate must be"),
        ("-p 0", "-p must be"),
        ("--set rate=1", "--set must be PROVIDER.OPTION=VALUE"),
        ("--buffer-mode huge", "--buffer-mode must be"),
        ("--buffer-mode small --flight 5", "cannot go with"),
        ("--flight 0", "--flight must be a time above 0"),
        ("--flight-memory 1K", "--flight-memory must be at least"),
        ("--trigger hot", "--trigger"),
        ("--frobnicate", "--frobnicate"),
    ],
)
def test_a_command_line_that_is_wrong_in_itself_exits_2(tmp_path, arguments, expected):
    assert_refused(tmp_path, [*arguments.split(), "--", "touch", "ran"], expected, status=2)


@pytest.mark.parametrize("verb", ["record", "list", "doctor", "serve", "top", "metrics", "report", "export", "diff"])
def test_every_command_exits_2_for_an_unknown_flag(tmp_path, verb):
    assert f"see gharial {verb} --help" in run(verb, "--frobnicate", cwd=tmp_path, status=2).stderr.replace("`", "")


def test_a_separator_without_a_command(tmp_path):
    assert_refused(tmp_path, ["--"], "no command follows --", status=2)


@pytest.mark.parametrize(
    "command, expected",
    [
        ([""], "command not found"),
        (["no-such-program"], "cannot run 'no-such-program': command not found"),
        (["./missing"], "cannot run ./missing: No such file or directory"),
        (["./empty"], "cannot run ./empty: Permission denied"),
        (["/usr"], "cannot run /usr: Is a directory"),
        (["\033[2J"], "\\x1b[2J"),
    ],
)
def test_a_command_that_cannot_run(tmp_path, command, expected):
    assert_refused(tmp_path, ["--", *command], expected)


def test_the_fix_for_a_slot_event_with_a_name_is_given_by_every_command(tmp_path):
    write_tree(tmp_path, FILES)
    for verb in ("list", "doctor"):
        said = run(verb, "-E", "slots.xml", cwd=tmp_path, status=1).stderr
        assert "slots.xml:4: " in said and "counter" in said.partition(":4:")[2] and "remove" in said


def test_a_counter_that_no_provider_takes_is_refused_by_name(tmp_path):
    write_tree(tmp_path, {"e.xml": "<events><category name='a'><event counter='vendor_x'/></category></events>"})
    said = run("record", "-E", "e.xml", "true", cwd=tmp_path).stderr
    assert "vendor_x is not recorded: no running provider takes this counter, which e.xml:1 defines" in said
    assert "vendor_x" in run_json("report", "gharial.apc", cwd=tmp_path)["refused"]
    assert "vendor_x is not listed" in run("list", "-E", "e.xml", cwd=tmp_path).stderr


def test_an_unknown_verb_and_help():
    assert "frobnicate" in run("frobnicate", status=2).stderr
    for arguments in ([], ["--help"], ["help"]):
        assert all(verb in run(*arguments).stdout for verb in ("record", "list", "doctor", "report"))
    assert "--poll-rate" in run("record", "--help").stdout
    assert run("--version").stdout.startswith("gharial ")
