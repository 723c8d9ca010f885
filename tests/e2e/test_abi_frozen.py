"""The ABI only grows: tests/abi/v1 is what the first release's plugins were built from."""

import shutil
import sys

import pytest
from example_support import (
    RUSTC,
    assert_npu_works,
    assert_open_files_works,
    assert_sockets_works,
    build_c,
    compile_with,
    needs_32_bits,
    needs_clang,
    needs_rustc,
)
from harness import SOURCE, run

FROZEN = SOURCE / "tests/abi/v1"
C_EXAMPLES = pytest.mark.parametrize(
    "name, check", [("npu", assert_npu_works), ("open_files", assert_open_files_works)]
)
EVERYWHERE = "(x86_64, i386, aarch64, arm)"


def check_abi(*folders, status):
    return run(SOURCE / "tests/abi/check_abi.py", *folders, program=sys.executable, status=status).stdout


def check_edited(tmp_path, edits, status):
    edited = shutil.copytree(FROZEN / "include", tmp_path / "include")
    for file, old, new in edits:
        path = edited / "gharial/abi" / file
        assert path.read_text().count(old) == 1, old
        path.write_text(path.read_text().replace(old, new))
    return check_abi(FROZEN / "include", edited, status=status)


@needs_clang
def test_todays_headers_break_no_plugin():
    assert check_abi(status=0) == ""


@needs_clang
def test_the_check_names_each_kind_of_break(tmp_path):
    cases = {
        ("types.h", "GHARIAL_BUSY = 4", "GHARIAL_BUSY = 2 + 4"): "constant GHARIAL_BUSY was 4, and is 6",
        ("types.h", "GHARIAL_INVALID = 5", "GHARIAL_WRONG = 5"): "constant GHARIAL_INVALID was 5, and is gone",
        ("types.h", "typedef int32_t gharial_status", "typedef uint32_t gharial_status"): "the type of gharial_status",
        (
            "types.h",
            "    } as;",
            "    } as;\n    uint64_t more;",
        ): "gharial_value has no size field, and so cannot gain",
        (
            "types.h",
            "} gharial_attribute;",
            "} __attribute__((packed)) gharial_attribute;",
        ): "alignment of gharial_attr",
        ("ext/gaps.h", "gharial.gaps/1", "gharial.gaps/2"): 'macro GHARIAL_EXT_GAPS was "gharial.gaps/1", and is',
        ("ext/gaps.h", "uint64_t count", "uint32_t count"): "gharial_host_gaps.lost was void (*)(const gharial_host *,",
        ("ext/raw.h", "65536u", "4096u"): "macro GHARIAL_RAW_MAX_UNIT was 65536u, and is 4096u",
        ("ext/wake.h", "(*unwatch)", "(*forget)"): f"gharial_host_wake.unwatch is gone {EVERYWHERE}",
        (
            "ext/spans.h",
            "    int32_t pid;",
            "    int64_t more;\n    int32_t pid;",
        ): "gharial_span.pid moved from 24 to 32",
        ("provider.h", "gharial_entry(void)", "gharial_entry(int version)"): "the type of gharial_entry was",
        # These two fall in padding, which only some targets have.
        ("provider.h", "} gharial_counter;", "uint32_t more;\n} gharial_counter;"): "that it is absent (arm)",
        (
            "ext/cpus.h",
            "uint32_t size;",
            "uint32_t size, more;",
        ): "gharial_host_cpus.name_cpu moved from 4 to 8 (i386, arm)",
    }
    said = check_edited(tmp_path, cases, status=1)
    assert [expected for expected in cases.values() if expected not in said] == [], said


@needs_clang
def test_the_check_lets_the_abi_grow(tmp_path):
    edits = [
        ("types.h", "GHARIAL_INVALID = 5", "GHARIAL_INVALID = 2 + 3, GHARIAL_NEW"),
        ("ext/gaps.h", "uint64_t count", "uint64_t renamed"),
        ("ext/gaps.h", "} gharial_host_gaps;", "void (*more)(void);\n} gharial_host_gaps;\n#define GHARIAL_EXT_NEW 1"),
    ]
    assert check_edited(tmp_path, edits, status=0) == ""


@C_EXAMPLES
def test_a_frozen_c_example_loads(tmp_path, name, check):
    plugin = build_c(FROZEN / "examples" / name, tmp_path / "built", FROZEN / "include")
    for isolation in "host", "process":
        check(tmp_path, isolation, plugin)


@needs_32_bits
@C_EXAMPLES
def test_a_frozen_32_bit_example_loads(tmp_path, name, check):
    check(tmp_path, "process", build_c(FROZEN / "examples" / name, tmp_path / "built", FROZEN / "include", ["-m32"]))


@needs_rustc
def test_the_frozen_rust_example_loads(tmp_path):
    plugin = tmp_path / "sockets.so"
    compile_with(RUSTC, "--edition=2021", "--crate-type=cdylib", FROZEN / "examples/sockets/sockets.rs", "-o", plugin)
    assert_sockets_works(tmp_path, "process", plugin)
