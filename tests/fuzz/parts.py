"""Inputs of several parts, as input.hpp takes them apart."""

from capture_builder import raw


def parts(*pieces):
    return b"\n%%\n".join(map(raw, pieces))


def trees(*states):
    """Each is {path: text}, and is laid over those before it."""
    return parts(*(piece for files in states for piece in [*(f"{path}\n{text}" for path, text in files.items()), ""]))
