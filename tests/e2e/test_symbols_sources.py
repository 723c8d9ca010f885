"""Source lines, inlined functions, vmlinux, files kept in the capture, and debuginfod."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from capture_builder import (
    EXTERNAL,
    KERNEL,
    TOOLS,
    USER_CONTEXT,
    Capture,
    pack,
    sample,
    self_counts,
    tools,
    total_counts,
)
from cpu_support import in_background
from harness import needs_root, run, wait_until
from test_symbols import PROGRAM, Program, output_of

NESTED = """#line 1 "/src/nested.c"
#define INLINE static inline __attribute__((always_inline))
#define MARK(name) __asm__ volatile(".globl " name "\\n.type " name ", %function\\n" name ": nop\\nnop\\nnop")
INLINE void inner(void) { MARK("in_inner"); }
INLINE void middle(void) { inner();
    MARK("in_middle"); }
void outer(void) { middle();
    MARK("in_outer"); }
int main(void) { return 0; }
"""
MARKS = ["in_inner", "in_middle", "in_outer"]


def nested(path, *flags, **options):
    """The marks give addresses, and then go, so that they name nothing."""
    program = Program(path, "-O1", "-fno-inline", *flags, **{"source": NESTED} | options)
    output_of("objcopy", *(f"--strip-symbol={mark}" for mark in MARKS), path)
    return program


def rows(figures, table):
    return {row["name"]: (row["self"], row["total"]) for row in figures[table]}


def lines(figures):
    return [(line["file"], line["line"], line["function"], line["self"]) for line in figures["lines"]]


@pytest.mark.parametrize("compiler, flag", [("cc", "-gdwarf-5"), ("cc", "-gdwarf-4"), ("cc", "-gz"), ("clang", "-g")])
def test_inlined_functions_and_lines(tmp_path, compiler, flag):
    if not shutil.which(compiler):
        pytest.skip(f"needs {compiler}")
    program = nested(tmp_path / "program", flag, compiler=compiler)
    capture = program.capture(*["in_inner"] * 3, *["in_middle"] * 2, "in_outer")
    capture.perf(sample(program.at["main"], [USER_CONTEXT, program.at["main"], program.at["in_inner"] + 1]))
    figures = capture.figures(tmp_path)
    assert rows(figures, "functions") == {"outer": (6, 7), "main": (1, 1)}
    assert rows(figures, "inlined") == {"inner": (3, 4), "middle": (2, 6)}
    assert lines(figures) == [
        ("/src/nested.c", 3, "inner", 3),
        ("/src/nested.c", 5, "middle", 2),
        ("/src/nested.c", 7, "outer", 1),
        ("/src/nested.c", 8, "main", 1),
    ]
    plain = capture.figures(tmp_path, "--no-inline")
    assert (plain["functions"], plain["inlined"], lines(plain)[0][2]) == (figures["functions"], [], "outer")
    assert "nested.c" not in capture.text(tmp_path) and "Inlined" in capture.text(tmp_path)
    assert re.search(r"42\.9% +3 +/src/nested.c:3 +inner", capture.text(tmp_path, "--lines"))


def test_inlined_cpp_functions_have_their_full_names(tmp_path):
    source = NESTED.replace("INLINE void inner(void) {", "struct Box { INLINE void inner() {")
    source = source.replace('"in_inner"); }', '"in_inner"); } };').replace("inner();", "Box::inner();")
    program = nested(tmp_path / "program", source=source, compiler="c++", language="c++")
    assert rows(program.capture("in_inner").figures(tmp_path), "inlined")["Box::inner"] == (1, 1)


@pytest.mark.parametrize("strip", ["--strip-all", "--strip-debug"])
def test_lines_come_from_a_separate_debug_file(tmp_path, strip):
    program = nested(tmp_path / "program")
    debug_file = program.id_path(tmp_path / "root/usr/lib/debug")
    debug_file.parent.mkdir(parents=True)
    output_of("objcopy", "--only-keep-debug", program.path, debug_file)
    shutil.move(program.path, tmp_path / "root/program")
    output_of("objcopy", strip, tmp_path / "root/program")
    capture = program.capture("in_inner", path="/program")
    assert lines(capture.figures(tmp_path, "--sysroot", tmp_path / "root")) == [("/src/nested.c", 3, "inner", 1)]
    debug_file.unlink()
    assert "build with -g" in capture.text(tmp_path, "--sysroot", tmp_path / "root", "--lines")


@pytest.mark.skipif(not shutil.which("dwz"), reason="needs dwz")
def test_the_file_that_dwz_shares_is_found_and_checked(tmp_path):
    source = "#include <stdio.h>\nFILE worth_sharing;\n" + NESTED
    program, other = (nested(tmp_path / name, source=source) for name in ("program", "other"))
    output_of("dwz", "-m", tmp_path / "common", program.path, other.path)
    assert set(rows(program.capture("in_inner").figures(tmp_path), "inlined")) == {"inner", "middle"}
    (tmp_path / "common").unlink()
    os.mkfifo(tmp_path / "common")
    figures = program.capture("in_inner").figures(tmp_path)
    assert (self_counts(figures), figures["inlined"]) == ({"outer": 1}, [])


@pytest.fixture
def vmlinux(tmp_path):
    return nested(tmp_path / "vmlinux", "-no-pie", "-Wl,--defsym=_stext=outer")


def kernel_capture(vmlinux, shift, build_id):
    capture = Capture()
    capture.attrs(14, pack(build_id))
    if shift:
        capture.kallsyms(f"{vmlinux.at['outer'] + shift:x} T _stext\nffffffffc0001000 t ext4_read\t[ext4]\n")
    capture.perf(sample(vmlinux.at["in_inner"] + shift, mode=KERNEL), sample(0xFFFFFFFFC0001004, mode=KERNEL))
    return capture


def test_vmlinux_follows_kaslr(vmlinux, tmp_path):
    figures = kernel_capture(vmlinux, 0xFFFF800012000000, vmlinux.build_id).figures(tmp_path, "--vmlinux", vmlinux.path)
    assert (self_counts(figures), figures["warnings"]) == ({"outer": 1, "ext4_read": 1}, [])
    assert lines(figures) == [("/src/nested.c", 3, "inner", 1)]


def test_vmlinux_is_checked_as_far_as_the_capture_allows(vmlinux, tmp_path):
    other = kernel_capture(vmlinux, 0x1000000, bytes(20)).figures(tmp_path, "--vmlinux", vmlinux.path)
    assert "outer" not in total_counts(other) and vmlinux.build_id.hex() in other["warnings"][0]
    unplaced = kernel_capture(vmlinux, 0, b"").figures(tmp_path, "--vmlinux", vmlinux.path)
    assert self_counts(unplaced) == {"outer": 1, "[kernel]": 1}
    assert "unchecked" in unplaced["warnings"][0] and "KASLR" in unplaced["warnings"][1]
    (tmp_path / "vmlinuz").write_bytes(bytes(4096))
    assert (
        "not an ELF file" in tools("report", tmp_path / "test.apc", "--vmlinux", tmp_path / "vmlinuz", status=1).stderr
    )


@pytest.fixture
def gone(tmp_path):
    """A program that is no longer where it ran."""
    program = Program(tmp_path / "program")
    program.image = program.path.read_bytes()
    program.path.unlink()
    return program


def test_a_kept_binary_is_found_by_build_id_and_leaves_no_file(gone, tmp_path):
    capture = gone.capture("hidden")
    capture.frame(EXTERNAL, pack(1) + b"ANNOTATE 5\nGHARIAL-FILE 1\n")
    capture.frame(EXTERNAL, pack(-1, 1))
    capture.keep("from-the-future x", b"ignored")
    capture.keep(f"binary {gone.build_id.hex()}", gone.image)
    (tmp_path / "spool").mkdir()
    figures = capture.figures(tmp_path, env=os.environ | {"TMPDIR": str(tmp_path / "spool")})
    assert self_counts(figures) == {"hidden": 1}
    assert figures["warnings"] == ["1 annotation is left out as malformed, of no known type, or cut short"]
    assert figures["lines"] and not list((tmp_path / "spool").iterdir())
    assert "TMPDIR" in capture.figures(tmp_path, env=os.environ | {"TMPDIR": str(tmp_path / "none")})["warnings"][1]


@pytest.mark.parametrize(
    "fault, warning",
    [("cut", "cut short"), ("huge", "temporary space"), ("name", "malformed"), ("impostor", "no symbols")],
)
def test_a_kept_binary_that_is_wrong_is_not_used(gone, tmp_path, fault, warning):
    capture = gone.capture("hidden")
    image = gone.image.replace(gone.build_id, bytes(20)) if fault == "impostor" else gone.image
    size = {"cut": len(image) + 1, "huge": 2**64 - 1}.get(fault)
    capture.keep("binary ../../x" if fault == "name" else f"binary {gone.build_id.hex()}", image, size=size)
    figures = capture.figures(tmp_path)
    assert self_counts(figures) == {"[program]": 1} and warning in figures["warnings"][0]


def debuginfod_environment(folder, urls):
    if "libdebuginfod.so.1" not in output_of("/sbin/ldconfig", "-p"):
        pytest.skip("needs libdebuginfod")
    plain = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    return plain | {"DEBUGINFOD_CACHE_PATH": str(folder / "cache")} | ({"DEBUGINFOD_URLS": urls} if urls else {})


@pytest.mark.parametrize("kind", ["debuginfo", "executable"])
def test_debuginfod_is_asked_only_when_it_is_set_up(gone, tmp_path, kind):
    served = tmp_path / "server/buildid" / gone.build_id.hex() / kind
    served.parent.mkdir(parents=True)
    served.write_bytes(gone.image)
    capture = gone.capture("hidden")
    assert self_counts(capture.figures(tmp_path, env=debuginfod_environment(tmp_path, None))) == {"[program]": 1}
    assert not (tmp_path / "cache").exists()
    environment = debuginfod_environment(tmp_path, f"file://{tmp_path}/server")
    assert self_counts(capture.figures(tmp_path, env=environment)) == {"hidden": 1}

    shutil.rmtree(tmp_path / "cache")
    Program(served, source=PROGRAM.replace("+", "-"))
    assert self_counts(capture.figures(tmp_path, env=environment)) == {"[program]": 1}


@pytest.mark.full
@needs_root
@pytest.mark.skipif(not (shutil.which("debuginfod") and shutil.which("ip")), reason="needs debuginfod and ip")
def test_a_real_debuginfod_supplies_what_was_stripped(tmp_path):
    program = nested(tmp_path / "program")
    program.split(tmp_path / "served/program.debug")
    path = program.capture("in_inner").write(tmp_path / "test.apc")
    # It listens on every address, so it gets a network of its own.
    serve = 'ip link set lo up && exec debuginfod -p 8002 -d :memory: -F "$0"'
    with in_background("unshare", "--net", "sh", "-c", serve, tmp_path / "served") as server:
        wait_until(lambda: Path(f"/proc/{server.pid}/comm").read_text() != "unshare\n", "the network")

        def found():
            # The client remembers a miss, and the server may not have scanned yet.
            shutil.rmtree(tmp_path / "cache", ignore_errors=True)
            environment = debuginfod_environment(tmp_path, "http://127.0.0.1:8002")
            result = run("-t", server.pid, "-n", TOOLS, "report", path, "--json", program="nsenter", env=environment)
            return lines(json.loads(result.stdout)) == [("/src/nested.c", 3, "inner", 1)]

        wait_until(found, "the debug file", seconds=120)
