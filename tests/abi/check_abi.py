"""Fails if one copy of the ABI's headers would break a plugin that was built against another.

    check_abi.py [FROZEN_INCLUDE_FOLDER [NEW_INCLUDE_FOLDER]]

Clang lays out both for each target, so no cross compiler is needed. Additions pass: new names, and new fields beyond
the end of a struct that opens with `size`."""

import json
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
TARGETS = ["x86_64-linux-gnu", "i386-linux-gnu", "aarch64-linux-gnu", "arm-linux-gnueabihf"]


@dataclass
class Struct:
    size: int
    alignment: int
    fields: dict[str, tuple[str, str]]  # name: offset and type


@dataclass
class Abi:
    facts: dict[str, str] = field(default_factory=dict)  # of macros, constants, typedefs and functions
    structs: dict[str, Struct] = field(default_factory=dict)


def clang(include: Path, target: str, flags: list[str], extra: str = "") -> str:
    command = ["clang", f"--target={target}", "-std=c11", "-ffreestanding", f"-I{include}", *flags, "-xc", "-"]
    result = subprocess.run(command, input=f"#include <gharial/abi.h>\n{extra}", capture_output=True, text=True)
    if result.returncode != 0:
        sys.exit(f"{include} does not compile for {target}:\n{result.stderr}")
    return result.stdout


def constants_of(enum: dict) -> dict[str, str]:
    constants, value = {}, -1
    for constant in (node for node in enum.get("inner", []) if node["kind"] == "EnumConstantDecl"):
        given = re.search(r'"value": "(-?\d+)"', json.dumps(constant))  # the outermost is the result
        value = int(given[1]) if given else value + 1
        constants[f"constant {constant['name']}"] = str(value)
    return constants


def struct_of(layout: str) -> Struct:
    fields = {}
    for offset, kind, name in re.findall(r"^ *([\d:-]+) \|   +(.*) (\w+)$", layout, re.M):
        fields[name] = (offset, re.sub(r"\((unnamed|anonymous)[^()]* at .*\)", "(unnamed)", kind))
    size, alignment = re.search(r"sizeof=(\d+), align=(\d+)", layout).groups()
    return Struct(int(size), int(alignment), fields)


def read_abi(include: Path, target: str) -> Abi:
    abi = Abi()
    for name, text in re.findall(r"^#define (GHARIAL_\w+)(.*)$", clang(include, target, ["-E", "-dM"]), re.M):
        if text.strip():  # not an include guard
            abi.facts[f"macro {name}"] = text.strip()

    uses = ""
    for node in json.loads(clang(include, target, ["-fsyntax-only", "-Xclang", "-ast-dump=json"]))["inner"]:
        kind, name = node["kind"], node.get("name", "")
        if kind == "EnumDecl":
            abi.facts |= constants_of(node)
        elif name.startswith("gharial_") and kind in ("TypedefDecl", "FunctionDecl"):
            abi.facts[f"the type of {name}"] = node["type"]["qualType"]
        elif name.startswith("gharial_") and node.get("completeDefinition"):
            uses += f"char use_{name}[sizeof({node['tagUsed']} {name})];\n"

    for layout in clang(include, target, ["-fsyntax-only", "-Xclang", "-fdump-record-layouts"], uses).split("***"):
        if named := re.search(r"^ *0 \| (?:struct|union) (gharial_\w+)$", layout, re.M):
            abi.structs[named[1]] = struct_of(layout)
    if not abi.structs or len(abi.structs) != uses.count("\n"):
        sys.exit("this clang's record layouts are not in the form that is expected")
    return abi


def struct_breaks(name: str, old: Struct, new: Struct) -> list[str]:
    breaks = []
    for member, (offset, kind) in old.fields.items():
        if member not in new.fields:
            breaks.append(f"{name}.{member} is gone")
        elif new.fields[member][0] != offset:
            breaks.append(f"{name}.{member} moved from {offset} to {new.fields[member][0]}")
        elif new.fields[member][1] != kind:
            breaks.append(f"{name}.{member} was {kind}, and is {new.fields[member][1]}")
    may_grow = old.fields.get("size") == ("0", "uint32_t")
    for member in sorted(new.fields.keys() - old.fields.keys()):
        if not may_grow:
            breaks.append(f"{name} has no size field, and so cannot gain {member}")
        elif int(new.fields[member][0].split(":")[0]) < old.size:
            breaks.append(f"{name}.{member} lies within the old size, where GHARIAL_HAS cannot tell that it is absent")
    if new.size < old.size or (new.size != old.size and not may_grow):
        breaks.append(f"the size of {name} was {old.size}, and is {new.size}")
    if new.alignment != old.alignment:
        breaks.append(f"the alignment of {name} was {old.alignment}, and is {new.alignment}")
    return breaks


def breaks_between(old: Abi, new: Abi) -> list[str]:
    breaks = [
        f"{what} was {value}, and is {new.facts.get(what, 'gone')}"
        for what, value in old.facts.items()
        if new.facts.get(what) != value
    ]
    for name, struct in old.structs.items():
        breaks += struct_breaks(name, struct, new.structs[name]) if name in new.structs else [f"{name} is gone"]
    return breaks


def main(frozen: str | Path = HERE / "v1/include", new: str | Path = HERE.parents[1] / "sdk/include") -> int:
    targets_of: dict[str, list[str]] = {}
    for target in TARGETS:
        for text in breaks_between(read_abi(Path(frozen), target), read_abi(Path(new), target)):
            targets_of.setdefault(text, []).append(target.split("-")[0])
    for text, targets in targets_of.items():
        print(f"{text} ({', '.join(targets)})")
    return 1 if targets_of else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
