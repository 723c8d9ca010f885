"""The installed man pages and shell completion cover every verb and flag in --help."""

import functools
import re
import shlex
import shutil

import pytest
from harness import BUILD, run
from installed import as_outsider, install

OUT_OF_DATE = "run packaging/update_manual.py"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return install(tmp_path_factory.mktemp("prefix"))


@functools.cache
def commands(*words):
    """{("gharial", "plugin"): (its verbs, its flags)}, for this command and all below it."""
    text = run(*words[1:], "--help", program=BUILD / "bin" / words[0]).stdout
    verbs = re.findall(r"^  ([a-z]\S*)", text.partition("Subcommands:")[2].split("\n\n")[0], re.M)
    terms = " ".join(re.findall(r"^ {1,8}(-\S+(?: -\S+)*)", text, re.M))
    found = {words: (set(verbs), set(re.findall(r"(?<![\w-])--?[\w?][\w-]*", terms)))}
    for verb in verbs:
        found |= commands(*words, verb)
    return found


def all_commands():
    found = commands("gharial") | commands("gatord")
    assert "--floor" in found["gharial", "plugin", "check"][1] and {"-F", "--root"} <= found["gharial", "record"][1]
    assert "--system-wide" in found["gatord",][1]
    return found


@pytest.mark.skipif(not shutil.which("groff"), reason="needs groff")
def test_each_command_has_a_page_with_its_verbs_and_flags(prefix):
    folder = prefix / "share/man/man1"
    assert {path.stem for path in folder.iterdir()} == {"-".join(words) for words in all_commands()}, OUT_OF_DATE
    for words, (verbs, flags) in all_commands().items():
        shown = run("-man", "-ww", "-Tascii", "-P-cbou", folder / f"{'-'.join(words)}.1", program="groff")
        assert not shown.stderr
        assert "\nDESCRIPTION\n" in shown.stdout, f"write a description for {words}"
        entries = " ".join(re.findall(r"^ {7}(\S.*)", shown.stdout.partition("\nOPTIONS\n")[2], re.M))
        assert verbs | flags <= set(re.split(r"[ ,]+", entries)), OUT_OF_DATE


def offered_by_bash(prefix, *lines):
    script = "set +euo pipefail; source share/bash-completion/completions/gharial\n"
    for line in lines:
        script += f"COMP_WORDS=({shlex.join(line.split(' '))}) COMP_CWORD={line.count(' ')}\n"
        script += '_gharial; echo "${COMPREPLY[*]}"\n'
    return [set(line.split()) for line in as_outsider(script, prefix, prefix).stdout.splitlines()]


def test_bash_completes_every_verb_and_flag(prefix):
    lines = [" ".join(words) + ending for words in all_commands() for ending in (" ", " -")]
    assert offered_by_bash(prefix, *lines) == [names for pair in all_commands().values() for names in pair]


def test_bash_completes_values_and_the_command_to_record(prefix):
    cases = {
        "gharial pl": {"plugin"},
        "gharial record --kernel ": {"auto", "yes", "no"},
        "gharial record -C x,Linux_meminfo_memf": {"x,Linux_meminfo_memfree"},
        "gharial record -a -- gharial-to": {"gharial-tools"},
        "gharial record -- ls -": set(),
        "gharial record -o ": set(),
    }
    assert offered_by_bash(prefix, *cases) == list(cases.values())


@pytest.mark.full
@pytest.mark.skipif(not shutil.which("zsh"), reason="needs zsh")
@pytest.mark.parametrize(
    ("typed", "completed"),
    [("plugin ch", "plugin check"), ("plugin check --fl", "--floor"), ("record --kernel a", "--kernel auto")],
)
def test_zsh_completes_at_a_terminal(prefix, tmp_path, typed, completed):
    (tmp_path / "drive.zsh").write_text(f"""
        zmodload zsh/zpty; zpty shell zsh -f
        zpty -w shell 'fpath+=({prefix}/share/zsh/vendor-completions); autoload compinit; compinit -uD; bindkey -e'
        zpty -w shell 'print RE""ADY'; zpty -r shell line '*READY*'
        zpty -w shell $'gharial {typed}\\t\\C-aprint -r -- GO""T \\C-e DO""NE'
        zpty -r shell line '*GOT*DONE*'; print -r -- ${{line##*GOT}}""")
    assert f"{completed} DONE" in as_outsider("timeout 60 zsh -f drive.zsh", tmp_path, prefix, TERM="vt100").stdout
