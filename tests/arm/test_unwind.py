"""Stacks that an Arm kernel copied, unwound on this machine."""

import pytest
import rig
from capture_builder import self_counts
from test_unwind_support import (
    CALLERS,
    NO_FRAME_POINTERS,
    assert_clock_stacks,
    assert_waits,
    assert_whole_stacks,
    compiled,
)

ARM64, ARMHF = "aarch64-linux-gnu-gcc", "arm-linux-gnueabihf-gcc"
RECORD = "gharial record --call-graph dwarf -F 251"
MILLISECONDS = 300


def boot(folder, compiler, builds, **options):
    """Records frames.c in each of {name: flags}, and waits.c."""
    files = {
        name: compiled(folder / name, "frames", *NO_FRAME_POINTERS, *flags, compiler=compiler)
        for name, flags in builds.items()
    }
    steps = {name: f"{RECORD} -- /payload/{name} {MILLISECONDS}" for name in builds}
    files["waits"] = compiled(
        folder / "waits", "waits", *NO_FRAME_POINTERS, *next(iter(builds.values())), compiler=compiler
    )
    steps["waits"] = f"{RECORD} --off-cpu -- /payload/waits 200"
    return rig.boot(folder / "rig", steps, files=files, **options)


@pytest.fixture(scope="module")
def arm64(tmp_path_factory):
    builds = {"signed": ["-mbranch-protection=pac-ret"]}
    return boot(tmp_path_factory.mktemp("unwind"), ARM64, builds, cpu="max,pauth-impdef=on")


def test_arm64_stacks_with_signed_return_addresses(arm64):
    figures = arm64["signed"].report()
    assert_whole_stacks(figures)
    assert_clock_stacks(figures)
    assert figures["broken_stacks"]["share"] < 0.05


def test_arm64_waits(arm64):
    assert_waits(arm64["waits"].report(), 200)


@pytest.mark.full
@pytest.mark.parametrize("arch", ["armhf", "arm64"], ids=["armhf kernel", "arm64 kernel"])
def test_32_bit_stacks(tmp_path, arch):
    # The arm64 guest has no 32-bit libraries.
    linking = ["-static"] if arch == "arm64" else []
    builds = {"index": ["-funwind-tables", *linking], "debug_frame": ["-g", "-marm", *linking]}
    steps = boot(tmp_path, ARMHF, builds, arch=arch)
    for name in builds:
        figures = steps[name].report()
        assert_whole_stacks(figures)
        # A stripped C library does not say where a thread starts.
        in_leaves = sum(self_counts(figures)[leaf] for leaf in CALLERS if linking or leaf != "thread_leaf")
        assert figures["broken_stacks"]["count"] <= figures["samples"] - in_leaves
    # Without its debug file, the C library has no tables for its locks.
    assert_waits(steps["waits"].report(), 200, on_lock="futex_wait")
