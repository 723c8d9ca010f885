"""Captures of given stacks, and readers of folded stacks and flame graphs."""

import tarfile
from collections import namedtuple
from xml.etree import ElementTree

from capture_builder import USER_CONTEXT, Capture, comm, mmap2, raw, sample, tools
from harness import shared

SVG = "{http://www.w3.org/2000/svg}"
REFERENCES = ["annotations", "app", "event-sampling", "ftrace", "live", "system-wide"]
MS = 1_000_000
Frame = namedtuple("Frame", "figures x width label colour outlined")


def profile(stacks, period=MS, thread="app", **event):
    """From {"main;hot" or a tuple of names: samples}. Each sample comes a period after the last."""
    stacks = {tuple(stack.split(";")) if isinstance(stack, str) else stack: count for stack, count in stacks.items()}
    names = dict.fromkeys(name for stack in stacks for name in stack)
    at = {name: 0x1000 + 16 * index for index, name in enumerate(names)}
    capture = Capture(timer=False)
    capture.timer(period=period, **event)
    capture.keep("jit 100", b"".join(b"%x 10 %s\n" % (address, raw(name)) for name, address in at.items()))
    capture.perf(mmap2("//anon", 0x1000, 0x1000000), comm(thread))
    chains = ([at[name] + 8 for name in reversed(stack)] for stack, count in stacks.items() for _ in range(count))
    capture.perf(*(sample(chain[0], [USER_CONTEXT, *chain], time=period * i + 1) for i, chain in enumerate(chains)))
    return capture


def reference(folder, name):
    with tarfile.open(shared(f"reference-captures/{name}.apc.tar.xz")) as archive:
        archive.extractall(folder)
    return folder / f"{name}.apc"


def exported(capture, kind, *arguments, **options):
    return tools("export", capture, "--format", kind, "-o", "-", *arguments, **options)


def folded(capture, *arguments):
    lines = [line.rpartition(" ") for line in exported(capture, "folded", *arguments).stdout.split("\n")[:-1]]
    stacks = {stack: int(weight) for stack, _, weight in lines}
    assert len(stacks) == len(lines)
    return stacks


def frames_in(svg):
    """{names from the root's child on: Frame}, by what lies under what in the picture."""
    frames, rows = {}, {}
    for group in ElementTree.fromstring(svg).find(f"{SVG}g[@id='frames']"):
        title, box, label = group
        name, _, figures = title.text.rpartition(" (")
        x, y, width = (float(box.get(key)) for key in ("x", "y", "width"))
        path = ()
        if rows:
            parent = rows[max(row for row in rows if row < y)]
            assert frames[parent].x <= x and x + width <= frames[parent].x + frames[parent].width + 1.1, name
            path = (*parent, name)
        rows[y] = path
        frames[path] = Frame(figures[:-1], x, width, label.text or "", box.get("fill"), box.get("class") == "outlined")
    return frames
