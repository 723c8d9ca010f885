#!/usr/bin/python3
"""Rewrites SYNOPSIS, OPTIONS and COMMANDS in each man page from --help, and starts a page for any new verb.

The pages are committed, because a cross build cannot run what it builds.

usage: packaging/update_manual.py [BUILD_FOLDER]
"""

import re
import subprocess
import sys
from pathlib import Path

PAGES = Path(__file__).resolve().parent / "man"
ORDER = ["NAME", "SYNOPSIS", "DESCRIPTION", "OPTIONS", "COMMANDS"]


def roff(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return r"\&" * escaped.startswith(".") + re.sub(r"`([^`]*)`", r"\\fB\1\\fR", escaped)


def entries_in(help_text: str) -> list[tuple[str, str, str]]:
    """The heading, the term and the meaning of each indented entry. A meaning may go on over deeper lines."""
    entries: list[tuple[str, str, str]] = []
    heading = ""
    for line in help_text.splitlines():
        if line.startswith(" " * 10) and entries:
            entries[-1] = (*entries[-1][:2], f"{entries[-1][2]} {line.strip()}".strip())
        elif line.startswith("  "):
            term, _, meaning = line.strip().partition("  ")
            entries.append((heading, re.sub(r" (TEXT|REQUIRED)\b", "", term), meaning.strip()))
        elif line.endswith(":"):
            heading = line[:-1]
    return entries


def list_of(entries: list[tuple[str, str, str]]) -> str:
    def marked(term: str) -> str:
        names, value = re.fullmatch(r"(\S+(?: -\S+)*) ?(.*)", term).groups()
        names = ", ".join(rf"\fB{roff(name)}\fR" for name in re.split("[, ]+", names))
        return rf"{names} \fI{roff(value)}\fR" if value else names

    return "".join(f".TP\n{marked(term)}\n{roff(meaning)}\n" for _, term, meaning in entries)


def update(program: Path, verbs: list[str]) -> None:
    help_text = subprocess.run([program, *verbs, "--help"], stdout=subprocess.PIPE, text=True, check=True).stdout
    name = "-".join([program.name, *verbs])
    path = PAGES / f"{name}.1"
    summary = help_text.splitlines()[0].rstrip(".")
    start = f'.TH {roff(name.upper())} 1 "" gharial\n.SH NAME\n{roff(name)} \\- {roff(summary)}\n'
    head, *parts = re.split(r"^\.SH (.*)\n", path.read_text() if path.exists() else start, flags=re.M)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))

    entries = entries_in(help_text)
    commands = [entry for entry in entries if entry[0] == "Subcommands"]
    sections["SYNOPSIS"] = ".br\n".join(roff(usage) + "\n" for usage in re.findall(r"^[Uu]sage: (.*)", help_text, re.M))
    sections["OPTIONS"] = list_of([entry for entry in entries if entry not in commands])
    sections["COMMANDS"] = list_of(commands)
    titles = [*ORDER, *(title for title in sections if title not in ORDER)]
    path.write_text(head + "".join(f".SH {title}\n{sections[title]}" for title in titles if sections.get(title)))
    for _, verb, _ in commands:
        update(program, [*verbs, verb])


if __name__ == "__main__":
    build = Path(sys.argv[1]) if len(sys.argv) > 1 else PAGES.parents[1] / "build"
    for program_name in ("gharial", "gatord"):
        update(build / "bin" / program_name, [])
