"""The ABI only grows: tests/abi/v1 is what the first release's plugins and programs were built from."""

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
from harness import SOURCE, STOCK_PROVIDERS, report, run
from library_support import Site, span_counts
from sampler_support import samples, total

FROZEN = SOURCE / "tests/abi/v1"
C_EXAMPLES = pytest.mark.parametrize(
    "name, check", [("npu", assert_npu_works), ("open_files", assert_open_files_works)]
)
EVERYWHERE = "(x86_64, i386, aarch64, arm)"
V1_PROGRAM = """
#include <gharial/annotate.h>
#include <gharial/sampler.h>
#include <stdio.h>
#include <streamline_annotate.h>
#include <time.h>

int main(int argc, char** argv) {
    const struct gharial_sampler_options options = {.mode = GHARIAL_SAMPLER_CPU_TIME, .without_perf = 1};
    struct gharial_sampler_result result;
    if ((argc > 1 && gharial_sampler_open(argv[1]) != 0) || gharial_sampler_start(0, &options) != 0) {
        return 1;
    }
    const uint32_t sent = gharial_annotate_define_counter("Net", "Sent", "B", GHARIAL_ANNOTATE_INCREASE);
    for (int frame = 1; frame <= 20; ++frame) {
        gharial_annotate_begin("frame");
        gharial_annotate_value(sent, frame);
        while (clock() < frame * (CLOCKS_PER_SEC / 100)) {
            for (volatile int turn = 0; turn < 100000; ++turn) {
            }
        }
        gharial_annotate_end();
    }
    gharial_annotate_mark("ours");
    ANNOTATE_MARKER_STR("Arm's");
    if (gharial_sampler_stop(0, &result) != 0) {
        return 1;
    }
    printf("%llu", (unsigned long long)result.cpu_ns);
    return 0;
}
"""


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


@pytest.mark.parametrize("name", ["entropy", "nvidia"])
def test_a_frozen_cpp_example_compiles_with_todays_headers(name):
    """test_examples.py also builds and runs them, in the full suite."""
    compile_with(
        "c++", "-std=c++20", "-fsyntax-only", f"-I{SOURCE}/sdk/include", FROZEN / f"examples/{name}/{name}.cpp"
    )


@pytest.fixture(scope="module", params=[FROZEN, SOURCE / "sdk"], ids=["built then", "rebuilt today"])
def v1_program(request, tmp_path_factory):
    sdk, folder = request.param, tmp_path_factory.mktemp("program")
    (folder / "main.c").write_text(V1_PROGRAM)
    flags = ["-Werror=implicit-function-declaration", f"-I{sdk}/include", f"-I{sdk}/include/gharial/annotate"]
    sources = [folder / "main.c", sdk / "annotate/annotate.c", sdk / "sampler/sampler.c"]
    compile_with("cc", *flags, *sources, "-pthread", "-lrt", "-o", folder / "main")
    return folder / "main"


def assert_was_sampled(figures, printed):
    assert figures["complete"] and figures["lost"] == 0
    assert total(figures, "cpu_time") == int(printed) > 0
    assert samples(figures)["main"] > figures["samples"] / 2


@pytest.mark.skipif("annotate" not in STOCK_PROVIDERS, reason="the annotate provider is not built")
def test_a_v1_program_is_heard(tmp_path, monkeypatch, v1_program):
    site = Site(tmp_path, monkeypatch)
    printed = run("record", "-o", tmp_path / "a.apc", *site.flags(), "--", v1_program).stdout
    figures = site.report()
    assert span_counts(figures) == {"frame": 20} and figures["counters"]["Net: Sent"]["sum"] == 210
    assert {marker["text"] for marker in figures["markers"]} == {"ours", "Arm's"}
    assert_was_sampled(figures, printed)


def test_a_v1_programs_sampler_file_opens(tmp_path, monkeypatch, v1_program):
    monkeypatch.setenv("GHARIAL_RUNTIME_DIR", str(tmp_path / "run"))
    printed = run(tmp_path / "a.sampler", program=v1_program).stdout
    assert_was_sampled(report(tmp_path / "a.sampler"), printed)
