"""The annotation library, as an outsider builds it from the installed SDK."""

import json
import re
import shutil

import pytest
from harness import SOURCE, STOCK_PROVIDERS
from installed import as_outsider, install
from library_support import Site, span_counts

pytestmark = pytest.mark.skipif("annotate" not in STOCK_PROVIDERS, reason="the annotate provider is not built")


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    return install(tmp_path_factory.mktemp("prefix"))


@pytest.fixture
def site(tmp_path, monkeypatch):
    return Site(tmp_path, monkeypatch)


def test_the_manuals_example_does_what_it_says(site, prefix):
    page = (SOURCE / "docs/annotation-library.md").read_text()
    (_, file, source), (_, _, script) = re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", page, re.M | re.S)
    (site.folder / file).write_text(source)
    result = as_outsider(
        script.replace("gharial record", f"gharial record --board {site.flags()[1]}"), site.folder, prefix
    )
    assert "warning" not in result.stderr
    assert re.search(r"\bframe\b", result.stdout) and "ready" in result.stdout
    figures = site.report(name="frames")
    assert span_counts(figures) == {"frame": 20} and figures["counters"]["Net: Sent"]["sum"] == 30_000


def test_a_cmake_project_may_have_it_in_a_program_and_in_a_shared_library(site, prefix):
    shutil.copy(SOURCE / "tests/programs/annotated_scopes.cpp", site.folder)
    (site.folder / "part.cpp").write_text("""
        #include <streamline_annotate.h>
        #include <gharial/annotate.hpp>
        static const gharial::ProgramCounter thrown("Test", "Thrown", "", GHARIAL_ANNOTATE_INCREASE);
        __attribute__((destructor)) static void leave() {
            GHARIAL_SCOPE("shared");
            thrown.value(100);
            ANNOTATE_MARKER();
        }
    """)
    (site.folder / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.20)
        project(outside CXX)
        set(CMAKE_CXX_STANDARD 11)
        add_compile_options(-Wall -Wextra -Wpedantic -Werror)
        find_package(gharial REQUIRED)
        add_library(part SHARED part.cpp)
        target_link_libraries(part PRIVATE gharial::annotate)
        add_executable(whole annotated_scopes.cpp)
        target_link_libraries(whole PRIVATE gharial::annotate -Wl,--no-as-needed part)
    """)
    script = f"""(cmake -S . -B out -G Ninja && cmake --build out) >&2
        gharial record -o a.apc --board {site.flags()[1]} -- out/whole && gharial report a.apc --json"""
    figures = json.loads(as_outsider(script, site.folder, prefix).stdout)
    assert span_counts(figures) == {"whole": 1, "throw_if_odd": 10, "inner": 10, "shared": 1}
    assert figures["counters"]["Test: Thrown"]["sum"] == 105
